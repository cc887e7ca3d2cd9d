"""Where in a catalogue's photo the subject is: it fills the middle, and no corner."""

import numpy as np

from photoclust.features.appearance import unit

MIDDLE = 0.75  # of the width and the height: all that can be assumed without the model
SEED, REACH = 0.3, 0.6  # deviations, in half frames, of the first and the second guess
_PLAIN_GRID = 14, 14
_LEAST_SHARE = 0.05


def foreground(codes: np.ndarray | None) -> np.ndarray:
    """A coarse map that is positive on the subject. `codes` are as in `Appearance`."""
    if codes is not None:
        found = _by_patches(codes)
        if (found > 0).mean() >= _LEAST_SHARE:
            return found
    return (MIDDLE - _from_middle(*_PLAIN_GRID)).astype(np.float32)


def _by_patches(codes: np.ndarray) -> np.ndarray:
    """Two rounds of two-means on the patches, which start from the middle and the corners."""
    signs = np.unpackbits(codes.view(np.uint8), axis=-1) * np.float32(2) - 1
    distance = _from_middle(*codes.shape[:2])

    def leaning(subject: np.ndarray, ground: np.ndarray) -> np.ndarray:
        return signs @ (unit(np.tensordot(subject, signs)) - unit(np.tensordot(ground, signs)))

    first = leaning(np.exp(-((distance / SEED) ** 2) / 2), distance > 1) > 0
    return leaning(first * np.exp(-((distance / REACH) ** 2) / 2), ~first)


def _from_middle(rows: int, columns: int) -> np.ndarray:
    down, across = ((2 * np.arange(count) + 1) / count - 1 for count in (rows, columns))
    return np.hypot(across, down[:, None])
