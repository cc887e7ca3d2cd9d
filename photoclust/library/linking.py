"""Verifying each new picture against its candidates, and storing the links."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from photoclust.library import subjects
from photoclust.library.tasks import Stage
from photoclust.library.threads import Threads
from photoclust.matching.relations import CERTAIN, Change, Link, Relation
from photoclust.matching.verification import Evidence, verify, verify_mirrored, with_standout
from photoclust.retrieval.candidates import Candidate, shortlist
from photoclust.retrieval.index import Index
from photoclust.store import links
from photoclust.store.database import Store

SAVE_EVERY = 64
PATIENCE = 4  # failures in a row that end the way down a list of candidates
MAX_FURTHER = 16  # keeps a burst of thousands linear; clustering joins the rest
MIN_SCORE = 0.05  # of a doubtful pair that is worth keeping
REMEMBERED_PAIRS = 50_000


def link_pictures(store: Store, index: Index, pictures: Sequence[int], threads: Threads) -> None:
    done = links.matched(store)
    waiting = [picture for picture in pictures if picture not in done]
    threads.task.begin(Stage.MATCHING, len(waiting))
    linker = _Linker(store, index)
    unsaved: dict[int, list[Link]] = {}
    for picture, found in zip(waiting, threads.map(linker.links_of, waiting), strict=True):
        unsaved[picture] = found
        if len(unsaved) == SAVE_EVERY or picture == waiting[-1]:
            links.save(store, unsaved, [link for own in unsaved.values() for link in own])
            unsaved.clear()
        threads.task.advance()


class _Linker:
    """A pair is always judged lower id first, so the order of the work cannot matter."""

    def __init__(self, store: Store, index: Index) -> None:
        self._index, self._geometry = index, subjects.geometry(store)
        self._subject = lru_cache(64)(lambda picture: subjects.subject(store, picture))
        self._judged = lru_cache(REMEMBERED_PAIRS)(self._judge)

    def links_of(self, picture: int) -> list[Link]:
        candidates = shortlist(self._index, picture, self._subject(picture).description)
        found = [self._link(picture, candidate) for candidate in candidates.first]
        for candidate in candidates.further[:MAX_FURTHER]:
            if all(link.score < CERTAIN for link in found[-PATIENCE:]):
                break
            found.append(self._link(picture, candidate))
        found += self._mirrored(picture, candidates.mirrored)
        return [link for link in found if link.score >= MIN_SCORE]

    def _link(self, picture: int, candidate: Candidate) -> Link:
        link = self._judged(*sorted((picture, candidate.picture)))
        return replace(link, score=with_standout(link.score, link.inliers, candidate.standout))

    def _judge(self, a: int, b: int) -> Link:
        return _as_link(a, b, verify(self._subject(a), self._subject(b), self._geometry))

    def _mirrored(self, picture: int, others: list[int]) -> Iterator[Link]:
        for other in others:
            a, b = sorted((picture, other))
            if self._judged(a, b).relation is Relation.EDIT:
                continue
            if evidence := verify_mirrored(self._subject(a), self._subject(b)):
                yield _as_link(a, b, evidence)


def _as_link(a: int, b: int, evidence: Evidence) -> Link:
    match, change = evidence.match, evidence.change
    return Link(
        a,
        b,
        Relation.SCENE if change is None else Relation.EDIT,
        evidence.confidence,
        match.support if match else 0,
        match.homography if match else None,
        change or Change.NONE,
    )
