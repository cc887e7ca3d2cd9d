import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoclust.matching.geometries import same_framing
from photoclust.matching.homography import corners, is_sane, project, project_frames, scaling
from photoclust.matching.ransac import Match, fit_matches

SQUARE = corners((1, 1))


def random_frames(rng, count):
    low, high = (0, 0, 0.005, 0), (1, 1, 0.03, 2 * np.pi)
    return rng.uniform(low, high, (count, 4)).astype(np.float32)


def random_view(rng):
    angle, zoom = rng.uniform(0, 2 * np.pi), rng.uniform(0.4, 2)
    cos, sin = zoom * np.cos(angle), zoom * np.sin(angle)
    return np.array([[cos, -sin, 0.3], [sin, cos, 0.1], [*rng.uniform(-0.2, 0.2, 2), 1]])


@given(st.integers(0, 10**6))
def test_a_planted_homography_is_found_among_mostly_wrong_matches(seed):
    rng = np.random.default_rng(seed)
    planted, a, b = random_view(rng), random_frames(rng, 300), random_frames(rng, 300)
    b[::5] = project_frames(planted, a[::5])
    b[:, :2] += rng.normal(0, 0.001, (300, 2))
    match = fit_matches(a, b)
    assert match.support >= 54
    assert np.abs(project(match.homography, SQUARE) - project(planted, SQUARE)).max() < 0.02


@given(st.integers(0, 10**6))
def test_chance_matches_have_little_support(seed):
    rng = np.random.default_rng(seed)
    match = fit_matches(random_frames(rng, 400), random_frames(rng, 400))
    assert match is None or match.support <= 5


@pytest.mark.parametrize("spread", [(0, 0), (1, 0), (0.004, 0.004)], ids=["spot", "line", "speck"])
def test_degenerate_inliers_give_no_match(spread):
    frames = random_frames(np.random.default_rng(0), 80)
    frames[:, :2] *= spread
    assert fit_matches(frames, frames) is None


@pytest.mark.parametrize("count", [0, 1, 3])
def test_too_few_matches_give_none(count):
    frames = random_frames(np.random.default_rng(0), count)
    assert fit_matches(frames, frames) is None


def test_keypoints_on_one_spot_count_once():
    frames = np.repeat(random_frames(np.random.default_rng(0), 10), 3, axis=0)
    assert fit_matches(frames, frames).support == 10


@pytest.mark.parametrize(
    ("homography", "sane"),
    [
        (np.eye(3), True),
        (scaling(0.1, 0.1), True),
        (scaling(1, 0.3), True),
        (scaling(0.02, 0.02), False),
        (scaling(40, 40), False),
        (scaling(1, 0.1), False),
        (scaling(-1, 1), False),
        (np.array([[1, 0, 0], [0, 1, 0], [-1.5, 0, 1.0]]), False),
    ],
    ids=["same", "small", "steep", "speck", "huge", "sliver", "mirror", "past the horizon"],
)
def test_sanity(homography, sane):
    assert is_sane(homography, SQUARE) == sane


@pytest.mark.parametrize(
    ("zoom", "same"), [(0.68, False), (0.73, True), (1.4, True), (1.43, False)]
)
def test_same_framing_allows_half_to_twice_the_area(zoom, same):
    assert same_framing(Match(scaling(zoom, zoom), SQUARE, SQUARE, 4), (1, 1), (1, 1)) == same
