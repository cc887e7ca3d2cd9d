import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree
from scipy.spatial.distance import pdist

from photoclust.grouping import kvq
from photoclust.grouping.kvq import cover_graph, cover_points

seeds = st.integers(0, 2**32 - 1)


def scattered(seed, count):
    """Crowds of all widths, with exact repeats."""
    rng = np.random.default_rng(seed)
    points = rng.uniform(0, 6, (5, 3))[rng.integers(5, size=count)]
    return (points + rng.normal(size=(count, 3)) * rng.choice([0, 0.1, 2], (count, 1))).round(2)


@given(seeds, st.integers(0, 400), st.floats(0.05, 5))
def test_every_point_is_within_the_radius_of_a_centre(seed, count, radius):
    points = scattered(seed, count)
    centres = cover_points(points, radius)
    assert (np.linalg.norm(points - points[centres], axis=1) <= radius + 1e-9).all()
    assert (centres[centres] == centres).all()
    assert (pdist(points[np.unique(centres)]) > radius - 1e-9).all()


@given(seeds)
def test_the_order_of_the_points_does_not_matter(seed):
    points = scattered(seed, 200)
    order = np.random.default_rng(seed).permutation(200)
    shuffled = points[order]
    assert (shuffled[cover_points(shuffled, 1)] == points[cover_points(points, 1)][order]).all()


def test_planted_crowds_are_found():
    rng = np.random.default_rng(0)
    truth = rng.integers(12, size=3000)
    points = np.column_stack([truth * 5.0, truth % 3]) + rng.uniform(-0.5, 0.5, (3000, 2))
    centres = cover_points(points, 1)
    assert len(set(centres)) == 12
    assert (truth[centres] == truth).all()


def test_a_walk_is_covered_from_its_middle():
    assert len(set(cover_points(np.linspace(0, 1.7, 50)[:, None], 1))) == 1


def test_a_crowd_between_two_outliers_stays_whole():
    crowd = np.random.default_rng(0).normal(0, 0.02, 500)
    centres = cover_points(np.append(crowd, [-1.3, -0.9, 0.9, 1.3])[:, None], 1)
    assert len(set(centres[:500])) == 1


@pytest.mark.parametrize("count", [5_000, 50_000])
def test_the_work_for_each_point_is_bounded_with_a_fifth_of_them_at_home(count, monkeypatch):
    visited = []

    class CountingTree(KDTree):
        def query_ball_point(self, *arguments, return_length=False):
            found = super().query_ball_point(*arguments, return_length=return_length)
            visited.append(found.sum() if return_length else len(found))
            return found

    monkeypatch.setattr(kvq, "KDTree", CountingTree)
    rng = np.random.default_rng(0)
    points = np.vstack(
        [rng.normal(0, 0.02, (count // 5, 2)), rng.normal(0, 5, (count * 4 // 5, 2))]
    )
    centres = cover_points(points, 1)
    assert len(set(centres[: count // 5])) == 1
    assert sum(visited) < 100 * count


def test_the_hubs_of_planted_stars_are_the_centres():
    edges = np.array([(3, 0), (3, 1), (3, 2), (0, 1), (2, 4), (5, 4), (5, 6), (3, 8)])
    assert cover_graph(9, edges, np.ones(8)).tolist() == [3, 3, 3, 3, 5, 5, 5, 7, 3]


def test_the_heavier_edges_decide_a_tie():
    edges = np.array([(0, 1), (0, 2), (1, 2)])
    assert cover_graph(3, edges, np.array([20, 50, 90])).tolist() == [2, 2, 2]


@given(st.sets(st.tuples(st.integers(0, 24), st.integers(0, 24)).filter(lambda e: e[0] < e[1])))
def test_every_node_is_its_centre_or_next_to_it(pairs):
    edges = np.array(sorted(pairs), int).reshape(-1, 2)
    centres = cover_graph(25, edges, np.ones(len(edges))).tolist()
    for node, centre in enumerate(centres):
        assert centres[centre] == centre
        assert node == centre or (min(node, centre), max(node, centre)) in pairs
