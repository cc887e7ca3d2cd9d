"""What a verdict costs in a large, synthetic library: rows and links, but no photos.

python -m benchmarks.review_scale [--photos 100000] [--verdicts 2000]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from itertools import combinations
from typing import TypeVar

import numpy as np

from photoclust.grouping.weighing import RESEMBLANCE
from photoclust.library.api import Library
from photoclust.library.scenes.regrouping import regroup_scenes
from photoclust.matching.relations import Link
from photoclust.model import Relation
from photoclust.store import links, resemblances, verdicts

T = TypeVar("T")
SCENE = 4  # photos, all linked with each other
BURST, BURST_LINKS = 2000, 8  # one long chain, each frame linked with the next few


def fill(library: Library, count: int, judged: int) -> None:
    rng, store = np.random.default_rng(0), library._store
    firm = [(a, b) for a in range(BURST) for b in range(a + 1, min(a + 1 + BURST_LINKS, BURST))]
    for first in range(BURST, count - SCENE + 1, SCENE):
        firm += combinations(range(first, first + SCENE), 2)
    weak = [(a, b) for a, b in rng.integers(count, size=(count, 2)).tolist() if a < b]
    found = [Link(a, b, Relation.SCENE, 0.999, 40, coverage=rng.uniform(0.1, 1)) for a, b in firm]
    found += [Link(a, b, Relation.SCENE, rng.uniform(0.05, 0.45), 5) for a, b in weak]
    rows = [(n, f"/photos/{n}.jpg".encode(), n.to_bytes(8)) for n in range(count)]
    with store.writing() as db:
        db.conn.executemany(
            """INSERT INTO files (picture, path, digest, size, modified, changed, inode, mount,
            state) VALUES (?, ?, ?, 1, 0, 0, 0, '', 'present')""",
            rows,
        )
        db.conn.executemany(
            """INSERT INTO contents (digest, picture, format, width, height, lossless, damaged,
            metadata_fields) VALUES (?3, ?1, 'JPEG', 6000, 4000, 0, 0, 0)""",
            rows,
        )
        links.save(store, [], found)
        looks = [(*pair, 0.9, 0.1, rng.uniform(0.7, 0.95), 0.5, np.nan) for pair in firm]
        looks += [(*pair, 0.8, 0.05, rng.uniform(0.4, 0.7), 0.5, np.nan) for pair in weak]
        resemblances.save(store, np.array(looks, RESEMBLANCE))
        for number, (a, b) in enumerate(weak[:judged]):
            verdicts.add(store, a, b, number % 2 == 0)


def timed(title: str, work: Callable[[], T]) -> T:
    start = time.process_time()
    result = work()
    print(f"{title:40}{time.process_time() - start:7.2f} s of CPU")
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=100_000)
    parser.add_argument("--verdicts", type=int, default=2000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Library(scratch) as library:
        library.photos()  # or the first use would cluster before anything is timed
        fill(library, args.photos, args.verdicts)
        review, photos = library.review, library.photos()
        timed("Clustering, at the end of a first scan", lambda: regroup_scenes(library._store))
        timed("Clustering, at the end of a later scan", lambda: regroup_scenes(library._store))
        timed("A verdict that cuts the long burst", lambda: review.decide(*photos[50:52], False))
        timed("The next suggestions", lambda: review.suggestions(60))
        timed("Listing all scenes again", lambda: library.groups("scenes"))
        timed("Moving a photo to another scene", lambda: review.move(photos[99:100], photos[-1]))


if __name__ == "__main__":
    main()
