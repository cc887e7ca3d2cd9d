"""All that matching needs to know about a picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from photoclust.features import colour, sift
from photoclust.features.local import Features

SIDE = 640  # smaller pictures are enlarged to this, which finds their finest keypoints
MAX_ENLARGEMENT = 3
FEATURES = 1500


@dataclass(frozen=True, eq=False)
class Description:
    features: Features
    palette: np.ndarray


def describe(rgb: np.ndarray) -> Description:
    side = min(SIDE, MAX_ENLARGEMENT * max(rgb.shape[:2]))
    return Description(sift.describe(resized(as_grey(rgb), side), FEATURES), colour.palette(rgb))


def as_grey(rgb: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)


def resized(pixels: np.ndarray, longest: float) -> np.ndarray:
    """Larger or smaller, to about `longest` pixels on the longer side."""
    height, width = pixels.shape[:2]
    factor = longest / max(height, width)
    size = max(round(width * factor), 1), max(round(height * factor), 1)
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC)
