import numpy as np

from photoclust.retrieval.thumbnails import ShapesAndTimes, neighbours


def nearest(*arguments):
    return neighbours(*arguments).nearest


def alike(count):
    return ShapesAndTimes(np.full(count, 400), np.full(count, 300), np.zeros(count, int))


def test_planted_copies_are_found_across_many_leaves():
    rng = np.random.default_rng(0)
    looks = rng.uniform(0, 200, (3000, 1)) + rng.uniform(0, 50, (3000, 192))
    looks = np.vstack([looks, looks + rng.normal(0, 1.5, looks.shape)])
    found = nearest(looks, alike(6000), 3)
    assert [[row for _, row in near] for near in found[:3000]] == [[n] for n in range(3000, 6000)]


def test_a_copy_stands_out_of_a_crowd_too_large_for_one_leaf():
    rng = np.random.default_rng(0)
    looks = 100 + rng.normal(0, 1, (6000, 64))
    looks[-50:] = looks[:50] + rng.normal(0, 0.2, (50, 64))
    found = nearest(looks, alike(6000), 2)
    assert [near[0][1] for near in found[-50:]] == list(range(50))
    assert {len(near) for near in found} == {2}


def test_another_shape_or_capture_time_rules_a_pair_out():
    widths, heights = np.array([4000, 241, 300, 4000, 4000]), np.array([3000, 180, 300, 3000, 3000])
    found = nearest(
        np.zeros((5, 12)), ShapesAndTimes(widths, heights, np.array([7, 0, 0, 8, 7])), 5
    )
    assert [row for _, row in found[0]] == [1, 4]
    assert [row for row, near in enumerate(found) if near] == [0, 1, 3, 4]
