from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoclust.features.local import Describer, Features
from photoclust.features.sift import Sift
from photoclust.matching.homography import project_frames
from photoclust.partition import components
from photoclust.vocabulary.flat import Flat
from photoclust.vocabulary.synonyms import cell_variances, from_overlap, from_tracks
from photoclust.vocabulary.tracks import OFFSETS, circulant, pair_tracks, subtrees, view_tracks
from photoclust.vocabulary.words import FINE
from tests.vocabulary.planted import noise

PATCHES = 60


def synonyms_of(synonyms, word):
    pairs = zip(synonyms.words[word].tolist(), synonyms.weights[word].tolist(), strict=True)
    return {other: weight for other, weight in pairs if weight}


def in_a_chain(pictures):
    return pair_tracks(pictures, {i: [i + 1] for i in range(len(pictures) - 1)})


@pytest.fixture
def confusable():
    """Word 2i shows patch i, and so does word 2i + 1. The rest are clutter."""
    centres = np.repeat(noise(PATCHES, 128), 2, axis=0)
    centres[1::2, :16] ^= 4
    centres = np.concatenate([centres, noise(500, 128, 2)])
    return Flat(centres * np.uint8(FINE), np.zeros(len(centres), np.int32))


def views(vocabulary, count, seed=0):
    """Of one scene, with clutter. Every other view sees each patch as its second word."""
    rng = np.random.default_rng(seed)
    ranges = [0.1, 0.1, 0.01, 0], [0.9, 0.9, 0.03, 2 * np.pi]
    scene = rng.uniform(*ranges, (PATCHES, 4))
    for view in range(count):
        homography = np.eye(3) + rng.normal(0, 0.03, (3, 3))
        frames = np.concatenate([project_frames(homography, scene), rng.uniform(*ranges, (40, 4))])
        words = [*range(view % 2, 2 * PATCHES, 2), *(2 * PATCHES + 40 * view + np.arange(40))]
        descriptors = vocabulary.centres[words] // FINE
        yield Features(frames.astype(np.float32), descriptors, (1, 1), Describer(Sift()))


@pytest.mark.parametrize("find", [in_a_chain, view_tracks])
def test_tracks_recover_planted_word_confusions(confusable, find):
    tracks = find(list(views(confusable, 6)))
    assert np.unique(tracks.labels, return_counts=True)[1].tolist() == [6] * PATCHES
    count = len(confusable.centres)
    synonyms = from_tracks(tracks.labels, confusable.words(tracks.descriptors)[:, 0], count)
    for word in range(count):
        assert synonyms_of(synonyms, word) == ({word ^ 1: 1} if word < 2 * PATCHES else {})


@pytest.mark.parametrize("find", [in_a_chain, view_tracks])
def test_the_same_words_in_another_arrangement_give_no_tracks(confusable, find):
    one, other = next(views(confusable, 1)), next(views(confusable, 1, seed=1))
    tracks = find([one, other, one[:0]])
    assert len(tracks.labels) == 0
    assert not from_tracks(tracks.labels, np.zeros(0, np.int32), 10).weights.any()


def test_view_tracks_need_position_shape_and_descriptor_to_agree(confusable):
    reference = next(views(confusable, 1))
    frames, descriptors = reference.frames.copy(), reference.descriptors.copy()
    frames[0, 0] += 0.05
    frames[1, 2] *= 2
    frames[2, 3] += 1
    descriptors[3] = 15 - descriptors[3]
    tracks = view_tracks([reference, replace(reference, frames=frames, descriptors=descriptors)])
    assert np.array_equal(tracks.descriptors, np.tile(descriptors[4:], (2, 1)))


def test_probabilities_follow_the_tracks():
    # Word 0 is twice in a track of three, and once in a track of two.
    synonyms = from_tracks(np.array([0, 0, 0, 1, 1]), np.array([0, 0, 1, 0, 2]), 4)
    itself = 2 / 3 * 2 / 3 + 1 / 3 * 1 / 2
    expected = {1: 2 / 3 * 1 / 3 / itself, 2: 1 / 3 * 1 / 2 / itself}
    assert synonyms_of(synonyms, 0) == pytest.approx(expected)
    assert synonyms.words[0, :2].tolist() == [1, 2]
    assert synonyms_of(synonyms, 3) == {}


def test_overlap_recovers_planted_word_confusions(confusable):
    count = len(confusable.centres)
    words = np.repeat(np.arange(count), 10)
    jitter = np.random.default_rng(0).normal(0, 4, (len(words), 128))
    variances = cell_variances(words, np.square(jitter).sum(axis=1), count, 128)
    assert variances == pytest.approx(16, rel=0.2)
    synonyms = from_overlap(confusable.centres / FINE, variances)
    for word in range(count):
        assert list(synonyms_of(synonyms, word)) == ([word ^ 1] if word < 2 * PATCHES else [])


def test_overlap_joins_a_chain_and_weighs_its_ends_less():
    synonyms = from_overlap(np.array([[0.0], [2], [4], [19]]), np.ones(4))
    assert synonyms_of(synonyms, 0) == pytest.approx({1: np.exp(-1), 2: np.exp(-4)})


@given(st.integers(1, 80), st.integers(0, 100))
def test_the_circulant_graph_is_connected_and_sparse(count, seed):
    pairs = circulant(count, np.random.default_rng(seed))
    assert len(set(map(frozenset, pairs))) == min(OFFSETS * count, count * (count - 1) // 2)
    assert not components(count, np.array(pairs, int).reshape(-1, 2)).any()


def test_subtrees_have_height_two():
    hits = {0: [1, 2], 1: [0, 2, 3], 3: [1, 4], 4: [3]}
    assert list(subtrees(hits, 0)) == [[0, 1, 2, 3], [1, 3, 4]]
