"""Lloyd's k-means."""

import numpy as np
from scipy import sparse

_BLOCK_CELLS = 1 << 19  # distances computed at once: small enough to stay in the cache


def nearest_centres(points: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each float32 point, its nearest centre and the squared distance to it."""
    labels, distances = np.empty(len(points), np.intp), np.einsum("ij,ij->i", points, points)
    half_norms = np.einsum("ij,ij->i", centres, centres) / 2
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


def kmeans(points: np.ndarray, count: int, rng: np.random.Generator, rounds: int) -> np.ndarray:
    """(count, dimensions) float32 centres. With fewer points than that, some repeat."""
    points = points.astype(np.float32, copy=False)
    centres = points[np.resize(rng.permutation(len(points)), count)]
    for _ in range(rounds):
        centres = moved_centres(points, *nearest_centres(points, centres), count)
    return centres
