"""Reading a plane at any rows and columns, through one of a few windows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

RUN = 16  # neighbouring rows or columns that one matrix product gives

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
    plane: np.ndarray, axes: Sequence[Axis], pixels: Pixels, window: Window, power: int = 1
) -> np.ndarray:
    """The rows and columns `pixels` of the picture that `axes` lay over `plane`, as float32.

    Each `RUN` of them must be neighbours. A `power` of 2 averages light instead of grey levels.
    """
    (tops, down), (lefts, across) = (
        _weights(*each, window) for each in zip(plane.shape, axes, pixels, strict=True)
    )
    height, width = down.shape[2], across.shape[2]
    read = np.unique(np.add.outer(lefts, np.arange(width)))
    columns = read if len(read) < plane.shape[1] / 2 else slice(None)
    bands = np.empty((len(tops), RUN, plane[0, columns].size), np.float32)
    for top, weights, band in zip(tops, down, bands, strict=True):
        rows = plane[top : top + height, columns].astype(np.float32)
        np.matmul(weights, rows * rows if power == 2 else rows, out=band)
    tall = bands.reshape(len(tops) * RUN, -1)[: len(pixels[0])]
    result = np.empty((len(tall), len(lefts) * RUN), np.float32)
    for run, left in enumerate(np.searchsorted(np.arange(plane.shape[1])[columns], lefts)):
        np.matmul(tall[:, left : left + width], across[run].T, out=result[:, run * RUN :][:, :RUN])
    result = result[:, : len(pixels[1])]
    return np.sqrt(result.clip(0)) if power == 2 else result


def _weights(length: int, axis: Axis, pixels: np.ndarray, window: Window) -> list[np.ndarray]:
    """For each run: the first pixel that it reads, and a matrix of weights from there on."""
    whole = np.pad(pixels, (0, -len(pixels) % RUN), "edge").reshape(-1, RUN, 1)
    centres = np.clip(axis.start + (whole + 0.5) * axis.spacing - 0.5, 0, length - 1)
    reach = int(np.ceil(max(axis.spacing, 1) * (3 if window is smooth else 1)))
    count = min(2 * reach, length)
    taps = np.clip(centres.astype(int) + 1 - reach, 0, length - count) + np.arange(count)
    shares = window((taps - centres).astype(np.float32), axis.spacing)
    span = (taps[:, -1, -1] - taps[:, 0, 0]).max() + 1
    firsts = np.minimum(taps[:, 0, 0], length - span)
    weights = np.zeros((len(whole), RUN, span), np.float32)
    np.put_along_axis(weights, taps - firsts[:, None, None], shares / shares.sum(2)[..., None], 2)
    return [firsts, weights]
