"""SIFT's descriptor (Lowe 2004), as RootSIFT (Arandjelović and Zisserman 2012)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from photoclust.features.compiled import compiled
from photoclust.features.patches import cell_weights

CELLS = 4
BINS = 8
DIMENSIONS = CELLS * CELLS * BINS
CLIP = 0.2  # of the descriptor's length, so that one hard edge does not outweigh the rest
LEVELS_PER_UNIT = 50  # RootSIFT values are nearly all below 0.3
# Two bits a dimension. The low values get most of the steps, which serves the index best.
LEVELS = 0, 2, 4, 8
_LEVEL_OF = np.repeat(np.array(LEVELS, np.uint8), [1, 2, 3, 250])
_PLACES = np.arange(DIMENSIONS).reshape(CELLS, CELLS, BINS)
_MIRRORED = _PLACES[::-1, :, -np.arange(BINS)].ravel()
_TURNED = np.roll(_PLACES[::-1, ::-1], BINS // 2, axis=2).ravel()


@dataclass(frozen=True)
class Sift:
    dimensions: ClassVar[int] = DIMENSIONS
    levels: ClassVar[tuple[int, ...]] = LEVELS
    code_levels: ClassVar[tuple[int, ...]] = LEVELS[2:]
    ignores_polarity: ClassVar[bool] = False

    def encode(self, magnitudes: np.ndarray, angles: np.ndarray) -> np.ndarray:
        rooted = root_sift(magnitudes, angles)
        return _LEVEL_OF.take((rooted * LEVELS_PER_UNIT + 0.5).astype(np.uint8))

    def mirrored(self, descriptors: np.ndarray) -> np.ndarray:
        return descriptors.take(_MIRRORED, axis=1)

    def turned(self, descriptors: np.ndarray) -> np.ndarray:
        return descriptors.take(_TURNED, axis=1)


def root_sift(magnitudes: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """(patches, DIMENSIONS) float32 of length 1, before any rounding."""
    raw = _histograms(magnitudes, angles, cell_weights(CELLS))
    raw = np.minimum(raw, CLIP * np.linalg.norm(raw, axis=1, keepdims=True))
    return np.sqrt(raw / np.maximum(raw.sum(axis=1, keepdims=True), 1e-6))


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
