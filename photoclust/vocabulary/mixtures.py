"""Approximate Gaussian mixtures (Avrithis and Kalantidis 2012), which choose their own size.

Every point starts as a spherical component. Each round of expectation-maximisation then widens
the components a little, and purges those that heavier ones already cover.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse
from scipy.special import softmax

from photoclust.features.compiled import compiled
from photoclust.vocabulary.forest import Forest
from photoclust.vocabulary.kmeans import squared_lengths
from photoclust.vocabulary.words import Run, in_blocks

NEIGHBOURS = 16  # components that a point, or another component, sees
PURGE_BELOW = 0.55  # a component's own share of all that overlaps it
EXPANSION = 0.2
MAX_ROUNDS = 30
# It ends once this many rounds together purge under this share of the components.
SETTLED_ROUNDS, SETTLED = 3, 0.03
MIN_VARIANCE = 1 / 12  # what rounding to whole levels adds
_TINY = 1e-200  # a weight below this counts as none


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: np.ndarray  # (components,)
    means: np.ndarray  # (components, dimensions) float32
    variances: np.ndarray  # (components,), along any one dimension

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, which: np.ndarray) -> "Mixture":
        return Mixture(self.weights[which], self.means[which], self.variances[which])


def fit_mixture(points: np.ndarray, run: Run = map, fewest: int = 1) -> Mixture:
    """It stops short of a round that leaves under `fewest`: where the points form no separate
    clusters, expansion would go on until one component held them all.
    """
    points = np.unique(points, axis=0).astype(np.float32)
    near, distances = _neighbours(points, points, run)
    variances = np.maximum(distances[:, min(1, len(points) - 1)], MIN_VARIANCE)
    mixture = Mixture(np.full(len(points), 1 / len(points)), points, variances.astype(np.float64))
    sizes = [len(mixture)]
    for _ in range(MAX_ROUNDS):
        smaller = purged(refitted(mixture, points, near, distances), run)
        if len(smaller) < fewest:
            break
        mixture = smaller
        if len(mixture) > (1 - SETTLED) * max(sizes[-SETTLED_ROUNDS:]):
            break
        sizes.append(len(mixture))
        near, distances = _neighbours(mixture.means, points, run)
    return mixture


def log_density(distances: np.ndarray, variances: np.ndarray, dimensions: int) -> np.ndarray:
    """Of spherical Gaussians, at squared distances from their means.

    With the sum of two variances it is the overlap of those two: the integral of their product.
    """
    return -(distances / variances + dimensions * np.log(2 * np.pi * variances)) / 2


def refitted(
    mixture: Mixture,
    points: np.ndarray,
    near: np.ndarray,
    distances: np.ndarray,
) -> Mixture:
    """One E and one M step, given each point's `near` components and its squared distances.

    A component's inner points are those that it explains best; its outer ones are the others that
    see it. Those get at least `EXPANSION` of the say in its variance, so that it grows into the
    space that purged neighbours leave. They count equally, since their shares are all but 0.
    """
    count, dimensions = mixture.means.shape
    logs = np.log(mixture.weights)[near] + log_density(
        distances, mixture.variances[near], dimensions
    )
    shares = softmax(logs, axis=1)
    is_inner = np.arange(near.shape[1]) == logs.argmax(axis=1)[:, None]
    starts = np.arange(0, near.size + 1, near.shape[1])

    def totals(values: np.ndarray) -> np.ndarray:
        return np.bincount(near.ravel(), values.ravel(), count)

    def averaging(shares: np.ndarray) -> np.ndarray:
        return shares / np.maximum(totals(shares), _TINY)[near]

    parts = averaging(shares).astype(np.float32).ravel()
    means = sparse.csc_array((parts, near.ravel(), starts), (count, len(points))) @ points
    moved = _distances_to(points, means, near)
    inner, outer = (totals(averaging(part) * moved) for part in (shares * is_inner, ~is_inner))
    sizes, members = totals(shares), totals(is_inner)
    # Points lie closer to their own mean than to the true one, and a single one says nothing.
    inner = np.where(members > 1, inner * members / np.maximum(members - 1, 1), outer)
    inner_part = totals(shares * is_inner) / np.maximum(sizes, _TINY) * (1 - EXPANSION)
    spread = inner_part * inner + (1 - inner_part) * np.maximum(outer, inner)
    variances = np.maximum(spread / dimensions, MIN_VARIANCE)
    return Mixture(sizes / len(points), means, variances)[sizes > _TINY]


def purged(mixture: Mixture, run: Run = map) -> Mixture:
    """Heaviest first, without the components that overlap the kept ones too much."""
    mixture = mixture[np.argsort(-mixture.weights, kind="stable")]
    near, distances = _neighbours(mixture.means, mixture.means, run)
    weights, variances, dimensions = (
        np.log(mixture.weights),
        mixture.variances,
        mixture.means.shape[1],
    )
    own = weights + log_density(np.zeros(1), 2 * variances, dimensions)
    shared = weights[near] + log_density(
        distances, variances[:, None] + variances[near], dimensions
    )
    # Any ratio above 1 purges, so larger ones need not be exact.
    return mixture[_survivors(near, np.exp(np.minimum(shared - own[:, None], 1)))]


def _neighbours(means: np.ndarray, points: np.ndarray, run: Run) -> tuple[np.ndarray, np.ndarray]:
    return in_blocks(partial(Forest(means).nearest, count=min(NEIGHBOURS, len(means))), points, run)


def _distances_to(points: np.ndarray, means: np.ndarray, near: np.ndarray) -> np.ndarray:
    return np.column_stack([squared_lengths(points - means[column]) for column in near.T])


@compiled
def _survivors(near: np.ndarray, overlaps: np.ndarray) -> np.ndarray:
    """`overlaps` are those with each near component, against a component's overlap with itself."""
    kept = np.zeros(len(near), np.bool_)
    for i in range(len(near)):
        covered = 0.0
        for j in range(near.shape[1]):
            covered += overlaps[i, j] * kept[near[i, j]]
        kept[i] = 1 / (1 + covered) >= PURGE_BELOW
    return kept
