"""Accuracy, time and size for each value of every setting, written into docs/figures.md.

    python -m benchmarks.methods FOLDER... [--groups N] [--searches N] [--source "whose they are"]

Each subfolder of a FOLDER is a true group. One setting at a time departs from the defaults.
The model is left out, since it would make up for what a method misses.
"""

import argparse
import os
import platform
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from photoclust.grouping.measures import average_precision
from photoclust.library.api import Library
from photoclust.library.review.evaluating import SEARCH_TOP, grouping_tally
from photoclust.library.scenes import matchables
from photoclust.library.search import model_file
from photoclust.library.search.indexing import index_parts, load_synonyms, open_index
from photoclust.model import Photo, Settings
from photoclust.store import catalog
from photoclust.store.database import Store
from photoclust.store.settings import CHOICES

PAGE = Path(__file__).parents[1] / "docs" / "figures.md"
START, END = "<!-- benchmarks.methods writes from here -->", "<!-- to here -->"
DEFAULTS = asdict(Settings())
MEASURED = [key for key in CHOICES if key != "subjects"]  # individuals need photos of their own


@dataclass(frozen=True)
class Searched:
    """Average precisions, each with the first photo of a group as the query."""

    ranking: np.ndarray  # by the index alone, for every group
    search: np.ndarray  # by the whole search, for the first few
    seconds: float


@dataclass(frozen=True)
class Scanned:
    f1: float
    seconds: float
    size: float  # KB a photo


class Trial:
    """A library of `groups`. Its first pass, which no setting affects, is made once."""

    def __init__(self, root: Path, groups: Sequence[Path], searches: int) -> None:
        self._searches = searches
        self._root, self._groups = root, [group.resolve() for group in groups]
        with Library(root / "read") as library:
            library.scan(groups, quick=True)
            photos = sorted(library.photos(), key=lambda photo: photo.path)
        numbers = {group: number for number, group in enumerate(self._groups)}
        self.truth = {
            photo: next(numbers[up] for up in Path(photo.path).parents if up in numbers)
            for photo in photos
        }
        members: dict[int, list[Photo]] = {}
        for photo, number in self.truth.items():
            members.setdefault(number, []).append(photo)
        self.queries = [own for own in members.values() if len(own) > 1]

    def copy(self, source: str, name: str) -> Path:
        shutil.rmtree(self._root / name, ignore_errors=True)
        return shutil.copytree(self._root / source, self._root / name)

    def scan(self, path: Path, **changes: str) -> Scanned:
        with Library(path) as library:
            library.configure(**changes)
            start = time.process_time()
            library.scan()
            seconds = time.process_time() - start
        size = sum(file.stat().st_size for file in path.rglob("*")) / 1000 / len(self.truth)
        with closing(Store(path)) as store:
            return Scanned(grouping_tally(store, self.truth).f1, seconds, size)

    def search(self, path: Path) -> Searched:
        with closing(Store(path)) as store:
            parts, files = index_parts(store), catalog.photos_of(store, catalog.pictures(store))
            live = matchables.originals(store)
            index = open_index(store, parts, live, load_synonyms(store, parts))
            ranking = []
            for group in self.queries:
                query = group[0].picture
                scores = index.scores(matchables.description(store, query).features, query)
                best = index.pictures[index.best(scores, SEARCH_TOP, query)].tolist()
                ranking.append(_precision(group, [photo for p in best for photo in files[p]]))
        with Library(path) as library:
            library.prepare_search()
            start, search = time.process_time(), []
            for group in self.queries[: self._searches]:
                hits = library.search(group[0].path, top=SEARCH_TOP).hits
                search.append(_precision(group, [hit.photo for hit in hits]))
            return Searched(np.array(ranking), np.array(search), time.process_time() - start)


def _precision(group: Sequence[Photo], found: Sequence[Photo]) -> float:
    return average_precision(
        [photo in group for photo in found if photo != group[0]], len(group) - 1
    )


def _row(*cells: object) -> str:
    line = "| " + " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in cells) + " |"
    print(line, flush=True)
    return line


def _head(*titles: str) -> Iterator[str]:
    yield from ("", _row(*titles), _row(*["---"] * len(titles)))


def _others(key: str) -> list[str]:
    return [value for value in CHOICES[key] if value != DEFAULTS[key]]


def settings_table(trial: Trial, usual: Scanned, usually: Searched) -> Iterator[str]:
    def row(name: str, scanned: Scanned, searched: Searched) -> str:
        accuracy = scanned.f1, searched.ranking.mean(), searched.search.mean()
        times = scanned.seconds / usual.seconds, searched.seconds / usually.seconds
        return _row(name, *accuracy, *(f"{each:.1f}×" for each in times), round(scanned.size))

    yield from _head(
        "Setting", "Scene F1", "Index mAP", "Search mAP", "Scan", "Search", "KB a photo"
    )
    yield row("The defaults", usual, usually)
    for key in MEASURED:
        for value in _others(key) if key != "synonyms" else ():
            path = trial.copy("read", "changed")
            scanned = trial.scan(path, **{key: value})
            searched = usually if key == "candidates" else trial.search(path)
            yield row(f"`{key} {value}`", scanned, searched)


def synonyms_table(trial: Trial, usual: Scanned, usually: Searched) -> Iterator[str]:
    def row(value: str, seconds: float, size: float, searched: Searched) -> str:
        halves = [
            each[half::2].mean() for each in (searched.ranking, searched.search) for half in (0, 1)
        ]
        times = 1 + seconds / usual.seconds, searched.seconds / usually.seconds
        return _row(f"`{value}`", *halves, *(f"{each:.1f}×" for each in times), round(size))

    yield from ("", "Tracks are learnt from every other group, and the rest are held out:")
    titles = [
        f"{kind} mAP, {half}" for kind in ("Index", "Search") for half in ("learnt", "held out")
    ]
    yield from _head("`synonyms`", *titles, "Scan", "Search", "KB a photo")
    yield row("off", 0, usual.size, usually)
    held_out = [(photo.picture,) for group in trial.queries[1::2] for photo in group]
    for value in _others("synonyms"):
        path = trial.copy("usual", "changed")
        with closing(Store(path)) as store, store.writing() as db:
            db.conn.executemany("DELETE FROM links WHERE a = ?1 OR b = ?1", held_out)
        scanned = trial.scan(path, synonyms=value)
        yield row(value, scanned.seconds, scanned.size, trial.search(path))


def warm_up(trial: Trial) -> None:
    """Compile and load every loop before anything is timed."""
    for key in MEASURED:
        for value in _others(key):
            path = trial.copy("read", "changed")
            trial.scan(path, **{key: value})
            with Library(path) as library:
                library.prepare_search()


def report(groups: Sequence[Path], searches: int, source: str, scratch: Path) -> Iterator[str]:
    warm_up(Trial(scratch / "few", groups[:1], 0))
    trial = Trial(scratch / "whole", groups, searches)
    path = trial.copy("read", "usual")
    usual, usually = trial.scan(path), trial.search(path)
    yield f"Photos: {source}; {len(trial.truth)} in {len(groups)} groups."
    yield (
        f"Index mAP is over {len(usually.ranking)} queries and search mAP over "
        f"{len(usually.search)}. On {os.cpu_count()} {platform.machine()} cores the defaults took"
    )
    yield f"{usual.seconds:.0f} s of CPU time to scan and {usually.seconds:.0f} s to search."
    yield from settings_table(trial, usual, usually)
    yield from synonyms_table(trial, usual, usually)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--groups", type=int, default=50, help="how many of the first to take")
    parser.add_argument("--searches", type=int, default=25, help="each costs three photos' scan")
    parser.add_argument("--source", help="the credit to print above the tables")
    parser.add_argument("--page", type=Path, default=PAGE, help="the page to write into")
    options = parser.parse_args()
    subfolders = [each for folder in options.folders for each in sorted(folder.glob("*/"))]
    if len(subfolders) < 2:
        parser.error("there must be two subfolders or more, each with the photos of one group")
    credit = options.source or ", ".join(folder.resolve().name for folder in options.folders)
    with tempfile.TemporaryDirectory() as directory:
        os.environ[model_file.FOLDER_VARIABLE] = directory
        lines = list(
            report(subfolders[: options.groups], options.searches, credit, Path(directory))
        )
    page = options.page.read_text("utf-8")
    before, after = page.partition(START)[0], page.partition(END)[2]
    options.page.write_text("\n".join([before + START, "", *lines, "", END + after]), "utf-8")
