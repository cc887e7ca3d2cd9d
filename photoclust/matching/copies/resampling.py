"""The ways in which programs resize a picture."""

from collections.abc import Callable, Iterator
from functools import partial

import cv2
import numpy as np
from PIL import Image

from photoclust.matching.copies import blocks

Size = tuple[int, int]
Box = tuple[int, int, int, int]
Filter = Callable[[np.ndarray, Size, list[Box]], np.ndarray]

# The most that `adjustments` may be weighted: the sharpening that editors add after resizing,
# and the fraction of a pixel by which programs disagree on where the frame ends.
ADJUSTMENT_LIMITS = np.array([2.0, 0.6, 0.6, 0.6, 0.6, 0.6])
SHARPENINGS = 2  # the first adjustments, which blur if their weight is negative
_REACH = 5  # of the widest adjustment, in pixels
_SLOPE = np.array([[1, -5, 0, 5, -1]], np.float32) / 6
_TONES = np.arange(256) / 255
_LIGHT = np.where(_TONES < 0.04045, _TONES / 12.92, ((_TONES + 0.055) / 1.055) ** 2.4)
_LEVELS = np.rint(_LIGHT * 65535).astype(np.uint16)


def gather(pixels: np.ndarray, boxes: list[Box]) -> np.ndarray:
    """Boxes of one width, one above the other."""
    return np.vstack([pixels[top:bottom, left:right] for left, top, right, bottom in boxes])


def adjustments(pixels: np.ndarray, box: Box) -> Iterator[np.ndarray]:
    """What sharpening, shifting and stretching the whole picture add to the luma in `box`."""
    left, top, right, bottom = box
    x, y = max(left - _REACH, 0), max(top - _REACH, 0)
    grey = blocks.luma(pixels[y : bottom + _REACH, x : right + _REACH])
    inside = slice(top - y, bottom - y), slice(left - x, right - x)
    fine = cv2.GaussianBlur(grey, (3, 3), 0)
    yield (grey - fine)[inside]
    yield (fine - cv2.GaussianBlur(grey, (9, 9), 1.3))[inside]
    across, down = (cv2.filter2D(grey, -1, kernel)[inside] for kernel in (_SLOPE, _SLOPE.T))
    yield across
    yield down
    yield across * (np.arange(left, right, dtype=np.float32) * 2 / pixels.shape[1] - 1)
    yield down * (np.arange(top, bottom, dtype=np.float32) * 2 / pixels.shape[0] - 1)[:, None]


def _with_pillow(way: int, pixels: np.ndarray, size: Size, boxes: list[Box]) -> np.ndarray:
    image = Image.fromarray(pixels)
    parts = []
    for left, top, right, bottom in boxes:
        xs = [x * image.width / size[0] for x in (left, right)]
        ys = [y * image.height / size[1] for y in (top, bottom)]
        parts.append(image.resize((right - left, bottom - top), way, (xs[0], ys[0], xs[1], ys[1])))
    return np.vstack([np.asarray(part) for part in parts])


def _with_opencv(way: int, pixels: np.ndarray, size: Size, boxes: list[Box]) -> np.ndarray:
    return gather(cv2.resize(pixels, size, interpolation=way), boxes)


def _in_linear_light(pixels: np.ndarray, size: Size, boxes: list[Box]) -> np.ndarray:
    light = cv2.LUT(pixels, _LEVELS)
    planes = [_with_pillow(Image.Resampling.BICUBIC, p, size, boxes) for p in cv2.split(light)]
    return np.searchsorted(_LEVELS[:-1] / 2 + _LEVELS[1:] / 2, cv2.merge(planes)).astype(np.uint8)


# Each gives boxes of the resized picture. Pillow's filters widen when they shrink, like those of
# photo editors; most of OpenCV's do not, like those of browsers and phones. Likeliest first.
FILTERS: list[Filter] = [
    *(
        partial(_with_pillow, Image.Resampling[name])
        for name in ("LANCZOS", "BICUBIC", "BILINEAR", "HAMMING", "BOX", "NEAREST")
    ),
    *(
        partial(_with_opencv, getattr(cv2, f"INTER_{name}"))
        for name in ("AREA", "LINEAR", "CUBIC", "LANCZOS4", "NEAREST")
    ),
    _in_linear_light,
]
