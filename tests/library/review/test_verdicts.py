import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from photoclust.errors import PhotoclustError
from photoclust.library.api import Library
from photoclust.library.review.amending import Contradiction
from photoclust.matching.homography import project
from photoclust.store import scenes
from tests import samples
from tests.library.review.album import SCENES, Album, stems


def test_same_merges_and_undo_takes_it_back(album):
    assert album.groups() == SCENES
    change = album.decide("b1 c2", True)
    assert album.groups() == ["a1 a2 a3 copy", "b1 b2 c1 c2"]
    album.review.undo(change)
    assert (album.groups(), album.verdicts()) == (SCENES, {})


def test_different_holds_through_others_and_for_copies(album):
    album.decide("copy a2", False)
    assert not any("a2" in scene and ("a1" in scene or "copy" in scene) for scene in album.groups())
    assert not {"a1 a2", "a2 copy"} & {stems(p.a, p.b) for p in album.library.pairs()}
    album.decide("a1 a2", None)
    assert (album.groups(), album.verdicts()) == (SCENES, {})


def test_a_contradiction_names_the_earlier_verdicts(album):
    album.decide("x y", True)
    album.decide("y z", True)
    named = r"x\.jpg and y\.jpg are the same; y\.jpg and z\.jpg are the same"
    with pytest.raises(Contradiction, match=named):
        album.decide("x z", False)
    assert album.verdicts() == {"x y": True, "y z": True}
    change = album.decide("x z", False, overrule=True)
    assert (album.verdicts(), change.overruled) == ({"y z": True, "x z": False}, 1)
    album.review.undo(change)
    assert list(album.verdicts()) == ["x y", "y z"]


def test_a_second_verdict_on_a_pair_replaces_the_first(album):
    album.decide("x y", True)
    album.decide("y x", False)
    assert (album.verdicts(), album.groups()) == ({"x y": False}, SCENES)


def test_verdicts_and_names_follow_a_photo_that_is_edited_in_place(own_album):
    album = own_album
    album.decide("x y", True)
    album.decide("b1 b2", False)
    album.review.rename("scenes", album.group_of("x"), "Ours")
    for _ in range(2):
        for photo in album.photos("x y b1"):
            with samples.Image.open(photo.path) as picture:
                turned = picture.transpose(samples.Image.Transpose.ROTATE_90)
            turned.save(photo.path, quality=95)
        album.library.scan()
        assert album.verdicts() == {"x y": True, "b1 b2": False}
        assert album.names() == {"Ours": "x y"}
        assert "b1 b2" not in album.groups()


def test_same_never_makes_a_file_removable(album):
    before = album.library.cleanup.plan().removals
    album.decide("b1 b2", True)
    album.decide("x y", True)
    assert album.library.cleanup.plan().removals == before
    assert album.groups("duplicates") == ["a1 copy"]


def test_different_parts_duplicates(album):
    change = album.decide("a1 copy", False)
    assert album.groups("duplicates") == []
    assert not album.library.cleanup.plan().removals
    assert not any("a1" in scene and "copy" in scene for scene in album.groups())
    album.review.undo(change)
    assert (album.groups("duplicates"), album.groups()) == (["a1 copy"], SCENES)


def test_different_on_a_copy_parts_its_original_from_an_edit(own_album):
    album, crop = own_album, samples.painting(0, (480, 360)).crop((40, 30, 400, 320))
    samples.save(crop, album.folder / "crop.jpg")
    album.library.scan()
    assert album.groups("duplicates") == ["a1 copy crop"]
    album.decide("copy crop", False)
    assert album.groups("duplicates") == ["a1 copy"]
    assert not any("a1" in scene and "crop" in scene for scene in album.groups())


def test_one_different_settles_two_scenes(album):
    album.plant({"b1 c1": 0.4, "b2 c2": 0.3, "x c1": 0.3, "x b2": 0.28})
    assert album.suggested() == ["b1 c1", "c1 x", "b2 x"]
    album.decide("b2 c1", False)
    assert album.suggested() == ["c1 x", "b2 x"]
    album.decide("c1 x", True)
    assert album.suggested() == []


def test_a_lone_weak_link_is_asked_about(album):
    album.plant({"x a2": 0.55, "y z": 0.6})
    assert album.groups() == [*SCENES, "y z"]
    assert album.suggested() == ["a2 x", "y z"]
    assert "adds one photo to a scene of 3" in album.review.suggestions(1).first[0].reason
    album.decide("y z", True)
    assert album.suggested() == ["a2 x"]


def test_a_verdict_given_while_a_scan_clusters_is_not_lost(album, monkeypatch):
    save = scenes.save

    def save_late(*values):
        with ThreadPoolExecutor(1) as other_thread:
            other_thread.submit(album.decide, "b1 b2", False).result()
        save(*values)

    monkeypatch.setattr(scenes, "save", save_late)
    album.plant({})
    assert album.groups() == ["a1 a2 a3 copy", "c1 c2"]


def test_verdicts_and_names_survive_moves_clean_ups_and_a_lost_cache(own_album):
    album = own_album
    album.decide("copy x", True)
    album.decide("b1 b2", False)
    album.review.rename("scenes", album.group_of("c1"), "Lake")
    os.rename(album["b1"].path, album.folder / "moved.jpg")
    os.remove(album["copy"].path)
    samples.save(samples.other_view(samples.painting(2, (480, 360)), 7)[0], album.folder / "c3.jpg")
    album.library.scan()
    expected = ["a1 a2 a3 x", "c1 c2 c3"]
    assert album.groups() == expected
    album.library.close()
    shutil.rmtree(album.library.path / "cache")
    with Library(album.library.path) as library:
        library.scan()
        album = Album(library, album.folder)
        assert (album.groups(), album.names()) == (expected, {"Lake": "c1 c2 c3"})
        assert album.verdicts() == {"a1 x": True, "b2 moved": False}


def test_refuses_what_is_no_pair(album, tmp_path):
    with pytest.raises(PhotoclustError, match="two photos"):
        album.decide("x x", True)
    with pytest.raises(PhotoclustError, match="not in the library"):
        album.review.decide(album["x"], tmp_path / "other.jpg", True)


@pytest.mark.parametrize("backwards", [False, True])
def test_alignment_is_in_the_photos_own_pixels(album, backwards):
    true = samples.other_view(samples.painting(1, (480, 360)), 2)[1]
    found = album.review.align(*album.photos("b2 b1" if backwards else "b1 b2"))
    true, homography = (
        np.linalg.inv(true) if backwards else true,
        np.reshape(found.homography, (3, 3)),
    )
    here, there = np.array(found.matches).transpose(1, 0, 2)
    assert np.abs(project(homography, here) - project(true, here)).max() < 3
    assert np.median(np.abs(there - project(true, here))) < 2
