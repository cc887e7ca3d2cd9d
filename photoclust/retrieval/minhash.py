"""Min-hash (Chum, Philbin and Zisserman 2008): pictures collide as their sets of words overlap.

One permutation of the words is dealt into bins, each of which serves as a hash function (Li, Owen
and Zhang 2012). So a single pass over the inverted file sketches every picture.
"""

from collections.abc import Sequence

import numpy as np

from photoclust.features.compiled import compiled
from photoclust.retrieval.segments import Segment

HASHES = 512  # each two make a sketch, so sets of Jaccard similarity J collide in J² of those
MAX_BUCKET = 64  # a fuller one comes from a burst, of which a few pictures will do
_EMPTY = 0xFFFF  # the picture has no word in that bin
_ROW_BITS = 24


class Sketches:
    """Of the pictures of some segments, by row."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        ranks = np.random.default_rng(0).permutation(len(segments[0].starts) - 1)
        self._minima = np.concatenate(
            [_minima(each.starts, each.owners, ranks, len(each.pictures)) for each in segments]
        )
        # Sorted, so the rows of one bucket lie together.
        self._table = self._keys(self._minima)
        self._table |= np.arange(len(self._minima), dtype=np.uint64)[:, None]
        self._table = self._table.ravel()
        self._table.sort()

    def collisions(self, row: int) -> np.ndarray:
        """The other rows that share a sketch with this one, once for each that they share."""
        minima = self._minima[row]
        keys = self._keys(minima)[(minima.reshape(-1, 2) != _EMPTY).all(axis=1)]
        starts, own, stops = (
            np.searchsorted(self._table, keys + np.uint64(offset))
            for offset in (0, row, 1 << _ROW_BITS)
        )
        # Those nearest its own place, or every picture of a burst would meet the same few.
        places = own[:, None] + np.arange(-MAX_BUCKET // 2, MAX_BUCKET // 2)
        entries = self._table[places[(places >= starts[:, None]) & (places < stops[:, None])]]
        rows = (entries & np.uint64((1 << _ROW_BITS) - 1)).astype(np.intp)
        return rows[rows != row]

    def similarities(self, row: int, others: np.ndarray) -> np.ndarray:
        """Estimates of Jaccard similarity."""
        ours, theirs = self._minima[row], self._minima[others]
        used = np.minimum(ours, theirs) != _EMPTY
        return ((ours == theirs) & used).sum(axis=1) / np.maximum(used.sum(axis=1), 1)

    @staticmethod
    def _keys(minima: np.ndarray) -> np.ndarray:
        """Each sketch's number and its two minima, above the bits that are left for a row."""
        keys = minima.view(np.uint32).astype(np.uint64)
        keys |= np.arange(HASHES // 2, dtype=np.uint64) << np.uint64(32)
        keys <<= np.uint64(_ROW_BITS)
        return keys


@compiled
def _minima(starts: np.ndarray, owners: np.ndarray, ranks: np.ndarray, pictures: int) -> np.ndarray:
    minima = np.full((HASHES, pictures), _EMPTY, np.uint16)
    for word in range(len(ranks)):
        rank, in_bin = ranks[word] // HASHES, minima[ranks[word] % HASHES]
        for posting in range(starts[word], starts[word + 1]):
            in_bin[owners[posting]] = min(in_bin[owners[posting]], rank)
    return np.ascontiguousarray(minima.T)
