"""Scoring every indexed picture against a query."""

from collections.abc import Sequence

import numpy as np

from photoclust.features.compiled import compiled, popcount
from photoclust.retrieval.segments import Segment
from photoclust.retrieval.signatures import BITS, terms_of
from photoclust.vocabulary.tree import Tree

QUERY_WORDS = 3
MAX_DISTANCE = 50  # bits between two signatures that still vote
SIGMA = 28  # of the Gaussian that weighs a vote by that distance
DAMPING = 0.75  # 1 would let each query feature share out a single vote
SIZE_PRIOR = 100  # added to feature counts, or nearly blank pictures would win by chance
# Of a word's postings in one segment. Longer lists come from one thing shot thousands of times.
MAX_POSTINGS = 4096


class Index:
    """A vocabulary and the segments built with it. Rows number the pictures of all segments."""

    def __init__(self, vocabulary: Tree, segments: Sequence[Segment], live: np.ndarray) -> None:
        """`live` lists the ids of the pictures that may be found; segments can hold others."""
        self.vocabulary, self.segments = vocabulary, segments
        self.pictures = np.concatenate([segment.pictures for segment in segments])
        self.palettes = np.concatenate([segment.palettes for segment in segments])
        self.live = np.isin(self.pictures, live)
        sizes = np.concatenate([segment.sizes for segment in segments])
        self._norms = (self.live / np.sqrt(sizes + SIZE_PRIOR)).astype(np.float32)
        postings = sum(np.diff(segment.starts) for segment in segments)
        self._idf = np.log1p(len(self.pictures) / np.maximum(postings, 1)).astype(np.float32)
        distances = np.arange(BITS + 1, dtype=np.float32)
        self._weights = np.exp(-((distances / SIGMA) ** 2)) * (distances <= MAX_DISTANCE)

    def scores(self, descriptors: np.ndarray, without: int = -1) -> np.ndarray:
        """By row. `without` is the query's own picture, which would soak up its votes."""
        terms = terms_of(descriptors, self.vocabulary, QUERY_WORDS)
        norms = self._norms * (self.pictures != without)
        ballots, first = [], 0
        for segment in self.segments:
            eligible = norms[first : first + len(segment.pictures)] > 0
            features, rows, weights = _ballots(
                terms.words,
                terms.signatures,
                segment.starts,
                segment.owners,
                segment.signatures,
                eligible,
                self._idf,
                self._weights,
            )
            ballots.append((features, rows + first, weights))
            first += len(segment.pictures)
        features, rows, weights = map(np.concatenate, zip(*ballots, strict=True))
        # A feature that votes for many pictures says little about any: text, grids, watermarks.
        weights = weights * (weights / np.bincount(features, weights)[features]) ** DAMPING
        return (
            np.bincount(rows, weights, len(norms)) * norms / np.sqrt(len(descriptors) + SIZE_PRIOR)
        )

    def best(self, scores: np.ndarray, count: int, without: int = -1) -> np.ndarray:
        """The rows of the highest scores, best first. Ids break ties."""
        rows = np.flatnonzero(self.live & (self.pictures != without))
        if len(rows) > count:
            rows = rows[scores[rows] >= np.partition(scores[rows], -count)[-count]]
        return rows[np.lexsort((self.pictures[rows], -scores[rows]))[:count]]


@compiled
def _ballots(
    words: np.ndarray,
    query: np.ndarray,
    starts: np.ndarray,
    owners: np.ndarray,
    signatures: np.ndarray,
    eligible: np.ndarray,
    idf: np.ndarray,
    weight_at: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Votes as (query feature, row, weight). A feature gives each picture its best vote only."""
    room = 0
    for word in words.ravel():
        room += min(starts[word + 1] - starts[word], MAX_POSTINGS)
    features, rows = np.empty(room, np.int32), np.empty(room, np.int32)
    weights = np.empty(room, np.float32)
    slots = np.full(len(eligible), -1, np.int64)
    cast = 0
    for feature in range(len(words)):
        first = cast
        for k in range(words.shape[1]):
            word, low, high = words[feature, k], query[feature, k, 0], query[feature, k, 1]
            for posting in range(starts[word], min(starts[word + 1], starts[word] + MAX_POSTINGS)):
                bits = popcount(low ^ signatures[posting, 0])
                weight = weight_at[bits + popcount(high ^ signatures[posting, 1])]
                if weight == 0 or not eligible[owners[posting]]:
                    continue
                row = owners[posting]
                if slots[row] < first:
                    slots[row], features[cast], rows[cast], weights[cast] = cast, feature, row, 0
                    cast += 1
                weights[slots[row]] = max(weights[slots[row]], weight * idf[word])
    return features[:cast], rows[:cast], weights[:cast]
