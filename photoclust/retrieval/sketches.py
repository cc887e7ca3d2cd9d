"""Neighbourhoods of pictures that could be copies, so that a change is searched only in its own.

Two sketches are never much further apart than their thumbnails. The arithmetic on them is exact,
so a neighbourhood is the same whichever of its members the search starts from.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from photoclust.partition import Partition
from photoclust.retrieval.thumbnails import RADIUS

if TYPE_CHECKING:
    from scipy.spatial import KDTree

SIDE = 4
LENGTH = SIDE * SIDE * 3
REACH = RADIUS + 0.5  # for the rounding of a sketch
ROWS = 64  # of a distance matrix at a time
MANY = 2000  # sketches to look up, from which a tree pays
AXES = 10  # that the tree has
CROWD = 24  # so many within reach along those are compared as a matrix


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
    """Two sketches are at least as far apart as their brightness is, or their main axes."""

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
        crowded = np.ones(len(sketches), bool)
        if len(sketches) >= MANY and len(self._points) >= MANY:
            for top in range(0, len(sketches), MANY):
                for row, near in self._near_by_tree(sketches[top : top + MANY]):
                    crowded[top + row] = False
                    yield top + row, near
        rest = np.flatnonzero(crowded)
        for row, near in self._near_by_brightness(sketches[rest]):
            yield int(rest[row]), near

    @cached_property
    def _tree(self) -> tuple["KDTree", np.ndarray]:
        """And its axes, as orthonormal columns."""
        from scipy.spatial import KDTree

        sample = self._points[:: len(self._points) // MANY]
        axes = np.linalg.eigh(np.cov(sample, rowvar=False))[1][:, -AXES:]
        return KDTree(self._points @ axes, balanced_tree=False), axes

    def _near_by_tree(self, sketches: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """Those in a crowd are left out."""
        (tree, axes), limit = self._tree, LENGTH * REACH**2
        found = tree.query(sketches @ axes, CROWD, distance_upper_bound=limit**0.5 + 0.01)[1]
        close = found < tree.n
        alone = np.flatnonzero(~close[:, -1])
        gaps = self._points[found[close]] - sketches[close.nonzero()[0]]
        close[close.copy()] = np.einsum("ij,ij->i", gaps, gaps) <= limit
        for row in alone.tolist():
            yield row, self._order[found[row][close[row]]]

    def _near_by_brightness(self, sketches: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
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
