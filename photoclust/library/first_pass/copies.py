"""The second half of the first pass: which pictures are copies, and of which."""

from contextlib import nullcontext

from photoclust.library.tasks import Task
from photoclust.library.workers import Workers
from photoclust.matching.findings import Finding, Pair, Question, Verdict, pair_of
from photoclust.store import catalog, duplicates
from photoclust.store.database import Store
from photoclust.store.duplicates import Copy


def find_copies(store: Store, task: Task, workers: Workers | None = None) -> None:
    """Prove and store the copies among the catalog's pictures. Only new pairs are compared."""
    revision = catalog.revision(store)
    if duplicates.found_at(store) == revision:
        return
    from photoclust.library.first_pass.copy_candidates import find_candidates

    pairs, series = find_candidates(store, task)
    with nullcontext(workers) if workers else Workers() as pool:
        found, verdicts, complete = _prove(store, task, pool, pairs) if pairs else ({}, {}, True)
    near = {
        (a, b): verdict
        for (a, b), verdict in (
            dict.fromkeys(series, Verdict(Finding.LOOKALIKE)) | verdicts
        ).items()
        if verdict.finding != Finding.UNCLEAR and a not in found and b not in found
    }
    duplicates.save_copies(store, found, near, revision if complete else None)


def _prove(
    store: Store, task: Task, workers: Workers, pairs: set[Pair]
) -> tuple[dict[int, Copy], dict[Pair, Verdict], bool]:
    """The copies, all verdicts, and whether every file could be read."""
    from photoclust.grouping.families import direction, find_families
    from photoclust.grouping.keepers import in_doubt
    from photoclust.library.first_pass.comparing import Comparer

    comparer = Comparer(store, task, workers, Question.COPY, {p for pair in pairs for p in pair})

    def compare(asked: set[Pair]) -> dict[Pair, Verdict]:
        verdicts = comparer.compare(asked)
        for pair, verdict in verdicts.items():
            source, copy = (comparer.best[p].facts for p in direction(pair, verdict, comparer.rank))
            if verdict.proves and in_doubt(verdict, source, copy):
                verdicts[pair] = Verdict(Finding.UNCLEAR)
        return verdicts

    originals, verdicts = find_families(pairs, comparer.rank, compare)
    found = {
        copy: Copy(original, verdicts[pair_of(copy, original)].finding == Finding.IDENTICAL)
        for copy, original in originals.items()
    }
    return found, verdicts, comparer.complete
