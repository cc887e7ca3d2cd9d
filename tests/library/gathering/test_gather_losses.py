"""Nothing is lost, whatever happens while files travel."""

import errno
import os
import shutil
import sys
from dataclasses import replace
from itertools import count, product

import pytest

from photoclust.errors import PhotoclustError
from photoclust.files import copying
from photoclust.library.api import Library
from photoclust.runtime.tasks import Task
from photoclust.store.database import Store
from tests.library.gathering.home import Home, shot
from tests.trashing import snapshot

JULY = "2019/2019-07"
FILES = {"a.jpg": shot(1), "a.mov": b"clip", "b.jpg": shot(2)}
OLD = {f"old/{name}": data for name, data in FILES.items()}
TIDY = {f"tidy/{JULY}/{name}": data for name, data in FILES.items()}


class Killed(BaseException):
    pass


def killed_at(step, work):
    """From its `step`th change to a disk on, none takes effect. Returns whether it came to that."""
    steps = count()

    def fatal(real):
        def call(*values, **named):
            if next(steps) >= step:
                raise Killed
            return real(*values, **named)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in "link", "rename", "unlink", "fsync":
            patch.setattr(os, name, fatal(getattr(os, name)))
        writing, dying = Store.writing, fatal(Store.writing)
        patch.setattr(
            Store, "writing", lambda s: (writing if s.db.conn.in_transaction else dying)(s)
        )
        try:
            work()
        except Killed:
            return True
    return False


@pytest.mark.parametrize(
    ("stage", "how"),
    [("gather", "copy"), *product(["gather", "undo"], ["move", "move between volumes"])],
)
def test_a_kill_at_any_step(tmp_path, other_volume, how, stage):
    move = how != "copy"
    if "volumes" in how:
        other_volume()
    for step in count():
        (top := tmp_path / str(step) / "photos").mkdir(parents=True)
        with Library(top.parent / "library") as library:
            home = Home(top, library)
            home.scan(OLD)
            ids, plan, gathering = home.ids(), home.plan(move=move), library.gathering
            if stage == "gather":
                killed = killed_at(step, lambda: gathering.apply(plan, rescan=False))  # noqa: B023
            else:
                gathering.apply(plan)
                killed = killed_at(step, lambda: gathering.undo(rescan=False))  # noqa: B023
            seen = {name: data for name, data in home.files().items() if "/." not in name}
            assert seen.items() <= (OLD | TIDY).items()
            assert set(seen.values()) == set(FILES.values())
            if step % 2:  # the window scans before anything else
                library.scan(quick=True)
            if stage == "gather":
                home.gather(move=move)
                assert home.files() == (TIDY if move else OLD | TIDY)
                assert len(gathering.history()) == 1
            if move:
                library.undo()
                library.scan(quick=True)
                assert (home.files(), home.ids()) == (OLD, ids)
        if not killed:
            assert step > 5
            break


@pytest.mark.parametrize("across", [False, True])
def test_a_move_keeps_ids_and_undo_leaves_no_trace(home, other_volume, across):
    home.scan(OLD)
    if across:
        other_volume()
    before, ids, folders = snapshot(home.top / "old"), home.ids(), home.library.folders()
    home.gather(move=True)
    assert (home.files(), sorted(home.ids().values())) == (TIDY, sorted(ids.values()))
    assert sorted(map(home.name, home.library.undo().paths)) == sorted(OLD)
    after = snapshot(home.top / "old")
    assert {n: f[:2] for n, f in after.items()} == {n: f[:2] for n, f in before.items()}
    assert (home.ids(), home.library.folders()) == (ids, folders)
    assert (os.listdir(home.top / "tidy"), home.library.undo().paths) == ([], [])


def test_undo_takes_back_the_latest_of_clean_ups_and_moves(home):
    home.scan(OLD | {"old/z/b.jpg": shot(2), "old/z/b2.jpg": shot(2)})
    before, cleanup = home.files(), home.library.cleanup
    cleanup.apply(cleanup.plan_picked([(home.top / "old/z/b2.jpg", home.top / "old/b.jpg")]))
    home.gather(move=True)
    cleanup.apply(cleanup.plan())
    assert [len(home.library.undo().paths) for _ in range(4)] == [1, 3, 1, 0]
    assert home.files() == before


def test_a_move_only_copies_from_where_nothing_may_be_taken(home):
    kept = {"safe/a.jpg": shot(1), "safe/a.mov": b"clip", "My.photoslibrary/c.jpg": shot(3)}
    home.scan(kept | {"old/b.jpg": shot(2)})
    home.library.cleanup.set_role(home.top / "safe", "protected")
    before = home.files()
    home.gather(move=True)
    assert home.files() == kept | TIDY | {f"tidy/{JULY}/c.jpg": shot(3)}
    assert list(map(home.name, home.library.undo().paths)) == ["old/b.jpg"]
    assert home.files() == before


def test_undo_never_removes_a_copy_whose_original_has_gone_or_changed(home):
    home.scan({"safe/a.jpg": shot(1), "safe/c.jpg": shot(3), "old/b.jpg": shot(2)})
    home.library.cleanup.set_role(home.top / "safe", "protected")
    home.gather(move=True)
    os.remove(home.top / "safe/a.jpg")
    home.put({"safe/c.jpg": shot(4)})
    assert [home.name(each.path) for each in home.library.undo().failed] == ["safe/c.jpg"]
    assert sorted(home.files().values()) == sorted(map(shot, range(1, 5)))


def test_undo_overwrites_nothing_and_takes_new_sidecars_along(home):
    home.scan(OLD)
    home.gather(move=True)
    home.put({"old/a.mov": b"another", f"tidy/{JULY}/b.jpg.xmp": b"new"})
    undone = home.library.undo()
    assert sorted(home.name(each.path) for each in undone.failed) == ["old/a.jpg", "old/a.mov"]
    assert home.files("old") == {"a.mov": b"another", "b.jpg": shot(2), "b.jpg.xmp": b"new"}
    os.remove(home.top / "old/a.mov")
    home.library.undo()
    assert home.files() == OLD | {"old/b.jpg.xmp": b"new"}


def test_undo_waits_for_a_drive_but_not_for_a_file_that_was_deleted(home):
    home.scan(OLD | {"old/c.jpg": shot(3, "2020:01:01 10:00:00")})
    home.gather(move=True)
    os.rename(home.top / "tidy", home.top / "away")
    assert (len(home.library.undo().failed), home.gathering.history()[0].away) == (4, 4)
    os.rename(home.top / "away", home.top / "tidy")
    shutil.rmtree(home.top / "tidy/2020")
    assert (len(home.library.undo().failed), home.gathering.history()[0].away) == (1, 0)
    assert home.files() == OLD


def test_undo_follows_a_renamed_destination(home):
    home.scan({f"all/{name}": data for name, data in OLD.items()})
    before = home.files()
    home.gather(into="all/tidy", move=True)
    os.rename(home.top / "all/tidy", home.top / "all/Photos")
    home.library.scan(quick=True)
    home.library.undo()
    assert home.files() == before


@pytest.mark.parametrize(
    "change",
    [
        {"old/a.jpg": shot(7)},
        {f"tidy/{JULY}/a.mov": b"a stranger"},
        {"old/a.xmp": b"new"},
    ],
)
def test_a_bundle_that_changed_since_the_plan_stays_whole(home, change):
    home.scan(OLD | {"old/z/a.jpg": shot(1)})
    plan = home.plan(move=True)
    home.put(change)
    expected = home.files()
    expected[f"tidy/{JULY}/b.jpg"] = expected.pop("old/b.jpg")
    report = home.gathering.apply(plan)
    assert home.files() == expected
    assert home.whys(report) == dict.fromkeys(
        ["old/a.jpg", "old/a.mov", "old/z/a.jpg"], "UNAVAILABLE"
    )


def test_a_copy_that_comes_out_wrong_costs_nothing(home, other_volume, monkeypatch):
    home.scan(OLD)
    plan, real = home.plan(move=True), copying._digest
    other_volume()

    def read_back(path, check):
        return b"wrong" if os.path.getsize(path) == len(b"clip") else real(path, check)

    monkeypatch.setattr(copying, "_digest", read_back)
    report = home.gathering.apply(plan)
    assert set(home.files()) == {"old/a.jpg", "old/a.mov", f"tidy/{JULY}/b.jpg"}
    assert "failing" in home.reasons(report)["old/a.jpg"]


def test_a_full_disk_is_foreseen_or_survived(home, other_volume, monkeypatch):
    home.scan(OLD)
    plan = home.plan()
    assert (plan.needed, home.plan(move=True).needed) == (sum(map(len, FILES.values())), 0)
    with pytest.raises(PhotoclustError, match="The copies need"):
        home.gathering.apply(replace(plan, needed=2**60))
    assert not (home.top / "tidy").exists()
    other_volume()
    plan, real = home.plan(move=True), os.utime

    def fill(path, **named):
        if os.path.getsize(path) == len(FILES["b.jpg"]):
            raise OSError(errno.ENOSPC, "No space left on device")
        real(path, **named)

    with monkeypatch.context() as patch:
        patch.setattr(os, "utime", fill)
        report = home.gathering.apply(plan)
    assert "No space left" in report.stopped
    assert set(home.files()) == {f"tidy/{JULY}/a.jpg", f"tidy/{JULY}/a.mov", "old/b.jpg"}
    home.gather(move=True)
    assert (home.files(), len(home.library.undo().paths)) == (TIDY, 3)


def test_cancelling_keeps_whole_bundles(home, monkeypatch):
    home.scan(OLD)
    monkeypatch.setattr("photoclust.runtime.tasks.REPORT_SECONDS", 0)
    task = Task(lambda progress: progress.done and task.cancel())
    report = home.gathering.apply(home.plan(move=True), task)
    assert (report.cancelled, home.whys(report)) == (True, {"old/b.jpg": "UNAVAILABLE"})
    assert set(home.files("old")) == {"b.jpg"}


@pytest.mark.parametrize("deleted", ["tidy", "tidy/2019", f"tidy/{JULY}"])
def test_what_was_deleted_from_the_destination_is_brought_again(home, deleted):
    home.scan(OLD)
    home.gather()
    shutil.rmtree(home.top / deleted)
    home.library.scan(quick=True)
    home.gather()
    assert home.files() == OLD | TIDY


@pytest.mark.parametrize("across", [False, True])
def test_a_read_only_photo_moves_like_any_other(home, other_volume, across):
    home.put(OLD)
    os.chmod(home.top / "old/a.jpg", 0o444)
    home.scan({"old/b.jpg": shot(2)})
    if across:
        other_volume()
    home.gather(move=True)
    assert home.files() == TIDY
    home.library.undo()
    assert home.files() == OLD


def test_links_are_neither_followed_nor_broken(home):
    home.put(OLD | {"elsewhere/x.txt": b""})
    (home.top / "old/link.jpg").symlink_to(home.top / "old/b.jpg")
    home.scan({"old/c.jpg": shot(3, "2020:01:01 10:00:00")})
    (home.top / "tidy").mkdir()
    (home.top / "tidy/2020").symlink_to(home.top / "elsewhere")
    report = home.gather(move=True)
    assert home.files("old") == {
        "b.jpg": shot(2),
        "link.jpg": shot(2),
        "c.jpg": home.files()["old/c.jpg"],
    }
    assert (home.whys(report)["old/c.jpg"], len(home.files("elsewhere"))) == ("UNAVAILABLE", 1)


@pytest.mark.skipif(sys.platform != "linux", reason="sets an extended attribute")
def test_a_source_stays_if_its_tags_cannot_travel(home, other_volume, monkeypatch):
    home.scan({"old/a.jpg": shot(1), "old/b.jpg": shot(2)})
    try:
        for name in "ab":
            os.setxattr(home.top / f"old/{name}.jpg", "user.xdg.comment", name.encode())
    except OSError:
        pytest.skip("the file system has no attributes")
    other_volume()
    real = os.setxattr
    monkeypatch.setattr(os, "setxattr", lambda *values: values[2] == b"a" and real(*values))
    assert home.whys(home.gather(move=True)) == {"old/b.jpg": "RICHER"}
    assert set(home.files("old")) == {"b.jpg"}
    assert os.getxattr(home.top / f"tidy/{JULY}/a.jpg", "user.xdg.comment") == b"a"
