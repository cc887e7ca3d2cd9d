"""The square of pixels round each keypoint, turned to its main gradient."""

from enum import Enum

import cv2
import numpy as np

from photoclust.features.compiled import compiled
from photoclust.features.keypoints import Keypoints

SIDE = 22  # samples: five cells of four, and a rim for the gradients
SPACING = 0.8  # between samples, in units of the keypoint's blur
ANGLE_SIDE = 13
ANGLE_BINS = 36
SECOND_PEAK = 0.8  # a direction this strong makes a feature of its own
ANGLE_REACH = 1.5  # of the window that finds the main gradient, in units of the blur
_OFFSETS = (np.arange(ANGLE_SIDE - 2) - (ANGLE_SIDE - 3) / 2) * SPACING / ANGLE_REACH
_ANGLE_WINDOW = np.exp(-np.add.outer(_OFFSETS**2, _OFFSETS**2) / 2)


class Angles(Enum):
    """What a keypoint's angle follows. The value is how many times it repeats in a circle."""

    FULL_TURN = 1  # the main gradient
    HALF_TURN = 2  # its line, which a negative keeps
    UPRIGHT = 0  # nothing: it always points down


def cell_weights(cells: int) -> np.ndarray:
    """(cells, samples): each cell's share of a gradient along one axis, under a Gaussian."""
    samples = (np.arange(SIDE - 2) - (SIDE - 3) / 2) * (cells + 1) / (SIDE - 2)
    centres = np.arange(cells) - (cells - 1) / 2
    shares = np.maximum(1 - np.abs(samples - centres[:, None]), 0)
    return (shares * np.exp(-2 * (samples / cells) ** 2)).astype(np.float32)


def oriented_patches(
    keypoints: Keypoints, count: int, kind: Angles
) -> tuple[np.ndarray, np.ndarray]:
    """At most `count` frames (x, y, diameter, angle; in pixels) and their patches."""
    owners = np.arange(len(keypoints.spots))
    angles = np.zeros(len(owners), np.float32)
    if kind is Angles.UPRIGHT:
        angles += np.pi / 2  # the one direction that a mirror leaves alone
    else:
        magnitudes, slopes = gradients(sampled(keypoints, owners, angles, ANGLE_SIDE))
        owners, angles = _directions(magnitudes, slopes * kind.value, _ANGLE_WINDOW)
        owners, angles = owners[:count], angles[:count] / kind.value
    spots = keypoints.spots[owners] * 2 ** keypoints.octaves[owners, None]
    frames = np.column_stack([spots[:, :2] + 0.5, 2 * spots[:, 2], angles]).astype(np.float32)
    return frames, sampled(keypoints, owners, angles)


def sampled(
    keypoints: Keypoints, which: np.ndarray, angles: np.ndarray, side: int = SIDE
) -> np.ndarray:
    patches = np.empty((len(which), side, side), np.float32)
    octaves, levels = keypoints.octaves[which], keypoints.levels[which]
    spots = keypoints.spots[which]
    for octave, blurred in enumerate(keypoints.pyramid):
        _sample(blurred, np.flatnonzero(octaves == octave), levels, spots, angles, patches)
    return patches


@compiled
def _sample(
    blurred: np.ndarray,
    rows: np.ndarray,
    levels: np.ndarray,
    spots: np.ndarray,
    angles: np.ndarray,
    patches: np.ndarray,
) -> None:
    side = patches.shape[1]
    middle = (side - 1) / 2
    bottom, right = blurred.shape[1] - 1.001, blurred.shape[2] - 1.001
    one = np.uint64(1)  # unsigned indices spare numba the test for negative ones
    for row in rows:
        pixels, patch, step = blurred[levels[row]], patches[row], spots[row, 2] * SPACING
        cos, sin = step * np.cos(angles[row]), step * np.sin(angles[row])
        for v in range(side):
            start_x = spots[row, 0] - middle * cos - (v - middle) * sin
            start_y = spots[row, 1] - middle * sin + (v - middle) * cos
            for u in range(side):
                x = min(max(start_x + u * cos, 0.0), right)
                y = min(max(start_y + u * sin, 0.0), bottom)
                i, j = np.uint64(np.int64(y)), np.uint64(np.int64(x))
                across, down = np.float32(x - np.floor(x)), np.float32(y - np.floor(y))
                upper = pixels[i, j] + across * (pixels[i, j + one] - pixels[i, j])
                lower = pixels[i + one, j] + across * (
                    pixels[i + one, j + one] - pixels[i + one, j]
                )
                patch[v, u] = upper + down * (lower - upper)


def gradients(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Magnitudes and angles inside the rims of (n, side, side) patches."""
    dx = patches[:, 1:-1, 2:] - patches[:, 1:-1, :-2]
    dy = patches[:, 2:, 1:-1] - patches[:, :-2, 1:-1]
    if not len(patches):
        return dx, dy
    magnitudes, angles = cv2.cartToPolar(dx.reshape(len(dx), -1), dy.reshape(len(dy), -1))
    return magnitudes.reshape(dx.shape), angles.reshape(dx.shape)


@compiled
def _directions(
    magnitudes: np.ndarray, angles: np.ndarray, window: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The peaks of each patch's histogram of gradient angles: whose they are, and where."""
    owners = np.empty(len(angles) * ANGLE_BINS // 2, np.intp)
    peaks = np.empty(len(owners), np.float32)
    votes, smooth = np.empty(ANGLE_BINS + 2), np.empty(ANGLE_BINS + 2)
    total = 0
    for patch in range(len(angles)):
        votes[:] = 0
        for v in range(window.shape[0]):
            for u in range(window.shape[1]):
                position = angles[patch, v, u] * (ANGLE_BINS / (2 * np.pi))
                slot, weight = int(position), magnitudes[patch, v, u] * window[v, u]
                votes[slot % ANGLE_BINS + 1] += weight * (1 - position + slot)
                votes[(slot + 1) % ANGLE_BINS + 1] += weight * (position - slot)
        highest = 0.0
        for _ in range(3):
            votes[0], votes[-1] = votes[-2], votes[1]
            highest = 0.0
            for slot in range(1, ANGLE_BINS + 1):
                smooth[slot] = votes[slot - 1] + 2 * votes[slot] + votes[slot + 1]
                highest = max(highest, smooth[slot])
            votes, smooth = smooth, votes
        votes[0], votes[-1] = votes[-2], votes[1]
        for slot in range(ANGLE_BINS):
            left, value, right = votes[slot], votes[slot + 1], votes[slot + 2]
            if value > left and value >= right and value >= SECOND_PEAK * highest:
                position = slot + (left - right) / (2 * (left - 2 * value + right))
                owners[total], peaks[total] = patch, position / ANGLE_BINS % 1 * 2 * np.pi
                total += 1
    return owners[:total], peaks[:total]
