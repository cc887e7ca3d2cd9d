"""Hamming embedding (Jégou, Douze and Schmid 2008): a feature's place within its word's cell."""

from dataclasses import dataclass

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
    above = (features.descriptors * np.uint8(FINE))[:, None] > vocabulary.centres[words]
    return Terms(words, np.packbits(above, axis=2).view(np.uint64), coarse_frames(features.frames))
