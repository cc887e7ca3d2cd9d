"""The values of the `candidates` setting: which pictures a picture is verified against."""

from collections.abc import Callable, Collection
from typing import Protocol

import numpy as np

from photoclust.features.description import Description
from photoclust.retrieval.candidates import Candidate, as_candidates, shortlist
from photoclust.retrieval.index import Index
from photoclust.retrieval.minhash import Sketches
from photoclust.retrieval.searching import EXPANSION_WEIGHT

PATIENCE = 4  # failures in a row that end the way down a list of candidates
MAX_FURTHER = 16  # keeps a burst of thousands linear; clustering joins the rest
SEEDS = 4  # collisions that are verified, the most similar first


class Verifier(Protocol):
    """Compares one picture with others, and keeps what it finds."""

    @property
    def picture(self) -> int: ...

    def description(self, picture: int) -> Description: ...

    def confirms(self, candidate: Candidate) -> bool: ...

    def try_mirrored(self, other: int) -> None: ...


class Pairing(Protocol):
    def propose(self, verifier: Verifier) -> None:
        """Any thread may call it. The proposals do not depend on the order of the calls."""


class ByIndex:
    def __init__(self, index: Index, waiting: Collection[int]) -> None:
        self._index = index

    def propose(self, verifier: Verifier) -> None:
        _retrieve(self._index, verifier, [])


class ByMinHash:
    """Verified collisions are seeds, and only a picture with a seed queries the index."""

    def __init__(self, index: Index, waiting: Collection[int]) -> None:
        self._index, self._sketches = index, Sketches(index.segments)
        self._rows = {picture: row for row, picture in enumerate(index.pictures.tolist())}

    def propose(self, verifier: Verifier) -> None:
        index, row = self._index, self._rows[verifier.picture]
        rows = np.unique(self._sketches.collisions(row))
        rows = rows[index.live[rows]]
        order = np.lexsort((index.pictures[rows], -self._sketches.similarities(row, rows)))
        if seeds := _confirmed(index, verifier, rows[order[:SEEDS]]):
            _retrieve(index, verifier, seeds)


class AllPairs:
    """The index still goes first, since it finds mirror images."""

    def __init__(self, index: Index, waiting: Collection[int]) -> None:
        self._index, self._done = index, ~np.isin(index.pictures, list(waiting))

    def propose(self, verifier: Verifier) -> None:
        index = self._index
        _retrieve(index, verifier, [])
        # Two pictures that are both waiting meet at the later one's turn.
        due = (index.pictures < verifier.picture) | self._done
        _confirmed(index, verifier, np.flatnonzero(index.live & due))


# Made from the index and the pictures that are waiting for their turn.
PAIRINGS: dict[str, Callable[[Index, Collection[int]], Pairing]] = {
    "index": ByIndex,
    "minhash": ByMinHash,
    "all": AllPairs,
}


def _confirmed(index: Index, verifier: Verifier, rows: np.ndarray) -> list[int]:
    """Verify these, each by the same measure as if the index had proposed it."""
    if not len(rows):
        return []
    picture = verifier.picture
    candidates = as_candidates(index, picture, verifier.description(picture), rows)
    return [candidate.picture for candidate in candidates if verifier.confirms(candidate)]


def _retrieve(index: Index, verifier: Verifier, seeds: list[int]) -> None:
    """Go down the index's ranking for the picture, with the query expanded by `seeds`."""
    picture, description = verifier.picture, verifier.description(verifier.picture)
    votes = sum(index.scores(verifier.description(seed).features, seed) for seed in seeds)
    candidates = shortlist(index, picture, description, EXPANSION_WEIGHT * votes)
    outcomes = [verifier.confirms(candidate) for candidate in candidates.first]
    if not (all(outcomes) and _is_burst(verifier, candidates.further)):
        for candidate in candidates.further[:MAX_FURTHER]:
            if not any(outcomes[-PATIENCE:]):
                break
            outcomes.append(verifier.confirms(candidate))
    for other in candidates.mirrored:
        verifier.try_mirrored(other)


def _is_burst(verifier: Verifier, further: list[Candidate]) -> bool:
    """Whether hits run on past the usual reach. A few far links then hold the burst together."""
    place = MAX_FURTHER
    while place < len(further) and verifier.confirms(further[place]):
        place *= 4
    return place > MAX_FURTHER
