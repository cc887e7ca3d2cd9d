"""Scoring every indexed picture against a query."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property

import numpy as np

from photoclust.features.local import Features
from photoclust.retrieval.cosine import Hierarchical, Soft, TfIdf
from photoclust.retrieval.hamming import Hamming
from photoclust.retrieval.placement import Votes, coarse_frames
from photoclust.retrieval.scoring import Ballots, Query, Scoring
from photoclust.retrieval.segments import Segment
from photoclust.vocabulary.synonyms import Synonyms
from photoclust.vocabulary.words import Vocabulary

SCORINGS: dict[str, type[Scoring]] = {
    "tfidf": TfIdf,
    "hierarchical": Hierarchical,
    "soft": Soft,
    "hamming": Hamming,
}
_SAMPLED = 16  # one row in so many


class Index:
    """A vocabulary and the segments built with it. Rows number the pictures of all segments."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        scoring: type[Scoring],
        segments: Sequence[Segment],
        live: np.ndarray,
        synonyms: Synonyms | None = None,
    ) -> None:
        """`live` lists the ids of the pictures that may be found; segments can hold others."""
        self.vocabulary, self.segments, self._synonyms = vocabulary, segments, synonyms
        self.pictures = np.concatenate([segment.pictures for segment in segments])
        self.palettes = np.concatenate([segment.palettes for segment in segments])
        self.live = np.isin(self.pictures, live)
        self._scoring = scoring(vocabulary, segments)
        self._first_rows = np.cumsum([0, *(len(segment.pictures) for segment in segments[:-1])])

    def among(self, pictures: np.ndarray) -> "Index":
        """The same, in which no other picture can be found."""
        narrowed = copy(self)
        narrowed.live = self.live & np.isin(self.pictures, pictures)
        return narrowed

    def scores(self, features: Features, without: int = -1) -> np.ndarray:
        """By row. `without` is the query's own picture, which would soak up its votes."""
        query, ballots = self._poll(features.as_query(), without, thorough=False)
        totals = [
            np.bincount(segment.owners[postings], weights, len(segment.pictures))
            for segment, (_, postings, weights) in zip(self.segments, ballots, strict=True)
        ]
        return self._scoring.scores(query, np.concatenate(totals), len(features))

    def votes(
        self, features: Features, without: int = -1, worths: np.ndarray | None = None
    ) -> Votes:
        """`worths` weighs each feature's votes, for a search that is worth being thorough."""
        features = features.as_query()
        _, ballots = self._poll(features, without, thorough=worths is not None)
        if worths is not None:
            worths = np.resize(worths, len(features)).astype(np.float32)  # a query may repeat them
            ballots = [(who, where, weights * worths[who]) for who, where, weights in ballots]
        frames = coarse_frames(features.frames)
        parts = [
            (segment.owners[postings] + first, weights, frames[voters], segment.frames[postings])
            for segment, first, (voters, postings, weights) in zip(
                self.segments, self._first_rows, ballots, strict=True
            )
        ]
        return Votes(*map(np.concatenate, zip(*parts, strict=True)))

    def rows_of(self, pictures: np.ndarray) -> np.ndarray:
        """Any row for a picture that it does not hold."""
        places = np.searchsorted(self.pictures, pictures, sorter=self._by_id)
        return self._by_id[places.clip(max=len(self._by_id) - 1)]

    @cached_property
    def _by_id(self) -> np.ndarray:
        return np.argsort(self.pictures)

    def best(self, scores: np.ndarray, count: int, without: int = -1) -> np.ndarray:
        """The rows of the highest scores, best first. Ids break ties."""
        eligible = self._eligible(without)
        # So many of a sample reach this score that the best of all do. Most rows are then left out.
        sample = scores[::_SAMPLED][eligible[::_SAMPLED]]
        if len(sample) > count:
            eligible &= scores >= np.sort(sample)[-count]
        rows = np.flatnonzero(eligible)
        if len(rows) > count:
            rows = rows[scores[rows] >= np.partition(scores[rows], -count)[-count]]
        return rows[np.lexsort((self.pictures[rows], -scores[rows]))[:count]]

    def _poll(
        self, features: Features, without: int, thorough: bool
    ) -> tuple[Query, list[Ballots]]:
        query = self._scoring.query(features.descriptors, thorough)
        if self._synonyms:
            query = query.widened(self._synonyms)
        eligible = np.split(self._eligible(without), self._first_rows[1:])
        return query, self._scoring.ballots(query, eligible)

    def _eligible(self, without: int) -> np.ndarray:
        return self.live & (self.pictures != without)
