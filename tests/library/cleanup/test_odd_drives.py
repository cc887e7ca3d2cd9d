"""File systems and trashes that are not like a local Linux disk's."""

import errno
import os
import shutil
import stat
import subprocess
import sys
from types import SimpleNamespace

import pytest

from photoclust.files import recycle_bin, trash, walking
from tests.library.cleanup.pictures import CAT, CUP
from tests.trashing import needs_trash, snapshot, without_trash


def pretend(monkeypatch, inside, **fields):
    """Every file and folder whose path starts so reports these fields."""
    for name in "stat", "lstat":

        def changed(path, *, real=getattr(os, name), **options):  # noqa: B008
            status = real(path, **options)
            if isinstance(path, int) or not os.fsdecode(path).startswith(str(inside)):
                return status
            own = {key: getattr(status, key) for key in dir(status) if key.startswith("st_")}
            return SimpleNamespace(**own | fields)

        monkeypatch.setattr(os, name, changed)


@pytest.mark.parametrize("number", [0, 1])
def test_a_share_that_gives_every_file_one_number(album, monkeypatch, number, tmp_path):
    without_trash(monkeypatch)
    album.put({"a/cat.jpg": CAT, "b/cat.jpg": CAT, "b/c/cup.jpg": CUP, "b/c/cup 2.jpg": CUP})
    pretend(monkeypatch, tmp_path.resolve(), st_ino=number)
    album.scan()
    assert len(album.library.photos()) == 4
    assert album.apply() == (["b/c/cup 2.jpg", "b/cat.jpg"], {})
    assert len(album.cleanup.undo().paths) == 2


def test_numbers_that_differ_only_in_their_upper_half_stay_apart():
    numbers = {walking.inode(SimpleNamespace(st_ino=(folder << 64) + 7)) for folder in range(99)}
    assert len(numbers) == 99
    assert max(numbers) < 2**63
    assert 7 in numbers  # as libraries have them stored


def test_a_keeper_that_has_become_a_placeholder_saves_its_copy(album, monkeypatch):
    plan = album.scan({"cat.jpg": CAT, "cat 2.jpg": CAT})
    pretend(monkeypatch, album.folder / "cat.jpg", st_file_attributes=0x400000)
    assert not album.cleanup.plan().removals
    assert "cloud" in album.apply(plan)[1]["cat 2.jpg"]


def test_a_trash_that_loses_a_file_gets_no_second_one(album, monkeypatch):
    album.scan({"cat.jpg": CAT, "cat 2.jpg": CAT, "cup.jpg": CUP, "cup 2.jpg": CUP})
    monkeypatch.setattr(trash, "_to_system_trash", lambda path: os.remove(path) or "")
    moved, failed = album.apply()
    assert (moved, list(failed)) == ([], ["cat 2.jpg"])
    assert (album.folder / "cup 2.jpg").exists()


def close_trash(monkeypatch, place):
    """As macOS does to a program without Full Disk Access."""
    for name in "scandir", "listdir", "stat", "lstat", "open":

        def guarded(path=".", *others, real=getattr(os, name), **options):  # noqa: B008
            if not isinstance(path, int) and os.fsdecode(path).startswith(str(place)):
                raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))
            return real(path, *others, **options)

        monkeypatch.setattr(os, name, guarded)


@needs_trash
def test_a_trash_that_cannot_be_looked_into_gets_no_file(album, monkeypatch, own_trash):
    plan = album.scan({"cat.jpg": CAT, "cat 2.jpg": CAT})
    before = snapshot(album.folder)
    close_trash(monkeypatch, own_trash)
    assert album.cleanup.apply(plan).quarantined == 1
    album.cleanup.undo()
    assert snapshot(album.folder) == before


@needs_trash
def test_a_file_in_a_trash_that_has_closed_is_not_given_up(album, monkeypatch, own_trash):
    album.scan({"cat.jpg": CAT, "cat 2.jpg": CAT})
    album.apply()
    with monkeypatch.context() as patch:
        close_trash(patch, own_trash)
        assert "Full Disk Access" in album.failures(album.cleanup.undo())["cat 2.jpg"]
    assert [run.away for run in album.cleanup.history()] == [1]
    assert len(album.cleanup.undo().paths) == 1


def test_a_read_only_file_goes_and_returns_under_one_name(album, monkeypatch):
    without_trash(monkeypatch)
    album.put({"cat.jpg": CAT, "cat 2.jpg": CAT})
    os.chmod(album.folder / "cat 2.jpg", stat.S_IREAD)
    before = snapshot(album.folder)
    album.scan()
    assert album.apply() == (["cat 2.jpg"], {})
    album.cleanup.undo()
    assert snapshot(album.folder) == before


def test_the_recycle_bin_is_not_filled_past_its_quota(tmp_path, monkeypatch):
    monkeypatch.setattr(recycle_bin, "_rooms", {})
    monkeypatch.setattr(recycle_bin, "_volume_of", lambda path: "C:")
    monkeypatch.setattr(recycle_bin, "_room_in_bin", lambda volume: 250)
    for size in 100, 40:
        (tmp_path / str(size)).write_bytes(bytes(size))
    asked = [recycle_bin.takes(str(tmp_path / name)) for name in ["100", "100", "100", "40", "40"]]
    assert asked == [True, True, False, True, False]


@pytest.mark.skipif(sys.platform != "win32", reason="Only Windows has a Recycle Bin")
def test_the_real_recycle_bin_is_measured(tmp_path):
    volume = recycle_bin._volume_of(str(tmp_path))
    assert str(tmp_path).startswith(volume)
    assert recycle_bin._quota(volume) < shutil.disk_usage(volume).total


@pytest.mark.skipif(sys.platform != "win32", reason="Elsewhere its name hides it")
def test_the_quarantine_is_hidden(album, monkeypatch):
    monkeypatch.setattr(trash, "QUARANTINE", "no dot")  # Wine would hide one
    album.scan({"cat.jpg": CAT, "cat 2.jpg": CAT})
    album.apply()
    assert (album.folder / "no dot").stat().st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN


def test_piped_output_takes_any_name(album):
    album.scan({"Кот.jpg": CAT, "猫の写真.jpg": CAT})
    call = [sys.executable, "-m", "photoclust", "groups", "--library", album.library.path]
    legacy = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.run(call, env=legacy, capture_output=True, check=True).stdout.decode()
    assert "Кот.jpg" in printed
    assert "猫の写真.jpg" in printed
