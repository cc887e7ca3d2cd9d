"""Hamming embedding (Jégou, Douze and Schmid 2008): only features that lie close in a cell vote."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from photoclust.features.compiled import compiled, popcount
from photoclust.retrieval.scoring import Ballots, Query
from photoclust.retrieval.segments import Segment, longest_list, room_for
from photoclust.vocabulary.words import FINE, Vocabulary

BITS = 128
QUERY_WORDS, THOROUGH_WORDS = 4, 10  # a feature; the second falls to the first as lists lengthen
MAX_DISTANCE = 43  # bits between two signatures that still vote
MANY_PICTURES, MAX_DISTANCE_AMONG_MANY = 5000, 38  # there, the far votes are nearly all chance
SIGMA = 24  # of the Gaussian that weighs a vote by that distance
DAMPING = 0.6  # 1 would let each query feature share out a single vote
SIZE_PRIOR = 100  # added to feature counts, or nearly blank pictures would win by chance


class Hamming:
    def __init__(self, vocabulary: Vocabulary, segments: Sequence[Segment]) -> None:
        self._vocabulary, self._segments = vocabulary, segments
        sizes = np.concatenate([segment.sizes for segment in segments])
        self._norms = 1 / np.sqrt(sizes + SIZE_PRIOR)
        postings = sum(np.diff(segment.starts) for segment in segments)
        self._idf = np.log1p(len(sizes) / np.maximum(postings, 1)).astype(np.float32)
        distances = np.arange(BITS + 1, dtype=np.float32)
        farthest = MAX_DISTANCE if len(sizes) < MANY_PICTURES else MAX_DISTANCE_AMONG_MANY
        self._weights = np.exp(-((distances / SIGMA) ** 2)) * (distances <= farthest)

    @classmethod
    def posted(
        cls, descriptors: np.ndarray, vocabulary: Vocabulary
    ) -> tuple[np.ndarray, np.ndarray]:
        words = vocabulary.words(descriptors)
        return words, _signatures(descriptors, vocabulary.centres[words])

    def query(self, descriptors: np.ndarray, thorough: bool) -> Query:
        affordable = THOROUGH_WORDS * (MANY_PICTURES / len(self._norms)) ** 0.5
        count = int(np.clip(affordable, QUERY_WORDS, THOROUGH_WORDS)) if thorough else QUERY_WORDS
        words = self._vocabulary.words(descriptors, count)
        return Query(descriptors, words, np.ones(words.shape, np.float32))

    def ballots(self, query: Query, eligible: Sequence[np.ndarray]) -> list[Ballots]:
        signatures = _signatures(query.descriptors, self._vocabulary.centres[query.words])
        worths = query.weights * self._idf[query.words]
        cast = [
            _ballots(
                query.words,
                worths,
                signatures,
                segment.starts,
                segment.owners,
                segment.signatures,
                longest_list(segment),
                mask,
                self._weights,
            )
            for segment, mask in zip(self._segments, eligible, strict=True)
        ]
        # A feature that votes for many pictures says little about any: text, grids, watermarks.
        spent = sum(np.bincount(features, weights, len(worths)) for features, _, weights in cast)
        return [
            (features, postings, weights * (weights / np.take(spent, features)) ** DAMPING)
            for features, postings, weights in cast
        ]

    def scores(self, query: Query, totals: np.ndarray, size: int) -> np.ndarray:
        return totals * self._norms / np.sqrt(size + SIZE_PRIOR)


def _signatures(descriptors: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """(n, words a feature, 2) uint64: on which side of each word's centre a descriptor lies."""
    points = (descriptors * np.uint8(FINE))[:, None]
    if points.shape[2] == BITS:
        above = points > centres
    else:
        above = (points.astype(np.float32) - centres) @ _projection(points.shape[2]) > 0
    return np.packbits(above, axis=2).view(np.uint64)


@cache
def _projection(dimensions: int) -> np.ndarray:
    """Random signs. NumPy promises that this generator's stream never changes."""
    return np.random.RandomState(0).choice(np.array([-1, 1], np.float32), (dimensions, BITS))


@compiled
def _ballots(
    words: np.ndarray,
    worths: np.ndarray,
    query: np.ndarray,
    starts: np.ndarray,
    owners: np.ndarray,
    signatures: np.ndarray,
    longest: int,
    eligible: np.ndarray,
    weight_at: np.ndarray,
) -> Ballots:
    """Only a feature's best vote for each picture."""
    features, postings, weights = room_for(words, worths, starts, longest)
    slots = np.full(len(eligible), -1, np.int64)
    cast = 0
    for feature in range(len(words)):
        first = cast
        for k in range(words.shape[1]):
            word, worth = words[feature, k], worths[feature, k]
            if worth == 0:
                continue
            low, high = query[feature, k, 0], query[feature, k, 1]
            for posting in range(starts[word], min(starts[word + 1], starts[word] + longest)):
                bits = popcount(low ^ signatures[posting, 0])
                weight = weight_at[bits + popcount(high ^ signatures[posting, 1])]
                if weight == 0 or not eligible[owners[posting]]:
                    continue
                row = owners[posting]
                if slots[row] < first:
                    slots[row], features[cast], weights[cast] = cast, feature, 0
                    cast += 1
                if weight * worth > weights[slots[row]]:
                    weights[slots[row]], postings[slots[row]] = weight * worth, posting
    return features[:cast], postings[:cast], weights[:cast]
