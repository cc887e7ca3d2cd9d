"""Time finding and correcting dates: python -m benchmarks.dates [FILES]

The catalog is that of `rescan.py`, in which every file has a capture time. One file in five also
has a Takeout JSON beside it.
"""

import json
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from benchmarks.rescan import ADDED, cpu_seconds, fill
from photoclust.files import walking
from photoclust.library.dating.api import Dates
from photoclust.library.dating.giving import give_dates
from photoclust.library.dating.resolving import resolve
from photoclust.library.inventory.survey import settled_mark
from photoclust.library.inventory.updating import update_inventory
from photoclust.runtime.tasks import Task
from photoclust.store import catalog, catalog_updates
from photoclust.store.database import Store

TAKEOUT = {
    "title": "IMG.jpg",
    "description": "At the lake",
    "photoTakenTime": {"timestamp": "1623666600"},
    "geoData": {"latitude": 55.7, "longitude": 13.2, "altitude": 35.5},
}


def add_sidecars(store: Store, folder: Path) -> None:
    for photo in catalog.photos(store)[::5]:
        Path(photo.path + ".json").write_text(json.dumps(TAKEOUT))
    listing = walking.walk([os.fsencode(folder.resolve())], bytes(store.root), lambda count: None)
    others = [
        catalog_updates.OtherFile(path, "other", "", "[]", entry.stamp.size, settled_mark(entry))
        for path, entry in listing.files.items()
        if path.endswith(b".json")
    ]
    catalog_updates.save(store, catalog_updates.CatalogUpdate(others=others))


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch, closing(Store(Path(scratch, "lib"))) as store:
        folder = Path(scratch, "photos")
        fill(store, folder, range(count))
        add_sidecars(store, folder)
        rescan = cpu_seconds(lambda: update_inventory(store, [], Task()))
        print(f"{'unchanged rescan':22}{rescan:6.2f} s")

        def timed(name: str, work: Callable[[], object]) -> None:
            seconds = cpu_seconds(work)
            print(f"{name:22}{seconds:6.2f} s, {seconds / rescan:.1f} times that")

        def date_all() -> None:
            resolve(store, Task())
            give_dates(store)

        timed("first dating", date_all)
        fill(store, folder, range(count, count + ADDED))
        timed(f"dating {ADDED} more", date_all)
        timed("list all photos", lambda: catalog.photos(store))
        photos, dates = catalog.photos(store), Dates(store, lambda work: work())
        timed("details of one", lambda: dates.details(photos[:1]))
        timed("details of all", lambda: dates.details(photos))
        timed("shift 1,000", lambda: dates.shift(photos[:1000], timedelta(hours=1)))
        timed("shift all", lambda: dates.shift(photos, timedelta(hours=1)))
        assert sum(d.caption is not None for d in dates.details(photos).values()) == -(-count // 5)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
