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
    # Only three rows of each difference are held, which stay in the processor's cache.
    rows = np.zeros((3, count - 1, width), np.float32)
    highs, lows = np.empty_like(rows[0]), np.empty_like(rows[0])
    peaks = np.zeros(-(-highs.size // 8) * 8, np.uint8)
    eights = peaks.view(np.uint64)
    around = np.empty((3, 3, 3), np.float32)
    for y in range(MARGIN - 2, height - MARGIN):
        newest = rows[(y + 1) % 3]
        for level in range(count - 1):
            for x in range(width):
                newest[level, x] = levels[level + 1, y + 1, x] - levels[level, y + 1, x]
        if y < MARGIN:
            continue
        _bound(rows[0].ravel(), rows[1].ravel(), rows[2].ravel(), highs.ravel(), lows.ravel())
        _mark_peaks(rows[y % 3].ravel(), highs.ravel(), lows.ravel(), width, peaks)
        for eight in range(len(eights)):
            if not eights[eight]:
                continue
            for place in range(8 * eight, 8 * eight + 8):
                if not peaks[place]:
                    continue
                level, x = divmod(place + width + 1, width)
                if not (MARGIN <= x < width - MARGIN and total < len(found)):
                    continue
                equals = 0
                for k, i, j in np.ndindex(3, 3, 3):
                    around[k, i, j] = rows[(y - 1 + i) % 3, level - 1 + k, x - 1 + j]
                    equals += around[k, i, j] == rows[y % 3, level, x]
                found[total, 2] = level
                total += equals == 1 and _locate(around, y, x, found[total])
    return found[:total].copy()


@compiled
def _bound(
    a: np.ndarray, b: np.ndarray, c: np.ndarray, highs: np.ndarray, lows: np.ndarray
) -> None:
    for place in range(len(highs)):
        highs[place] = max(a[place], b[place], c[place])
        lows[place] = min(a[place], b[place], c[place])


@compiled
def _mark_peaks(
    values: np.ndarray, highs: np.ndarray, lows: np.ndarray, width: int, peaks: np.ndarray
) -> None:
    """Where no neighbour outdoes a value. Free of branches.

    The arrays hold one row of each level, end to end, and `peaks` starts `width + 1` later.
    """
    least, middle = np.float32(MIN_CONTRAST), values[width + 1 :]
    high_here, high_above = highs[width:], highs[2 * width :]
    low_here, low_above = lows[width:], lows[2 * width :]
    for x in range(len(high_above) - 2):
        high = max(
            max(highs[x], highs[x + 1], highs[x + 2]),
            max(high_here[x], high_here[x + 1], high_here[x + 2]),
            max(high_above[x], high_above[x + 1], high_above[x + 2]),
        )
        low = min(
            min(lows[x], lows[x + 1], lows[x + 2]),
            min(low_here[x], low_here[x + 1], low_here[x + 2]),
            min(low_above[x], low_above[x + 1], low_above[x + 2]),
        )
        value = middle[x]
        peaks[x] = ((value == high) & (value > least)) | ((value == low) & (value < -least))


@compiled
def _locate(around: np.ndarray, y: int, x: int, result: np.ndarray) -> bool:
    """Place an extremum between the samples by a quadratic. False if it lies along an edge."""
    below, value, above = around[0, 1, 1], around[1, 1, 1], around[2, 1, 1]
    left, right, up, down = around[1, 1, 0], around[1, 1, 2], around[1, 0, 1], around[1, 2, 1]
    gx, gy = (right - left) / 2, (down - up) / 2
    xx, yy = right + left - 2 * value, down + up - 2 * value
    xy = (around[1, 2, 2] - around[1, 2, 0] - around[1, 0, 2] + around[1, 0, 0]) / 4
    determinant = xx * yy - xy * xy
    if (xx + yy) ** 2 * MAX_EDGE_RATIO >= (MAX_EDGE_RATIO + 1) ** 2 * determinant:
        return False
    result[0] = x + min(max((xy * gy - yy * gx) / determinant, -1), 1)
    result[1] = y + min(max((xy * gx - xx * gy) / determinant, -1), 1)
    result[3] = (below - above) / (2 * (above + below - 2 * value))
    result[4] = abs(value)
    return True
