import numpy as np
import pytest

from photoclust.grouping.weighing import LINK, RESEMBLANCE, weigh
from photoclust.matching.coverage import coverage
from photoclust.matching.ransac import Match
from photoclust.matching.verification import confidence

NAN = float("nan")


def weighed(link=None, colours=0.85, likeness=NAN, background=0.5, seconds=NAN):
    """Of one pair. `link` is (score, inliers, coverage)."""
    links = np.array([(1, 2, *link)] if link else [], LINK)
    looks = 1, 2, colours, confidence(0, colours), likeness, background, seconds
    found = weigh(links, np.array([looks], RESEMBLANCE))
    return found[0] if len(found) else None


def test_nothing_weighs_nothing():
    assert not len(weigh(np.empty(0, LINK), np.empty(0, RESEMBLANCE)))


def test_without_the_model_a_link_keeps_its_score():
    assert weighed((0.3, 6, 0.1))["score"] == 0.3
    assert weighed() is None


def test_looks_alone_join_what_stands_out_from_its_kind():
    assert weighed(likeness=0.85, background=0.5)["score"] > 0.5
    assert weighed(likeness=0.85, background=0.8)["score"] < 0.2


def test_looks_undo_a_match_of_the_backdrop_but_not_one_of_the_whole_frame():
    assert weighed((0.99999, 80, 0.002), likeness=0.15)["score"] < 0.5
    assert weighed((0.99999, 80, 0.8), likeness=0.15)["score"] > 0.9


def test_a_few_chance_inliers_between_unlike_photos_are_forgotten():
    assert weighed((0.4, 6, 0.05), likeness=0.1) is None


@pytest.mark.parametrize(
    ("looks", "burst"),
    [
        ({"seconds": 1, "colours": 0.95}, True),
        ({"seconds": 1, "colours": 0.5}, False),
        ({"seconds": 1, "colours": 0.5, "likeness": 0.7, "background": 0.8}, True),
        ({"seconds": 1, "colours": 0.95, "likeness": 0.2}, False),
        ({"seconds": 30, "colours": 0.95}, False),
    ],
)
def test_a_burst_needs_both_the_clock_and_some_likeness(looks, burst):
    pair = weighed(**looks)
    assert (pair["burst"], pair["score"] > 0.5, pair["same_place"]) == (burst, burst, True)


def test_coverage_is_high_for_a_whole_frame_and_next_to_none_for_its_rim():
    spots = np.random.default_rng(0).uniform(0, 1, (2000, 2))
    rim = spots[np.abs(spots - 0.5).max(axis=1) > 0.3]
    middle = spots[np.abs(spots - 0.5).max(axis=1) < 0.16]
    found = [
        coverage(Match(np.eye(3), own, own, 0), (1, 1), (1, 1)) for own in (spots, middle, rim)
    ]
    assert found == pytest.approx([1, 1 / 9, 0], abs=0.1)
    assert found[2] < found[1] / 10
