"""What a search for a region and one for a whole photo have in common."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from photoclust.features.local import Features
from photoclust.features.network import Network
from photoclust.matching.geometries import Geometry
from photoclust.matching.ransac import Match
from photoclust.matching.relations import CERTAIN
from photoclust.matching.verification import Matchable
from photoclust.retrieval.index import Index
from photoclust.retrieval.likeness import Looks

SHORTLIST = 24  # always verified
BATCH = 8  # verified at a time beyond those, for as long as hits keep coming
EXPANSIONS = 3  # hits whose features join the query
EXPANSION_WEIGHT = 0.5
LEAST_STANDOUT = 1.0  # without the model, the list ends where unrelated pictures begin
_HALFWAY_STANDOUT = 5
_CHANCE_SUPPORT = 4


class FineIndex(NamedTuple):
    own: Index
    main_rows: np.ndarray  # for each of its rows, the same picture's in the main index


@dataclass(frozen=True, eq=False)
class Collection:
    """What is searched. `run` maps a function over items in order, perhaps in threads."""

    index: Index
    fine_index: FineIndex | None
    looks: Looks | None
    network: Network | None
    geometry: Geometry
    matchable: Callable[[int], Matchable]
    original: Callable[[int, float], np.ndarray]  # a picture's RGB, with about this longer side
    run: Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]

    def features(self, picture: int) -> Features:
        return self.matchable(picture).description.features


class Example(NamedTuple):
    """A hit that the user marked."""

    picture: int
    right: bool
    outline: np.ndarray | None  # (4, 2) in fractions of its width and height


@dataclass(frozen=True, eq=False)
class Found:
    picture: int
    score: float  # from 0 to 1; from CERTAIN on it is verified
    match: Match | None  # from the query to the picture, if verified
    outline: np.ndarray | None = None  # if not: as in `Example`


def down_the_list(ranked: Sequence[int], top: int, look: Callable[[Sequence[int]], int]) -> None:
    """`look` verifies pictures, and says how many of them were hits."""
    hits = look(ranked[: SHORTLIST - BATCH])
    for start in range(SHORTLIST - BATCH, len(ranked), BATCH):
        new = look(ranked[start : start + BATCH])
        hits += new
        if not new or hits >= top:
            return


def listed(found: Iterable[Found], examples: Sequence[Example], top: int) -> list[Found]:
    """Best first, each picture once. What was marked wrong goes, and what was marked right leads
    the hits that are not verified."""
    best = {each.picture: each for each in reversed(best_first(found))}
    for picture, right, outline in examples:
        known = best.pop(picture, Found(picture, 0, None))
        if right:
            outline = known.outline if outline is None else outline
            best[picture] = known if known.match else Found(picture, unproved(1), None, outline)
    return best_first(best.values())[:top]


def best_first(found: Iterable[Found]) -> list[Found]:
    return sorted(found, key=lambda f: (-f.score, -(f.match.support if f.match else 0), f.picture))


def unproved(promise: float) -> float:
    """The score of a hit that is not verified, from a promise between 0 and 1."""
    return 0.99 * CERTAIN * min(promise, 1)


def promise_of(standout: float, support: int) -> float:
    """By the index, and higher with more inliers than chance gives."""
    odds = standout * max(support / _CHANCE_SUPPORT, 1) ** 2 / _HALFWAY_STANDOUT
    return odds / (1 + odds)
