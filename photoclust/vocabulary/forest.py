"""Approximate nearest neighbours, from FLANN's randomised k-d trees (Muja and Lowe 2009)."""

import cv2
import numpy as np

TREES = 4
CHECKS = 64  # centres that a search compares with the point
_KD_TREES = 1  # FLANN's number for that kind of index


class Forest:
    """Any number of threads may search it at once."""

    def __init__(self, centres: np.ndarray, seed: int = 0) -> None:
        self._centres = np.ascontiguousarray(centres, np.float32)
        cv2.setRNGSeed(
            seed + 1
        )  # FLANN draws from OpenCV's generator, of which a thread has its own
        self._index = cv2.flann.Index(self._centres, {"algorithm": _KD_TREES, "trees": TREES})

    def nearest(self, points: np.ndarray, count: int = 1) -> tuple[np.ndarray, np.ndarray]:
        """Both (n, count), nearest first: centres, and squared distances. `count` must exist."""
        if not len(points):
            return np.empty((0, count), np.int32), np.empty((0, count), np.float32)
        queries = np.ascontiguousarray(points, np.float32)
        return self._index.knnSearch(queries, count, params={"checks": CHECKS})
