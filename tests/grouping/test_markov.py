from itertools import combinations

import numpy as np
import pytest

from photoclust.grouping import markov
from photoclust.grouping.markov import markov_clusters
from photoclust.partition import components


def partition(labels):
    return sorted(np.flatnonzero(labels == label).tolist() for label in np.unique(labels))


def ring_of_cliques(count, size):
    """Strong cliques, each with one weak edge to the next."""
    cliques = np.arange(count * size).reshape(count, size)
    inside = [pair for clique in cliques for pair in combinations(clique, 2)]
    bridges = list(zip(cliques[:, 0], np.roll(cliques[:, 1], 1), strict=True))
    weights = np.repeat([4.0, 2.0], [len(inside), len(bridges)])
    return cliques, np.array(inside + bridges), weights


@pytest.mark.parametrize(("count", "size"), [(3, 4), (10, 6), (60, 5)])
def test_finds_planted_clusters(count, size):
    cliques, edges, weights = ring_of_cliques(count, size)
    assert partition(markov_clusters(cliques.size, edges, weights)) == cliques.tolist()


def test_a_component_of_thousands_stays_sparse(monkeypatch):
    cliques, edges, weights = ring_of_cliques(800, 5)
    held, prune = [], markov._pruned
    monkeypatch.setattr(markov, "_pruned", lambda flow: held.append(flow.nnz) or prune(flow))
    assert partition(markov_clusters(cliques.size, edges, weights)) == cliques.tolist()
    assert max(held) < 100 * cliques.size


def test_a_complete_graph_parts_where_its_weights_do():
    edges = np.array(list(combinations(range(12), 2)))
    weights = np.where(edges[:, 0] // 4 == edges[:, 1] // 4, 1, 0.05)
    assert partition(markov_clusters(12, edges, weights)) == np.arange(12).reshape(3, 4).tolist()


def by_the_package(count, edges, weights):
    graph = np.zeros((count, count))
    graph[tuple(edges.T)] = graph[tuple(edges.T[::-1])] = weights
    np.fill_diagonal(graph, graph.max(axis=0))
    flow = markov._mcl().run_mcl(graph, inflation=markov.INFLATION, loop_value=0)
    return sorted(map(list, markov._mcl().get_clusters(flow)))


@pytest.mark.parametrize("count", [3, 4, 6, 12, 40])
def test_the_short_cut_agrees_with_the_package_on_its_hardest_graph(count):
    edges = np.array(list(combinations(range(count), 2)))
    together = (edges[:, 0] < count // 2) == (edges[:, 1] < count // 2)
    weights = np.where(together, 1, markov.EVEN if count > 3 else 0.01)
    assert markov._is_plainly_whole(count, weights)
    assert by_the_package(count, edges, weights) == [list(range(count))]


@pytest.mark.parametrize("dense_nodes", [0, 200])
@pytest.mark.parametrize("count", [4, 5, 6, 7])
def test_tied_weights_split_nothing_that_the_package_keeps_whole(monkeypatch, count, dense_nodes):
    monkeypatch.setattr(markov, "DENSE_NODES", dense_nodes)
    ring = np.column_stack([np.arange(count), np.roll(np.arange(count), 1)])
    expected = by_the_package(count, ring, np.ones(count))
    assert partition(markov_clusters(count, ring, np.ones(count))) == expected


@pytest.mark.parametrize("seed", range(30))
def test_a_small_graph_gets_the_clusters_of_the_package(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.integers(4, 40))
    chain = np.column_stack([np.arange(count - 1), np.arange(1, count)])
    further = np.array([(a, b) for a, b in combinations(range(count), 2) if 1 < b - a < 5])
    edges = np.vstack([chain, further[rng.random(len(further)) < 0.3]])
    weights = rng.uniform(0.1, 5, len(edges))
    expected = by_the_package(count, edges, weights)
    assert list(map(list, markov._dense_clusters(count, edges, weights))) == expected


@pytest.mark.parametrize("length", [3, 4])
def test_a_short_panorama_stays_whole(length):
    edges = np.column_stack([np.arange(length - 1), np.arange(1, length)])
    assert len(partition(markov_clusters(length, edges, np.full(length - 1, 4.0)))) == 1


def test_a_long_chain_falls_into_runs_of_neighbours():
    edges = np.column_stack([np.arange(299), np.arange(1, 300)])
    weights = np.random.default_rng(0).uniform(3, 5, 299)
    runs = partition(markov_clusters(300, edges, weights))
    assert all(run == list(range(run[0], run[-1] + 1)) and len(run) > 1 for run in runs)
    assert len(runs) > 1


def test_components():
    assert partition(components(5, np.array([[0, 3], [3, 4]]))) == [[0, 3, 4], [1], [2]]
