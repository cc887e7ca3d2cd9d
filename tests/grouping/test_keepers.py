from dataclasses import replace

import pytest

from photoclust.files.facts import Facts
from photoclust.grouping.duplicates import join_edits, other_moment
from photoclust.grouping.keepers import Contender, Edit, changes_from, in_doubt, rank_pictures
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
        (replace(CAMERA, format="HEIC"), LARGE, Change.FILTERED, None, "HEIC"),
        (PLAIN, PLAIN, Change.MIRRORED, 1, "made from it"),
        (replace(PLAIN, metadata_fields=3), PLAIN, Change.MIRRORED, None, "metadata"),
    ],
)
def test_the_keeper_is_not_just_the_larger_file(winner, loser, change, source, words):
    candidates = {1: Contender(winner, 1000, 1), 2: Contender(loser, 9000, 1)}
    for edit in Edit(1, 2, change, 1, source), Edit(2, 1, change.reversed(), 1, source):
        order, reason = rank_pictures(candidates, [edit])
        assert order == [1, 2]
        assert words in sentence(reason, None, None)


def test_an_undecided_enlargement_is_a_copy_only_of_a_camera_file():
    undecided, enlarged = Comparison(Finding.COPY), replace(PLAIN, width=1600, height=1200)
    assert in_doubt(undecided, enlarged, PLAIN)
    assert not in_doubt(undecided, CAMERA, enlarged)
    assert not in_doubt(Comparison(Finding.COPY, 1), PLAIN, enlarged)


def test_labels_follow_edits_of_edits():
    edits = [Edit(1, 2, Change.MIRRORED, 1), Edit(3, 2, Change.MIRRORED | Change.WIDENED, 1)]
    labels = {picture: edit_label(change) for picture, change in changes_from(1, edits).items()}
    assert (labels[2], labels[3]) == ("Mirrored", "Cropped")


def test_a_dropped_fraction_of_a_second_is_the_same_moment():
    second = "2021-06-14T12:30:00"
    assert not other_moment(second, second + ".25")
    assert not other_moment(second, None)
    assert other_moment(second + ".25", second + ".50")


@pytest.mark.parametrize(
    ("taken", "lookalikes", "different"),
    [({1: "2020", 2: "2021"}, [], []), ({}, [(1, 2)], []), ({}, [], [(1, 2)])],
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
