"""Lloyd's k-means, with an exact or an approximate search for each point's centre."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from scipy import sparse

Cells = tuple[np.ndarray, np.ndarray]  # each point's centre, and its squared distance from it
Assign = Callable[[np.ndarray, np.ndarray], Cells]  # from points and centres

_BLOCK_CELLS = 1 << 19  # distances computed at once: small enough to stay in the cache


def nearest_centres(points: np.ndarray, centres: np.ndarray) -> Cells:
    """Exactly, for float32 points."""
    labels, distances = np.empty(len(points), np.intp), squared_lengths(points)
    half_norms = squared_lengths(centres) / 2
    step = max(_BLOCK_CELLS // len(centres), 1)
    for start in range(0, len(points), step):
        rows = slice(start, start + step)
        closeness = points[rows] @ centres.T
        closeness -= half_norms
        labels[rows] = closeness.argmax(axis=1)
        distances[rows] -= 2 * closeness[np.arange(len(closeness)), labels[rows]]
    return labels, distances


def moved_centres(
    points: np.ndarray, labels: np.ndarray, distances: np.ndarray, count: int
) -> np.ndarray:
    """Each cell's mean. An empty cell starts again at a point that is far from its centre."""
    ones = np.ones(len(points), np.float32)
    members = sparse.csc_array((ones, labels, np.arange(len(points) + 1)), (count, len(points)))
    sizes = np.bincount(labels, minlength=count)
    centres = members @ points / np.maximum(sizes, 1)[:, None].astype(np.float32)
    if (empty := np.flatnonzero(sizes == 0)).size:
        centres[empty] = points[np.resize(np.argsort(-distances, kind="stable"), len(empty))]
    return centres


def lloyd(
    points: np.ndarray,
    count: int,
    rng: np.random.Generator,
    assign: Assign = nearest_centres,
    robust: bool = False,
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Round after round: the float32 centres, and the points' errors before those moved.

    If `robust`, a point keeps its centre unless the one found is closer, so that the error
    cannot rise however poor the search is (Li et al. 2010).
    """
    points = points.astype(np.float32, copy=False)
    centres = points[np.resize(rng.permutation(len(points)), count)]
    labels, distances = assign(points, centres)
    while True:
        centres = moved_centres(points, labels, distances, count)
        yield centres, distances
        previous = labels
        labels, distances = assign(points, centres)
        if robust:
            staying = squared_lengths(points - centres[previous])
            labels = np.where(distances < staying, labels, previous)
            distances = np.minimum(distances, staying)


def kmeans(
    points: np.ndarray,
    count: int,
    rng: np.random.Generator,
    rounds: int,
    assign: Assign = nearest_centres,
    robust: bool = False,
) -> np.ndarray:
    """(count, dimensions) float32 centres. With fewer points than that, some repeat."""
    return next(islice(lloyd(points, count, rng, assign, robust), rounds - 1, None))[0]


def squared_lengths(vectors: np.ndarray) -> np.ndarray:
    """Along the last axis."""
    return np.einsum("...i,...i->...", vectors, vectors)
