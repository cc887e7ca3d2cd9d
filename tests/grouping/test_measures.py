from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoclust.grouping.measures import Tally, average_precision


def test_measures_of_a_worked_example():
    tally = Tally.of_groups("aaabb", "xxyyy")
    assert tally == Tally(total=10, true=4, found=4, right=2)
    assert (tally.precision, tally.recall, tally.f1, tally.accuracy) == (0.5, 0.5, 0.5, 0.6)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), max_size=12))
def test_counting_by_groups_is_counting_all_pairs(items):
    pairs = list(combinations(items, 2))
    by_pairs = Tally.of_pairs([a[0] == b[0] for a, b in pairs], [a[1] == b[1] for a, b in pairs])
    assert Tally.of_groups([item[0] for item in items], [item[1] for item in items]) == by_pairs


def test_average_precision_counts_what_the_ranking_misses():
    assert average_precision([True, False, True], 3) == pytest.approx((1 + 2 / 3) / 3)
