"""Candidates, plans, rescans and memory in a library that `benchmarks.synthetic` has filled.

    python -m benchmarks.large_library DIR [--steps STEP...]

Commands are timed as whole processes. Memory is what Linux reports as anonymous, summed over a
command's processes, so mapped files do not count. `large_window` has the window's figures.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.synthetic import paint_pairs
from benchmarks.timing import cpu_seconds
from photoclust.library.scenes import matchables
from photoclust.library.search.indexing import current_index
from photoclust.retrieval.candidates import shortlist
from photoclust.store import catalog, milestones
from photoclust.store.database import Store

ADDED_PAIRS, ADDED_TWICE, ADDED_SIZE = 45, 10, (4000, 3000)


class Cost(NamedTuple):
    seconds: float
    processor: float
    megabytes: int

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.processor:.1f} s of CPU, at most {self.megabytes} MB"


def cost_of(library: Path, *arguments: object, until: Callable[[], bool] = lambda: False) -> Cost:
    """The command is ended once `until` says so."""
    call = [sys.executable, "-m", "photoclust", *map(str, arguments), "--library", str(library)]
    started, peaks = time.perf_counter(), [0]

    def run() -> None:
        with subprocess.Popen(call, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not until():
                peaks.append(_kilobytes(process.pid))
                time.sleep(0.05)
            assert not process.returncode
            process.terminate()

    processor = cpu_seconds(run)
    return Cost(time.perf_counter() - started, processor, max(peaks) // 1000)


def _kilobytes(process: int) -> int:
    total = 0
    with suppress(OSError):  # it has just ended
        status = Path(f"/proc/{process}/status").read_text()
        total += sum(map(int, re.findall(r"RssAnon:\s+(\d+)", status)))
        for children in Path(f"/proc/{process}/task").glob("*/children"):
            total += sum(_kilobytes(int(child)) for child in children.read_text().split())
    return total


def candidates(home: Path) -> None:
    with closing(Store(home / "library")) as store:
        real = catalog.items_in(store, os.fsencode(home / "photos" / "Pictures" / "real"))
        index, pictures = current_index(store), [photo.picture for photo in real]
        jobs = [partial(shortlist, index, p, matchables.description(store, p)) for p in pictures]
        for when in "with the index just opened", "again":
            print(f"Candidates, {when}: {1000 * statistics.median(map(cpu_seconds, jobs)):.1f} ms")
        found = sum(len(job().first) > 0 and job().first[0].picture in pictures for job in jobs)
        print(f"The first is one of the {len(jobs)} full photos for {found} of them")


def plan(home: Path) -> None:
    print(f"The clean-up plan: {cost_of(home / 'library', 'clean')}")


def rescan(home: Path) -> None:
    print(f"An unchanged rescan: {cost_of(home / 'library', 'scan')}")


def adding(home: Path) -> None:
    added, first = home / "photos" / "Pictures" / "added", uuid.uuid4().int % 10**9
    paint_pairs(added, range(first, first + ADDED_PAIRS), ADDED_SIZE)
    for path in sorted(added.iterdir())[:ADDED_TWICE]:
        shutil.copy(path, path.with_stem(f"{path.stem} - Copy"))
    with tempfile.TemporaryDirectory() as empty:
        alone = cost_of(Path(empty), "scan", added)
    joining = cost_of(home / "library", "scan")
    print(f"{2 * ADDED_PAIRS + ADDED_TWICE} photos in an empty library: {alone}")
    print(f"In this one: {joining}; {joining.seconds / alone.seconds:.2f} times as long")
    shutil.rmtree(added)
    cost_of(home / "library", "scan")


def relearn(home: Path) -> None:
    """In a copy, until the new vocabulary has its first segments. The rest repeats that."""
    with tempfile.TemporaryDirectory(dir=home) as scratch:
        library = Path(shutil.copytree(home / "library", Path(scratch, "library")))
        with closing(Store(library)) as store:
            with store.writing() as db:
                db.execute("UPDATE vocabularies SET pictures = 1")
            milestones.forget(store, "index")
            query = """SELECT count(*) FROM segments JOIN vocabularies
                ON vocabularies.name = vocabulary WHERE NOT active"""

            def has_filed_enough() -> bool:
                return store.db.execute(query).fetchall()[0][0] > 1

            print(f"The start of a relearn: {cost_of(library, 'scan', until=has_filed_enough)}")


if __name__ == "__main__":
    steps = {step.__name__: step for step in (rescan, candidates, plan, adding, relearn)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("home", type=Path, metavar="DIR")
    parser.add_argument("--steps", nargs="+", choices=steps, default=steps)
    options = parser.parse_args()
    for name in options.steps:
        steps[name](options.home.resolve())
