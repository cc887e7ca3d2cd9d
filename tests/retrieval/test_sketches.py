from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from photoclust.retrieval.sketches import LENGTH, REACH, neighbourhoods, sketched


@settings(deadline=None)
@given(st.integers(0, 1000), st.integers(0, 300), st.integers(0, 300), st.sampled_from([20, 2000]))
def test_neighbourhoods_are_those_of_a_search_of_all_pairs(seed, count, changes, many):
    rng = np.random.default_rng(seed)
    levels = rng.uniform(0, 240, (count + changes, 1))
    rows = (levels + rng.uniform(0, 10, (count + changes, LENGTH))).astype(np.uint8)
    sketches, changed = rows[:count], rows[count:]
    close = cdist(rows, sketches, "sqeuclidean") <= LENGTH * REACH**2
    labels = connected_components(close[:count])[1]
    touched = set(labels[close[count:].any(axis=0)])
    expected = [np.flatnonzero(labels == label).tolist() for label in touched]
    with patch.multiple("photoclust.retrieval.sketches", MANY=many, CROWD=8):
        assert sorted(neighbourhoods(sketches, changed)) == sorted(expected)


def test_a_sketch_holds_area_means():
    cells = np.random.default_rng(0).integers(0, 256, (2, 4, 4, 3), np.uint8)
    assert (sketched(cells.repeat(4, 1).repeat(4, 2)) == cells.reshape(2, -1)).all()
