"""The square of pixels round each keypoint, turned to its main gradient."""

from enum import Enum
from functools import cache

import cv2
import numpy as np

from photoclust.features.compiled import compiled
from photoclust.features.keypoints import Keypoints

SIDE = 22  # samples: five cells of four, and a rim for the gradients
SPACING = 0.8  # between samples, in units of the keypoint's blur
BLOCK = 128  # patches that are worked on at once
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


@cache
def cell_weights(cells: int) -> np.ndarray:
    """(cells, samples): each cell's share of a gradient along one axis, under a Gaussian."""
    samples = (np.arange(SIDE - 2) - (SIDE - 3) / 2) * (cells + 1) / (SIDE - 2)
    centres = np.arange(cells) - (cells - 1) / 2
    shares = np.maximum(1 - np.abs(samples - centres[:, None]), 0)
    return (shares * np.exp(-2 * (samples / cells) ** 2)).astype(np.float32)


def oriented_patches(
    keypoints: Keypoints, count: int, kind: Angles
) -> tuple[np.ndarray, np.ndarray]:
    """At most `count` frames, and their patches."""
    features = oriented(keypoints, count, kind)
    return frames_of(keypoints, *features), sampled(keypoints, *features)


def oriented(keypoints: Keypoints, count: int, kind: Angles) -> tuple[np.ndarray, np.ndarray]:
    """At most `count` features: the keypoint of each, and its angle."""
    owners = np.arange(len(keypoints.spots))
    angles = np.zeros(len(owners), np.float32)
    if kind is Angles.UPRIGHT:
        return owners, angles + np.pi / 2  # the one direction that a mirror leaves alone
    found_owners, found_angles = [], []
    for block in blocks(keypoints, owners):
        magnitudes, slopes = gradients(sampled(keypoints, block, angles[block], ANGLE_SIDE))
        whose, peaks = _directions(magnitudes, slopes * kind.value, _ANGLE_WINDOW)
        found_owners.append(block[whose])
        found_angles.append(peaks)
    owners = np.concatenate(found_owners)
    best = np.argsort(owners, kind="stable")[:count]
    return owners[best], np.concatenate(found_angles)[best] / kind.value


def frames_of(keypoints: Keypoints, which: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """Rows of x, y, diameter and angle, in pixels."""
    spots = keypoints.spots[which] * 2 ** keypoints.octaves[which, None]
    return np.column_stack([spots[:, :2] + 0.5, 2 * spots[:, 2], angles]).astype(np.float32)


def blocks(keypoints: Keypoints, which: np.ndarray) -> list[np.ndarray]:
    """Places in `which`, of neighbours: their pixels and patches stay in the processor's cache."""
    keys = keypoints.spots[which, 1], keypoints.levels[which], keypoints.octaves[which]
    return np.array_split(np.lexsort(keys), len(which) // BLOCK + 1)


def sampled(
    keypoints: Keypoints, which: np.ndarray, angles: np.ndarray, side: int = SIDE
) -> np.ndarray:
    patches = np.empty((len(which), side, side), np.float32)
    octaves, levels = keypoints.octaves[which], keypoints.levels[which]
    spots = keypoints.spots[which]
    for octave in set(octaves.tolist()):
        rows = np.flatnonzero(octaves == octave)
        _sample(keypoints.pyramid[octave], rows, levels, spots, angles, patches)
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
    """Bilinear. Fetching has a loop of its own, so that the others get vector instructions."""
    side, (_, height, width) = patches.shape[1], blurred.shape
    samples = np.arange(side * side)
    us = (samples % side - (side - 1) / 2).astype(np.float32)
    vs = (samples // side - (side - 1) / 2).astype(np.float32)
    places = np.empty(len(us), np.uint32)  # unsigned, which spares numba the test for negatives
    across, down, corners = np.empty_like(us), np.empty_like(us), np.empty(4 * len(us), np.float32)
    zero, bottom, right = np.float32(0), np.float32(height - 1.001), np.float32(width - 1.001)
    one, line = np.uint64(1), np.uint64(width)
    for row in rows:
        pixels, patch = blurred[levels[row]].ravel(), patches[row].ravel()
        centre_x, centre_y, step = spots[row, 0], spots[row, 1], spots[row, 2] * SPACING
        cos, sin = np.float32(step * np.cos(angles[row])), np.float32(step * np.sin(angles[row]))
        for k in range(len(us)):
            x = min(max(centre_x + us[k] * cos - vs[k] * sin, zero), right)
            y = min(max(centre_y + us[k] * sin + vs[k] * cos, zero), bottom)
            across[k], down[k] = x - np.floor(x), y - np.floor(y)
            places[k] = np.int32(y) * width + np.int32(x)
        for k in range(len(us)):
            at = np.uint64(places[k])
            four = pixels[at], pixels[at + one], pixels[at + line], pixels[at + line + one]
            corners[4 * k], corners[4 * k + 1], corners[4 * k + 2], corners[4 * k + 3] = four
        for k in range(len(us)):
            upper = corners[4 * k] + across[k] * (corners[4 * k + 1] - corners[4 * k])
            lower = corners[4 * k + 2] + across[k] * (corners[4 * k + 3] - corners[4 * k + 2])
            patch[k] = upper + down[k] * (lower - upper)


def gradients(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Magnitudes and angles inside the rims of (n, side, side) patches."""
    dx, dy = _slopes(patches)
    if not len(patches):
        return dx, dy
    magnitudes, angles = cv2.cartToPolar(dx.reshape(1, -1), dy.reshape(1, -1))
    return magnitudes.reshape(dx.shape), angles.reshape(dx.shape)


@compiled
def _slopes(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    count, side = len(patches), patches.shape[1] - 2
    dx, dy = np.empty((count, side, side), np.float32), np.empty((count, side, side), np.float32)
    for patch in range(count):
        for v in range(side):
            for u in range(side):
                dx[patch, v, u] = patches[patch, v + 1, u + 2] - patches[patch, v + 1, u]
                dy[patch, v, u] = patches[patch, v + 2, u + 1] - patches[patch, v, u + 1]
    return dx, dy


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
