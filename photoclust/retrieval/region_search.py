"""Searching for the thing in a box. Colour is left out: the thing may be a small part of a hit."""

from collections.abc import Sequence

from photoclust.features.local import Features
from photoclust.matching.ransac import Match
from photoclust.matching.regions import TILT_ANGLES, Region, View
from photoclust.retrieval.candidates import CONTENDERS, standout
from photoclust.retrieval.placement import Votes, agreement
from photoclust.retrieval.searching import (
    EXPANSIONS,
    Collection,
    Found,
    best_first,
    down_the_list,
    unverified,
)

SECOND_TRIES = 10  # best-ranked failures that are tried in the other views
RECHECKS = 8
PROMISING = 1.2  # standout; a few inliers in a picture that has less are chance
VERIFIED_SUPPORT = 10  # high, since each view is one more chance to be fooled
FIRM_SUPPORT = 25  # below it a recheck is worth its time, for the outline's sake


def search_region(collection: Collection, region: Region, top: int) -> list[Found]:
    """Best first: rank, verify, take in how the hits see the region, and go round once more."""
    search = _Search(collection, region)
    upright, *tilted = collection.run(region.view, [None, *TILT_ANGLES])
    ranked = search.rank([upright, *tilted])
    down_the_list(ranked, top, lambda pictures: search.look(pictures, [upright]))
    search.look(search.failures(ranked), tilted)
    search.recheck()
    if expansions := search.expansions():
        failures = search.failures(search.rank(expansions))
        search.look([picture for picture in failures if picture not in search.best], [upright])
        search.look(failures, expansions)
        search.recheck()
    return search.results()[:top]


class _Search:
    def __init__(self, collection: Collection, region: Region) -> None:
        self._collection, self._region = collection, region
        self._votes: list[Votes] = []
        self._standouts: dict[int, float] = {}
        self._rechecked: set[Match | None] = set()
        self.best: dict[int, Match | None] = {}  # of each picture that has been looked at

    def rank(self, views: Sequence[View]) -> list[int]:
        """By the votes of these views and of all before them."""
        index = self._collection.index
        self._votes += self._collection.run(lambda view: index.votes(view.in_region()), views)
        scores = agreement(self._votes, len(index.pictures), self._collection.run)
        rows = index.best(scores, CONTENDERS)
        pictures = index.pictures[rows].tolist()
        self._standouts = dict(zip(pictures, standout(scores[rows]), strict=True))
        return pictures

    def look(self, pictures: Sequence[int], views: Sequence[View]) -> int:
        """Match each picture with each view, and count those that are now verified."""

        def find(picture: int) -> list[Match | None]:
            features = self._features(picture)
            return [view.find(features) for view in views]

        for picture, matches in zip(pictures, self._collection.run(find, pictures), strict=True):
            self.best.setdefault(picture, None)
            for match in matches:
                self._offer(picture, match)
        return sum(map(self._is_verified, pictures))

    def failures(self, ranked: Sequence[int]) -> list[int]:
        return [picture for picture in ranked if not self._is_verified(picture)][:SECOND_TRIES]

    def recheck(self) -> None:
        doubtful = [
            (picture, match)
            for picture, match in self._by_support()
            if match.support < FIRM_SUPPORT and match not in self._rechecked
            if self._is_verified(picture) or self._standouts.get(picture, 0) >= PROMISING
        ][:RECHECKS]

        def again(pair: tuple[int, Match]) -> Match | None:
            return self._region.rechecked(pair[1], self._collection.matchable(pair[0]).preview)

        results = self._collection.run(again, doubtful)
        for (picture, _), match in zip(doubtful, results, strict=True):
            self._offer(picture, match)
            self._rechecked.add(self.best[picture])

    def expansions(self) -> list[View]:
        return [
            self._region.seen_in(self._features(picture), match)
            for picture, match in self._by_support()[:EXPANSIONS]
            if self._is_verified(picture)
        ]

    def results(self) -> list[Found]:
        hits = [
            Found(picture, match.support / (match.support + VERIFIED_SUPPORT), match)
            for picture, match in self._by_support()
            if self._is_verified(picture)
        ]
        rest = [
            unverified(picture, score, self._support(picture))
            for picture, score in self._standouts.items()
            if score > 0 and not self._is_verified(picture)
        ]
        return best_first(hits + rest)

    def _features(self, picture: int) -> Features:
        return self._collection.matchable(picture).description.features

    def _offer(self, picture: int, match: Match | None) -> None:
        if match and match.support > self._support(picture) and self._region.fits(match):
            self.best[picture] = match

    def _support(self, picture: int) -> int:
        match = self.best.get(picture)
        return match.support if match else 0

    def _is_verified(self, picture: int) -> bool:
        return self._support(picture) >= VERIFIED_SUPPORT

    def _by_support(self) -> list[tuple[int, Match]]:
        pairs = [(picture, match) for picture, match in self.best.items() if match]
        return sorted(pairs, key=lambda pair: (-pair[1].support, -self._standouts.get(pair[0], 0)))
