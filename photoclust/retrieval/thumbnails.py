"""Candidates for copies, from tiny thumbnails and previews."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

# Root mean square in grey levels. Copies stay under 2; the rest lets in retouches and next frames.
RADIUS = 4.0
LEAF = 512  # pictures that are compared all with all
CROWDED_LEAF = 4096  # the same, where they are too alike for a split to part them
SPILL = 0.15  # the most that either half of a split takes over from the other, as a share of both
ROWS = 512  # of a distance matrix at a time
ROUNDED_SIDE = 2.5  # pixels by which a resizer may round and trim the shorter side


@dataclass(frozen=True, slots=True)
class ShapesAndTimes:
    """What rules a pair out whatever it looks like. One entry a picture."""

    widths: np.ndarray
    heights: np.ndarray
    seconds: np.ndarray  # equal for equal capture times, and 0 where there is none

    def __getitem__(self, rows: np.ndarray | list[int]) -> Self:
        return type(self)(self.widths[rows], self.heights[rows], self.seconds[rows])

    def one_shape(self, a: int, b: np.ndarray) -> np.ndarray:
        width, height = self.widths, self.heights
        longer = np.maximum(np.maximum(width[a], height[a]), np.maximum(width[b], height[b]))
        return np.abs(width[a] * height[b] - width[b] * height[a]) <= ROUNDED_SIDE * longer

    def one_time(self, a: int, b: np.ndarray) -> np.ndarray:
        second = self.seconds
        return (second[a] == 0) | (second[b] == 0) | (second[a] == second[b])


class Neighbours(NamedTuple):
    nearest: list[list[tuple[float, int]]]  # for each row: (distance, row), nearest first
    foremost: list[int]  # for each row, the first row that is close, at any time; or itself


def neighbours(looks: np.ndarray, shapes: ShapesAndTimes, count: int) -> Neighbours:
    """For each row of `looks`, up to `count` others of its shape and time within `RADIUS`.

    Rows are grey levels; distances are root mean squares.
    """
    found: list[dict[int, float]] = [{} for _ in looks]
    foremost = list(range(len(looks)))
    for rows in _leaves(looks, np.arange(len(looks))):
        for row, close, squares in _within_leaf(looks[rows], shapes[rows]):
            own, others = int(rows[row]), rows[close]
            foremost[own] = int(others.min(initial=foremost[own]))
            at_once = shapes.one_time(own, others)
            others, squares = others[at_once], squares[at_once]
            if len(others) > count:
                others = others[np.argpartition(squares, count)[:count]]
            gaps = looks[others].astype(np.float32) - looks[own]
            found[own] |= zip(others.tolist(), np.sqrt((gaps**2).mean(1)).tolist(), strict=True)
    nearest = [sorted((far, row) for row, far in near.items())[:count] for near in found]
    return Neighbours(nearest, foremost)


def _leaves(looks: np.ndarray, rows: np.ndarray) -> Iterator[np.ndarray]:
    """Overlapping parts, split along the main axis. Two close rows project close together, so
    they share a part when each half also takes the rows just beyond the middle."""
    if len(rows) <= LEAF:
        yield rows
        return
    along = _along_main_axis(looks, rows)
    order = np.argsort(along, kind="stable")
    along, middle, most = along[order], len(rows) // 2, int(SPILL * len(rows))
    start, end = np.searchsorted(along, along[middle] + np.array([-RADIUS, RADIUS]) / 2)
    if end - start > 2 * most and len(rows) <= CROWDED_LEAF:
        yield rows
        return
    yield from _leaves(looks, rows[order[: min(end, middle + most)]])
    yield from _leaves(looks, rows[order[max(start, middle - most) :]])


def _along_main_axis(looks: np.ndarray, rows: np.ndarray) -> np.ndarray:
    sample = looks[rows[:: max(len(rows) // 256, 1)]].astype(np.float32)
    sample -= sample.mean(axis=0)
    axis = np.random.default_rng(0).standard_normal(looks.shape[1], np.float32)
    for _ in range(4):
        axis = sample.T @ (sample @ axis)
        axis /= np.linalg.norm(axis) or 1
    axis /= looks.shape[1] ** 0.5
    return np.concatenate([looks[rows[i : i + ROWS]] @ axis for i in range(0, len(rows), ROWS)])


def _within_leaf(
    looks: np.ndarray, shapes: ShapesAndTimes
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Each row that has close ones of its shape, those, and their rough squared distances."""
    if len(looks) < 2:
        return
    points = looks.astype(np.float32)
    points -= points.mean(axis=0)  # keeps float32 precise among near-identical pictures
    points /= looks.shape[1] ** 0.5
    lengths = np.einsum("ij,ij->i", points, points)
    for top in range(0, len(points), ROWS):
        part = slice(top, top + ROWS)
        squares = lengths[part, None] + lengths - 2 * points[part] @ points.T
        np.fill_diagonal(squares[:, top:], np.inf)
        close = squares <= RADIUS**2
        for row in np.flatnonzero(close.any(axis=1)):
            others = np.flatnonzero(close[row])
            others = others[shapes.one_shape(top + int(row), others)]
            yield top + int(row), others, squares[row, others]
