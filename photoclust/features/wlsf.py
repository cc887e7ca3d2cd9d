"""WLSF (Pimankin 2012): angles between the summed gradients of a patch's halves.

The paper's formulas are lost from the text that survives; these follow its derivation.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from photoclust.features.local import TOP_LEVEL
from photoclust.features.patches import cell_weights

LEVELS_PER_UNIT = 19  # normalised values lie within about 0.4 of zero


def _haar_functions() -> np.ndarray:
    """(15, 4, 4): the first two-dimensional Haar functions after the constant one."""
    shapes = np.array([[[1, -1], [1, -1]], [[1, 1], [-1, -1]], [[1, -1], [-1, 1]]])
    coarse = [np.kron(shape, np.ones((2, 2))) for shape in shapes]
    fine = [np.kron(place.reshape(2, 2), shape) for place in np.eye(4) for shape in shapes]
    return np.array(coarse + fine)


_HAAR = _haar_functions()
_PLUS, _MINUS = ((sign * _HAAR > 0).reshape(15, 16).T.astype(np.float32) for sign in (1, -1))


@dataclass(frozen=True)
class Wlsf:
    ignores_polarity: bool
    dimensions: ClassVar[int] = 32
    levels: ClassVar[tuple[int, ...]] = tuple(range(TOP_LEVEL + 1))
    code_levels: ClassVar[tuple[int, ...]] = tuple(range(4, 12))

    def encode(self, magnitudes: np.ndarray, angles: np.ndarray) -> np.ndarray:
        weights = cell_weights(4)
        parts = [weights @ (magnitudes * f(angles)) @ weights.T for f in (np.cos, np.sin)]
        cells = (parts[0] + 1j * parts[1]).reshape(-1, 16)
        plus, minus, total = cells @ _PLUS, cells @ _MINUS, cells.sum(axis=1, keepdims=True)
        if self.ignores_polarity:
            total = total * total / (np.abs(total) + 1e-6)  # doubles its angle
        values = np.hstack([total, plus * minus.conj() / (np.abs(plus) + np.abs(minus) + 1e-6)])
        values /= np.sqrt(np.abs(values) + 1e-9)
        values /= np.linalg.norm(values, axis=1, keepdims=True) + 1e-9
        levels = np.hstack([values.real, values.imag]) * LEVELS_PER_UNIT + (TOP_LEVEL + 1) / 2
        return levels.clip(0, TOP_LEVEL).astype(np.uint8)

    def mirrored(self, descriptors: np.ndarray) -> np.ndarray:
        return _rearranged(descriptors, _HAAR[:, ::-1], conjugated=True)

    def turned(self, descriptors: np.ndarray) -> np.ndarray:
        result = _rearranged(descriptors, _HAAR[:, ::-1, ::-1], conjugated=False)
        if not self.ignores_polarity:
            result[:, ::16] = TOP_LEVEL - result[:, ::16]
        return result


def _rearranged(descriptors: np.ndarray, moved: np.ndarray, conjugated: bool) -> np.ndarray:
    """Moving the patch makes each function another one or its negative, which swaps the halves."""
    overlaps = moved.reshape(15, 16) @ _HAAR.reshape(15, 16).T
    sources = np.r_[0, 1 + np.abs(overlaps).argmax(axis=1)]
    flips = np.r_[False, overlaps.sum(axis=1) < 0] ^ conjugated
    real, imaginary = descriptors[:, sources], descriptors[:, 16 + sources]
    return np.ascontiguousarray(
        np.hstack([real, np.where(flips, TOP_LEVEL - imaginary, imaginary)])
    )
