"""What a picture and its patches look like to the model, in the compact form that is stored."""

from functools import cache
from typing import NamedTuple

import numpy as np

from photoclust.features.network import WIDTH, Tokens

BITS = 128  # of a patch's code


class Appearance(NamedTuple):
    whole: np.ndarray  # (WIDTH,) int8: the direction of the class token
    codes: np.ndarray  # (rows, columns, 2) uint64: the signs of each patch's `projected` token


def appearance_of(tokens: Tokens) -> Appearance:
    whole = np.rint(tokens.whole * (127 / np.abs(tokens.whole).max())).astype(np.int8)
    return Appearance(whole, np.packbits(projected(tokens.patches) > 0, axis=-1).view(np.uint64))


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
