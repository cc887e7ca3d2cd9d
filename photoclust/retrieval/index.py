"""Scoring every indexed picture against a query."""

from collections.abc import Sequence

import numpy as np

from photoclust.features.compiled import compiled, popcount
from photoclust.features.local import Features
from photoclust.retrieval.placement import Votes
from photoclust.retrieval.segments import Segment
from photoclust.retrieval.signatures import BITS, terms_of
from photoclust.vocabulary.tree import Tree

QUERY_WORDS = 4
MAX_DISTANCE = 50  # bits between two signatures that still vote
SIGMA = 28  # of the Gaussian that weighs a vote by that distance
DAMPING = 0.6  # 1 would let each query feature share out a single vote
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
        self._norms = 1 / np.sqrt(sizes + SIZE_PRIOR)
        postings = sum(np.diff(segment.starts) for segment in segments)
        self._idf = np.log1p(len(self.pictures) / np.maximum(postings, 1)).astype(np.float32)
        distances = np.arange(BITS + 1, dtype=np.float32)
        self._weights = np.exp(-((distances / SIGMA) ** 2)) * (distances <= MAX_DISTANCE)

    def scores(self, query: Features, without: int = -1) -> np.ndarray:
        """By row. `without` is the query's own picture, which would soak up its votes."""
        votes = self.votes(query, without)
        totals = np.bincount(votes.rows, votes.weights, len(self.pictures))
        return totals * self._norms / np.sqrt(len(query) + SIZE_PRIOR)

    def votes(self, query: Features, without: int = -1) -> Votes:
        terms = terms_of(query.as_query(), self.vocabulary, QUERY_WORDS)
        eligible = self.live & (self.pictures != without)
        ballots, first = [], 0
        for segment in self.segments:
            features, postings, weights = _ballots(
                terms.words,
                terms.signatures,
                segment.starts,
                segment.owners,
                segment.signatures,
                eligible[first : first + len(segment.pictures)],
                self._idf,
                self._weights,
            )
            rows = segment.owners[postings] + np.intp(first)
            ballots.append((features, rows, weights, segment.frames[postings]))
            first += len(segment.pictures)
        features, rows, weights, frames = map(np.concatenate, zip(*ballots, strict=True))
        # A feature that votes for many pictures says little about any: text, grids, watermarks.
        weights = weights * (weights / np.bincount(features, weights)[features]) ** DAMPING
        return Votes(rows, weights, terms.frames[features], frames)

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
    """Votes as (query feature, posting, weight): only its best for each picture."""
    room = 0
    for word in words.ravel():
        room += min(starts[word + 1] - starts[word], MAX_POSTINGS)
    features, postings = np.empty(room, np.int32), np.empty(room, np.int32)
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
                    slots[row], features[cast], weights[cast] = cast, feature, 0
                    cast += 1
                if weight * idf[word] > weights[slots[row]]:
                    weights[slots[row]], postings[slots[row]] = weight * idf[word], posting
    return features[:cast], postings[:cast], weights[:cast]
