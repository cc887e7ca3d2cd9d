"""What the ways of scoring have in common."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from photoclust.features.local import Features
from photoclust.retrieval.placement import coarse_frames
from photoclust.retrieval.segments import Segment, Terms
from photoclust.vocabulary.synonyms import Synonyms
from photoclust.vocabulary.words import Vocabulary

Ballots = tuple[np.ndarray, np.ndarray, np.ndarray]  # each vote's query feature, posting and weight


class Query(NamedTuple):
    descriptors: np.ndarray
    words: np.ndarray  # (n, words a feature) int32, nearest first
    weights: np.ndarray  # float32, of the same shape

    def widened(self, synonyms: Synonyms) -> "Query":
        """Each feature also votes through the synonyms of its nearest word."""
        others, weights = synonyms.words[self.words[:, 0]], synonyms.weights[self.words[:, 0]]
        is_new = (others[:, :, None] != self.words[:, None]).all(axis=2)
        return Query(
            self.descriptors,
            np.hstack([self.words, others]),
            np.hstack([self.weights, weights * is_new * self.weights[:, :1]]),
        )


class Scoring(Protocol):
    """One value of the `scoring` setting, with its statistics of an index."""

    def __init__(self, vocabulary: Vocabulary, segments: Sequence[Segment]) -> None: ...

    @classmethod
    def posted(
        cls, descriptors: np.ndarray, vocabulary: Vocabulary
    ) -> tuple[np.ndarray, np.ndarray]:
        """The words that the descriptors are filed under, and the signature kept with each."""

    def query(self, descriptors: np.ndarray, thorough: bool) -> Query:
        """A thorough one may take longer, to miss less."""

    def ballots(self, query: Query, eligible: Sequence[np.ndarray]) -> list[Ballots]:
        """Segment by segment, for the pictures that `eligible` marks in each."""

    def scores(self, query: Query, totals: np.ndarray, size: int) -> np.ndarray:
        """From each picture's total of votes. The query came from `size` features."""


def terms_of(features: Features, vocabulary: Vocabulary, scoring: type[Scoring]) -> Terms:
    return Terms(*scoring.posted(features.descriptors, vocabulary), coarse_frames(features.frames))
