from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from photoclust.store.settings import CHOICES
from photoclust.vocabulary import mixtures
from photoclust.vocabulary.flat import by_forest, learn_exact
from photoclust.vocabulary.kmeans import lloyd, moved_centres, nearest_centres
from photoclust.vocabulary.learning import VOCABULARIES
from photoclust.vocabulary.mixtures import Mixture, fit_mixture, purged
from photoclust.vocabulary.words import FINE, squared_distances
from tests.vocabulary.planted import clusters, noise

each_method = pytest.mark.parametrize("name", CHOICES["vocabulary"])


def errors(rounds):
    return np.array([distances.sum(dtype=np.float64) for _, distances in islice(rounds, 25)])


def test_nearest_centres_are_exact():
    points, centres = noise(700, 32).astype(np.float32), noise(1000, 32, 1).astype(np.float32)
    labels, distances = nearest_centres(points, centres)
    table = cdist(points, centres, "sqeuclidean")
    assert (labels == table.argmin(axis=1)).all()
    assert distances == pytest.approx(table.min(axis=1))


def test_an_empty_cell_starts_again_at_the_farthest_point():
    points = np.float32([[0], [2], [10]])
    assert moved_centres(points, np.zeros(3, int), np.float32([16, 4, 36]), 2).tolist() == [
        [4],
        [10],
    ]


def test_robust_k_means_error_never_rises_though_the_plain_one_does():
    points = noise(3000, 128)
    plain, robust = (
        errors(lloyd(points, 600, np.random.default_rng(0), by_forest(), robust))
        for robust in (False, True)
    )
    assert (np.diff(plain) > 1e-4 * plain[0]).any()
    assert (np.diff(robust) <= 1e-6 * robust[0]).all()
    assert robust[-1] < plain.min()


@pytest.mark.parametrize("count", [5, 12, 25])
def test_mixtures_find_the_planted_clusters(count):
    points, _, centres = clusters(count, 32)
    mixture = fit_mixture(points)
    assert len(mixture) == count
    assert cdist(centres, mixture.means, "chebyshev").min(axis=1).max() < 0.7
    assert mixture.weights == pytest.approx(1 / count, rel=0.1)


def test_in_many_dimensions_only_expansion_brings_mixtures_near_the_number(monkeypatch):
    points, _, _ = clusters(12, 128)
    assert 12 <= len(fit_mixture(points)) <= 18
    monkeypatch.setattr(mixtures, "EXPANSION", 0)
    assert len(fit_mixture(points)) > 24


def test_purging_drops_only_a_component_that_a_heavier_one_covers():
    means = np.float32([[0.2, 0], [0, 0], [9, 0]])
    kept = purged(Mixture(np.array([0.3, 0.6, 0.1]), means, np.ones(3)))
    assert kept.means.tolist() == [[0, 0], [9, 0]]


def test_mixtures_stop_short_of_the_fewest_components_allowed():
    points = np.random.default_rng(0).uniform(0, 15, (600, 2))
    assert len(fit_mixture(points)) < 20 <= len(fit_mixture(points, fewest=20)) < 600


def test_exact_words_are_the_nearest_in_order():
    points = noise(400, 32)
    vocabulary = learn_exact(points, 50)
    table = cdist(points, vocabulary.centres / FINE, "sqeuclidean")
    found = squared_distances(vocabulary, points, vocabulary.words(points, 3))
    assert found == pytest.approx(np.sort(table, axis=1)[:, :3])


@each_method
@pytest.mark.parametrize("dimensions", [32, 128])
def test_a_word_holds_one_planted_cluster(name, dimensions):
    points, labels, _ = clusters(20, dimensions)
    vocabulary = VOCABULARIES[name].learn(points[::2], 100, map)
    words = vocabulary.words(points, 4)
    cluster_of = np.full(len(vocabulary.centres), -1)
    cluster_of[words[::2, 0]] = labels[::2]
    assert (cluster_of[words[1::2, 0]] == labels[1::2]).mean() > 0.95
    assert (np.diff(squared_distances(vocabulary, points, words)) >= 0).all()
    assert 1 < len(set(vocabulary.parents)) < len(vocabulary.parents) == len(vocabulary.centres)


@each_method
def test_results_repeat_with_any_number_of_threads(name):
    points = noise(9000, 32)
    alone = VOCABULARIES[name].learn(points, 300, map)
    with ThreadPoolExecutor(3) as pool:
        together = VOCABULARIES[name].learn(points, 300, pool.map)
        words = np.concatenate(list(pool.map(together.words, np.array_split(points, 9))))
    assert np.array_equal(alone.centres, together.centres)
    assert np.array_equal(alone.words(points), words)


@each_method
@pytest.mark.parametrize("points", [noise(1, 128), noise(3, 32), np.zeros((200, 128), np.uint8)])
def test_a_library_with_next_to_no_detail_gets_a_vocabulary(name, points):
    vocabulary = VOCABULARIES[name].learn(points, 40, map)
    words = vocabulary.words(points, 4)
    assert (squared_distances(vocabulary, points, words)[:, 0] == 0).all()
    assert vocabulary.words(points[:0], 4).shape == (0, 4)
