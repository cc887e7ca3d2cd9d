"""What clustering and a verdict cost in a library of `catalogs.py`."""

import argparse
from collections.abc import Callable

from benchmarks import catalogs
from benchmarks.timing import cpu_seconds
from photoclust.library.api import Library
from photoclust.library.scenes.regrouping import regroup_scenes
from photoclust.matching.relations import CERTAIN
from photoclust.store import links, scenes, verdicts


def timed(title: str, work: Callable[[], object]) -> None:
    print(f"{title:40}{cpu_seconds(work):7.2f} s of CPU")


def measure(library: Library, judged: int) -> None:
    store, review = library._store, library.review
    longest, *_, last = ([m.photo for m in scene.members] for scene in library.scenes())
    weak = [(a, b) for a, b, score, _ in links.scores(store) if score < CERTAIN]
    with store.writing():
        for number, (a, b) in enumerate(weak[:judged]):
            verdicts.add(store, a, b, number % 2 == 0)
    scenes.save(store, [], {}, {}, None)
    timed("Clustering, at the end of a first scan", lambda: regroup_scenes(store))
    timed("Clustering, at the end of a later scan", lambda: regroup_scenes(store))
    timed(
        "A verdict that cuts the long burst", lambda: review.decide(longest[0], longest[-1], False)
    )
    timed("The next suggestions", lambda: review.suggestions(60))
    timed("Listing all scenes again", lambda: library.groups("scenes"))
    timed("Moving a photo to another scene", lambda: review.move(longest[20:21], last[0]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    catalogs.add_options(parser)
    parser.add_argument("--verdicts", type=int, default=2000)
    options = parser.parse_args()
    with catalogs.home_for(options) as home, catalogs.copy_of(home) as library:
        measure(library, options.verdicts)
