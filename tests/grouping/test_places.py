import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoclust.grouping.constraints import Verdict
from photoclust.grouping.globe import EARTH_KM, compass_point, to_points, to_positions
from photoclust.grouping.graph import Graph
from photoclust.grouping.places import PLACE_KM, find_places, find_views, infer_places

MIDDLES = to_points(np.array([(55.70, 13.19), (55.71, 13.20), (43.47, 11.88)]))
LUND, NEXT_DOOR, AREZZO = range(3)


def graph(*links):
    rows = np.array(links, np.int64).reshape(-1, 3)
    return Graph.of(rows[:, :2], rows[:, 2], {})


def different(*pairs):
    return [Verdict(number, a, b, False) for number, (a, b) in enumerate(pairs)]


def great_circle_km(a, b):
    (lat1, lon1), (lat2, lon2) = np.radians([a, b])
    east = math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
    return 2 * EARTH_KM * math.asin(math.sqrt(math.sin((lat2 - lat1) / 2) ** 2 + east))


@pytest.mark.parametrize(
    ("positions", "middle"),
    [
        ([(-16.8, 179.999), (-16.8, -179.999)], (-16.8, 180)),
        ([(89.999, 0), (89.999, 120), (89.999, -120)], (90, 0)),
        ([(-90, 10), (-90, -170)], (-90, 0)),
    ],
)
def test_the_date_line_and_the_poles_split_no_place(positions, middle):
    places, middles = find_places(np.array(positions, float))
    assert set(places) == {0}
    assert great_circle_km(to_positions(middles)[0], middle) < 0.001


@given(st.floats(-89.9, 89.9), st.floats(-180, 180))
def test_a_place_is_two_radii_across_at_most(latitude, longitude):
    positions = np.random.default_rng(0).uniform(-0.03, 0.03, (40, 2)) + np.array(
        [latitude, longitude]
    )
    places, _ = find_places(positions)
    for a, b in np.argwhere(places[:, None] == places):
        assert great_circle_km(positions[a], positions[b]) <= 2 * PLACE_KM + 1e-6


@pytest.mark.parametrize(
    ("target", "point"), [((60.1, 179.9), "N"), ((60, -179.9), "E"), ((59.9, 179.7), "SW")]
)
def test_compass_points(target, point):
    assert compass_point(*to_points(np.array([(60, 179.9), target]))) == point


def test_a_match_or_a_shared_scene_gives_an_untagged_photo_its_place():
    links = graph((1, 2, 40), (2, 3, 40), (1, 4, 20), (8, 9, 90))
    found = infer_places({1: LUND}, MIDDLES, links, [[1, 2, 3], [8, 9]], [])
    assert found == {2: LUND, 3: LUND, 4: LUND}


def test_between_neighbouring_places_the_stronger_match_decides():
    links = graph((1, 3, 20), (2, 3, 70))
    assert infer_places({1: LUND, 2: NEXT_DOOR}, MIDDLES, links, [[1, 2, 3]], []) == {3: NEXT_DOOR}


def test_a_subject_that_travels_places_nothing():
    links = graph((1, 2, 50), (1, 3, 70))
    assert infer_places({1: LUND, 2: AREZZO}, MIDDLES, links, [[1, 2, 3]], []) == {}


def test_nothing_is_inferred_against_a_verdict():
    links, tagged = graph((1, 3, 50), (2, 3, 60), (1, 4, 30)), {1: LUND, 2: LUND}
    assert infer_places(tagged, MIDDLES, links, [[2, 3]], different((1, 3))) == {4: LUND}
    assert infer_places(tagged, MIDDLES, links, [], different((3, 4))) == {3: LUND}
    assert infer_places(tagged, MIDDLES, links, [[1, 2], [3, 4]], different((1, 3))) == {}


def test_views_stay_inside_a_place_and_photos_without_one_form_another():
    links = graph((1, 2, 20), (2, 3, 50), (3, 4, 90), (4, 5, 30), (5, 6, 40))
    assert find_views(links, {1: 0, 2: 0, 3: 0}, []) == [[2, 3, 1], [5, 6, 4]]


@given(st.data())
def test_every_member_matches_its_reference_and_no_view_breaks_a_verdict(data):
    pairs = st.tuples(st.integers(0, 9), st.integers(0, 9)).filter(lambda pair: pair[0] < pair[1])
    links = data.draw(st.dictionaries(pairs, st.integers(11, 99), min_size=12))
    apart = data.draw(st.sets(pairs, max_size=6))
    views = find_views(graph(*((*p, n) for p, n in links.items())), {}, different(*apart))
    members = [member for view in views for member in view]
    assert views
    assert len(members) == len(set(members))
    for reference, *others in views:
        assert all(tuple(sorted((reference, other))) in links for other in others)
        assert not any({a, b} <= {reference, *others} for a, b in apart)
