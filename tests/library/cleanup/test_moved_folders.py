"""Roles, swaps, chosen keepers and undo follow a folder."""

import os
import shutil

import pytest

from photoclust.files.trash import QUARANTINE
from photoclust.library.cleanup.plans import Hold
from tests.library.cleanup.pictures import CAT, CUP, SMALL_CAT
from tests.library.cleanup.test_folders import SHOTS, losers, tree
from tests.trashing import without_trash


def remount(old, new):
    """As a drive that numbers its files anew at each mount."""
    shutil.copytree(old, new)
    shutil.rmtree(old)


def roles(album):
    return {album.name(f.path): f.role for f in album.library.folders() if f.photos}


@pytest.mark.parametrize("role", ["protected", "preferred"])
@pytest.mark.parametrize("move", [os.renames, remount])
@pytest.mark.parametrize(
    ("old", "new", "now"),
    [
        ("Backup/Old", "Backup/Older", "Backup/Older"),
        ("Backup", "Deep/Copy", "Deep/Copy/Old"),
        ("Backup/Old", "Backup/Old2/Old", "Backup/Old2/Old"),
    ],
)
def test_a_role_follows_its_subfolder(album, role, move, old, new, now):
    album.scan(tree("Album") | tree("Backup/Old"))
    album.cleanup.set_role(album.folder / "Backup/Old", role)
    move(album.folder / old, album.folder / new)
    album.library.scan(quick=True)
    assert roles(album) == {".": "normal", now: role}
    assert losers(album) == {"Album"}


def test_a_renamed_folder_leaves_no_trace_and_a_new_one_of_its_name_stays_protected(album):
    album.scan(tree("Album") | tree("A") | {"B/cat.jpg": CAT})
    for name in "AB":
        album.cleanup.set_role(album.folder / name, "protected")
        os.rename(album.folder / name, album.folder / f"{name}2")
    album.scan({"B/cup.jpg": CUP})
    protected = [album.name(f.path) for f in album.library.folders() if f.role == "protected"]
    assert protected == ["A2", "B", "B2"]


def test_a_role_follows_a_folder_that_a_scan_has_missed_meanwhile(album, tmp_path):
    album.scan(tree("Album") | tree("Safe"))
    album.cleanup.set_role(album.folder / "Safe", "protected")
    os.rename(album.folder / "Safe", tmp_path / "outside")
    album.scan()
    os.rename(tmp_path / "outside", album.folder / "Back")
    album.scan()
    assert roles(album)["Back"] == "protected"


def test_a_copy_of_a_folder_and_files_moved_into_another_take_no_role(album):
    album.scan({"Album/cup.jpg": CUP} | tree("Safe"))
    album.cleanup.set_role(album.folder / "Safe", "protected")
    shutil.copytree(album.folder / "Safe", album.folder / "Again")
    album.scan()
    assert losers(album) == {"Again"}
    for name in SHOTS:
        os.rename(album.folder / "Safe" / name, album.folder / "Album" / name)
    album.scan()
    assert [album.name(f.path) for f in album.library.folders()] == [".", "Safe"]


@pytest.mark.parametrize("move", [os.rename, remount])
def test_everything_follows_a_whole_drive(album, move, monkeypatch):
    without_trash(monkeypatch)
    album.put(tree("Old") | tree("Backup/Old") | {"Safe/cat.jpg": CAT, "small.jpg": SMALL_CAT})
    album.scan({"Safe/other.jpg": CAT, "cup.jpg": CUP, "cup 2.jpg": CUP})
    album.cleanup.set_role(album.folder / "Safe", "protected")
    album.cleanup.choose_keeper(album.folder / "cup 2.jpg")
    album.cleanup.swap(album.folder / "Backup/Old", album.folder / "Old")
    before = album.removals()
    album.apply(album.pick("small.jpg", "Safe/cat.jpg"))
    old, album.folder = album.folder, album.folder.with_name("elsewhere")
    move(old, album.folder)

    (failure,) = album.cleanup.undo().failed
    assert "add it to the library" in failure.reason
    assert album.library.scan([album.folder], quick=True).photos == 20
    assert roles(album) == {".": "normal", "Safe": "protected"}
    assert [q.folder for q in album.cleanup.quarantines()] == [str(album.folder / QUARANTINE)]
    assert list(map(album.name, album.cleanup.undo().paths)) == ["small.jpg"]
    assert album.removals() == before
    assert not old.exists()


@pytest.mark.parametrize("quarantined", [False, True])
def test_undo_finds_a_renamed_folder_by_itself(album, quarantined, monkeypatch):
    if quarantined:
        without_trash(monkeypatch)
    album.scan({"cat.jpg": CAT, "Trip/cup.jpg": CUP, "Trip/day 1/small.jpg": SMALL_CAT})
    album.apply()
    os.rename(album.folder / "Trip", album.folder / "Trip 2019")
    assert list(map(album.name, album.cleanup.undo().paths)) == ["Trip 2019/day 1/small.jpg"]
    assert not (album.folder / "Trip").exists()


def test_an_emptied_folder_is_known_by_its_quarantine(album, monkeypatch):
    without_trash(monkeypatch)
    album.put(tree("Old") | tree("Backup"))
    album.library.scan([album.folder / "Old", album.folder / "Backup"], quick=True)
    album.apply()
    os.rename(album.folder / "Backup", album.folder / "Moved")
    album.library.add_folder(album.folder / "Moved")
    assert set(map(album.name, album.cleanup.undo().paths)) == tree("Moved").keys()


def test_a_clone_of_a_drive_that_is_away_does_not_take_its_protection_or_its_photos(album):
    album.put(tree("Drive") | {"Drive/cat.jpg": CAT})
    album.cleanup.set_role(album.folder / "Drive", "protected")
    album.library.scan(quick=True)
    os.rename(album.folder / "Drive", album.folder / "unplugged")
    album.put(tree("Clone"))
    album.library.add_folder(album.folder / "Clone")
    album.library.scan(quick=True)
    assert [photo.name for photo in album.library.photos() if photo.offline] == ["cat.jpg"]
    os.rename(album.folder / "unplugged", album.folder / "Drive")
    album.library.scan(quick=True)
    assert roles(album)["Drive"] == "protected"
    assert "Drive" not in losers(album)


def test_the_file_that_a_link_points_to_stays(album):
    album.put({"cat.jpg": CAT, "same.jpg": CAT, "small.jpg": SMALL_CAT})
    os.symlink("same.jpg", album.folder / "favourite.jpg")
    os.symlink(album.folder / "small.jpg", album.folder / "no suffix")
    plan = album.scan()
    assert album.removals() == {"cat.jpg": "same.jpg"}
    assert [(row.photo.name, row.holds) for row in plan.held_back] == [("small.jpg", {Hold.LINKED})]
    os.remove(album.folder / "no suffix")
    album.scan()
    assert "small.jpg" in album.removals()
