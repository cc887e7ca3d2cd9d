"""What every vocabulary offers, however it was learnt."""

from collections.abc import Callable, Iterable
from typing import Any, Protocol

import numpy as np

from photoclust.vocabulary.kmeans import squared_lengths

FINE = 16  # centres are bytes, in sixteenths of a descriptor level
_BLOCK = 4096  # points handed to a thread at once: few enough for a cancel to take hold soon

Run = Callable[..., Iterable[Any]]  # maps a function over items in order, perhaps in threads


class Vocabulary(Protocol):
    @property
    def centres(self) -> np.ndarray:
        """(words, dimensions) uint8."""

    @property
    def parents(self) -> np.ndarray:
        """(words,): the coarse cell that each word lies in."""

    def words(self, descriptors: np.ndarray, count: int = 1) -> np.ndarray:
        """(n, count) int32: each descriptor's nearest words, nearest first."""


def as_bytes(centres: np.ndarray) -> np.ndarray:
    return np.rint(centres * FINE).astype(np.uint8)


def squared_distances(
    vocabulary: Vocabulary, descriptors: np.ndarray, words: np.ndarray
) -> np.ndarray:
    """(n, count) float32, in descriptor levels: from each descriptor to each of its words."""
    return squared_lengths(vocabulary.centres[words] / np.float32(FINE) - descriptors[:, None])


def in_blocks(
    search: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]], points: np.ndarray, run: Run
) -> tuple[np.ndarray, np.ndarray]:
    """`search(points)`. The blocks are the same for any number of threads, and so is the result."""
    blocks = [points[start : start + _BLOCK] for start in range(0, len(points), _BLOCK)]
    found, distances = zip(*run(search, blocks), strict=True)
    return np.concatenate(found), np.concatenate(distances)
