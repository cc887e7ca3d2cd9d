"""Paths past Windows' limit of 260 characters work like any other."""

import ctypes
import sys

import pytest

from photoclust.files import long_paths, recycle_bin
from photoclust.library.organise.parcels import Parcel
from photoclust.runtime.tasks import Task
from photoclust.runtime.workers import Workers
from tests.filming import film
from tests.library.gathering.home import Home, shot, smaller
from tests.trashing import snapshot

DEEP = "/".join(letter * 100 for letter in "abc")
NAME = "The day that we went to the sea"
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="Only Windows has the limit")


@pytest.mark.usefixtures("long_paths_resolve")
def test_they_are_scanned_cleaned_gathered_exported_and_put_back(library, folder, tmp_path):
    home, old = Home(folder, library), f"old/{DEEP}"
    film(home.top / old / "film.mp4", seconds=1)
    home.scan({f"{old}/{NAME}.jpg": shot(1), f"{old}/small.jpg": smaller(1)})
    assert set(home.ids()) == {f"{old}/{NAME}.jpg", f"{old}/small.jpg", f"{old}/film.mp4"}
    before = snapshot(folder / "old")

    assert library.cleanup.apply(library.cleanup.plan()).paths == [
        str(home.top / old / "small.jpg")
    ]
    parcel = Parcel.of_photos("", library.photos())
    exported = library.organise.export(parcel, "folders", tmp_path / DEEP)
    assert (exported.path / f"{NAME}.jpg").read_bytes() == shot(1)
    home.gather(into=f"tidy/{DEEP}", move=True)
    assert [path.read_bytes() for path in (folder / "tidy").rglob(f"{NAME}.jpg")] == [shot(1)]

    assert not home.gathering.undo().failed
    assert not library.cleanup.undo().failed
    assert snapshot(folder / "old") == before


@pytest.mark.parametrize(
    ("given", "usual"),
    [
        (r"\\?\C:\Photos", r"C:\Photos"),
        (r"\\?\UNC\nas\photos", r"\\nas\photos"),
        (r"\\?\Volume{1234}\Photos", r"\\?\Volume{1234}\Photos"),  # which has no other name
        (r"\\nas\photos", r"\\nas\photos"),
    ],
)
def test_a_prefix_is_taken_off(given, usual):
    assert long_paths.without_prefix(given) == usual


def test_the_limit_counts_as_windows_does():
    paths = "x" * 259, "x" * 260, "é".encode() * 259, "😀" * 130
    assert list(map(long_paths.is_past_limit, paths)) == [False, True, False, True]


def test_the_recycle_bin_gets_none(tmp_path, monkeypatch):
    monkeypatch.setattr(recycle_bin, "_rooms", {})
    monkeypatch.setattr(recycle_bin, "_volume_of", lambda path: "C:")
    monkeypatch.setattr(recycle_bin, "_room_in_bin", lambda volume: 1e9)
    (tmp_path / DEEP).mkdir(parents=True)
    files = tmp_path / "a.jpg", tmp_path / DEEP / "a.jpg"
    for file in files:
        file.touch()
    assert [recycle_bin.takes(str(file)) for file in files] == [True, False]


def process_flags(_=None):
    find_block = ctypes.WinDLL("ntdll").RtlGetCurrentPeb
    find_block.restype = ctypes.POINTER(ctypes.c_uint8)
    return find_block()[3]


@on_windows
def test_every_process_is_marked_as_able_to_use_them():
    with Workers(1) as pool:
        ((_, in_worker),) = pool.map(process_flags, [None], Task())
    assert process_flags() & in_worker & 0x80


@on_windows
def test_a_folder_given_with_a_prefix_is_the_same_folder(library, folder):
    Home(folder, library).scan({"old/a.jpg": shot(1)})
    library.scan([f"\\\\?\\{folder.resolve()}\\old"], quick=True)
    assert [each.path for each in library.folders()] == [str(folder.resolve() / "old")]
