"""The 8 × 8 blocks in which JPEG codes a picture."""

from typing import NamedTuple

import cv2
import numpy as np

SIDE = 8
_COSINES = cv2.dct(np.eye(SIDE, dtype=np.float32), flags=cv2.DCT_ROWS)
_BASIS = np.kron(_COSINES, _COSINES)
FREQUENCY = np.maximum(*np.divmod(np.arange(SIDE * SIDE), SIDE))  # each coefficient's, 0 to 7
DETAIL = FREQUENCY > 0
COARSE = DETAIL & (FREQUENCY < SIDE / 2)  # detail that every encoder tries to keep


class Spectra(NamedTuple):
    """Some blocks of a supposed copy, one a row, and what its source predicts for them."""

    found: np.ndarray
    expected: np.ndarray
    steps: np.ndarray

    @property
    def excess(self) -> np.ndarray:
        """By how much each coefficient differs beyond what rounding explains, in grey levels."""
        return np.maximum(np.abs(self.found - self.expected) - np.maximum(self.steps, 1) / 2, 0)

    @property
    def novelty(self) -> float:
        """What the copy holds where the source holds nothing, in grey levels.

        Rounding leaves nothing as nothing, however often it is done. Another exposure's noise
        does not.
        """
        empty = np.abs(self.expected) < np.maximum(self.steps / 2, 1)
        return rms(self.excess[empty & COARSE])

    def unedited(self) -> "Spectra":
        """Without the blocks that differ far more than the busier half usually does."""
        missed = self.excess.mean(axis=1)
        busy = np.abs(self.found[:, DETAIL]).clip(max=np.abs(self.expected[:, DETAIL])).sum(axis=1)
        among = missed[busy > np.median(busy)] if busy.size else missed
        usual = missed <= (5 * np.median(among) + 1 if among.size else np.inf)
        return Spectra(self.found[usual], self.expected[usual], self.steps)


def rms(values: np.ndarray) -> float:
    return float(np.sqrt(np.square(values).sum() / max(values.size, 1)))


def padded(plane: np.ndarray, top: int = 0, left: int = 0, side: int = SIDE) -> np.ndarray:
    """Filled up to whole blocks by repeating the edge, as encoders do."""
    below, right = -(plane.shape[0] + top) % side, -(plane.shape[1] + left) % side
    if not any((top, below, left, right)):
        return plane
    return cv2.copyMakeBorder(plane, top, below, left, right, cv2.BORDER_REPLICATE)


def halved(plane: np.ndarray) -> np.ndarray:
    return cv2.resize(padded(plane, side=2), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def spectra(blocks: np.ndarray) -> np.ndarray:
    """From … × 8 × 8 pixels, a row of 64 a block, in the order and scale of JPEG's tables."""
    return blocks.reshape(-1, SIDE * SIDE) @ _BASIS


def beyond_steps(difference: np.ndarray, steps: np.ndarray, grid: tuple[int, int]) -> np.ndarray:
    """The part of a difference that rounding each coefficient to its step cannot account for."""
    top, left = (-start % SIDE for start in grid)
    whole = padded(difference, top, left)
    bands = whole.reshape(-1, SIDE, whole.shape[1])
    limits = np.tile(steps.reshape(SIDE, SIDE) / 2, whole.shape[1] // SIDE)
    found = ((_COSINES.T @ bands).reshape(-1, SIDE) @ _COSINES).reshape(bands.shape)
    found -= np.minimum(np.maximum(found, -limits), limits)
    left_over = _COSINES @ (found.reshape(-1, SIDE) @ _COSINES.T).reshape(bands.shape)
    return left_over.reshape(whole.shape)[top:, left:][: len(difference), : difference.shape[1]]
