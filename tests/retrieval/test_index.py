import dataclasses
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoclust.features.local import joined
from photoclust.matching.homography import project_frames
from photoclust.retrieval import segments
from photoclust.retrieval.cosine import Hierarchical, Soft, TfIdf
from photoclust.retrieval.hamming import Hamming
from photoclust.retrieval.index import SCORINGS, Index
from photoclust.retrieval.placement import agreement
from photoclust.retrieval.segments import merge_segments
from photoclust.store.settings import CHOICES
from photoclust.vocabulary.synonyms import from_tracks
from tests.retrieval import made
from tests.retrieval.made import CENTRES, VOCABULARY, WORDS, features

each_scoring = pytest.mark.parametrize("scoring", [SCORINGS[name] for name in CHOICES["scoring"]])
ALBUM = made.album(12)
TWO_HUNDRED = made.segment(made.album(200, 2), Hamming)


def cosines(counts, query):
    """Of tf-idf vectors, from dense tables of counts."""
    holders = np.count_nonzero(counts, axis=0)
    idf = np.where(holders, np.log(len(counts) / np.maximum(holders, 1)), 0)
    vectors, query = counts * idf, query * idf
    return vectors @ query / np.linalg.norm(vectors, axis=1) / np.linalg.norm(query)


def word_counts(picture):
    return np.bincount(VOCABULARY.words(picture.descriptors)[:, 0], minlength=WORDS)


def tree_counts(picture):
    return np.concatenate(
        [word_counts(picture), np.bincount(VOCABULARY.parents, word_counts(picture))]
    )


def soft_counts(picture):
    words, shares = Soft.posted(picture.descriptors, VOCABULARY)
    return np.bincount(words.ravel(), shares.ravel(), WORDS)


def between_words(words, leaning):
    """Features between each word and the next, a little nearer the one or the other."""
    this, other = CENTRES[words], CENTRES[np.add(words, 1)]
    way = np.square(this.astype(int) - other).cumsum(axis=1)
    return replace(features(words), descriptors=np.where(way < leaning * way[:, -1:], this, other))


@pytest.mark.parametrize(
    ("scoring", "counts"), [(TfIdf, word_counts), (Hierarchical, tree_counts), (Soft, soft_counts)]
)
def test_scores_are_cosines_of_tf_idf_vectors(scoring, counts):
    pictures = ALBUM | {12: between_words(np.arange(0, 80, 2), 0.53)}
    query = joined([ALBUM[3][:30], pictures[12][:9], features(np.arange(100, 160).repeat(2))])
    expected = cosines(np.array([counts(each) for each in pictures.values()]), counts(query))
    assert made.index(pictures, scoring).scores(query) == pytest.approx(expected, abs=1e-5)


def test_hierarchical_scoring_finds_other_words_of_the_same_cells():
    pictures, query = {0: features([0, 6, 12]), 1: features([18, 24])}, features([1, 7, 13])
    assert made.index(pictures, TfIdf).scores(query).tolist() == [0, 0]
    assert made.index(pictures, Hierarchical).scores(query) == pytest.approx([0.5**0.5, 0])


def test_soft_assignment_finds_features_across_a_border():
    words = np.arange(0, 40, 2)
    pictures = {0: between_words(words, 0.53), 1: features(np.arange(100, 120))}
    query = between_words(words, 0.47)
    assert made.index(pictures, TfIdf).scores(query)[0] == 0
    assert made.index(pictures, Soft).scores(query)[0] > 0.2


def test_signatures_tell_apart_pictures_with_the_same_words():
    words = np.arange(50)
    pictures = {0: features(words, 0), 1: features(words, 1), 2: features(words + 50)}
    assert made.index(pictures, TfIdf).scores(pictures[1]) == pytest.approx([1, 1, 0])
    scores = made.index(pictures, Hamming).scores(pictures[1])
    assert scores[1] > 100 * scores[0]


@each_scoring
def test_part_of_a_picture_finds_it_unless_it_is_left_out(scoring):
    index = made.index(ALBUM, scoring)
    assert index.best(index.scores(ALBUM[7][:20]), 3)[0] == 7
    assert 7 not in index.votes(ALBUM[7], without=7).rows
    assert 7 not in index.best(np.ones(12), 12, without=7)
    index = Index(VOCABULARY, scoring, index.segments, np.array([2, 5]))
    assert sorted(index.best(index.scores(ALBUM[7]), 12)) == [2, 5]


@each_scoring
def test_votes_that_agree_on_a_placement_beat_scattered_ones(scoring):
    thing = features(np.arange(20), 99)
    smaller = np.array([[0, -0.4, 0.6], [0.4, 0, 0.3], [0, 0, 1]])
    placed = replace(thing, frames=project_frames(smaller, thing.frames))
    scattered = replace(thing, frames=ALBUM[0].frames[:20])
    votes = made.index(ALBUM | {12: scattered, 13: placed}, scoring).votes(thing)
    scores = agreement([votes], 14).scores
    assert scores[13] > 4 * scores[:13].max()


@each_scoring
def test_a_word_votes_through_its_synonyms(scoring):
    query, words = features(np.arange(10)), np.arange(10)
    # The same features as far as their signatures go, but filed under other words.
    hidden = replace(
        features(words + 300),
        descriptors=np.where(
            query.descriptors > CENTRES[words + 300],
            CENTRES[words + 300] + 1,
            CENTRES[words + 300] - 1,
        ),
    )
    pictures = {0: features(words + 400), 1: hidden}
    synonyms = from_tracks(np.tile(words, 2), np.concatenate([words, words + 300]), WORDS)
    without, helped = (made.index(pictures, scoring, s).scores(query)[1] for s in (None, synonyms))
    assert helped > 0.01 + 5 * without


@each_scoring
def test_pictures_without_features_score_nothing(scoring):
    blank = ALBUM[0][:0]
    assert made.index({0: blank}, scoring).scores(ALBUM[0]).tolist() == [0]
    assert made.index({0: blank, 1: ALBUM[1]}, scoring).scores(blank).tolist() == [0, 0]


@each_scoring
@given(st.sets(st.integers(1, 11), max_size=4), st.sets(st.integers(0, 11), min_size=1))
def test_segments_and_their_merger_score_as_one_segment(scoring, cuts, live):
    parts = [
        made.segment({int(picture): ALBUM[picture] for picture in part}, scoring)
        for part in np.split(np.arange(12), sorted(cuts))
    ]
    query = joined([ALBUM[1][:20], ALBUM[10][:20]])
    split = Index(VOCABULARY, scoring, parts, np.arange(12))
    assert split.scores(query) == pytest.approx(made.index(ALBUM, scoring).scores(query), rel=1e-5)

    kept = {picture: ALBUM[picture] for picture in sorted(live)}
    merged = merge_segments(
        parts, np.array(list(kept)), lambda _, kind, shape: np.zeros(shape, kind)
    )
    whole = made.index(kept, scoring)
    for ours, theirs in zip(*map(dataclasses.astuple, (merged, *whole.segments)), strict=True):
        assert np.array_equal(ours, theirs)
    again = Index(VOCABULARY, scoring, [merged], merged.pictures)
    assert np.array_equal(again.scores(query), whole.scores(query))


@pytest.mark.parametrize("scoring", [TfIdf, Hamming])
def test_only_unusually_long_lists_are_cut_short(scoring, monkeypatch):
    monkeypatch.setattr(segments, "LONG_LIST", 5)
    burst = dict.fromkeys(range(20), features([0])) | {20: features([1])}
    assert len(made.index(burst, scoring).votes(burst[0]).rows) == 5
    crowded = dict.fromkeys(range(20), features(np.arange(WORDS))) | {20: features([1])}
    assert len(made.index(crowded, scoring).votes(crowded[0][:1]).rows) == 20


@given(st.integers(0, 1000), st.integers(1, 12), st.sampled_from([2, 1000]))
def test_the_best_rows_are_those_of_a_full_sort(seed, count, levels):
    rng, pictures = np.random.default_rng(seed), np.arange(200)
    live = pictures[rng.random(200) < 0.8]
    index = Index(VOCABULARY, Hamming, [TWO_HUNDRED], live)
    scores = rng.integers(levels, size=200).astype(float)
    expected = sorted(set(live.tolist()) - {7}, key=lambda row: (-scores[row], row))
    assert index.best(scores, count, without=7).tolist() == expected[:count]
