"""The trash, the quarantine, the journal and undo."""

import os
import subprocess
import sys

import pytest

from photoclust.errors import PhotoclustError
from photoclust.files import trash
from photoclust.files.trash import QUARANTINE
from photoclust.library.cleanup import applying
from photoclust.runtime.tasks import Task
from photoclust.store import journal
from tests import samples
from tests.library.cleanup.pictures import CAT, CUP, SMALL_CAT
from tests.matching.variants import jpeg, opened
from tests.systems import odd_name
from tests.trashing import needs_trash, snapshot, without_trash

FILES = {"cat.jpg": CAT, "a/cat.jpg": CAT, "b/cat.jpg": SMALL_CAT, "cup.jpg": CUP}


@needs_trash
def test_files_go_to_the_trash_and_come_back_exactly(album, own_trash):
    album.scan(FILES)
    before, groups, photos = snapshot(album.folder), album.groups(), album.library.photos()
    assert album.apply() == (["a/cat.jpg", "b/cat.jpg"], {})
    assert sorted(file.read_bytes() for file in own_trash.iterdir()) == sorted([CAT, SMALL_CAT])
    assert album.groups() == []
    assert [(run.files, run.away) for run in album.cleanup.history()] == [(2, 2)]
    (album.folder / "b").rmdir()
    assert len(album.cleanup.undo().paths) == 2
    assert (snapshot(album.folder), album.groups()) == (before, groups)
    assert album.library.photos() == photos
    assert snapshot(own_trash.parent) == {"files": None, "info": None}
    assert album.cleanup.undo().paths == []


def test_without_a_trash_files_wait_in_a_quarantine_that_scans_ignore(album, monkeypatch):
    without_trash(monkeypatch)
    plan = album.scan(FILES)
    before = snapshot(album.folder)
    assert album.cleanup.apply(plan).quarantined == 2
    assert album.cleanup.quarantines() == [(str(album.folder / QUARANTINE), 2, plan.gain)]
    assert album.library.scan(quick=True).photos == 2
    album.cleanup.undo()
    assert (snapshot(album.folder), album.cleanup.quarantines()) == (before, [])


@pytest.mark.parametrize("name", ["caf\udce9.jpg", "x" * 250 + ".jpg", "-😀\n%20.jpg"], ids=ascii)
@pytest.mark.usefixtures("long_paths_resolve")
def test_any_name_comes_back(album, name):
    name = odd_name(name)
    album.scan({"cat.jpg": CAT, name: CAT, "caf\ufffd.jpg": CUP})
    before = snapshot(album.folder)
    assert album.apply() == ([name], {})
    assert (album.folder / "caf\ufffd.jpg").exists()
    album.cleanup.undo()
    assert snapshot(album.folder) == before


@pytest.mark.parametrize("hard_links", [True, False])
def test_undo_never_overwrites(album, monkeypatch, hard_links):
    def unsupported(source, target):
        raise PermissionError

    if not hard_links:
        monkeypatch.setattr(os, "link", unsupported)
    album.scan(FILES)
    album.apply()
    album.put({"a/cat.jpg": b"newer"})
    assert "Another file has its name" in album.failures(album.cleanup.undo())["a/cat.jpg"]
    assert (album.folder / "a/cat.jpg").read_bytes() == b"newer"
    assert (album.folder / "b/cat.jpg").read_bytes() == SMALL_CAT
    (album.folder / "a/cat.jpg").unlink()
    assert album.cleanup.undo().paths == [str(album.folder / "a/cat.jpg")]


def test_what_the_user_did_in_the_trash_is_respected(album):
    album.scan(FILES | {"c/cat.jpg": CAT})
    run = album.cleanup.apply(album.cleanup.plan()).run
    put_back, emptied, replaced = album.cleanup.moves(run)
    os.rename(put_back.place, put_back.path)
    os.remove(emptied.place)
    with open(replaced.place, "wb") as file:
        file.write(b"another file that was trashed under this name")
    report = album.cleanup.undo()
    assert (report.paths, list(album.failures(report))) == (
        [put_back.path],
        ["b/cat.jpg", "c/cat.jpg"],
    )
    assert os.path.exists(replaced.place)
    assert [(run.restored, run.gone) for run in album.cleanup.history()] == [(1, 2)]


def test_undo_goes_back_one_cleanup_at_a_time(album):
    plan = album.scan(FILES)
    for removal in plan.removals:
        album.apply(plan.only({removal.photo.id}))
    assert album.apply() == ([], {})
    undone = [list(map(album.name, album.cleanup.undo().paths)) for _ in range(3)]
    assert undone == [["b/cat.jpg"], ["a/cat.jpg"], []]
    with pytest.raises(PhotoclustError, match="no clean-up number 9"):
        album.cleanup.undo(9)


def test_cancelling_keeps_what_was_done_undoable(album):
    plan = album.scan(FILES)
    before, task = snapshot(album.folder), Task()
    task.advance = lambda: (task.cancel(), task.check())
    report = album.cleanup.apply(plan, task)
    assert (report.cancelled, len(report.paths)) == (True, 1)
    assert album.removals() == {"b/cat.jpg": "cat.jpg"}
    album.cleanup.undo()
    assert snapshot(album.folder) == before


def test_a_picked_edit_is_in_its_group_again_after_undo(album):
    whole = samples.photo("astronaut")
    album.put({"whole.jpg": jpeg(whole, 93), "cup.jpg": CUP})
    album.put({"crop.jpg": jpeg(opened(jpeg(whole, 93)).crop((60, 20, 460, 420)), 90)})
    album.library.scan([album.folder])
    groups = [[("whole.jpg", "Best"), ("crop.jpg", "Cropped")]]
    assert (album.groups(), album.removals()) == (groups, {})
    assert album.apply(album.pick("crop.jpg", "whole.jpg")) == (["crop.jpg"], {})
    assert album.groups() == []
    album.cleanup.undo()
    assert album.groups() == groups


KILLED = """
import os, sys
from photoclust.files import trash
from photoclust.library.api import Library

if sys.platform != "linux":  # it would be the real one
    trash._to_system_trash = lambda path: None
library, function, work = sys.argv[1:]
real, calls = getattr(trash, function), []

def fatal(*arguments):
    calls.append(real(*arguments))
    if len(calls) == 2:
        os._exit(9)
    return calls[-1]

setattr(trash, function, fatal)
cleanup = Library(library).cleanup
cleanup.apply(cleanup.plan()) if work == "apply" else cleanup.undo()
"""


def many_copies(album, count):
    files = {f"{folder}/cat.jpg": CAT for folder in range(count + 1)}
    return album.scan(files | {f"{folder}/cat.aae": b"edits" for folder in range(count + 1)})


def test_every_move_is_on_the_disk_beforehand_and_few_wait_for_it(album, monkeypatch):
    plan, store = many_copies(album, 40), album.library._store
    synced, commits, syncing, discard = set(), [], [True], trash.discard

    def trace(statement):
        if statement.startswith("PRAGMA main.synchronous ="):
            syncing.append(not statement.endswith("NORMAL"))
        elif statement == "COMMIT" and syncing[-1]:
            commits.append(statement)

    def add(store, move, add=journal.add):
        if syncing[-1]:
            synced.add(move.path)
        return add(store, move)

    def checked_discard(path, *rest):
        assert path in synced
        assert not store.db.conn.in_transaction
        return discard(path, *rest)

    store.db.conn.set_trace_callback(trace)
    monkeypatch.setattr(journal, "add", add)
    monkeypatch.setattr(trash, "discard", checked_discard)
    assert len(album.cleanup.apply(plan, rescan=False).paths) == 80
    assert len(commits) <= 4
    assert not journal.unsettled(store)


def test_an_undo_that_stops_leaves_the_announced_files_for_the_next(album):
    plan, before = many_copies(album, 20), snapshot(album.folder)
    album.cleanup.apply(plan)
    task, restore = Task(), trash.restore
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(trash, "restore", lambda *paths: (restore(*paths), task.cancel()))
        assert len(album.cleanup.undo(task=task, rescan=False).paths) == 1
    assert not journal.unsettled(album.library._store)
    assert len(album.cleanup.undo().paths) == 39
    assert snapshot(album.folder) == before


def test_a_power_cut_that_loses_the_notes_of_many_moves(album, monkeypatch):
    plan, before, lost = many_copies(album, 10), snapshot(album.folder), []

    def lose(store, move):
        lost.append(move)
        if len(lost) == 9:
            raise SystemExit

    monkeypatch.setattr(applying, "note_moved", lose)
    with pytest.raises(SystemExit):
        album.cleanup.apply(plan)
    assert [(run.files, run.away) for run in album.cleanup.history()] == [(9, 9)]
    album.cleanup.undo()
    assert snapshot(album.folder) == before


def test_a_kill_between_the_move_and_its_record(album, own_trash):
    def killed_in(function, work):
        command = [sys.executable, "-c", KILLED, str(album.library.path), function, work]
        assert subprocess.run(command, check=False).returncode == 9

    album.scan(FILES | {"c/cat.jpg": CAT})
    before, groups = snapshot(album.folder), album.groups()
    killed_in("discard", "apply")
    assert [run.away for run in album.cleanup.history()] == [2]
    assert album.removals() == {"c/cat.jpg": "cat.jpg"}
    album.cleanup.undo()
    assert (snapshot(album.folder), album.groups()) == (before, groups)

    album.apply()
    killed_in("rename", "undo")
    assert [run.away for run in album.cleanup.history()] == [1, 0]
    album.cleanup.undo()
    assert (snapshot(album.folder), album.groups()) == (before, groups)
    assert not any(snapshot(own_trash.parent).values())
