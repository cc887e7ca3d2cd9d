"""Albums and flags outlast whatever happens to files."""

import shutil

import pytest

from photoclust import Library, PhotoclustError
from photoclust.model import Flag
from tests.library.cleanup.pictures import CAT, CUP, SMALL_CAT


def mark(tree, name):
    tree.library.flags.set(tree.paths(name), Flag.FAVOURITE)
    return tree.library.albums.create("Pets", tree.paths(name))


def assert_marked(tree, name):
    assert (tree.albums(), tree.flags()) == ({"Pets": [name]}, {name: "favourite"})


def test_they_follow_a_move_and_outlast_the_cache(tree):
    tree.scan({"a/cat.jpg": CAT, "cup.jpg": CUP})
    mark(tree, "a/cat.jpg")
    (tree.folder / "a/cat.jpg").rename(tree.folder / "tom.jpg")
    tree.scan()
    assert_marked(tree, "tom.jpg")
    tree.library.close()
    shutil.rmtree(tree.library.path / "cache")
    with Library(tree.library.path) as tree.library:
        assert_marked(tree, "tom.jpg")


@pytest.mark.parametrize("copy", [CAT, SMALL_CAT], ids=["identical", "smaller"])
def test_they_pass_to_the_keeper_until_the_undo(tree, copy):
    tree.scan({"cat.jpg": CAT, "sent/cat.jpg": copy})
    mark(tree, "sent/cat.jpg")
    assert tree.apply() == (["sent/cat.jpg"], {})
    assert_marked(tree, "cat.jpg")
    tree.cleanup.undo()
    assert_marked(tree, "sent/cat.jpg")


def test_they_pass_on_when_another_program_removes_a_copy_and_can_be_taken_off_there(tree):
    tree.scan({"cat.jpg": CAT, "small.jpg": SMALL_CAT})
    album = mark(tree, "small.jpg")
    (tree.folder / "small.jpg").unlink()
    tree.scan()
    assert_marked(tree, "cat.jpg")
    assert not tree.library.albums.add(album, tree.paths("cat.jpg"))
    tree.library.albums.remove(album, tree.paths("cat.jpg"))
    tree.library.flags.set(tree.paths("cat.jpg"), None)
    assert (tree.albums(), tree.flags()) == ({"Pets": []}, {})


def test_they_do_not_pass_to_another_photo(tree):
    tree.scan({"cat.jpg": CAT, "cup.jpg": CUP})
    mark(tree, "cat.jpg")
    assert tree.apply(tree.pick("cat.jpg", "cup.jpg")) == (["cat.jpg"], {})
    assert (tree.albums(), tree.flags()) == ({"Pets": []}, {})


def test_a_reject_is_remembered_and_falls_on_nothing_else(tree):
    tree.scan({"cat.jpg": CAT, "small.jpg": SMALL_CAT})
    (small,) = (photo for photo in tree.library.photos() if photo.name == "small.jpg")
    tree.library.flags.set([small], Flag.REJECT)
    tree.apply()
    assert tree.flags() == {}
    assert tree.library.flags.rejected().pictures == {small.picture}
    tree.cleanup.undo()
    assert tree.flags() == {"small.jpg": "reject"}
    tree.scan({"small.jpg": CUP})  # a camera uses the name again
    assert tree.flags() == {}


def test_names_are_checked_and_a_deletion_can_be_taken_back(tree):
    tree.scan({"cat.jpg": CAT})
    albums = tree.library.albums
    first = albums.create(" Été\n2020 ", tree.paths("cat.jpg"))
    for name in "ÉTÉ 2020", " ":
        with pytest.raises(PhotoclustError):
            albums.create(name)
    albums.delete(first)
    with pytest.raises(PhotoclustError, match="deleted"):
        albums.add(first, tree.paths("cat.jpg"))
    albums.create("été 2020")
    albums.restore(first)
    assert tree.albums() == {"été 2020": [], "Été 2020 (2)": ["cat.jpg"]}
