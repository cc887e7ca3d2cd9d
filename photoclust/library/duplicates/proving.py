"""Which pictures are copies, and of which."""

from photoclust.grouping.descent import direction, find_originals
from photoclust.grouping.keepers import in_doubt
from photoclust.library.duplicates.candidates import find_candidates
from photoclust.library.duplicates.comparing import Comparer
from photoclust.matching.copies.findings import Check, Comparison, Finding, PicturePair, pair_of
from photoclust.runtime.tasks import Task
from photoclust.runtime.workers import Workers
from photoclust.store import duplicates
from photoclust.store.database import Store
from photoclust.store.duplicates import Copy


def find_copies(store: Store, task: Task, workers: Workers) -> bool:
    """Prove and store the copies among the catalog's pictures. Only new pairs are compared.

    Returns whether every file could be read.
    """
    pairs, series = find_candidates(store, task)
    found, comparisons, complete = _prove(store, task, workers, pairs) if pairs else ({}, {}, True)
    near = {
        (a, b): comparison
        for (a, b), comparison in (
            dict.fromkeys(series, Comparison(Finding.LOOKALIKE)) | comparisons
        ).items()
        if comparison.finding != Finding.UNCLEAR and a not in found and b not in found
    }
    duplicates.save_copies(store, found, near)
    return complete


def _prove(
    store: Store, task: Task, workers: Workers, pairs: set[PicturePair]
) -> tuple[dict[int, Copy], dict[PicturePair, Comparison], bool]:
    """The copies, all comparisons, and whether every file could be read."""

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

    originals, comparisons = find_originals(pairs, comparer.rank, compare)
    found = {
        copy: Copy(original, comparisons[pair_of(copy, original)].finding == Finding.IDENTICAL)
        for copy, original in originals.items()
    }
    return found, comparisons, comparer.complete
