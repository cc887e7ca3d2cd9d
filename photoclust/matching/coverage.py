"""How much of two pictures a match explains."""

import numpy as np

from photoclust.features.local import Extent
from photoclust.matching.ransac import Match

CELLS = 6  # along each side
MIDDLE = 0.25  # the deviation of the bell that marks a frame's middle, in half frames
_BELL_MEAN = np.pi * MIDDLE**2 / 2  # over the whole frame


def coverage(match: Match, a: Extent, b: Extent) -> float:
    """From 0 to 1: the share of the frames' cells with an inlier, less if these avoid the middle.

    A tray or a wall behind different subjects gives many inliers, but all round the rim. Parts of
    a panorama meet at one frame's rim too, so the picture where they are more central decides.
    """
    spots = match.a[:, :2] / a, match.b[:, :2] / b
    centrality = min(max(map(_centrality, spots)), 1)
    return float(np.mean(list(map(_spread, spots))) * centrality**2)


def _spread(spots: np.ndarray) -> float:
    cells = (spots * CELLS).astype(np.intp).clip(0, CELLS - 1)
    return len(np.unique(cells @ (CELLS, 1))) / CELLS**2


def _centrality(spots: np.ndarray) -> float:
    """1 for spots that lie evenly over the frame, and more for those near its middle."""
    distances = np.square(2 * spots - 1).sum(axis=1)
    return float(np.exp(-distances / (2 * MIDDLE**2)).mean() / _BELL_MEAN)
