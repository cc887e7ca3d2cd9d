"""Whether a match shows the thing in a box, and not the wall behind it or other lettering."""

from collections.abc import Callable
from functools import cached_property

import cv2
import numpy as np

from photoclust.features.description import DESCRIPTORS, as_grey, resized
from photoclust.features.local import Describer
from photoclust.matching.alignment import COARSE_BLUR, FINE_BLUR, footprint, warped
from photoclust.matching.homography import project, signed_area
from photoclust.matching.middle import middle_weights, reaches_middle
from photoclust.matching.ransac import Match
from photoclust.matching.regions import Region

# A feature has a twin if another, as upright as itself, is this near, against the usual distance.
TWIN_DISTANCE, TWIN_COSINE, TWIN_SIDE, TWIN_FEATURES = 0.18, 0.95, 256, 500
REPETITIVE_SHARE = 0.27  # of features with a twin: lettering has 0.35 or more, things 0.2 or less
# Pixels are compared at this side, in windows of this blur.
PIXEL_SIDE, WINDOW, AGREEING_CORRELATION, FULL_DETAIL = 160, 5, 0.7, 8
AGREEING_SHARE = 0.45


class Proof:
    def __init__(self, region: Region) -> None:
        self._region = region

    def holds(self, match: Match, pixels: Callable[[], np.ndarray]) -> bool:
        """Inliers in the middle will do. Without them, or where the region repeats itself so that
        they come by chance, the other picture's RGB `pixels` have to agree."""
        if reaches_middle(self._region.outline, match.a) and not self._is_repetitive:
            return True
        return self._agreeing_share(match, as_grey(pixels())) >= AGREEING_SHARE

    @cached_property
    def _is_repetitive(self) -> bool:
        grey = resized(self._region.grey, TWIN_SIDE)
        features = Describer(DESCRIPTORS["sift"]).features(grey, TWIN_FEATURES)
        if len(features) < 2:
            return False
        values, (x, y, size, angle) = features.descriptors.astype(np.float32), features.frames.T
        squares = np.square(values).sum(axis=1)
        distances = squares[:, None] + squares - 2 * values @ values.T
        twins = distances < TWIN_DISTANCE * distances.mean()
        ours, theirs = np.nonzero(twins)
        elsewhere = np.hypot(x[ours] - x[theirs], y[ours] - y[theirs]) > 2 * size[ours]
        twinned = ours[elsewhere & (np.cos(angle[ours] - angle[theirs]) > TWIN_COSINE)]
        return len(np.unique(twinned)) >= REPETITIVE_SHARE * len(features)

    def _agreeing_share(self, match: Match, grey: np.ndarray) -> float:
        """Of the region's detail that the other picture has room for. The middle counts most."""
        box, back = self._region.outline, np.linalg.inv(match.homography)
        zoom = abs(signed_area(project(match.homography, box)) / signed_area(box)) ** 0.5
        ours = resized(self._region.grey, np.clip(0.8 * zoom * max(grey.shape), 32, PIXEL_SIDE))
        a, b = _detail(ours), _detail(warped(grey, back, ours.shape))
        aa, bb, ab = (cv2.GaussianBlur(each, (0, 0), WINDOW) for each in (a * a, b * b, a * b))
        spots = (np.indices(ours.shape[::-1]).T.reshape(-1, 2) + 0.5) / max(ours.shape)
        weights = middle_weights(box, spots).reshape(ours.shape) * np.sqrt(aa).clip(0, FULL_DETAIL)
        weights *= footprint(back, grey.shape, ours.shape) > 0
        agreeing = ab > AGREEING_CORRELATION * np.sqrt(aa * bb)
        return float(weights[agreeing].sum() / max(weights.sum(), 1e-9))


def _detail(grey: np.ndarray) -> np.ndarray:
    fine, coarse = (
        cv2.GaussianBlur(grey.astype(np.float32), (0, 0), blur) for blur in (FINE_BLUR, COARSE_BLUR)
    )
    return fine - coarse
