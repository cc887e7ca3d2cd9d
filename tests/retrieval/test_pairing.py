from itertools import combinations

import numpy as np
import pytest

from photoclust.features import colour
from photoclust.features.description import Description
from photoclust.features.local import joined
from photoclust.retrieval.hamming import Hamming
from photoclust.retrieval.minhash import HASHES, MAX_BUCKET, Sketches
from photoclust.retrieval.pairing import PAIRINGS, SEEDS
from photoclust.retrieval.segments import Terms, build_segment
from photoclust.store.settings import CHOICES
from tests.retrieval import made

WORDS = 200_000


def sketched(*word_sets):
    terms = [
        Terms(np.int32(words)[:, None], np.zeros((len(words), 1, 1)), np.zeros(len(words)))
        for words in word_sets
    ]
    palettes = [colour.NO_PALETTE] * len(terms)
    return Sketches([build_segment(range(len(terms)), terms, palettes, WORDS)])


@pytest.mark.parametrize("jaccard", [0, 0.1, 0.3, 0.6, 1])
def test_collisions_follow_jaccard_similarity(jaccard):
    rng, union, pairs = np.random.default_rng(0), 6000, 20
    own = round(union * (1 - jaccard) / 2)
    drawn = rng.permutation(WORDS)[: pairs * union].reshape(pairs, union)
    sketches = sketched(*(part for words in drawn for part in (words[own:], words[: union - own])))
    collisions = [sketches.collisions(row) for row in range(0, 2 * pairs, 2)]
    assert all((rows == 2 * pair + 1).all() for pair, rows in enumerate(collisions))
    assert np.mean(list(map(len, collisions))) / (HASHES / 2) == pytest.approx(jaccard**2, rel=0.2)
    estimates = [sketches.similarities(row, np.array([row + 1])) for row in range(0, 2 * pairs, 2)]
    assert np.mean(estimates) == pytest.approx(jaccard, abs=0.015)


def test_missing_words_are_nothing_in_common():
    sketches = sketched([], [], [5], [9])
    assert not any(len(sketches.collisions(row)) for row in range(4))
    assert sketches.similarities(0, np.arange(4)).tolist() == [0] * 4


def test_each_picture_of_a_burst_collides_with_a_bounded_few():
    sketches = sketched(*[np.arange(2000)] * 300)
    assert all(0 < len(set(sketches.collisions(row))) <= MAX_BUCKET for row in (0, 150, 299))


class Oracle:
    """Knows which pictures belong together."""

    def __init__(self, pictures, scene, picture):
        self.pictures, self.scene, self.picture, self.asked = pictures, scene, picture, []
        self.standouts = {}

    def description(self, picture):
        return Description(self.pictures[picture], colour.NO_PALETTE)

    def confirms(self, candidate):
        self.asked.append(candidate.picture)
        self.standouts.setdefault(candidate.picture, []).append(candidate.standout)
        return {self.picture, candidate.picture} <= self.scene

    def try_mirrored(self, other):
        pass


def asked(name, pictures, scene, waiting):
    pairing = PAIRINGS[name](made.index(pictures, Hamming), waiting)
    oracles = [Oracle(pictures, scene, picture) for picture in waiting]
    for oracle in oracles:
        pairing.propose(oracle)
    return {oracle.picture: set(oracle.asked) for oracle in oracles}


@pytest.mark.parametrize("name", CHOICES["candidates"])
def test_a_scene_larger_than_the_shortlist_is_found_whole(name):
    pictures, scene = made.album(80, 100), set(range(15))
    shared = made.features(np.arange(0, made.WORDS, 3), 999)
    pictures |= {picture: joined([pictures[picture][:20], shared]) for picture in scene}
    assert asked(name, pictures, scene, [4])[4] >= scene - {4}


def test_min_hash_grows_a_seed_through_what_the_seed_shows():
    pictures = made.album(80, 100)
    near, far = made.features(np.arange(250), 998), made.features(np.arange(300, 330), 999)
    pictures |= {0: near, 1: joined([near, far]), 79: far}
    assert 79 not in asked("index", pictures, {0, 1}, [0])[0]
    assert {1, 79} <= asked("minhash", pictures, {0, 1}, [0])[0]
    assert len(asked("minhash", pictures, set(), [0])[0]) <= SEEDS


@pytest.mark.parametrize("name", ["minhash", "all"])
def test_every_method_weighs_a_pair_by_the_same_standout(name):
    pictures, shared = made.album(40, 100), made.features(np.arange(250), 998)
    pictures |= {0: shared, 1: joined([pictures[1][:20], shared])}
    standouts = {}
    for method in "index", name:
        oracle = Oracle(pictures, set(), 1)
        PAIRINGS[method](made.index(pictures, Hamming), [1]).propose(oracle)
        standouts[method] = oracle.standouts[0]
    assert standouts["index"][0] > 2
    assert standouts[name] == pytest.approx(standouts["index"] * len(standouts[name]))


@pytest.mark.parametrize("waiting", [range(40), [3, 20]])
def test_all_pairs_leaves_out_none_with_a_new_picture(waiting):
    found = asked("all", made.album(40), set(), waiting)
    pairs = {tuple(sorted((a, b))) for a, others in found.items() for b in others}
    assert pairs == {pair for pair in combinations(range(40), 2) if set(pair) & set(waiting)}
