"""How much a few verdicts improve the scenes: on suggested pairs, against pairs picked at random.

    python -m benchmarks.review_gain FOLDER [--answers 50] [--library DIR]

FOLDER's subfolders are the true groups, and give the answers. Every verdict is taken back.
"""

import argparse
import random
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean, pstdev

from photoclust.grouping.measures import Tally
from photoclust.library.api import Library
from photoclust.library.review.evaluating import Groups, grouping_tally, true_groups
from photoclust.model import Pair

TRIALS = 10


def answer(library: Library, true: Groups, answers: int, pick: Callable[[], Pair | None]) -> Tally:
    changes = []
    while len(changes) < answers and (pair := pick()):
        if pair.a.picture != pair.b.picture:
            changes.append(library.review.decide(pair.a, pair.b, true[pair.a] == true[pair.b]))
    tally = grouping_tally(library._store, true)
    for change in reversed(changes):
        library.review.undo(change)
    return tally


def at_random(pairs: Sequence[Pair], seed: int) -> Callable[[], Pair | None]:
    shuffled = iter(random.Random(seed).sample(pairs, len(pairs)))
    return lambda: next(shuffled, None)


def report(title: str, tallies: list[Tally], before: Tally) -> None:
    scores = [tally.f1 for tally in tallies]
    print(
        f"{title:26} precision {fmean(t.precision for t in tallies):.3f}"
        f"  recall {fmean(t.recall for t in tallies):.3f}"
        f"  F1 {fmean(scores):.3f} ± {pstdev(scores):.3f}"
        f"  error left {(1 - fmean(scores)) / (1 - before.f1 or 1):.0%}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--answers", type=int, default=50)
    parser.add_argument("--library", type=Path, help="one that holds this folder and no other")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Library(args.library or scratch) as library:
        library.scan([args.folder])
        true = true_groups(library._store, args.folder)
        before, suggested = grouping_tally(library._store, true), library.review.suggestions().first
        print(f"{len(true)} photos, {before.true} true pairs, {len(suggested)} suggestions")

        def first() -> Pair | None:
            return next(iter(library.review.suggestions(1).first), None)

        report("No answers", [before], before)
        report("Suggested, in order", [answer(library, true, args.answers, first)], before)
        pools = {"Random among suggested": suggested, "Random among all listed": library.pairs()}
        for title, pool in pools.items():
            picks = [at_random(pool, seed) for seed in range(TRIALS)]
            report(title, [answer(library, true, args.answers, pick) for pick in picks], before)
        report("Every suggestion", [answer(library, true, len(true) ** 2, first)], before)


if __name__ == "__main__":
    main()
