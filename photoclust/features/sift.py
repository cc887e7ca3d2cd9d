"""SIFT's descriptor (Lowe 2004), as RootSIFT (Arandjelović and Zisserman 2012)."""

import numpy as np

from photoclust.features.compiled import compiled
from photoclust.features.keypoints import detect
from photoclust.features.local import TOP_LEVEL, Features, extent_of
from photoclust.features.patches import SIDE, gradients, oriented_patches

CELLS = 4
BINS = 8
DIMENSIONS = CELLS * CELLS * BINS
CLIP = 0.2  # of the descriptor's length, so that one hard edge does not outweigh the rest
LEVELS_PER_UNIT = 50  # RootSIFT values are nearly all below 0.3
# Mirroring flips a descriptor's rows of cells and runs its angle bins backwards.
_MIRROR = np.arange(DIMENSIONS).reshape(CELLS, CELLS, BINS)[::-1, :, -np.arange(BINS)].ravel()


def _cell_weights() -> np.ndarray:
    """(CELLS, samples): each cell's share of a sample along one axis, under a Gaussian window."""
    samples = (np.arange(SIDE - 2) - (SIDE - 3) / 2) * (CELLS + 1) / (SIDE - 2)
    centres = np.arange(CELLS) - (CELLS - 1) / 2
    shares = np.maximum(1 - np.abs(samples - centres[:, None]), 0)
    return (shares * np.exp(-2 * (samples / CELLS) ** 2)).astype(np.float32)


_CELL_WEIGHTS = _cell_weights()


def describe(grey: np.ndarray, count: int, mask: np.ndarray | None = None) -> Features:
    """At most `count` features of a uint8 picture, centred where `mask` is not zero."""
    frames, patches = oriented_patches(detect(grey, count, mask), count)
    frames[:, :3] /= max(grey.shape)
    raw = _histograms(*gradients(patches), _CELL_WEIGHTS)
    raw = np.minimum(raw, CLIP * np.linalg.norm(raw, axis=1, keepdims=True))
    rooted = np.sqrt(raw / np.maximum(raw.sum(axis=1, keepdims=True), 1e-6))
    levels = np.minimum(rooted * LEVELS_PER_UNIT + 0.5, TOP_LEVEL).astype(np.uint8)
    return Features(frames, levels, extent_of(grey.shape[1], grey.shape[0]))


def mirrored(features: Features) -> Features:
    """The features that the picture would have if flipped left to right."""
    frames = features.frames.copy()
    frames[:, 0] = features.extent[0] - frames[:, 0]
    frames[:, 3] = (np.pi - frames[:, 3]) % (2 * np.pi)
    return Features(frames, features.descriptors.take(_MIRROR, axis=1), features.extent)


@compiled
def _histograms(magnitudes: np.ndarray, angles: np.ndarray, weights: np.ndarray) -> np.ndarray:
    count, side, _ = angles.shape
    result = np.zeros((count, CELLS, CELLS, BINS), np.float32)
    bands = np.empty((CELLS, side * BINS), np.float32)
    line = np.empty(side * BINS, np.float32)
    for patch in range(count):
        bands[:] = 0
        for v in range(side):
            line[:] = 0
            for u in range(side):
                position = angles[patch, v, u] * np.float32(BINS / (2 * np.pi))
                slot = int(position)
                upper = magnitudes[patch, v, u] * (position - np.float32(slot))
                line[u * BINS + slot % BINS] = magnitudes[patch, v, u] - upper
                line[u * BINS + (slot + 1) % BINS] = upper
            for row in range(CELLS):
                if weights[row, v] > 0:
                    _add_scaled(bands[row], weights[row, v], line)
        for column in range(CELLS):
            for u in range(side):
                share = weights[column, u]
                if share > 0:
                    for row in range(CELLS):
                        for k in range(BINS):
                            result[patch, row, column, k] += share * bands[row, u * BINS + k]
    return result.reshape(count, DIMENSIONS)


@compiled
def _add_scaled(total: np.ndarray, factor: np.float32, values: np.ndarray) -> None:
    for k in range(len(values)):
        total[k] += factor * values[k]
