"""Scores that are cosines of tf-idf vectors: plain, soft and hierarchical."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from photoclust.features.compiled import compiled
from photoclust.retrieval.scoring import Ballots, Query
from photoclust.retrieval.segments import Segment, longest_list, room_for
from photoclust.vocabulary.words import Vocabulary, squared_distances

WHOLE = 255  # a posting's signature is its share of its feature, in parts of this
# σ² of the soft weights, against the squared distance to the nearest word: so any descriptor suits.
SOFTNESS = 0.06


class TfIdf:
    """Sivic and Zisserman 2003."""

    words_a_feature = 1

    def __init__(self, vocabulary: Vocabulary, segments: Sequence[Segment]) -> None:
        self._vocabulary, self._segments = vocabulary, segments
        holders = np.sum([_holders(s.starts, s.owners, s.signatures) for s in segments], axis=0)
        self._idf = _idf(holders, sum(len(segment.pictures) for segment in segments))
        self._squares = np.concatenate(
            [
                _squares(s.starts, s.owners, s.signatures, self._idf, len(s.pictures))
                for s in segments
            ]
        )

    @classmethod
    def posted(
        cls, descriptors: np.ndarray, vocabulary: Vocabulary
    ) -> tuple[np.ndarray, np.ndarray]:
        words = vocabulary.words(descriptors, cls.words_a_feature)
        distances = squared_distances(vocabulary, descriptors, words)
        shares = softmax(-distances / (2 * SOFTNESS * (distances[:, :1] + 1)), axis=1)
        return words, np.rint(shares * WHOLE).astype(np.uint8)[..., None]

    def query(self, descriptors: np.ndarray, thorough: bool) -> Query:
        words, shares = self.posted(descriptors, self._vocabulary)
        return Query(descriptors, words, shares[..., 0] / np.float32(WHOLE))

    def ballots(self, query: Query, eligible: Sequence[np.ndarray]) -> list[Ballots]:
        worths = query.weights * self._idf[query.words] ** 2
        return [
            _ballots(query.words, worths, s.starts, s.owners, s.signatures, longest_list(s), mask)
            for s, mask in zip(self._segments, eligible, strict=True)
        ]

    def scores(self, query: Query, totals: np.ndarray, size: int) -> np.ndarray:
        return _cosines(totals, self._square(query), self._squares)

    def _square(self, query: Query) -> float:
        vector = np.bincount(query.words.ravel(), query.weights.ravel(), len(self._idf)) * self._idf
        return float(vector @ vector)


class Soft(TfIdf):
    """A feature is shared among its nearest words, in query and index (Philbin et al. 2008)."""

    words_a_feature = 3


class Hierarchical(TfIdf):
    """The coarse cells count as words too (Nistér and Stewénius 2006).

    A picture has features in most cells, so those are a dense table and cast no single votes.
    """

    def __init__(self, vocabulary: Vocabulary, segments: Sequence[Segment]) -> None:
        super().__init__(vocabulary, segments)
        self._parents = vocabulary.parents
        self._cells = np.concatenate(
            [_cell_counts(s.starts, s.owners, self._parents, len(s.pictures)) for s in segments]
        )
        self._cell_idf = _idf(np.count_nonzero(self._cells, axis=0), len(self._cells))
        self._cells *= self._cell_idf
        self._squares += np.einsum("ij,ij->i", self._cells, self._cells)

    def scores(self, query: Query, totals: np.ndarray, size: int) -> np.ndarray:
        counts = np.bincount(self._parents[query.words[:, 0]], minlength=len(self._cell_idf))
        vector = counts.astype(np.float32) * self._cell_idf
        square = self._square(query) + vector @ vector
        return _cosines(totals + self._cells @ vector, square, self._squares)


def _idf(holders: np.ndarray, pictures: int) -> np.ndarray:
    """0 for a word that no picture has."""
    return np.log(pictures / np.where(holders, holders, pictures)).astype(np.float32)


def _cosines(products: np.ndarray, square: float, squares: np.ndarray) -> np.ndarray:
    return products / np.maximum(np.sqrt(square * squares), 1e-9)


@compiled
def _holders(starts: np.ndarray, owners: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """How many pictures have each word."""
    counts = np.zeros(len(starts) - 1, np.int64)
    for word in range(len(counts)):
        last = -1
        for posting in range(starts[word], starts[word + 1]):
            if shares[posting, 0] and owners[posting] != last:
                counts[word] += 1
                last = owners[posting]
    return counts


@compiled
def _squares(
    starts: np.ndarray, owners: np.ndarray, shares: np.ndarray, idf: np.ndarray, pictures: int
) -> np.ndarray:
    """The squared length of each picture's vector."""
    squares, entry = np.zeros(pictures), 0.0
    for word in range(len(idf)):
        for posting in range(starts[word], starts[word + 1]):
            entry += idf[word] * shares[posting, 0] / WHOLE
            if posting + 1 == starts[word + 1] or owners[posting + 1] != owners[posting]:
                squares[owners[posting]] += entry * entry
                entry = 0.0
    return squares


@compiled
def _cell_counts(
    starts: np.ndarray, owners: np.ndarray, parents: np.ndarray, pictures: int
) -> np.ndarray:
    counts = np.zeros((pictures, parents.max() + 1), np.float32)
    for word in range(len(parents)):
        for posting in range(starts[word], starts[word + 1]):
            counts[owners[posting], parents[word]] += 1
    return counts


@compiled
def _ballots(
    words: np.ndarray,
    worths: np.ndarray,
    starts: np.ndarray,
    owners: np.ndarray,
    shares: np.ndarray,
    longest: int,
    eligible: np.ndarray,
) -> Ballots:
    """One for each pair of features with a word in common: they add up to the dot product."""
    features, postings, weights = room_for(words, worths, starts, longest)
    cast = 0
    for feature in range(len(words)):
        for k in range(words.shape[1]):
            word, worth = words[feature, k], worths[feature, k]
            if worth == 0:
                continue
            for posting in range(starts[word], min(starts[word + 1], starts[word] + longest)):
                if eligible[owners[posting]]:
                    features[cast], postings[cast] = feature, posting
                    weights[cast] = worth * shares[posting, 0] / WHOLE
                    cast += 1
    return features[:cast], postings[:cast], weights[:cast]
