"""Laying one preview over another, to see where they agree."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from photoclust.features.description import as_grey, resized
from photoclust.matching.homography import scaling, translation

CELL = 16  # pixels
MIN_TEXTURE = 2.0  # grey levels of detail; a flatter cell holds mostly compression noise
NOISE = 1.2  # grey levels of detail that two saves of one picture need not share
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
        return ((ab + NOISE**2) / (np.sqrt(aa * bb) + NOISE**2))[textured]

    @cached_property
    def tones(self) -> tuple[np.ndarray, np.ndarray]:
        """Both pictures' mean colours in the shared cells: (cells, 3) each."""
        inside = _cell_means(self.shared) > 250
        return _cell_means(self.a)[inside].astype(float), _cell_means(self.b)[inside].astype(float)


def align(a: np.ndarray, b: np.ndarray, homography: np.ndarray, zoom: float) -> Aligned:
    """In the frame of the picture that shows things smaller.

    `zoom` is the homography's, which like all of ours works in fractions of the longer sides.
    """
    pixel_zoom = zoom * max(b.shape[:2]) / max(a.shape[:2])
    if pixel_zoom > 1:
        flipped = align(b, a, np.linalg.inv(homography), 1 / zoom * (1 - 1e-9))
        return Aligned(flipped.b, flipped.a, flipped.shared)
    small = resized(a, max(a.shape[:2]) * pixel_zoom) if pixel_zoom < 0.9 else a
    # Rounding gives the reduced picture a slightly different shape.
    to_small = scaling(small.shape[1] / a.shape[1], small.shape[0] / a.shape[0])
    matrix = in_pixels(homography, a.shape, b.shape, to_small)
    size = b.shape[1], b.shape[0]
    warped = cv2.warpPerspective(small, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    return Aligned(warped, b, footprint(matrix, small.shape, b.shape))


def in_pixels(
    homography: np.ndarray,
    source: tuple[int, ...],
    target: tuple[int, ...],
    source_resize: np.ndarray | None = None,
) -> np.ndarray:
    """The map between pixel indices of arrays with these shapes, as OpenCV takes it."""
    down, up = 1 / max(source[:2]), max(target[:2])
    matrix = translation(-0.5, -0.5) @ scaling(up, up) @ homography @ scaling(down, down)
    if source_resize is not None:
        matrix = matrix @ np.linalg.inv(source_resize)
    return matrix @ translation(0.5, 0.5)


def footprint(matrix: np.ndarray, source: tuple[int, ...], target: tuple[int, ...]) -> np.ndarray:
    """255 where a map between pixel indices puts the source in the target."""
    whole = np.full(source[:2], 255, np.uint8)
    return cv2.warpPerspective(whole, matrix, (target[1], target[0]), flags=cv2.INTER_NEAREST)


def _detail(rgb: np.ndarray) -> np.ndarray:
    grey = as_grey(rgb).astype(np.float32)
    return cv2.GaussianBlur(grey, (5, 5), FINE_BLUR) - cv2.GaussianBlur(grey, (13, 13), COARSE_BLUR)


def _cell_means(values: np.ndarray) -> np.ndarray:
    rows, columns = (max(side // CELL, 1) for side in values.shape[:2])
    whole_cells = values[: rows * CELL, : columns * CELL]
    return cv2.resize(whole_cells, (columns, rows), interpolation=cv2.INTER_AREA)
