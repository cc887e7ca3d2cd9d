"""Chosen keepers, folder roles and verdicts."""

import os

import pytest

from photoclust.errors import PhotoclustError
from tests import samples
from tests.files.made import encoded
from tests.library.cleanup.pictures import CAT, CUP, SMALL_CAT
from tests.matching.variants import jpeg, opened


def decide(album, first, second, same):
    album.library.review.decide(album.folder / first, album.folder / second, same)


def test_a_chosen_keeper_survives_a_move_and_can_be_taken_back(album):
    png = encoded(opened(CAT), "PNG")
    album.scan({"cat.jpg": CAT, "mine.png": png, "small.jpg": SMALL_CAT, "cup.jpg": CUP})
    album.cleanup.choose_keeper(album.folder / "mine.png")
    assert album.groups()[0][0] == ("mine.png", "Best")
    os.renames(album.folder / "mine.png", album.folder / "moved/renamed.png")
    album.scan()
    assert album.removals() == dict.fromkeys(["cat.jpg", "small.jpg"], "moved/renamed.png")
    album.cleanup.choose_keeper(album.folder / "small.jpg", chosen=False)
    assert album.groups()[0][0] == ("cat.jpg", "Best")
    with pytest.raises(PhotoclustError, match="no duplicates"):
        album.cleanup.choose_keeper(album.folder / "cup.jpg")


def test_choosing_a_lesser_copy_never_proposes_the_original(album):
    shown = album.scan({"cat.jpg": CAT, "same.jpg": CAT, "small.jpg": SMALL_CAT})
    album.cleanup.choose_keeper(album.folder / "small.jpg")
    labels = [("small.jpg", "Best"), ("cat.jpg", "Original"), ("same.jpg", "Identical")]
    assert album.groups() == [labels]
    assert album.removals() == {"same.jpg": "cat.jpg"}
    assert list(album.held()) == ["cat.jpg"]
    assert album.apply(shown) == (["same.jpg"], {"small.jpg": "You chose it as the best file."})


def test_a_preferred_folder_wins_among_equals_only(album):
    album.scan({"cup.jpg": CUP, "cat.jpg": CAT, "best/cup.jpg": CUP, "best/cat.jpg": SMALL_CAT})
    album.put({"best of/cup.jpg": CUP})
    album.cleanup.set_role(album.folder / "best", "preferred")
    album.scan()
    assert album.removals() == dict.fromkeys(["cup.jpg", "best of/cup.jpg"], "best/cup.jpg")
    assert "preferred" in album.held()["best/cat.jpg"]
    assert [folder.role for folder in album.library.folders()] == ["normal", "preferred"]


def test_nothing_leaves_a_protected_folder(album):
    shown = album.scan({"cat.jpg": CAT, "safe/in/a.jpg": CAT, "safe/b.jpg": SMALL_CAT})
    album.cleanup.set_role(album.folder / "safe", "protected")
    assert album.apply(shown)[0] == []
    assert album.apply(album.pick("safe/b.jpg", "cat.jpg"))[0] == []
    plan = album.cleanup.plan()
    assert album.removals(plan.only({p.id for p in album.library.photos()})) == {
        "cat.jpg": "safe/in/a.jpg"
    }


@pytest.mark.parametrize("other", ["cat.jpg", "rough.jpg"])
def test_pictures_marked_different_share_no_group(album, other):
    files = {"cat.jpg": CAT, "small.jpg": SMALL_CAT, "rough.jpg": jpeg(opened(CAT), 60)}
    shown = album.scan(files)
    decide(album, "small.jpg", other, False)
    (group,) = album.groups()
    assert len({"small.jpg", other} & dict(group).keys()) == 1
    assert list(album.removals()) == [name for name, _ in group[1:]]
    if other == "cat.jpg":
        assert "different" in album.apply(shown)[1]["small.jpg"]
        album.cleanup.undo()
    decide(album, "small.jpg", other, None)
    assert len(album.removals()) == 2


def test_a_copy_marked_different_from_an_edit_parts_its_original_too(album):
    whole = opened(original := jpeg(samples.photo("astronaut"), 93))
    album.put({"whole.jpg": original, "small.jpg": jpeg(samples.scaled(whole, 0.5), 85)})
    album.put({"crop.jpg": jpeg(whole.crop((60, 20, 460, 420)), 90)})
    album.library.scan([album.folder])
    assert [len(group) for group in album.groups()] == [3]
    decide(album, "small.jpg", "crop.jpg", False)
    assert album.groups() == [[("whole.jpg", "Best"), ("small.jpg", "Smaller copy")]]


def test_same_alone_removes_nothing(album):
    album.scan({"cat.jpg": CAT, "cup.jpg": CUP})
    decide(album, "cat.jpg", "cup.jpg", True)
    assert album.apply() == ([], {})
