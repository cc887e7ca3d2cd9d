"""Hamming embedding (Jégou, Douze and Schmid 2008): only features that lie close in a cell vote."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from photoclust.features.compiled import compiled, popcount
from photoclust.retrieval.prefetching import prefetch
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
_LISTS_AHEAD, _FETCHED = 2, 64  # postings of a later list that are fetched while one is read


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
    near = _near_postings(
        words, worths, query, starts, signatures, longest, weight_at, (features, postings, weights)
    )
    rows = owners[postings[:near]]  # all at once, so that the waits for memory overlap
    slots = np.full(len(eligible), -1, np.int32)
    cast = 0
    for vote in range(near):
        row, feature, posting, weight = rows[vote], features[vote], postings[vote], weights[vote]
        if not eligible[row]:
            continue
        if slots[row] < 0 or features[slots[row]] != feature:
            slots[row], features[cast], weights[cast] = cast, feature, 0
            cast += 1
        if weight > weights[slots[row]]:
            weights[slots[row]], postings[slots[row]] = weight, posting
    return features[:cast], postings[:cast], weights[:cast]


@compiled
def _near_postings(
    words: np.ndarray,
    worths: np.ndarray,
    query: np.ndarray,
    starts: np.ndarray,
    signatures: np.ndarray,
    longest: int,
    weight_at: np.ndarray,
    ballots: Ballots,
) -> int:
    """Fill in a ballot for every posting that is near enough, and count them."""
    features, postings, weights = ballots
    asked = np.flatnonzero(worths)
    firsts = starts[words.ravel()[asked]]
    ends = np.minimum(starts[words.ravel()[asked] + 1], firsts + longest)
    halves, distances = signatures.ravel(), np.empty(longest, np.uint8)
    farthest, count = np.count_nonzero(weight_at) - 1, 0
    for turn in range(len(firsts)):
        later = turn + _LISTS_AHEAD
        if later < len(asked):
            for posting in range(firsts[later], min(ends[later], firsts[later] + _FETCHED), 4):
                prefetch(signatures.ctypes.data + posting * signatures.strides[0])
        feature, k = divmod(asked[turn], words.shape[1])
        low, high = query[feature, k, 0], query[feature, k, 1]
        own = halves[2 * firsts[turn] : 2 * ends[turn]]
        for at in range(len(own) // 2):  # free of branches, for vector instructions
            distances[at] = popcount(low ^ own[2 * at]) + popcount(high ^ own[2 * at + 1])
        for at in range(len(own) // 2):
            if distances[at] <= farthest:
                features[count], postings[count] = feature, firsts[turn] + at
                weights[count] = weight_at[distances[at]] * worths[feature, k]
                count += 1
    return count
