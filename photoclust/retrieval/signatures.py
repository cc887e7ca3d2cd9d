"""Hamming embedding (Jégou, Douze and Schmid 2008): a feature's place within its word's cell."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from photoclust.features.local import Features
from photoclust.retrieval.placement import coarse_frames
from photoclust.vocabulary.tree import FINE, Tree

BITS = 128


@dataclass(frozen=True, eq=False)
class Terms:
    """A picture's features as the index sees them."""

    words: np.ndarray  # (n, words a feature) int32
    signatures: np.ndarray  # (n, words a feature, 2) uint64
    frames: np.ndarray  # (n,) uint32


def terms_of(features: Features, vocabulary: Tree, words_each: int = 1) -> Terms:
    words = vocabulary.words(features.descriptors, words_each)
    points, centres = (features.descriptors * np.uint8(FINE))[:, None], vocabulary.centres[words]
    if points.shape[2] == BITS:
        above = points > centres
    else:
        above = (points.astype(np.float32) - centres) @ _projection(points.shape[2]) > 0
    return Terms(words, np.packbits(above, axis=2).view(np.uint64), coarse_frames(features.frames))


@cache
def _projection(dimensions: int) -> np.ndarray:
    """Random signs. NumPy promises that this generator's stream never changes."""
    return np.random.RandomState(0).choice(np.array([-1, 1], np.float32), (dimensions, BITS))
