import numpy as np
import pytest

from photoclust.retrieval.neighbours import NEIGHBOURS, NOBODY, nearest


@pytest.mark.parametrize("count", [1, 4, 300])
def test_the_nearest_are_those_of_a_full_sort(count):
    vectors = np.random.default_rng(0).integers(-3, 4, (count, 6)).astype(np.float32)  # with ties
    for row, found in enumerate(nearest(vectors, np.arange(count)).tolist()):
        order = np.argsort(-vectors @ vectors[row], kind="stable").tolist()
        order.remove(row)
        assert found == (order + [NOBODY] * NEIGHBOURS)[:NEIGHBOURS]
