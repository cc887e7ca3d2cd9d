"""The second half of the first pass: which pictures are copies, and of which."""

from collections.abc import Collection, Mapping
from contextlib import nullcontext

from photoclust.errors import PhotoclustError
from photoclust.library.tasks import Stage, Task
from photoclust.library.versions import Version, versions_of
from photoclust.library.workers import HANG_SECONDS, Crashed, Killed, Workers
from photoclust.matching.findings import Finding, Pair, Verdict, pair_of
from photoclust.store import catalog, duplicates
from photoclust.store.database import Store
from photoclust.store.duplicates import Copy

# Pictures that one job compares with its keeper. More would leave cores idle on one big family.
JOB_SIZE = 8

Job = tuple[Version, ...]


def find_copies(store: Store, task: Task, workers: Workers | None = None) -> None:
    """Prove and store the copies among the catalog's pictures. Only new pairs are compared."""
    revision = catalog.revision(store)
    if duplicates.found_at(store) == revision:
        return
    from photoclust.library.copy_candidates import find_candidates

    pairs, series = find_candidates(store, task)
    found: dict[int, Copy] = {}
    verdicts = dict.fromkeys(series, Verdict(Finding.LOOKALIKE))
    complete = True
    if pairs:
        from photoclust.grouping.families import find_families

        with nullcontext(workers) if workers else Workers() as pool:
            comparer = _Comparer(store, task, pool, {end for pair in pairs for end in pair})
            families = find_families(pairs, comparer.rank, comparer.compare)
        complete = comparer.complete
        verdicts |= families.verdicts
        for copy, original in families.originals.items():
            finding = verdicts[pair_of(copy, original)].finding
            found[copy] = Copy(original, finding == Finding.IDENTICAL)
    near = {
        (a, b): verdict
        for (a, b), verdict in verdicts.items()
        if verdict.finding != Finding.UNCLEAR and a not in found and b not in found
    }
    duplicates.save_copies(store, found, near, revision if complete else None)


class _Comparer:
    """Verdicts from the store, or else from workers, weighed with what the files say."""

    def __init__(self, store: Store, task: Task, workers: Workers, pictures: set[int]) -> None:
        from photoclust.grouping.keepers import likely_origin

        self._store, self._task, self._workers = store, task, workers
        self._known = duplicates.comparisons(store)
        self._best = {picture: files[0] for picture, files in versions_of(store, pictures).items()}
        order = sorted(pictures, key=lambda p: (likely_origin(self._best[p].facts), p))
        self.rank = {picture: place for place, picture in enumerate(order)}
        self.complete = True  # nothing failed that may work next time

    def compare(self, pairs: set[Pair]) -> Mapping[Pair, Verdict]:
        from photoclust.grouping.duplicates import other_moment

        best = self._best
        apart = {(a, b) for a, b in pairs if other_moment(best[a].facts.taken, best[b].facts.taken)}
        missing = [
            pair
            for pair in pairs - apart - self._known.keys()
            if not any(best[picture].photo.offline for picture in pair)
        ]
        if missing:
            self._task.begin(Stage.COMPARING, len(missing))
            self._run(self._run(self._jobs(missing)))
        return {
            pair: Verdict(Finding.LOOKALIKE) if pair in apart else self._verdict(pair)
            for pair in pairs
        }

    def _verdict(self, pair: Pair) -> Verdict:
        from photoclust.grouping.families import direction
        from photoclust.grouping.keepers import is_heic_original

        verdict = self._known.get(pair, Verdict(Finding.UNCLEAR))
        source, copy = (self._best[end].facts for end in direction(pair, verdict, self.rank))
        # HEIC is judged with a codec's tolerance, which an export with a slight edit can meet.
        if verdict.proves and is_heic_original(copy) and source.format != "HEIC":
            return Verdict(Finding.UNCLEAR)
        return verdict

    def _jobs(self, pairs: Collection[Pair]) -> list[Job]:
        others: dict[int, list[Version]] = {}
        for pair in sorted(pairs):
            keeper, other = sorted(pair, key=self.rank.__getitem__)
            others.setdefault(keeper, []).append(self._best[other])
        return [
            (self._best[keeper], *others[keeper][start : start + JOB_SIZE])
            for keeper in sorted(others, key=self.rank.__getitem__)
            for start in range(0, len(others[keeper]), JOB_SIZE)
        ]

    def _run(self, jobs: list[Job]) -> list[Job]:
        """Returns the pairs of the jobs that failed as jobs of their own, to find the culprit."""
        from photoclust.library.compare_job import compare_files

        again: list[Job] = []
        seconds = HANG_SECONDS * 4
        for job, result in self._workers.map(compare_files, jobs, self._task, seconds=seconds):
            keeper, *others = job
            if not isinstance(result, PhotoclustError):
                self._remember(result)
            elif len(others) > 1:
                again += [(keeper, other) for other in others]
                continue
            elif isinstance(result, Crashed) and not isinstance(result, Killed):
                pair = pair_of(keeper.photo.picture, others[0].photo.picture)
                self._remember({pair: Verdict(Finding.UNCLEAR)})
            else:
                self.complete = False
            self._task.advance(len(others))
        return again

    def _remember(self, verdicts: dict[Pair, Verdict]) -> None:
        duplicates.add_comparisons(self._store, verdicts)
        self._known |= verdicts
