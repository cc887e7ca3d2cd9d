"""Hierarchical k-means: a k-means inside each cell of a k-means."""

import math
from dataclasses import dataclass

import numpy as np

from photoclust.features.compiled import compiled, squared_distance
from photoclust.vocabulary.kmeans import kmeans
from photoclust.vocabulary.words import FINE, Run, as_bytes

ROUNDS = 5
COARSE_SAMPLES_A_CELL = 150


@dataclass(frozen=True, eq=False)
class Tree:
    cells: np.ndarray  # (branches, dimensions) uint8
    centres: np.ndarray  # (branches², dimensions) uint8; a cell's words lie together

    @property
    def parents(self) -> np.ndarray:
        return np.arange(len(self.centres), dtype=np.int32) // len(self.cells)

    def words(self, descriptors: np.ndarray, count: int = 1) -> np.ndarray:
        return _descend(descriptors * np.uint8(FINE), self.cells, self.centres, count)


def learn_tree(descriptors: np.ndarray, words: int, run: Run = map) -> Tree:
    """At least `words` words."""
    branches = math.isqrt(words - 1) + 1
    rng = np.random.default_rng(0)
    sample = descriptors[rng.permutation(len(descriptors))[: branches * COARSE_SAMPLES_A_CELL]]
    cells = as_bytes(kmeans(sample, branches, rng, 2 * ROUNDS))

    def cell_of(block: np.ndarray) -> np.ndarray:
        return nearest_words(block, cells, 1)[:, 0]

    labels = np.concatenate(list(run(cell_of, np.array_split(descriptors, branches))))

    def learn_cell(cell: int) -> np.ndarray:
        inside = descriptors[labels == cell]
        if not len(inside):
            return cells[[cell] * branches]
        return as_bytes(kmeans(inside, branches, np.random.default_rng(cell), ROUNDS))

    return Tree(cells, np.concatenate(list(run(learn_cell, range(branches)))))


def nearest_words(descriptors: np.ndarray, centres: np.ndarray, count: int) -> np.ndarray:
    """Exactly: as in a tree with one cell."""
    return _descend(descriptors * np.uint8(FINE), centres[:1], centres, count)


@compiled
def _descend(points: np.ndarray, cells: np.ndarray, centres: np.ndarray, count: int) -> np.ndarray:
    """Asked for several words, it looks in two cells: neighbours often lie across a border."""
    width = len(centres) // len(cells)
    words = np.zeros((len(points), count), np.int32)
    near_cells = np.zeros(min(count, 2, len(cells)), np.int32)
    distances = np.empty(count, np.int32)
    for i in range(len(points)):
        distances[:] = 2**31 - 1
        _keep_nearest(points, i, cells, 0, len(cells), near_cells, distances)
        distances[:] = 2**31 - 1
        for cell in near_cells:
            first = int(cell) * width
            _keep_nearest(points, i, centres, first, first + width, words[i], distances)
    return words


@compiled
def _keep_nearest(
    points: np.ndarray,
    row: int,
    centres: np.ndarray,
    start: int,
    stop: int,
    nearest: np.ndarray,
    distances: np.ndarray,
) -> None:
    """Insert the closer of some centres into a sorted list."""
    last = len(nearest) - 1
    for centre in range(start, stop):
        distance = squared_distance(points, row, centres, centre)
        if distance < distances[last]:
            slot = last
            while slot and distance < distances[slot - 1]:
                nearest[slot], distances[slot] = nearest[slot - 1], distances[slot - 1]
                slot -= 1
            nearest[slot], distances[slot] = centre, distance
