"""Searching the index for a region or a whole photo: rank, verify, expand, and rank again."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from photoclust.matching.ransac import Match
from photoclust.matching.regions import TILT_ANGLES, Region, View
from photoclust.matching.relations import CERTAIN
from photoclust.matching.verification import (
    Subject,
    verify,
    verify_mirrored,
    with_standout,
)
from photoclust.retrieval.candidates import CONTENDERS, colour_weights, mirror_images, standout
from photoclust.retrieval.index import Index

MIN_FEATURES = 20  # of a region that is worth searching for
SHORTLIST = 32
BATCH = 8  # verified at a time beyond the shortlist, for as long as hits keep coming
SECOND_TRIES = 12  # best-ranked failures that are tried in the other views
RECHECKS = 8
VERIFIED_SUPPORT = 10  # a region is tried in many views, each of them a chance to be fooled
FIRM_SUPPORT = 25  # below it a recheck is worth its time, for the outline's sake
EXPANSIONS = 3
EXPANSION_WEIGHT = 0.5


@dataclass(frozen=True, eq=False)
class Found:
    picture: int
    score: float  # from 0 to 1; from CERTAIN on it is verified
    match: Match | None  # from the query to the picture, if verified


@dataclass(frozen=True, eq=False)
class Collection:
    """What is searched."""

    index: Index
    subject: Callable[[int], Subject]
    run: Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]] = field(default=map)


def search_region(collection: Collection, region: Region, top: int) -> list[Found]:
    """Best first. Colour is left out: the region is a small part of the pictures that hold it."""
    search = _RegionSearch(collection, region)
    jobs = [lambda: region.upright, *(lambda a=angle: region.tilted(a) for angle in TILT_ANGLES)]
    views = list(collection.run(lambda job: job(), jobs))
    ranked = search.rank(views, 1)
    _down_the_list(ranked, top, lambda pictures: search.look(pictures, views[:1]))
    search.look(search.failures(ranked), views[1:])
    search.recheck()
    if expansions := search.expansions():
        ranked = search.rank(expansions, EXPANSION_WEIGHT)
        failures = search.failures(ranked)
        search.look([p for p in failures if p not in search.matches], views[:1])
        search.look(failures, expansions)
        search.recheck()
    return search.results(top)


def search_photo(collection: Collection, query: Subject, top: int) -> list[Found]:
    """Best first, by the same judgement that groups scenes."""
    index, description = collection.index, query.description
    found: dict[int, Found] = {}

    def ranking(scores: np.ndarray) -> dict[int, float]:
        rows = index.best(scores, max(CONTENDERS, top))
        tinted = scores[rows] * colour_weights(index, rows, description.palette)
        standouts = dict(zip(index.pictures[rows].tolist(), standout(tinted), strict=True))
        return dict(sorted(standouts.items(), key=lambda item: -item[1]))

    def look(pictures: Sequence[int]) -> int:
        new = [picture for picture in pictures if picture not in found]
        judged = collection.run(lambda picture: verify(query, collection.subject(picture)), new)
        for picture, evidence in zip(new, judged, strict=True):
            support = evidence.match.support if evidence.match else 0
            score = with_standout(evidence.confidence, support, ranked[picture])
            found[picture] = Found(picture, score, evidence.match if score >= CERTAIN else None)
        return sum(found[picture].match is not None for picture in new)

    scores = index.scores(description.features.descriptors)
    ranked = ranking(scores)
    _down_the_list(list(ranked), top, look)
    for picture in mirror_images(index, -1, description):
        if evidence := verify_mirrored(query, collection.subject(picture)):
            found[picture] = Found(picture, evidence.confidence, evidence.match)
    hits = sorted((f for f in found.values() if f.match), key=_best_first)
    others = [
        collection.subject(hit.picture).description.features for hit in hits[: EXPANSIONS + 1]
    ]
    for hit, features in zip(hits, others):
        scores = scores + EXPANSION_WEIGHT * index.scores(features.descriptors, hit.picture)
    ranked = ranking(scores)
    look(list(ranked)[:SHORTLIST])
    hits = sorted((f for f in found.values() if f.match), key=_best_first)
    verified = {hit.picture for hit in hits}
    return (hits + _unverified({p: s for p, s in ranked.items() if p not in verified}))[:top]


def _down_the_list(ranked: Sequence[int], top: int, look: Callable[[Sequence[int]], int]) -> None:
    """`look` verifies pictures and says how many were hits."""
    hits = look(ranked[: SHORTLIST - BATCH])
    for start in range(SHORTLIST - BATCH, len(ranked), BATCH):
        new = look(ranked[start : start + BATCH])
        hits += new
        if not new or hits >= top:
            return


def _best_first(found: Found) -> tuple[float, int, int]:
    return -found.score, -(found.match.support if found.match else 0), found.picture


def _unverified(standouts: dict[int, float]) -> list[Found]:
    scored = [Found(p, CERTAIN * s / (s + 5), None) for p, s in standouts.items() if s > 0]
    return sorted(scored, key=_best_first)


class _RegionSearch:
    def __init__(self, collection: Collection, region: Region) -> None:
        self._collection, self._region = collection, region
        self._scores = np.zeros(len(collection.index.pictures))
        self._standouts: dict[int, float] = {}
        self._rechecked: set[Match] = set()
        self.matches: dict[int, Match | None] = {}  # the best so far, of each picture looked at

    def rank(self, views: Sequence[View], weight: float) -> list[int]:
        """Add these views' votes to those so far."""
        index = self._collection.index
        for scores in self._collection.run(lambda v: index.scores(v.features.descriptors), views):
            self._scores += weight * scores
        rows = index.best(self._scores, CONTENDERS)
        pictures = index.pictures[rows].tolist()
        self._standouts = dict(zip(pictures, standout(self._scores[rows]), strict=True))
        return pictures

    def look(self, pictures: Sequence[int], views: Sequence[View]) -> int:
        """Match each picture with each view, and count those that are now verified."""

        def find(picture: int) -> list[Match | None]:
            features = self._collection.subject(picture).description.features
            return [view.find(features) for view in views]

        for picture, matches in zip(pictures, self._collection.run(find, pictures), strict=True):
            self.matches.setdefault(picture, None)
            for match in matches:
                self._offer(picture, match)
        return sum(self._support(picture) >= VERIFIED_SUPPORT for picture in pictures)

    def failures(self, ranked: Sequence[int]) -> list[int]:
        return [picture for picture in ranked if self._support(picture) < VERIFIED_SUPPORT][
            :SECOND_TRIES
        ]

    def recheck(self) -> None:
        doubtful = [
            (picture, match)
            for picture, match in self._by_support()
            if match.support < FIRM_SUPPORT and match not in self._rechecked
        ][:RECHECKS]

        def again(pair: tuple[int, Match]) -> Match | None:
            return self._region.rechecked(pair[1], self._collection.subject(pair[0]).preview)

        for (picture, _), match in zip(
            doubtful, self._collection.run(again, doubtful), strict=True
        ):
            self._offer(picture, match)
            self._rechecked.add(self.matches[picture])

    def expansions(self) -> list[View]:
        hits = [pair for pair in self._by_support() if pair[1].support >= VERIFIED_SUPPORT]
        return [
            self._region.seen_in(self._collection.subject(picture).description.features, match)
            for picture, match in hits[:EXPANSIONS]
        ]

    def results(self, top: int) -> list[Found]:
        hits = [
            Found(picture, match.support / (match.support + VERIFIED_SUPPORT), match)
            for picture, match in self._by_support()
            if match.support >= VERIFIED_SUPPORT
        ]
        rest = {
            picture: score * max(self._support(picture) / 4, 1)
            for picture, score in self._standouts.items()
            if self._support(picture) < VERIFIED_SUPPORT
        }
        return (hits + _unverified(rest))[:top]

    def _offer(self, picture: int, match: Match | None) -> None:
        if match and match.support > self._support(picture) and self._region.fits(match):
            self.matches[picture] = match

    def _support(self, picture: int) -> int:
        match = self.matches.get(picture)
        return match.support if match else 0

    def _by_support(self) -> list[tuple[int, Match]]:
        pairs = [(picture, match) for picture, match in self.matches.items() if match]
        return sorted(pairs, key=lambda pair: (-pair[1].support, -self._standouts.get(pair[0], 0)))
