from dataclasses import replace
from types import SimpleNamespace

import pytest

from photoclust.files.facts import Facts
from photoclust.grouping.duplicates import join_edits
from photoclust.grouping.keepers import (
    Contender,
    Edit,
    believed,
    changes_from,
    likely_origin,
    rank_pictures,
)
from photoclust.grouping.moments import Timing, timing
from photoclust.library.duplicates.wording import edit_label, sentence
from photoclust.matching.copies.findings import Comparison, Finding
from photoclust.matching.relations import Change

PLAIN = Facts("JPEG", 800, 600)
LARGE = Facts("JPEG", 1600, 1200, camera="Maker", metadata_fields=40)
CAMERA = replace(PLAIN, camera="Maker", metadata_fields=5)


@pytest.mark.parametrize(
    ("winner", "loser", "change", "source", "words"),
    [
        (PLAIN, LARGE, Change.CROPPED, None, "full frame"),
        (PLAIN, LARGE, Change.FRAMED, None, "border"),
        (PLAIN, LARGE, Change.GREYSCALE, None, "colour"),
        (PLAIN, replace(LARGE, damaged=True), Change.MARKED, None, "whole"),
        (replace(PLAIN, width=801), CAMERA, Change.MIRRORED, None, "detail"),
        (
            CAMERA,
            replace(CAMERA, software="GIMP 3", metadata_fields=9),
            Change.TURNED,
            None,
            "camera",
        ),
        (replace(CAMERA, format="HEIC"), CAMERA, Change.FILTERED, None, "HEIC"),
        (LARGE, replace(CAMERA, format="HEIC"), Change.FILTERED, None, "detail"),
        (CAMERA, replace(CAMERA, format="HEIC"), Change.MARKED, 1, "made from it"),
        (CAMERA, LARGE, Change.MARKED, 1, "made from it"),
        (PLAIN, PLAIN, Change.MIRRORED, 1, "made from it"),
        (replace(PLAIN, metadata_fields=3), PLAIN, Change.MIRRORED, None, "metadata"),
    ],
)
def test_the_keeper_is_not_just_the_larger_file(winner, loser, change, source, words):
    candidates = {1: Contender(winner, 1000, 1), 2: Contender(loser, 9000, 1)}
    for edit in Edit(1, 2, change, 1, source), Edit(2, 1, change.reversed(), 1, source):
        order, reason = rank_pictures(candidates, [edit])
        assert order == [1, 2]
        assert words in sentence(reason, SimpleNamespace(kind="photo"), None)


def at(taken, facts=PLAIN, offset=None):
    return replace(facts, taken=f"2021-06-14T{taken}", utc_offset=offset)


@pytest.mark.parametrize(
    ("source", "copy", "first", "left"),
    [
        (LARGE, PLAIN, None, Finding.PROBABLE),
        (CAMERA, replace(LARGE, camera=None), None, Finding.PROBABLE),
        (PLAIN, PLAIN, None, Finding.PROBABLE),
        (CAMERA, PLAIN, None, Finding.COPY),
        (PLAIN, replace(PLAIN, software="GIMP 2.10"), None, Finding.COPY),
        (PLAIN, LARGE, 1, Finding.COPY),
        (LARGE, replace(CAMERA, format="HEIC"), 1, Finding.COPY),
        (CAMERA, replace(CAMERA, format="HEIC"), 1, Finding.PROBABLE),
        (at("12:30:00", LARGE), at("12:37:10"), 1, Finding.COPY),
        (at("12:30:00", LARGE), at("12:37:10", replace(PLAIN, format="WebP")), 1, Finding.PROBABLE),
    ],
)
def test_what_the_files_say_can_undo_a_proof(source, copy, first, left):
    assert believed(Comparison(Finding.COPY, first), source, copy) == left


@pytest.mark.parametrize("format", ["WebP", "AVIF"])
def test_a_cameras_tags_do_not_make_a_larger_conversion_the_likelier_original(format):
    enlarged = replace(CAMERA, format=format, width=2 * CAMERA.width, height=2 * CAMERA.height)
    assert likely_origin(CAMERA) < likely_origin(enlarged)


def test_labels_follow_edits_of_edits():
    edits = [Edit(1, 2, Change.MIRRORED, 1), Edit(3, 2, Change.MIRRORED | Change.WIDENED, 1)]
    labels = {picture: edit_label(change) for picture, change in changes_from(1, edits).items()}
    assert (labels[2], labels[3]) == ("Mirrored", "Cropped")


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (at("12:30:00"), PLAIN, Timing.SAME),
        (at("12:30:00"), at("12:30:00.25"), Timing.SAME),
        (at("12:30:07", offset=120), at("16:15:07", offset=345), Timing.SAME),
        (at("12:30:07.25"), at("16:15:07.25"), Timing.ZONED),
        (at("12:30:07.25"), at("16:15:07.50"), Timing.OTHER),
        (at("12:30:00.25"), at("12:30:00.50"), Timing.BURST),
        (at("12:30:07", offset=120), at("10:30:08", offset=0), Timing.BURST),
        (at("12:30:00"), at("12:33:20"), Timing.OTHER),
    ],
)
def test_capture_times_are_read_as_instants(first, second, expected):
    assert timing(first, second) == timing(second, first) == expected


@pytest.mark.parametrize(("change", "groups"), [(Change.CROPPED, 1), (Change.FILTERED, 0)])
def test_an_hour_apart_is_a_time_zone_unless_it_could_be_a_time_lapse(change, groups):
    facts = {1: at("12:30:07"), 2: at("13:30:07")}
    assert len(join_edits([], [Edit(1, 2, change, 99)], facts, [])[0]) == groups


@pytest.mark.parametrize(
    ("taken", "lookalikes", "different"),
    [({1: at("12:30:00"), 2: at("12:30:01")}, [], []), ({}, [(1, 2)], []), ({}, [], [(1, 2)])],
)
def test_a_crop_does_not_join_two_exposures(taken, lookalikes, different):
    linked = [Edit(1, 3, Change.CROPPED, 50), Edit(2, 3, Change.CROPPED, 90)]
    groups, apart = join_edits([], linked, taken, lookalikes, different)
    assert [pictures for pictures, _ in groups] == [[2, 3]]
    assert (1, 3) in apart


def test_frames_of_a_series_stay_apart_even_if_they_were_not_compared():
    groups, apart = join_edits([], [Edit(1, 3, Change.MARKED, 99)], {}, [(1, 2), (3, 4)])
    assert (groups, apart) == ([], {(1, 2), (1, 3), (3, 4)})


def test_two_retouches_of_one_original_stay_with_it():
    proved = [Edit(1, 2, Change.MARKED, 0, 1), Edit(1, 3, Change.MARKED, 0, 1)]
    groups, apart = join_edits(proved, [], {}, [(2, 3)])
    assert ([pictures for pictures, _ in groups], apart) == ([[1, 2, 3]], set())
