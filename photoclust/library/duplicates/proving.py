"""Which pictures are copies, and of which."""

from photoclust.grouping.descent import direction, find_originals
from photoclust.grouping.keepers import believed
from photoclust.library.duplicates.candidates import find_candidates
from photoclust.library.duplicates.comparing import Comparer
from photoclust.matching.copies.findings import Check, Comparison, Finding, PicturePair, pair_of
from photoclust.runtime.tasks import Task
from photoclust.runtime.workers import Workers
from photoclust.store import duplicates, parts
from photoclust.store.database import Store
from photoclust.store.duplicates import Copy
from photoclust.store.parts import Part


def find_copies(store: Store, task: Task, workers: Workers) -> bool:
    """Prove and store the copies among the catalog's pictures. Only new pairs are compared.

    Returns whether every file could be read.
    """
    if Part.PROOFS in parts.outdated(store):  # never build on another method's comparisons
        parts.drop(store, Part.PROOFS)
    pairs, series = find_candidates(store, task)
    comparer = Comparer(store, task, workers, Check.COPY, {p for pair in pairs for p in pair})

    def compare(asked: set[PicturePair]) -> dict[PicturePair, Comparison]:
        comparisons = comparer.compare(asked)
        for pair, found in comparisons.items():
            source, copy = (comparer.best[p].facts for p in direction(pair, found, comparer.rank))
            comparisons[pair] = found._replace(finding=believed(found, source, copy))
        return comparisons

    originals, probable, comparisons = find_originals(pairs, comparer.rank, compare)
    copies = {
        copy: Copy(original, comparisons[pair_of(copy, original)].finding == Finding.IDENTICAL)
        for copy, original in originals.items()
    }
    placed = copies.keys() | probable.keys()
    near = {
        pair: found
        for pair, found in (
            dict.fromkeys(series, Comparison(Finding.LOOKALIKE)) | comparisons
        ).items()
        if (found.changed or found.finding == Finding.LOOKALIKE) and placed.isdisjoint(pair)
    }
    near |= {pair_of(*pair): Comparison(Finding.PROBABLE, pair[1]) for pair in probable.items()}
    duplicates.save_copies(store, copies, near)
    return comparer.complete
