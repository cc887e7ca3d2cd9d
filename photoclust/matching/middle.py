"""How much each spot of a box counts. People put the thing in the middle, and the rim holds what
lies behind it."""

import numpy as np

FALLOFF = 2.0  # the middle of a side counts e to this power times less than the centre
MIDDLE, RIM = 0.45, 0.25  # weights: a third of a box lies above the first, half below the second
MIDDLE_SPOTS = 3


def middle_weights(box: np.ndarray, points: np.ndarray) -> np.ndarray:
    """From 1 at the centre of an upright box's (4, 2) corners, down towards 0."""
    offsets = (points - box.mean(axis=0)) / (np.ptp(box, axis=0) / 2)
    return np.exp(-FALLOFF * np.square(offsets).sum(axis=1))


def reaches_middle(box: np.ndarray, frames: np.ndarray) -> bool:
    spots = {
        (x, y) for x, y in frames[middle_weights(box, frames[:, :2]) > MIDDLE, :2].round(2).tolist()
    }
    return len(spots) >= MIDDLE_SPOTS
