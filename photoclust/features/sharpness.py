"""How sharp a picture is, for comparing frames of one subject."""

import cv2
import numpy as np

# Edges are found at the coarse scale, which noise barely reaches, and measured at the fine one.
FINE, COARSE = 0.6, 2.5
EDGE_SHARE = 0.01  # of the pixels, in each direction
# A shaken frame keeps the edges that run along the shake, so each direction counts by itself.
_DIRECTIONS = (1, 0), (0, 1), (1, 1), (1, -1)
_FLAT = 2.0  # a slope that rounding to 8 bits explains, as Sobel's operator measures it


def sharpness(pixels: np.ndarray, side: int) -> float:
    """How much steeper the strongest edges are at a fine scale than at a coarse one; 0 if no more.

    RGB `pixels` are first scaled to a longer side of `side`, and only values for one `side` can
    be compared. Slopes are summed with their signs, so noise cancels where a sum of squares would
    take it for detail. Being a ratio, the value does not depend on exposure or contrast.
    """
    grey: np.ndarray = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
    size = [max(1, round(length * side / max(grey.shape))) for length in grey.shape[::-1]]
    # Linear, since a cubic filter sharpens, which would favour a reduced copy over its original.
    grey = cv2.resize(
        grey, size, interpolation=cv2.INTER_AREA if side < max(grey.shape) else cv2.INTER_LINEAR
    )
    fine, coarse = _slopes(grey, FINE), _slopes(grey, COARSE)
    ratios = []
    for across, down in _DIRECTIONS:
        slope = across * coarse[0] + down * coarse[1]
        strength = np.abs(slope)
        least = max(float(np.quantile(strength, 1 - EDGE_SHARE)), _FLAT)
        if len(edges := np.flatnonzero(strength >= least)):
            steep = across * fine[0][edges] + down * fine[1][edges]
            ratios.append(float(steep @ slope[edges] / (slope[edges] @ slope[edges])))
    return max(float(np.mean(ratios)) - 1, 0.0) if ratios else 0.0


def _slopes(grey: np.ndarray, sigma: float) -> tuple[np.ndarray, np.ndarray]:
    smooth = cv2.GaussianBlur(grey, (0, 0), sigma)
    across, down = cv2.Sobel(smooth, -1, 1, 0), cv2.Sobel(smooth, -1, 0, 1)
    # Every third pixel is sample enough.
    return across.ravel()[::3].copy(), down.ravel()[::3].copy()
