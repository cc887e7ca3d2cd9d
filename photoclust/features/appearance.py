"""What a picture and its patches look like to the model, in the compact form that is stored."""

from functools import cache
from typing import NamedTuple

import numpy as np

from photoclust.features.network import WIDTH, Network, Tokens

BITS = 128  # of a patch's code
GLANCE_PATCHES, GLANCE_SIDE = 48, 128


class Appearance(NamedTuple):
    whole: np.ndarray  # (WIDTH,) int8: the direction of the class token
    codes: np.ndarray  # (rows, columns, 2) uint64: the signs of each patch's `projected` token


class Appearances(NamedTuple):
    """Those of many pictures, in rows."""

    pictures: np.ndarray  # (n,) int64, rising
    wholes: np.ndarray  # (n, WIDTH) int8
    heights: np.ndarray  # (n,) in patches
    counts: np.ndarray  # (n,) of patches
    codes: np.ndarray  # (n, PATCHES, 2) uint64; beyond its count, a row repeats its last

    def grid(self, row: int) -> np.ndarray:
        return self.codes[row, : self.counts[row]].reshape(self.heights[row], -1, 2)


def appearance_of(tokens: Tokens) -> Appearance:
    whole = np.rint(tokens.whole * (127 / np.abs(tokens.whole).max())).astype(np.int8)
    return Appearance(whole, np.packbits(projected(tokens.patches) > 0, axis=-1).view(np.uint64))


def glance(network: Network, rgb: np.ndarray) -> np.ndarray:
    """The class token of a thing that was cut out, of length 1. It needs few patches."""
    return unit(network.tokens(rgb, GLANCE_PATCHES).whole)


def projected(tokens: np.ndarray) -> np.ndarray:
    """(..., BITS). The directions are fixed, so a code holds however the library grows."""
    return tokens @ _directions()


def unit(vectors: np.ndarray) -> np.ndarray:
    """Along the last axis, as float32. Zeros stay zeros."""
    vectors = vectors.astype(np.float32)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return vectors


@cache
def _directions() -> np.ndarray:
    """Random and orthogonal. NumPy promises that this generator's stream never changes."""
    directions, lengths = np.linalg.qr(np.random.RandomState(0).normal(size=(WIDTH, BITS)))
    return (directions * np.sign(np.diag(lengths))).astype(np.float32)  # QR leaves signs open
