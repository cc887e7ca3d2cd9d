"""Reading a plane at any rows and columns, through one of a few windows."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

RUN = 48  # neighbouring rows or columns that one matrix product gives
EDGE = 6  # grey levels, from which sharpening with a threshold usually acts

# A pixel's weight, from its distance and the spacing of the places read, both in pixels.
Window = Callable[[np.ndarray, float], np.ndarray]
Pixels = Sequence[np.ndarray]  # some rows and some columns


class Axis(NamedTuple):
    """Where the pixels of one picture lie in another, along rows or columns."""

    start: float  # the first pixel's outer edge
    spacing: float


def smooth(distance: np.ndarray, spacing: float) -> np.ndarray:
    """Lanczos: all the detail that fits, and no more."""
    along = distance / max(spacing, 1)
    return np.sinc(along) * np.sinc(along / 3) * (np.abs(along) < 3)


def box(distance: np.ndarray, spacing: float) -> np.ndarray:
    return np.clip((spacing + 1) / 2 - np.abs(distance), 0, min(spacing, 1))


def point(distance: np.ndarray, _: float) -> np.ndarray:
    """The nearest two pixels, however many are skipped."""
    return np.maximum(1 - np.abs(distance), 0)


def resampled(
    plane: np.ndarray, axes: Sequence[Axis], pixels: Pixels, window: Window = smooth
) -> np.ndarray:
    """The rows and columns `pixels` of the picture that `axes` lay over `plane`, as float32.

    Each `RUN` of them must be neighbours. Beyond the plane, its edge is repeated.
    """
    down, across = (_weights(*each, window) for each in zip(plane.shape, axes, pixels, strict=True))
    result = np.empty((len(down) * RUN, len(across) * RUN), np.float32)
    for row, (rows, vertical) in enumerate(down):
        band = plane[rows]
        for column, (columns, horizontal) in enumerate(across):
            tile = result[row * RUN : (row + 1) * RUN, column * RUN : (column + 1) * RUN]
            tile[:] = vertical @ band[:, columns].astype(np.float32) @ horizontal.T
    return result[: len(pixels[0]), : len(pixels[1])]


def _by_light(plane: np.ndarray, axes: Sequence[Axis], pixels: Pixels) -> np.ndarray:
    light = cv2.LUT(plane, (np.arange(256) ** 2).astype(np.uint16))
    return np.sqrt(resampled(light, axes, pixels).clip(0))


def _with_sharper_edges(plane: np.ndarray, axes: Sequence[Axis], pixels: Pixels) -> np.ndarray:
    plain = resampled(plane, axes, pixels)
    fine = plain - cv2.GaussianBlur(plain, (7, 7), 1)
    return plain + fine * np.clip(np.abs(fine) - EDGE, 0, 1)


# What no kernel makes of a smooth resize: aliasing, averaging light instead of grey levels, and
# sharpening that spares the grain.
VIEWS: list[Callable[[np.ndarray, Sequence[Axis], Pixels], np.ndarray]] = [
    partial(resampled, window=point),
    partial(resampled, window=box),
    _by_light,
    _with_sharper_edges,
]


def _weights(
    length: int, axis: Axis, pixels: np.ndarray, window: Window
) -> list[tuple[slice, np.ndarray]]:
    """For each run: the pixels that it reads, and a matrix of their weights."""
    whole = np.pad(pixels, (0, -len(pixels) % RUN), "edge")
    centres = np.clip(axis.start + (whole + 0.5) * axis.spacing - 0.5, 0, length - 1)
    reach = int(np.ceil(3 * max(axis.spacing, 1)))
    taps = centres.astype(int)[:, None] + np.arange(1 - reach, reach + 1)
    weights = window((taps - centres[:, None]).astype(np.float32), axis.spacing)
    weights /= weights.sum(axis=1, keepdims=True)
    runs = []
    for own, shares in zip(
        taps.clip(0, length - 1).reshape(-1, RUN, 2 * reach),
        weights.reshape(-1, RUN * 2 * reach),
        strict=True,
    ):
        first, count = own[0, 0], own[-1, -1] + 1 - own[0, 0]
        places = own - first + count * np.arange(RUN)[:, None]
        matrix = np.bincount(places.ravel(), shares, RUN * count).reshape(RUN, count)
        runs.append((slice(first, first + count), matrix.astype(np.float32)))
    return runs
