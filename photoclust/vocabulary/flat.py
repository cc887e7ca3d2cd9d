"""Vocabularies that are one list of centres: k-means, its approximations, and mixtures."""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from photoclust.vocabulary.forest import Forest
from photoclust.vocabulary.kmeans import Assign, Cells, kmeans, nearest_centres
from photoclust.vocabulary.mixtures import fit_mixture
from photoclust.vocabulary.tree import ROUNDS, nearest_words
from photoclust.vocabulary.words import FINE, Run, as_bytes, in_blocks

MIN_WORDS = 16  # a query asks for several words a feature


@dataclass(frozen=True, eq=False)
class Flat:
    """A descriptor is compared with every centre."""

    centres: np.ndarray
    parents: np.ndarray

    def words(self, descriptors: np.ndarray, count: int = 1) -> np.ndarray:
        return nearest_words(descriptors, self.centres, count)


@dataclass(frozen=True, eq=False)
class Approximate(Flat):
    """A descriptor is compared with the few centres that k-d trees lead to."""

    def words(self, descriptors: np.ndarray, count: int = 1) -> np.ndarray:
        return self._forest.nearest(descriptors * np.uint8(FINE), count)[0]

    @cached_property
    def _forest(self) -> Forest:
        return Forest(self.centres)


def learn_exact(descriptors: np.ndarray, words: int, run: Run = map) -> Flat:
    def assign(points: np.ndarray, centres: np.ndarray) -> Cells:
        return in_blocks(partial(nearest_centres, centres=centres), points, run)

    return Flat(*_arrays(kmeans(descriptors, words, np.random.default_rng(0), ROUNDS, assign)))


def learn_approximate(
    descriptors: np.ndarray, words: int, run: Run = map, robust: bool = False
) -> Approximate:
    rng = np.random.default_rng(0)
    return Approximate(*_arrays(kmeans(descriptors, words, rng, ROUNDS, by_forest(run), robust)))


def learn_mixture(descriptors: np.ndarray, words: int, run: Run = map) -> Approximate:
    """The mixture chooses its own size, though not far below the one asked for."""
    return Approximate(*_arrays(fit_mixture(descriptors, run, words // 2).means))


def by_forest(run: Run = map) -> Assign:
    """Each round has other trees, so that it does not repeat the last one's mistakes."""
    seeds = itertools.count()

    def assign(points: np.ndarray, centres: np.ndarray) -> Cells:
        labels, distances = in_blocks(Forest(centres, next(seeds)).nearest, points, run)
        return labels[:, 0], distances[:, 0]

    return assign


def _arrays(centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The stored centres, and coarse cells over them that stand in for a tree's inner nodes."""
    centres = np.resize(centres, (max(len(centres), MIN_WORDS), centres.shape[1]))
    cells = kmeans(centres, math.isqrt(len(centres)), np.random.default_rng(0), ROUNDS)
    return as_bytes(centres), nearest_centres(centres, cells)[0].astype(np.int32)
