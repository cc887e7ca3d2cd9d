"""Time finding and correcting dates, in a library of `catalogs.py`."""

import argparse
from collections.abc import Callable
from datetime import timedelta

from benchmarks import catalogs
from benchmarks.timing import cpu_seconds
from photoclust.library.api import Library
from photoclust.library.dating.giving import give_dates
from photoclust.library.dating.resolving import resolve
from photoclust.runtime.tasks import Task
from photoclust.store import catalog_updates, parts
from photoclust.store.parts import Part

GONE = 100


def measure(library: Library) -> None:
    store, dates, photos = library._store, library.dates, library.photos()
    rescan = cpu_seconds(lambda: library.scan(quick=True))
    print(f"{'unchanged rescan':22}{rescan:6.2f} s")

    def timed(name: str, work: Callable[[], object]) -> None:
        seconds = cpu_seconds(work)
        print(f"{name:22}{seconds:6.2f} s, {seconds / rescan:.1f} times that")

    def date_all() -> None:
        resolve(store, Task())
        give_dates(store)

    parts.drop(store, Part.DATES)
    timed("first dating", date_all)
    catalog_updates.mark_missing(store, [photos.pop().id for _ in range(GONE)])
    timed(f"again, with {GONE} gone", date_all)
    timed("list all photos", library.photos)
    timed("details of one", lambda: dates.details(photos[:1]))
    timed("details of all", lambda: dates.details(photos))
    timed("shift 1,000", lambda: dates.shift(photos[:1000], timedelta(hours=1)))
    timed("shift all", lambda: dates.shift(photos, timedelta(hours=1)))
    assert any(each.caption_source == "takeout" for each in dates.details(photos).values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    catalogs.add_options(parser)
    with catalogs.home_for(parser.parse_args()) as home, catalogs.copy_of(home) as library:
        measure(library)
