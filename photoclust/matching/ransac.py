"""From tentative matches to one homography: one-match hypotheses, then iterative LO-RANSAC.

Two keypoint frames fix a whole similarity, so the best matches are each tried and nothing is
sampled (Philbin et al. 2007). The winner is refitted on its inliers under a shrinking
threshold (Chum, Matas and Kittler 2003). The result is the same on every run.
"""

from dataclasses import dataclass

import numpy as np

from photoclust.features.compiled import compiled
from photoclust.matching.homography import fit_affine, fit_homography, is_sane

HYPOTHESES = 150
MIN_INLIERS = 4
HOMOGRAPHY_INLIERS = 12  # with fewer, its two extra freedoms only fit chance matches
TOLERANCE = 0.012  # of the longer side; roomy, since few subjects are flat
SHRINKING = (3.0, 2.0, 1.4, 1.0)  # multiples of the tolerance
DRIFT = 0.2  # how far a one-match hypothesis may be off, by distance from its match
MAX_SIZE_RATIO = 1.6
MIN_ANGLE_COSINE = 0.87  # 30 degrees
SAME_SPOT = 0.004


@dataclass(frozen=True, eq=False)
class Match:
    homography: np.ndarray  # from the first picture to the second
    a: np.ndarray  # (inliers, 4) frames in the first picture
    b: np.ndarray
    support: int  # inliers at distinct positions


def fit_matches(a: np.ndarray, b: np.ndarray) -> Match | None:
    """The best sane map between matched frames, both (m, 4) and best first, if there is one."""
    inliers = _best_hypothesis(a, b, TOLERANCE)
    for multiple in SHRINKING:
        if np.count_nonzero(inliers) < MIN_INLIERS:
            return None
        if (refitted := _refit(a[inliers, :2], b[inliers, :2])) is None:
            return None
        homography = refitted
        inliers = _agreeing(homography, a, b, multiple * TOLERANCE)
    a, b = a[inliers], b[inliers]
    support = _distinct(a, b)
    return Match(homography, a, b, support) if support >= MIN_INLIERS else None


def _refit(source: np.ndarray, target: np.ndarray) -> np.ndarray | None:
    if len(source) >= HOMOGRAPHY_INLIERS:
        homography = fit_homography(source, target)
        if homography is not None and is_sane(homography, source):
            return homography
    affine = fit_affine(source, target)
    return affine if is_sane(affine, source) else None


@compiled
def _best_hypothesis(a: np.ndarray, b: np.ndarray, tolerance: float) -> np.ndarray:
    """Inliers of the single match whose similarity the most others agree with."""
    count = len(a)
    zoom, cos, sin = np.empty(count), np.empty(count), np.empty(count)
    for i in range(count):
        zoom[i] = b[i, 2] / a[i, 2]
        cos[i], sin[i] = np.cos(b[i, 3] - a[i, 3]), np.sin(b[i, 3] - a[i, 3])
    best, trial = np.zeros(count, np.bool_), np.zeros(count, np.bool_)
    most = 0
    for i in range(min(count, HYPOTHESES)):
        agreeing = 0
        for j in range(count):
            trial[j] = False
            if cos[i] * cos[j] + sin[i] * sin[j] < MIN_ANGLE_COSINE:
                continue
            if zoom[i] > zoom[j] * MAX_SIZE_RATIO or zoom[j] > zoom[i] * MAX_SIZE_RATIO:
                continue
            dx, dy = zoom[i] * (a[j, 0] - a[i, 0]), zoom[i] * (a[j, 1] - a[i, 1])
            miss_x = b[i, 0] + cos[i] * dx - sin[i] * dy - b[j, 0]
            miss_y = b[i, 1] + sin[i] * dx + cos[i] * dy - b[j, 1]
            allowed = tolerance**2 + DRIFT**2 * (dx * dx + dy * dy)
            trial[j] = miss_x * miss_x + miss_y * miss_y <= allowed
            agreeing += trial[j]
        if agreeing > most:
            most, best, trial = agreeing, trial, best
    return best


@compiled
def _agreeing(h: np.ndarray, a: np.ndarray, b: np.ndarray, tolerance: float) -> np.ndarray:
    """Which matches the homography explains in position, size and angle."""
    inliers = np.zeros(len(a), np.bool_)
    for i in range(len(a)):
        depth = h[2, 0] * a[i, 0] + h[2, 1] * a[i, 1] + h[2, 2]
        x = (h[0, 0] * a[i, 0] + h[0, 1] * a[i, 1] + h[0, 2]) / depth
        y = (h[1, 0] * a[i, 0] + h[1, 1] * a[i, 1] + h[1, 2]) / depth
        xx, xy = (h[0, 0] - x * h[2, 0]) / depth, (h[0, 1] - x * h[2, 1]) / depth
        yx, yy = (h[1, 0] - y * h[2, 0]) / depth, (h[1, 1] - y * h[2, 1]) / depth
        area = xx * yy - xy * yx
        # The tolerance holds in both pictures, or a map that shrinks would explain anything.
        if (x - b[i, 0]) ** 2 + (y - b[i, 1]) ** 2 > tolerance**2 * min(area, 1.0) ** 0.5:
            continue
        if (
            area <= 0
            or not MAX_SIZE_RATIO**-2 < area * (a[i, 2] / b[i, 2]) ** 2 < MAX_SIZE_RATIO**2
        ):
            continue
        cos, sin = np.cos(a[i, 3]), np.sin(a[i, 3])
        angle = np.arctan2(xx * sin - xy * cos, yy * cos - yx * sin)
        inliers[i] = np.cos(angle - b[i, 3]) >= MIN_ANGLE_COSINE
    return inliers


@compiled
def _distinct(a: np.ndarray, b: np.ndarray) -> int:
    """SIFT puts several keypoints on one spot, and they are one piece of evidence."""
    count = 0
    for i in range(len(a)):
        new = True
        for j in range(i):
            in_a = (a[i, 0] - a[j, 0]) ** 2 + (a[i, 1] - a[j, 1]) ** 2
            in_b = (b[i, 0] - b[j, 0]) ** 2 + (b[i, 1] - b[j, 1]) ** 2
            new &= min(in_a, in_b) > SAME_SPOT**2
        count += new
    return count
