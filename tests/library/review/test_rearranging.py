import random

import pytest

from photoclust.errors import PhotoclustError
from tests.library.review.album import SCENES


def test_merge_split_and_move(album):
    album.review.merge(album.photos("b1 c2 x"))
    assert album.groups() == ["a1 a2 a3 copy", "b1 b2 c1 c2 x"]
    album.review.move(album.photos("b2 c1"))
    assert album.groups() == ["a1 a2 a3 copy", "b1 c2 x", "b2 c1"]
    album.review.move(album.photos("copy"), album["c1"])
    assert album.groups() == ["a1 b2 c1 copy", "a2 a3", "b1 c2 x"]


@pytest.mark.parametrize("seed", range(4))
def test_any_move_does_what_was_asked_and_all_can_be_undone(album, seed):
    rng, changes = random.Random(seed), []
    names = ["a1", "a2", "a3", "b1", "b2", "c1", "c2", "x", "y", "z"]

    def scene_of(name):
        return next(
            (set(s.split()) - {"copy"} for s in album.groups() if name in s.split()), {name}
        )

    for _ in range(15):
        target, *chosen = rng.sample(names, rng.randint(2, 4))
        if moved := set(chosen) - scene_of(target):
            parts = [scene_of(target) | moved, *(scene_of(name) - moved for name in moved)]
            changes.append(
                album.review.move([album[name] for name in sorted(moved)], album[target])
            )
            for part in filter(None, parts):
                scene = scene_of(min(part))
                assert scene & set().union(*parts) == part
    for change in reversed(changes):
        album.review.undo(change)
    assert (album.groups(), album.verdicts()) == (SCENES, {})


def test_a_step_that_would_do_nothing_says_so(album):
    with pytest.raises(PhotoclustError, match="not in one scene"):
        album.review.merge(album.photos("b1 b2"))
    with pytest.raises(PhotoclustError, match="but not all"):
        album.review.move(album.photos("b1 b2"))


def test_a_name_follows_most_of_its_photos(album):
    album.review.merge(album.photos("b1 c1 x"))
    album.review.rename("scenes", album.group_of("x"), " Lake\nside ")
    album.review.move(album.photos("b1 b2"))
    assert album.names() == {"Lake side": "c1 c2 x"}
    change = album.review.rename("scenes", album.group_of("x"), "")
    assert album.names() == {}
    album.review.undo(change)
    assert album.names() == {"Lake side": "c1 c2 x"}


def test_a_merged_scene_has_its_larger_parts_name(album):
    album.review.rename("scenes", album.group_of("a1"), "Large")
    album.review.rename("scenes", album.group_of("b1"), "Small")
    change = album.review.merge(album.photos("b1 a1"))
    assert list(album.names()) == ["Large"]
    album.review.undo(change)
    assert list(album.names()) == ["Large", "Small"]
    assert album.group_of("a1", "duplicates").name == ""


def test_a_photo_can_leave_its_duplicates(album):
    album.review.separate(album.photos("copy"), album.group_of("a1", "duplicates"))
    assert (album.groups("duplicates"), album.verdicts()) == ([], {"a1 copy": False})
