"""Verifying each new picture against its candidates, and storing the links."""

from dataclasses import replace
from functools import lru_cache

from photoclust.features.description import Description
from photoclust.library.scenes import matchables
from photoclust.library.scenes.individuals import score_individuals
from photoclust.library.scenes.resembling import note_resemblances
from photoclust.matching.coverage import coverage
from photoclust.matching.relations import CERTAIN, LEAST_SCORE, Change, Link
from photoclust.matching.verification import Evidence, verify, verify_mirrored, with_standout
from photoclust.model import Relation
from photoclust.retrieval.candidates import Candidate
from photoclust.retrieval.index import Index
from photoclust.retrieval.pairing import PAIRINGS
from photoclust.runtime.tasks import Activity, Task
from photoclust.runtime.threads import Threads, on_all_cores
from photoclust.store import appearances, links, settings
from photoclust.store.database import Store

SAVE_EVERY = 64
REMEMBERED_PAIRS = 50_000
# Below both, neither the index nor the model sees more in a pair than in any other. That holds for
# half of all candidates or more, and none of those that were measured was a match.
CHANCE_STANDOUT, CHANCE_LIKENESS = 1.3, 0.2


def link_pictures(store: Store, index: Index, task: Task) -> None:
    with on_all_cores(task) as threads:
        _link_waiting(store, index, threads)
        if matchables.describer(store).individuals:
            score_individuals(store, index, threads)
        else:
            note_resemblances(store, index, threads)


def _link_waiting(store: Store, index: Index, threads: Threads) -> None:
    done = links.matched(store)
    waiting = [picture for picture in matchables.originals(store) if picture not in done]
    threads.task.begin(Activity.MATCHING, len(waiting))
    pairing = PAIRINGS[settings.applied(store).candidates](index, waiting)
    judge = _Judge(store)

    def links_of(picture: int) -> list[Link]:
        verifier = _Verifier(judge, picture)
        pairing.propose(verifier)
        return [link for link in verifier.found if link.score >= LEAST_SCORE]

    unsaved: dict[int, list[Link]] = {}
    for picture, found in zip(waiting, threads.map(links_of, waiting), strict=True):
        unsaved[picture] = found
        if len(unsaved) == SAVE_EVERY or picture == waiting[-1]:
            links.save(store, unsaved, [link for own in unsaved.values() for link in own])
            unsaved.clear()
        threads.task.advance()


class _Judge:
    """A pair is always judged lower id first, so the order of the work cannot matter."""

    def __init__(self, store: Store) -> None:
        self._geometry = matchables.geometry(store)
        self.matchable = lru_cache(64)(lambda picture: matchables.matchable(store, picture))
        self.link = lru_cache(REMEMBERED_PAIRS)(self._link)
        self._store, self._tries_all = store, settings.applied(store).candidates == "all"

    def is_chance(self, picture: int, candidate: Candidate) -> bool:
        if self._tries_all or candidate.standout >= CHANCE_STANDOUT:
            return False
        looks = appearances.vectors(self._store, [picture, candidate.picture])
        if looks is None or not looks.any(axis=1).all():  # the model has not seen both
            return False
        return bool(looks[0] @ looks[1] < CHANCE_LIKENESS)

    def _link(self, a: int, b: int) -> Link:
        return self.as_link(a, b, verify(self.matchable(a), self.matchable(b), self._geometry))

    def as_link(self, a: int, b: int, evidence: Evidence) -> Link:
        match, change = evidence.match, evidence.change
        extents = [self.matchable(picture).description.features.extent for picture in (a, b)]
        return Link(
            a,
            b,
            Relation.SCENE if change is None else Relation.EDIT,
            evidence.confidence,
            match.support if match else 0,
            match.homography if match else None,
            change or Change.NONE,
            coverage(match, *extents) if match else 0,
        )


class _Verifier:
    def __init__(self, judge: _Judge, picture: int) -> None:
        self._judge, self.picture = judge, picture
        self.found: list[Link] = []

    def description(self, picture: int) -> Description:
        return self._judge.matchable(picture).description

    def confirms(self, candidate: Candidate) -> bool:
        if self._judge.is_chance(self.picture, candidate):
            return False
        link = self._judge.link(*sorted((self.picture, candidate.picture)))
        score = with_standout(link.score, link.inliers, candidate.standout)
        self.found.append(replace(link, score=score))
        return score >= CERTAIN

    def try_mirrored(self, other: int) -> None:
        a, b = sorted((self.picture, other))
        if self._judge.link(a, b).relation is Relation.EDIT:
            return
        if evidence := verify_mirrored(self._judge.matchable(a), self._judge.matchable(b)):
            self.found.append(self._judge.as_link(a, b, evidence))
