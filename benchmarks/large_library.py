"""Searching, rescanning and adding to a library that `benchmarks.synthetic` has filled.

    python -m benchmarks.large_library DIR

Memory is what Linux reports as anonymous, so mapped files do not count.
"""

import argparse
import re
import shutil
import statistics
import tempfile
import threading
import time
import uuid
from functools import partial
from pathlib import Path

from benchmarks.synthetic import REAL_PAIRS, paint_pairs
from benchmarks.timing import command_seconds, seconds
from photoclust.library.api import Library
from photoclust.library.scenes import matchables
from photoclust.library.search.indexing import index_parts, open_index
from photoclust.retrieval.candidates import shortlist
from photoclust.store import catalog
from photoclust.store.database import Store

ADDED_PAIRS, ADDED_SIZE = 50, (4000, 3000)
BOX = 300, 200, 700, 550


def watch_memory() -> list[int]:
    """A list whose one entry stays the peak, in MB."""
    peak = [0]

    def watch() -> None:
        while True:
            kilobytes = re.findall(r"RssAnon:\s+(\d+)", Path("/proc/self/status").read_text())[0]
            peak[0] = max(peak[0], int(kilobytes) // 1000)
            time.sleep(0.02)

    threading.Thread(target=watch, daemon=True).start()
    return peak


def candidate_seconds(store: Store, paths: list[Path]) -> float:
    index = open_index(store, index_parts(store), matchables.originals(store))
    pictures = [catalog.photo_at(store, path).picture for path in paths]
    jobs = [partial(shortlist, index, p, matchables.description(store, p)) for p in pictures]
    return statistics.median(map(seconds, jobs))


def _note_time(moments: list[float], result: object) -> None:
    moments.append(time.perf_counter())


def searches(library: Library, paths: list[Path]) -> None:
    library.prepare_search()
    times, found = [], 0
    for path in paths:
        moments = [time.perf_counter()]
        hits = library.search(path, BOX, on_results=partial(_note_time, moments)).hits
        times.append(moments[1] - moments[0])
        found += any(hit.verified and hit.photo.name == f"{path.stem[:-1]}b.jpg" for hit in hits)
    median = statistics.median(times)
    print(f"Box search: first hits in a median of {median:.2f} s; {found} of {len(paths)} found")


def adding(home: Path, library: Library) -> None:
    added, first = home / "photos" / "added", uuid.uuid4().int % 10**9
    paint_pairs(added, range(first, first + ADDED_PAIRS), ADDED_SIZE)
    with tempfile.TemporaryDirectory() as empty:
        alone = command_seconds(Path(empty), "scan", added)
    joining = command_seconds(library.path, "scan")
    print(
        f"Adding {2 * ADDED_PAIRS}: {joining:.1f} s, {joining / alone:.2f} times an empty library's"
    )
    shutil.rmtree(added)
    library.scan()


def main(home: Path) -> None:
    peak = watch_memory()
    paths = [home / "photos" / "real" / f"{seed}a.jpg" for seed in range(REAL_PAIRS)]
    with Library(home / "library") as library:
        library.scan()
        print(f"{library.folders()[0].photos:,} photos, synthetic")
        print(f"Rescan: {command_seconds(library.path, 'scan'):.1f} s")
        print(f"Candidates: median {1000 * candidate_seconds(Store(library.path), paths):.1f} ms")
        searches(library, paths)
        adding(home, library)
    print(f"Peak memory: {peak[0]} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("home", type=Path, metavar="DIR")
    main(parser.parse_args().home.absolute())
