"""All that matching needs to know about a picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from photoclust.features import colour
from photoclust.features.local import Describer, Descriptor, Features
from photoclust.features.sift import Sift
from photoclust.features.wlsf import Wlsf

SIDE = 640  # smaller pictures are enlarged to this, which finds their finest keypoints
MAX_ENLARGEMENT = 3
FEATURES = 1700  # 60 bytes each with the index, which is half of what a photo may take
MIDDLE = 0.7  # of the width and the height
DESCRIPTORS: dict[str, Descriptor] = {"sift": Sift(), "wlsf": Wlsf(False), "wlsf-pi": Wlsf(True)}


@dataclass(frozen=True, eq=False)
class Description:
    features: Features
    palette: np.ndarray


def describe(rgb: np.ndarray, describer: Describer) -> Description:
    grey = resized(as_grey(rgb), min(SIDE, MAX_ENLARGEMENT * max(rgb.shape[:2])))
    features = describer.features(grey, FEATURES, _middle(grey) if describer.individuals else None)
    # Individuals of one kind share their colours, and a negative has none of its print's.
    colour_blind = describer.individuals or describer.descriptor.ignores_polarity
    return Description(features, colour.NO_PALETTE if colour_blind else colour.palette(rgb))


def _middle(grey: np.ndarray) -> np.ndarray:
    """The subject of a catalogue's photo. Round it lies a background that others share."""
    height, width = grey.shape
    across, down = np.linspace(-1, 1, width), np.linspace(-1, 1, height)[:, None]
    return np.hypot(across, down) < MIDDLE


def as_grey(rgb: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)


def resized(pixels: np.ndarray, longest: float) -> np.ndarray:
    """Larger or smaller, to about `longest` pixels on the longer side."""
    height, width = pixels.shape[:2]
    factor = longest / max(height, width)
    size = max(round(width * factor), 1), max(round(height * factor), 1)
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC)
