"""Time rescans and the catalog's queries: python benchmarks/rescan.py [FILES]

The files are real but hold no photo, and the catalog is filled as if they had been read. Their
thumbnails are random, with the spread of brightness that photos have. One file in 50 is identical
to another, and one in 10 looks like another but was taken a second later.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np

from photoclust.files import walking
from photoclust.files.content import digest_of
from photoclust.files.facts import TINY_SIDE, Facts, Reading
from photoclust.library.inventory.folders import add_folder
from photoclust.library.inventory.survey import row_for
from photoclust.library.inventory.updating import update_inventory
from photoclust.library.scan import Depth, run_stages
from photoclust.runtime.tasks import Task
from photoclust.runtime.workers import Workers
from photoclust.store import catalog, catalog_updates
from photoclust.store.database import Store

FILES_A_FOLDER = 100
ADDED = 100


def fill(store: Store, folder: Path, numbers: range) -> None:
    folder /= str(numbers.start)
    for number in numbers:
        path = folder / f"album {number // FILES_A_FOLDER}" / f"IMG_{number:06}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    root = os.fsencode(add_folder(store, folder))
    rng, changes = np.random.default_rng(numbers.start), catalog_updates.CatalogUpdate()
    entries = walking.walk([root], bytes(store.root), lambda count: None).files.values()
    for number, entry in enumerate(entries):
        if number % 10 != 1:
            cells = rng.normal(rng.normal(115, 30), 40, (4, 4, 3)).clip(0, 255).astype(np.uint8)
            tiny = cells.repeat(TINY_SIDE // 4, 0).repeat(TINY_SIDE // 4, 1).tobytes()
        if number % 50 != 2:
            digest = digest_of(entry.path)
            picture = int.from_bytes(digest[:7])
            facts = Facts("JPEG", 4032, 3024, taken=f"2021-06-14T12:30:{number % 60:02}")
            changes.readings[digest] = Reading(picture, facts, b"", tiny)
        changes.files.append(row_for(entry, None, digest, picture))
    catalog_updates.save(store, changes)


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch, closing(Store(Path(scratch, "lib"))) as store:
        folder = Path(scratch, "photos")
        fill(store, folder, range(count))
        bare = cpu_seconds(
            lambda: [os.stat(f"{top}/{n}") for top, _, names in os.walk(folder) for n in names]
        )
        print(f"{'os.walk and stat':18}{bare:6.2f} s")
        timed: dict[str, Callable[[], object]] = {
            "rescan": lambda: update_inventory(store, [], Task()),
            "first grouping": lambda: run_stages(store, Depth.QUICK, Task(), Workers()),
            "drop unused": lambda: catalog_updates.drop_unused(store),
            "list all photos": lambda: catalog.photos(store),
            "list all pictures": lambda: catalog.pictures(store),
            "count by folder": lambda: catalog.folders(store),
        }
        for name, work in timed.items():
            seconds = cpu_seconds(work)
            print(f"{name:18}{seconds:6.2f} s, {seconds / bare:.1f} times that")
        fill(store, folder, range(count, count + ADDED))
        print(f"{f'grouping {ADDED} more':18}{cpu_seconds(timed['first grouping']):6.2f} s")
        assert catalog.photo_count(store) == count + ADDED


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
