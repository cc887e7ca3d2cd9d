"""The second half of the first pass: which pictures are copies, and of which."""

from contextlib import nullcontext

from photoclust.matching.copies.findings import Check, Comparison, Finding, PicturePair, pair_of
from photoclust.runtime.tasks import Task
from photoclust.runtime.workers import Workers
from photoclust.store import catalog, duplicates
from photoclust.store.database import Store
from photoclust.store.duplicates import Copy


def find_copies(store: Store, task: Task, workers: Workers | None = None) -> None:
    """Prove and store the copies among the catalog's pictures. Only new pairs are compared."""
    revision = catalog.revision(store)
    if duplicates.found_at(store) == revision:
        return
    from photoclust.library.duplicates.candidates import find_candidates

    pairs, series = find_candidates(store, task)
    with nullcontext(workers) if workers else Workers() as pool:
        found, comparisons, complete = _prove(store, task, pool, pairs) if pairs else ({}, {}, True)
    near = {
        (a, b): comparison
        for (a, b), comparison in (
            dict.fromkeys(series, Comparison(Finding.LOOKALIKE)) | comparisons
        ).items()
        if comparison.finding != Finding.UNCLEAR and a not in found and b not in found
    }
    duplicates.save_copies(store, found, near, revision if complete else None)


def _prove(
    store: Store, task: Task, workers: Workers, pairs: set[PicturePair]
) -> tuple[dict[int, Copy], dict[PicturePair, Comparison], bool]:
    """The copies, all comparisons, and whether every file could be read."""
    from photoclust.grouping.families import direction, find_families
    from photoclust.grouping.keepers import in_doubt
    from photoclust.library.duplicates.comparing import Comparer

    comparer = Comparer(store, task, workers, Check.COPY, {p for pair in pairs for p in pair})

    def compare(asked: set[PicturePair]) -> dict[PicturePair, Comparison]:
        comparisons = comparer.compare(asked)
        for pair, comparison in comparisons.items():
            source, copy = (
                comparer.best[p].facts for p in direction(pair, comparison, comparer.rank)
            )
            if comparison.proves and in_doubt(comparison, source, copy):
                comparisons[pair] = Comparison(Finding.UNCLEAR)
        return comparisons

    originals, comparisons = find_families(pairs, comparer.rank, compare)
    found = {
        copy: Copy(original, comparisons[pair_of(copy, original)].finding == Finding.IDENTICAL)
        for copy, original in originals.items()
    }
    return found, comparisons, comparer.complete
