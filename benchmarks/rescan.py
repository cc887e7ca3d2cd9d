"""Time an unchanged rescan and the catalog's queries: python benchmarks/rescan.py [FILES]

The files are real but hold no photo, and the catalog is filled as if they had been read.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from photoclust.files import walking
from photoclust.files.content import digest_of
from photoclust.files.facts import TINY_SIDE, Facts, Reading
from photoclust.library.folders import add_folder
from photoclust.library.inventory import update_inventory
from photoclust.library.survey import row_for
from photoclust.library.tasks import Task
from photoclust.store import catalog, catalog_updates
from photoclust.store.database import Store

FILES_A_FOLDER = 100


def fill(store: Store, folder: Path, count: int) -> None:
    for number in range(count):
        path = folder / f"album {number // FILES_A_FOLDER}" / f"IMG_{number:06}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    root = os.fsencode(add_folder(store, folder))
    facts = Facts("JPEG", 4032, 3024, taken="2021-06-14T12:30:00", camera="Maker Model 1")
    changes = catalog_updates.Changes()
    for entry in walking.walk([root], bytes(store.root), lambda count: None).files.values():
        digest = digest_of(entry.path)
        picture = int.from_bytes(digest[:7])
        changes.readings[digest] = Reading(picture, facts, b"", bytes(3 * TINY_SIDE**2))
        changes.files.append(row_for(entry, None, digest, picture))
    catalog_updates.save(store, changes)


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch, closing(Store(Path(scratch, "lib"))) as store:
        folder = Path(scratch, "photos")
        fill(store, folder, count)
        bare = cpu_seconds(
            lambda: [os.stat(f"{top}/{n}") for top, _, names in os.walk(folder) for n in names]
        )
        print(f"{'os.walk and stat':18}{bare:6.2f} s")
        timed: dict[str, Callable[[], object]] = {
            "rescan": lambda: update_inventory(store, [], Task()),
            "list all photos": lambda: catalog.photos(store),
            "list all pictures": lambda: catalog.pictures(store),
            "all thumbnails": lambda: catalog.tinies(store),
            "count by folder": lambda: catalog.folders(store),
        }
        for name, work in timed.items():
            seconds = cpu_seconds(work)
            print(f"{name:18}{seconds:6.2f} s, {seconds / bare:.1f} times that")
        assert catalog.photo_count(store) == count


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
