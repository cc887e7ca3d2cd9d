"""A picture's colours as one short vector."""

import cv2
import numpy as np

BINS = (3, 14, 14)  # Lab: few for lightness, which changes with the exposure
DIMENSIONS = BINS[0] * BINS[1] * BINS[2]
_COLOURFUL = 30  # bins in use
_COLOURLESS = 0.72  # the similarity that is neither for nor against a pair
NO_PALETTE = np.eye(1, DIMENSIONS, dtype=np.uint8)[0]  # for where colour must not count
_SAMPLE = (128, 128)
# Most real colours are nearly grey, so the bins are finest there.
_SPREAD = (128 + 127.9 * np.tanh((np.arange(256) - 128) / 30)).astype(np.uint8)


def palette(rgb: np.ndarray) -> np.ndarray:
    """(DIMENSIONS,) uint8. Roots of the histogram, so that one large area does not dominate."""
    lab = cv2.cvtColor(cv2.resize(rgb, _SAMPLE), cv2.COLOR_RGB2Lab)
    lab[..., 1:] = _SPREAD[lab[..., 1:].astype(np.intp)]
    counts = cv2.calcHist([lab], [0, 1, 2], None, list(BINS), [0, 256] * 3).ravel()
    return np.rint(255 * (counts / counts.max()) ** 0.25).astype(np.uint8)


def similarity(palettes: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Cosine, from 0 to 1, between palettes along the last axis. The shapes broadcast.

    All black-and-white pictures have the same few colours, which therefore say nothing.
    """
    ours, theirs = palettes.astype(np.float64), other.astype(np.float64)
    cosines = np.vecdot(ours, theirs) / np.sqrt(np.vecdot(ours, ours) * np.vecdot(theirs, theirs))
    colours = np.maximum(np.count_nonzero(ours, axis=-1), np.count_nonzero(theirs, axis=-1))
    return np.minimum(cosines, np.interp(colours, [BINS[0], _COLOURFUL], [_COLOURLESS, 1]))
