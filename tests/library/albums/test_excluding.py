import shutil

import pytest

from photoclust import PhotoclustError
from photoclust.model import Flag
from tests.library.cleanup.pictures import CAT, CUP
from tests.trashing import snapshot

FILES = {"a/Sent/cat.jpg": CAT, "b/sent/cup.JPG": CUP, "b/écran 1.jpg": CAT + b"\0"}


def left(tree):
    return sorted(tree.names().values())


@pytest.mark.parametrize(
    ("pattern", "gone"),
    [
        ("sent", ["a/Sent/cat.jpg", "b/sent/cup.JPG"]),
        ("**/a/sent/*", ["a/Sent/cat.jpg"]),
        ("cu?.jpg", ["b/sent/cup.JPG"]),
        ("E\u0301cran*", ["b/écran 1.jpg"]),
        ("photos", []),  # the library's own folder
        ("sen", []),
    ],
)
def test_a_pattern_holds_at_once_and_at_the_next_scan(tree, pattern, gone):
    tree.scan(FILES)
    tree.library.exclude(patterns=[pattern])
    assert left(tree) == sorted(FILES.keys() - gone)
    tree.scan()
    assert left(tree) == sorted(FILES.keys() - gone)


def test_excluding_touches_no_file_and_loses_nothing(tree):
    library = tree.library
    tree.scan(FILES)
    library.albums.create("Cups", tree.paths("b/sent/cup.JPG"))
    library.flags.set(tree.paths("b/sent/cup.JPG"), Flag.FAVOURITE)
    tree.cleanup.set_role(tree.folder / "b/sent", "protected")
    before = snapshot(tree.folder)
    library.exclude(tree.paths("b"))
    assert (tree.scan().removals, left(tree)) == ((), ["a/Sent/cat.jpg"])
    with pytest.raises(PhotoclustError, match="excluded"):
        library.scan([tree.folder / "b"], quick=True)
    library.include(tree.paths("b"))
    tree.scan()
    assert (snapshot(tree.folder), tree.albums()) == (before, {"Cups": ["b/sent/cup.JPG"]})
    assert tree.flags() == {"b/sent/cup.JPG": "favourite"}
    assert [folder.role for folder in library.folders()] == ["normal", "protected"]


@pytest.mark.parametrize("pattern", ["", " ", "*", "**/*", "*.*"])
def test_a_pattern_that_would_exclude_everything_is_refused(library, pattern):
    with pytest.raises(PhotoclustError, match="part of a name"):
        library.exclude(patterns=[pattern])


def test_a_deleted_subfolder_with_a_role_is_gone_and_not_offline(tree):
    tree.scan(FILES)
    tree.cleanup.set_role(tree.folder / "b", "preferred")
    shutil.rmtree(tree.folder / "b")
    tree.scan()
    assert left(tree) == ["a/Sent/cat.jpg"]


def test_an_exclusion_follows_its_folder(tree):
    tree.scan(FILES)
    tree.library.exclude(tree.paths("b/sent"))
    (tree.folder / "b").rename(tree.folder / "c")
    tree.scan()
    assert left(tree) == ["a/Sent/cat.jpg", "c/écran 1.jpg"]
