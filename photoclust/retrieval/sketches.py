"""Neighbourhoods of pictures that could be copies, so that a change is searched only in its own.

Two sketches are never much further apart than their thumbnails. The arithmetic on them is exact,
so a neighbourhood is the same whichever of its members the search starts from.
"""

from collections.abc import Iterator

import numpy as np

from photoclust.partition import Partition
from photoclust.retrieval.thumbnails import RADIUS

SIDE = 4
LENGTH = SIDE * SIDE * 3
REACH = RADIUS + 0.5  # for the rounding of a sketch
ROWS = 64  # of a distance matrix at a time


def sketched(tinies: np.ndarray) -> np.ndarray:
    """Square RGB thumbnails as rows of `LENGTH` area means, in uint8."""
    count, cell = len(tinies), tinies.shape[1] // SIDE
    sums = tinies.reshape(count, SIDE, cell, SIDE, cell, 3).sum(2, np.uint16).sum(3, np.uint16)
    return ((sums + cell**2 // 2) // cell**2).astype(np.uint8).reshape(count, LENGTH)


def within_reach(sketches: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each row of `sketches`, whether one of `others` is within `REACH`."""
    return _Index(sketches).reached(others)


def neighbourhoods(sketches: np.ndarray, changed: np.ndarray) -> list[list[int]]:
    """The sets of rows that steps within `REACH` connect, as far as they come that near to one of
    the sketches `changed`. Each is sorted, and may be a single row."""
    index = _Index(sketches)
    reached = index.reached(changed)
    # A member of each row's set, so that a crowd is joined set by set and not pair by pair.
    partition, member = Partition(), np.arange(len(sketches))
    waiting = np.flatnonzero(reached)
    while len(waiting):
        searched = reached.copy()
        for row, near in index.near(sketches[waiting]):
            if len(near) > 1 and (member[near] != member[waiting[row]]).any():
                reached[near] = True
                for other in np.unique(member[near]).tolist():
                    partition.join(other, int(waiting[row]))
                member[near] = member[near].min()
        waiting = np.flatnonzero(reached & ~searched)
    return partition.sets(np.flatnonzero(reached).tolist())


class _Index:
    """Sorted by brightness, which differs by no more than the sketches do."""

    def __init__(self, sketches: np.ndarray) -> None:
        sums = sketches.sum(axis=1, dtype=np.int64)
        self._order = np.argsort(sums)
        self._sums = sums[self._order]
        self._points = sketches[self._order].astype(np.float32)
        self._halves = np.einsum("ij,ij->i", self._points, self._points) / 2

    def reached(self, sketches: np.ndarray) -> np.ndarray:
        found = np.zeros(len(self._order), bool)
        for _, near in self.near(sketches):
            found[near] = True
        return found

    def near(self, sketches: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """For each row of `sketches`, in any order, the indexed rows within `REACH`."""
        sums, span = sketches.sum(axis=1, dtype=np.int64), int(LENGTH * REACH) + 1
        order = np.argsort(sums)
        for top in range(0, len(order), ROWS):
            rows = order[top : top + ROWS]
            window = slice(*np.searchsorted(self._sums, sums[rows[[0, -1]]] + [-span, span]))
            points, among = sketches[rows].astype(np.float32), self._order[window]
            products = points @ self._points[window].T
            products -= self._halves[window]
            least = (np.einsum("ij,ij->i", points, points) - LENGTH * REACH**2) / 2
            for row, close in zip(rows.tolist(), products >= least[:, None], strict=True):
                yield row, among[close]
