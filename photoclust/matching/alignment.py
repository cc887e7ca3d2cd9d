"""Laying one preview over another, to see where they agree."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from photoclust.features.description import as_grey, resized
from photoclust.features.local import extent_of
from photoclust.matching.homography import jacobians, scaling, translation

Shape = tuple[int, ...]

CELL = 16  # pixels
MIN_TEXTURE = 2.0  # grey levels of detail; a flatter cell holds mostly compression noise
NOISE = 1.2  # grey levels of detail that two saves of one picture need not share
MAX_CONTRAST_RATIO = 6  # between the same detail in two versions of a picture
FINE_BLUR, COARSE_BLUR = 0.9, 3.0  # detail lies between these


@dataclass(frozen=True, eq=False)
class Aligned:
    """Two RGB pictures in one frame."""

    a: np.ndarray
    b: np.ndarray
    shared: np.ndarray  # uint8, not zero where both have pixels

    @cached_property
    def correlations(self) -> np.ndarray:
        """Of the detail, in each shared cell where either picture has any. Tones do not count."""
        a, b = _detail(self.a), _detail(self.b)
        aa, bb, ab = _cell_means(a * a), _cell_means(b * b), _cell_means(a * b)
        inside = _cell_means(cv2.erode(self.shared, np.ones((7, 7), np.uint8))) == 255
        textured = inside & (np.maximum(aa, bb) > MIN_TEXTURE**2)
        # Without the second term, a blank cell would agree with anything.
        scale = np.maximum(np.sqrt(aa * bb), np.maximum(aa, bb) / MAX_CONTRAST_RATIO)
        return ((ab + NOISE**2) / (scale + NOISE**2))[textured]

    @cached_property
    def tones(self) -> tuple[np.ndarray, np.ndarray]:
        """Both pictures' mean colours in the shared cells: (cells, 3) each."""
        inside = _cell_means(self.shared) > 250
        return _cell_means(self.a)[inside].astype(float), _cell_means(self.b)[inside].astype(float)


def align(a: np.ndarray, b: np.ndarray, homography: np.ndarray) -> Aligned:
    """In the frame of the picture that shows things smaller."""
    if _pixel_zoom(homography, a.shape, b.shape) <= 1:
        return Aligned(warped(a, homography, b.shape), b, footprint(homography, a.shape, b.shape))
    back = np.linalg.inv(homography)
    return Aligned(a, warped(b, back, a.shape), footprint(back, b.shape, a.shape))


def warped(pixels: np.ndarray, homography: np.ndarray, shape: Shape) -> np.ndarray:
    """Redrawn in an array of `shape`. Like all of ours, the map is in fractions of longer sides."""
    zoom = _pixel_zoom(homography, pixels.shape, shape)
    # Warping alone would skip pixels where it shrinks.
    source = resized(pixels, max(pixels.shape[:2]) * zoom) if zoom < 0.8 else pixels
    restore = scaling(pixels.shape[1] / source.shape[1], pixels.shape[0] / source.shape[0])
    matrix = _in_pixels(homography, pixels.shape, shape, restore)
    return cv2.warpPerspective(source, matrix, shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def footprint(homography: np.ndarray, source: Shape, target: Shape) -> np.ndarray:
    """255 where the map puts the source in the target."""
    matrix = _in_pixels(homography, source, target, np.eye(3))
    whole = np.full(source[:2], 255, np.uint8)
    return cv2.warpPerspective(whole, matrix, target[1::-1], flags=cv2.INTER_NEAREST)


def _in_pixels(
    homography: np.ndarray, source: Shape, target: Shape, before: np.ndarray
) -> np.ndarray:
    """The map between pixel indices, as OpenCV takes it."""
    down, up = 1 / max(source[:2]), max(target[:2])
    matrix = scaling(up, up) @ homography @ scaling(down, down) @ before
    return translation(-0.5, -0.5) @ matrix @ translation(0.5, 0.5)


def _pixel_zoom(homography: np.ndarray, source: Shape, target: Shape) -> float:
    middle = np.array([extent_of(source[1], source[0])]) / 2
    area = abs(np.linalg.det(jacobians(homography, middle)[0]))
    return float(np.sqrt(area)) * max(target[:2]) / max(source[:2])


def _detail(rgb: np.ndarray) -> np.ndarray:
    grey = as_grey(rgb).astype(np.float32)
    return cv2.GaussianBlur(grey, (5, 5), FINE_BLUR) - cv2.GaussianBlur(grey, (13, 13), COARSE_BLUR)


def _cell_means(values: np.ndarray) -> np.ndarray:
    rows, columns = (max(side // CELL, 1) for side in values.shape[:2])
    whole_cells = values[: rows * CELL, : columns * CELL]
    return cv2.resize(whole_cells, (columns, rows), interpolation=cv2.INTER_AREA)
