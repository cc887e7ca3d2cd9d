"""Comparisons on pairs of pictures: from the store, or else from worker processes."""

from collections.abc import Collection, Iterable
from functools import partial

from photoclust.errors import PhotoclustError
from photoclust.grouping.keepers import likely_origin
from photoclust.grouping.moments import Timing, timing
from photoclust.library.duplicates.compare_job import Job, compare_files
from photoclust.library.duplicates.scanned_files import ScannedFile, scanned_files
from photoclust.logs import log
from photoclust.matching.copies.findings import Check, Comparison, Finding, PicturePair, pair_of
from photoclust.runtime.tasks import Activity, Task
from photoclust.runtime.workers import HANG_SECONDS, Crashed, Killed, Workers
from photoclust.store import duplicates
from photoclust.store.database import Store

# Pictures that one job compares with its keeper, which it decodes once. More would leave cores
# idle on one large family.
JOB_SIZE = 8


class Comparer:
    """Asks one check about pairs among `pictures`, each by its best file."""

    def __init__(
        self,
        store: Store,
        task: Task,
        workers: Workers,
        check: Check,
        pictures: Iterable[int],
    ) -> None:
        self._store, self._task, self._workers, self._check = store, task, workers, check
        # A copy may have had its clock corrected. Only a copy shows that beyond doubt.
        self._apart = {Timing.BURST} if check == Check.COPY else {Timing.BURST, Timing.OTHER}
        self._known = duplicates.comparisons(store, check)
        self.best = {picture: files[0] for picture, files in scanned_files(store, pictures).items()}
        order = sorted(self.best, key=lambda p: (likely_origin(self.best[p].facts), p))
        self.rank = {picture: place for place, picture in enumerate(order)}
        self.complete = True  # nothing failed that may work next time
        self._expected: set[PicturePair] = set()  # what is left of the progress that was begun

    def expect(self, pairs: Iterable[PicturePair]) -> None:
        """Count progress through these, over however many calls of `compare` they take."""
        self._expected = set(pairs)
        if self._expected:
            self._task.begin(Activity.COMPARING, len(self._expected))

    def count_as_done(self, pairs: Iterable[PicturePair]) -> None:
        done = self._expected.intersection(pairs)
        self._expected -= done
        self._task.advance(len(done))

    def compare(self, pairs: Collection[PicturePair]) -> dict[PicturePair, Comparison]:
        """A pair that cannot be read now is unclear, and is tried again in a later scan."""
        best = self.best
        apart = {(a, b) for a, b in pairs if timing(best[a].facts, best[b].facts) in self._apart}
        missing = [
            pair
            for pair in set(pairs) - apart - self._known.keys()
            if not any(best[picture].photo.offline for picture in pair)
        ]
        if missing:
            if not self._expected:
                self.expect(missing)
            self._run(self._run(self._jobs(missing)))
        comparisons = {pair: self._known.get(pair, Comparison(Finding.UNCLEAR)) for pair in pairs}
        return comparisons | dict.fromkeys(apart, Comparison(Finding.LOOKALIKE))

    def _jobs(self, pairs: Collection[PicturePair]) -> list[Job]:
        others: dict[int, list[ScannedFile]] = {}
        for pair in sorted(pairs):
            keeper, other = sorted(pair, key=self.rank.__getitem__)
            others.setdefault(keeper, []).append(self.best[other])
        return [
            (self.best[keeper], *others[keeper][start : start + JOB_SIZE])
            for keeper in sorted(others, key=self.rank.__getitem__)
            for start in range(0, len(others[keeper]), JOB_SIZE)
        ]

    def _run(self, jobs: list[Job]) -> list[Job]:
        """Returns the pairs of the jobs that failed as jobs of their own, to find the culprit."""
        again: list[Job] = []
        work, seconds = partial(compare_files, self._check), 2 * HANG_SECONDS
        for job, result in self._workers.map(work, jobs, self._task, seconds=seconds):
            keeper, *others = job
            if not isinstance(result, PhotoclustError):
                self._remember(result)
            elif len(others) > 1:
                again += [(keeper, other) for other in others]
                continue
            elif isinstance(result, Crashed) and not isinstance(result, Killed):
                pair = pair_of(keeper.photo.picture, others[0].photo.picture)
                self._remember({pair: Comparison(Finding.UNCLEAR)})
            else:
                log.info("%s cannot be compared now: %s", others[0].photo.path, result)
                self.complete = False
            self.count_as_done(pair_of(keeper.photo.picture, o.photo.picture) for o in others)
        return again

    def _remember(self, comparisons: dict[PicturePair, Comparison]) -> None:
        duplicates.add_comparisons(self._store, self._check, comparisons)
        self._known |= comparisons
