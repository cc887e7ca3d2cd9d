"""Hamming embedding (Jégou, Douze and Schmid 2008): a feature's place within its word's cell."""

from dataclasses import dataclass

import numpy as np

from photoclust.vocabulary.tree import FINE, Tree

BITS = 128


@dataclass(frozen=True, eq=False)
class Terms:
    """A picture's features as the index sees them."""

    words: np.ndarray  # (n, words a feature) int32
    signatures: np.ndarray  # (n, words a feature, 2) uint64


def terms_of(descriptors: np.ndarray, vocabulary: Tree, words_each: int = 1) -> Terms:
    words = vocabulary.words(descriptors, words_each)
    above = (descriptors * np.uint8(FINE))[:, None] > vocabulary.centres[words]
    return Terms(words, np.packbits(above, axis=2).view(np.uint64))
