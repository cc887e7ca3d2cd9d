"""SIFT's detector (Lowe 2004): extrema of differences of Gaussians, spread over the frame.

OpenCV's SIFT can only keep the strongest keypoints, which leaves a plain object in a busy photo
with none, or describe them all first, which takes several times longer than a scan can afford.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from photoclust.features.compiled import compiled

STEPS = 3  # blur levels from one scale to its double
OCTAVE_BLUR = 1.6
FINEST_BLUR = 0.8  # the first octave starts this low, in place of doubling the picture
CAMERA_BLUR = 0.5
MIN_CONTRAST = 0.5  # grey levels
MAX_EDGE_RATIO = 12.0
GRID = 12  # cells along the longer side
SIZE_POWER = 0.3
MARGIN = 3
SMALLEST_OCTAVE = 12


@dataclass(frozen=True, eq=False)
class Keypoints:
    """Best first, in pixels of their octave, which is the picture halved that many times."""

    pyramid: list[np.ndarray]  # an octave is (levels, height, width) float32
    octaves: np.ndarray  # (n,)
    levels: np.ndarray  # (n,)
    spots: np.ndarray  # (n, 3): x, y, blur
    contrasts: np.ndarray  # (n,) in grey levels


def detect(grey: np.ndarray, count: int, mask: np.ndarray | None = None) -> Keypoints:
    """At most `count` keypoints of a uint8 picture, centred where `mask` is not zero."""
    return _best_in(blurred_octaves(grey), count, mask)


def detect_finest(grey: np.ndarray, count: int, steps: int) -> Keypoints:
    """Only those of the first few blur levels."""
    return _best_in([_first_octave(grey, steps)], count, None)


def _best_in(pyramid: list[np.ndarray], count: int, mask: np.ndarray | None) -> Keypoints:
    found = [_extrema(levels) for levels in pyramid]
    octaves = np.repeat(np.arange(len(found)), [len(each) for each in found])
    x, y, levels, level_offsets, contrast = np.concatenate(found).T
    blurs = np.where(octaves, OCTAVE_BLUR, FINEST_BLUR) * 2 ** ((levels + level_offsets) / STEPS)
    zoom = 2**octaves
    columns, rows = (x * zoom).astype(np.intp), (y * zoom).astype(np.intp)
    # Larger keypoints outlast resizing, blur and noise.
    order = np.argsort(-contrast * (blurs * zoom) ** SIZE_POWER, kind="stable")
    if mask is not None:
        order = order[mask[rows[order], columns[order]] > 0]
    side = max(pyramid[0].shape[1:]) // GRID + 1
    order = order[_taking_turns((rows // side * GRID + columns // side)[order])[:count]]
    spots = np.column_stack([x, y, blurs]).astype(np.float32)
    return Keypoints(
        pyramid, octaves[order], levels[order].astype(np.intp), spots[order], contrast[order]
    )


def _taking_turns(cells: np.ndarray) -> np.ndarray:
    """An order with the first of each cell, then the second of each, and so on."""
    by_cell = np.argsort(cells, kind="stable")
    turns = np.empty(len(cells), np.intp)
    turns[by_cell] = np.arange(len(cells)) - np.searchsorted(cells[by_cell], cells[by_cell])
    return np.argsort(turns, kind="stable")


def blurred_octaves(grey: np.ndarray) -> list[np.ndarray]:
    pyramid = [_first_octave(grey, 2 * STEPS)]
    while min((base := pyramid[-1][-3, ::2, ::2]).shape) >= SMALLEST_OCTAVE:
        pyramid.append(_octave(base, OCTAVE_BLUR, STEPS + 3))
    return pyramid


def _first_octave(grey: np.ndarray, steps: int) -> np.ndarray:
    first = np.sqrt(FINEST_BLUR**2 - CAMERA_BLUR**2)
    return _octave(cv2.GaussianBlur(grey.astype(np.float32), (0, 0), first), FINEST_BLUR, steps + 3)


def _octave(base: np.ndarray, blur: float, count: int) -> np.ndarray:
    levels = np.empty((count, *base.shape), np.float32)
    levels[0] = base
    for level in range(1, count):
        added = blur * 2 ** ((level - 1) / STEPS) * np.sqrt(2 ** (2 / STEPS) - 1)
        width = 2 * round(3.3 * added + 0.5) + 1
        cv2.GaussianBlur(levels[level - 1], (width, width), added, levels[level])
    return levels


@compiled
def _extrema(levels: np.ndarray) -> np.ndarray:
    """Rows of x, y, level, offset from that level, contrast."""
    count, height, width = levels.shape
    found = np.empty((height * width // 4, 5), np.float32)
    total = 0
    differences = np.empty((3, height, width), np.float32)
    peaks = np.zeros(width, np.bool_)
    for level in range(-1, count - 2):
        below, here = differences[(level + 2) % 3], differences[(level + 3) % 3]
        above = differences[(level + 4) % 3]
        for y in range(height):
            for x in range(width):
                above[y, x] = levels[level + 2, y, x] - levels[level + 1, y, x]
        if level < 1:
            continue
        for y in range(MARGIN, height - MARGIN):
            _mark_peaks(here[y - 1], here[y], here[y + 1], np.float32(MIN_CONTRAST), peaks)
            for x in range(MARGIN, width - MARGIN):
                if peaks[x - 1] and total < len(found) and _beats(here[y, x], below, above, y, x):
                    found[total, 2] = level
                    total += _locate(below, here, above, y, x, found[total])
    return found[:total].copy()


@compiled
def _mark_peaks(
    up: np.ndarray, row: np.ndarray, down: np.ndarray, least: np.float32, peaks: np.ndarray
) -> None:
    """peaks[x]: whether row[x + 1] is extreme among its eight neighbours. Free of branches."""
    for x in range(len(row) - 2):
        value, left, right = row[x + 1], row[x], row[x + 2]
        high = max(up[x], up[x + 1], up[x + 2], left, right, down[x], down[x + 1], down[x + 2])
        low = min(up[x], up[x + 1], up[x + 2], left, right, down[x], down[x + 1], down[x + 2])
        peaks[x] = (value > max(high, least)) | (value < min(low, -least))


@compiled
def _beats(value: np.float32, below: np.ndarray, above: np.ndarray, y: int, x: int) -> bool:
    sign = 1 if value > 0 else -1
    for row in range(y - 1, y + 2):
        for column in range(x - 1, x + 2):
            if max(sign * below[row, column], sign * above[row, column]) >= sign * value:
                return False
    return True


@compiled
def _locate(
    below: np.ndarray,
    here: np.ndarray,
    above: np.ndarray,
    y: int,
    x: int,
    result: np.ndarray,
) -> bool:
    """Place an extremum between the samples by a quadratic. False if it lies along an edge."""
    value = here[y, x]
    gx, gy = (here[y, x + 1] - here[y, x - 1]) / 2, (here[y + 1, x] - here[y - 1, x]) / 2
    xx, yy = (
        here[y, x + 1] + here[y, x - 1] - 2 * value,
        here[y + 1, x] + here[y - 1, x] - 2 * value,
    )
    xy = (here[y + 1, x + 1] - here[y + 1, x - 1] - here[y - 1, x + 1] + here[y - 1, x - 1]) / 4
    determinant = xx * yy - xy * xy
    if (xx + yy) ** 2 * MAX_EDGE_RATIO >= (MAX_EDGE_RATIO + 1) ** 2 * determinant:
        return False
    result[0] = x + min(max((xy * gy - yy * gx) / determinant, -1), 1)
    result[1] = y + min(max((xy * gx - xx * gy) / determinant, -1), 1)
    result[3] = (below[y, x] - above[y, x]) / (2 * (above[y, x] + below[y, x] - 2 * value))
    result[4] = abs(value)
    return True
