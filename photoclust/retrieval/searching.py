"""What a search for a region and one for a whole photo have in common."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from photoclust.matching.geometries import Geometry
from photoclust.matching.ransac import Match
from photoclust.matching.relations import CERTAIN
from photoclust.matching.verification import Matchable
from photoclust.retrieval.index import Index

SHORTLIST = 24  # always verified
BATCH = 8  # verified at a time beyond those, for as long as hits keep coming
EXPANSIONS = 3  # hits whose features join the query
EXPANSION_WEIGHT = 0.5
_HALFWAY_STANDOUT = 5
_CHANCE_SUPPORT = 4


@dataclass(frozen=True, eq=False)
class Collection:
    """What is searched. `run` maps a function over items in order, perhaps in threads."""

    index: Index
    geometry: Geometry
    matchable: Callable[[int], Matchable]
    run: Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


@dataclass(frozen=True, eq=False)
class Found:
    picture: int
    score: float  # from 0 to 1; from CERTAIN on it is verified
    match: Match | None  # from the query to the picture, if verified


def down_the_list(ranked: Sequence[int], top: int, look: Callable[[Sequence[int]], int]) -> None:
    """`look` verifies pictures, and says how many of them were hits."""
    hits = look(ranked[: SHORTLIST - BATCH])
    for start in range(SHORTLIST - BATCH, len(ranked), BATCH):
        new = look(ranked[start : start + BATCH])
        hits += new
        if not new or hits >= top:
            return


def best_first(found: Iterable[Found]) -> list[Found]:
    return sorted(found, key=lambda f: (-f.score, -(f.match.support if f.match else 0), f.picture))


def unverified(picture: int, standout: float, support: int) -> Found:
    """Ranked by the index, and higher if it has more inliers than chance gives."""
    promise = standout * max(support / _CHANCE_SUPPORT, 1) ** 2
    return Found(picture, CERTAIN * promise / (promise + _HALFWAY_STANDOUT), None)
