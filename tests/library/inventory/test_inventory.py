import os
import shutil
import subprocess
import sys
import threading
from contextlib import closing
from datetime import datetime
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photoclust.errors import Cancelled, PhotoclustError
from photoclust.files import walking
from photoclust.files.content import digest_of_file
from photoclust.files.facts import Extra
from photoclust.library.inventory import folders, intake
from photoclust.model import Folder
from photoclust.runtime.locking import WAITING, sole_writer
from photoclust.runtime.tasks import Task
from photoclust.store import catalog, catalog_updates
from photoclust.store.database import Store
from tests import samples
from tests.library.inventory.scanning import Scanner
from tests.systems import WINDOWS, needs_pipes, odd_name

SCAN = """
import os, sys, pathlib
from photoclust.runtime import tasks
from photoclust.library.inventory import intake, updating
from photoclust.store.database import Store
def scan(**callbacks):
    store = Store(pathlib.Path(sys.argv[1]))
    return updating.update_inventory(store, sys.argv[2:], tasks.Task(**callbacks))
"""


@pytest.fixture(scope="module")
def scanner():
    with Scanner() as pool:
        yield pool


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "library")) as opened:
        yield opened


@pytest.fixture
def scan(scanner, store):
    scanner.store = store
    return scanner


def put(path, seed=0, **options):
    return samples.save(samples.painting(seed, (64, 48)), path, **{"format": "JPEG", **options})


def fill(folder, count):
    return [put(folder / f"{n}.jpg", n) for n in range(count)]


def counts(report):
    return report.photos, report.added, report.changed, report.missing


def ids(scan):
    return {name: photo.id for name, photo in scan.photos().items()}


def test_the_catalog_holds_what_was_read(scan, store, folder):
    first = put(folder / "a.jpg", 1, exif=samples.camera_exif(), comment="Hello")
    put(folder / "b.jpg", 1)
    put(folder / "deep/c.PNG", 2, format="PNG")
    assert counts(scan(folder)) == (3, 3, 0, 0)
    a, b, c = (scan.photos()[name] for name in ("a.jpg", "b.jpg", "c.PNG"))
    assert (a.path, a.size, a.width, a.height) == (str(first), first.stat().st_size, 64, 48)
    assert (a.taken, a.camera, c.format) == ("2021-06-14T12:30:00", "Maker Model 1", "PNG")
    assert a.modified == pytest.approx(first.stat().st_mtime, abs=1e-3)
    assert catalog.photos_of(store, [a.picture, 5]) == {a.picture: [a, b]}
    beyond = catalog.facts(store, a).extras_beyond(catalog.facts(store, b))
    assert beyond == {Extra.CAPTION, Extra.DATE, Extra.CAMERA}
    assert catalog.digests_of(store, [a]) == {a.id: digest_of_file(first)}
    pictures = catalog.pictures(store)
    assert pictures == sorted([a.picture, c.picture])
    assert list(map(len, catalog.tinies(store, pictures))) == [16 * 16 * 3] * 2
    assert catalog.preview(store, pictures[0]).startswith(b"\xff\xd8")
    assert catalog.folders(store) == [Folder(str(folder), 3, offline=False)]


def test_an_unchanged_rescan_reads_writes_and_imports_nothing(scan, store, folder):
    fill(folder, 3)
    (folder / "broken.jpg").write_text("no")
    (folder / "notes.txt").write_text("no")
    scan(folder)
    revision, written = catalog.revision(store), store.db.conn.total_changes
    assert counts(scan()) == (3, 0, 0, 0)
    assert (scan.read, catalog.revision(store)) == ([], revision)
    assert store.db.conn.total_changes == written
    program = SCAN + "print(scan().photos, *{'PIL.Image', 'cv2'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", program, store.root]).split() == [b"3"]


def test_new_files_are_announced_before_any_is_read(scan, store, folder):
    put(folder / "old.jpg")
    scan(folder)
    put(folder / "old.jpg", 1)
    os.utime(put(folder / "new.jpg", 2), (0, datetime(2020, 5, 6, 7).timestamp()))
    os.utime(put(folder / "ancient.jpg", 3), (0, 0))
    (folder / "notes.txt").write_text("no")
    told = []
    scan(task=Task(on_found=lambda photos: told.append((photos, catalog.photo_count(store)))))
    (((ancient, new), count),) = told
    assert (new.name, new.date, new.is_waiting, count) == (
        "new.jpg",
        "2020-05-06T07:00:00",
        True,
        1,
    )
    assert ancient.date.startswith("1970")
    assert not any(photo.is_waiting for photo in catalog.photos(store))


def test_changes_are_found_even_with_size_and_date_unchanged(scan, store, folder):
    edited, removed, touched = put(folder / "a.bmp", 1, format="BMP"), *fill(folder, 2)
    scan(folder)
    before, revision, status = scan.photos(), catalog.revision(store), edited.stat()
    put(edited, 2, format="BMP")
    if not WINDOWS:  # where Python tells when a file was made, in place of when it last changed
        os.utime(edited, ns=(status.st_atime_ns, status.st_mtime_ns))
    removed.unlink()
    os.utime(touched, (5, 5))
    assert counts(scan()) == (2, 0, 1, 1)
    after = scan.photos()["a.bmp"]
    assert (after.id, scan.decoded) == (before["a.bmp"].id, ["a.bmp"])
    assert after.picture != before["a.bmp"].picture
    assert catalog.revision(store) != revision
    catalog_updates.drop_unused(store)
    kept = {name for name, photo in before.items() if catalog.preview(store, photo.picture)}
    assert (kept, len(scan.photos())) == ({"1.jpg"}, 2)


def test_moved_files_keep_their_ids_and_are_not_decoded(scan, folder):
    a, b, c, d = fill(folder / "old", 4)
    scan(folder)
    before = ids(scan)
    a.rename(folder / "swap")
    b.rename(a)
    (folder / "swap").rename(b)
    shutil.copy(c, folder / "other drive.jpg")
    c.unlink()
    (folder / "old").rename(folder / "new")
    assert counts(scan()) == (4, 0, 0, 0)
    names = {"1.jpg": "0.jpg", "0.jpg": "1.jpg", "other drive.jpg": "2.jpg", "3.jpg": "3.jpg"}
    assert ids(scan) == {now: before[then] for now, then in names.items()}
    assert (scan.decoded, d.name in scan.read) == ([], False)


def test_a_file_moved_between_folders_that_are_scanned_apart_keeps_its_id(scan, folder):
    moved, _ = fill(folder / "a", 2)
    scan(folder / "a")
    before = ids(scan)
    (folder / "b").mkdir()
    moved.rename(folder / "b/0.jpg")
    assert counts(scan(folder / "b")) == (2, 0, 0, 0)
    assert ids(scan) == before


def test_a_file_that_comes_back_has_its_old_id(scan, store, folder, tmp_path):
    file, _ = fill(folder, 2)
    scan(folder)
    before = ids(scan)
    file.rename(tmp_path / "trashed")
    catalog_updates.mark_missing(store, [before["0.jpg"]])
    assert list(scan.photos()) == ["1.jpg"]
    (tmp_path / "trashed").rename(file)
    assert counts(scan()) == (2, 1, 0, 0)
    assert ids(scan) == before


def test_copies_are_decoded_once(scan, folder):
    data = put(folder / "first.jpg").read_bytes()
    for n in range(300):
        (folder / f"{n}.jpg").write_bytes(data)
    assert (scan(folder).photos, len(scan.decoded)) == (301, 1)


def test_a_picture_id_outlives_the_cache_and_the_decoder(scan, store, folder):
    fill(folder, 1)
    scan(folder)
    store.db.execute("UPDATE files SET picture = 77")  # as an earlier decoder might have had it
    store.close()
    shutil.rmtree(store.cache)
    with closing(Store(store.root)) as scan.store:
        assert counts(scan()) == (1, 0, 0, 0)
        assert catalog.pictures(scan.store) == [77]
        assert catalog.preview(scan.store, 77)


def test_odd_names(scan, folder):
    names = "😀.JPG", "a\nb.jpg", "<b>x.png", "=1+1.jpeg", "-r.heic", "\udce9.jpg", "x"
    names = list(map(odd_name, names))
    for seed, name in enumerate(names):
        put(folder / odd_name("\udcff%_") / name, seed)
    scan(folder)
    assert sorted(scan.photos()) == sorted(names)
    assert all(catalog.photo_at(scan.store, p.path) == p for p in scan.photos().values())


def test_what_is_not_a_photo(scan, folder):
    for name in (
        *("._a.jpg", "@eaDir/a.jpg", ".thumbnails/a.jpg", ".Trash-1000/files/a.jpg", "MVI.THM"),
        *("$RECYCLE.BIN/a.jpg", ".photoclust-quarantine-1/a.jpg", "Previews.lrdata/a.jpg"),
    ):
        put(folder / name)
    put(folder / "photo.jpg")
    (folder / "empty.jpg").touch()
    (folder / "notes.txt").write_text("Dear diary")
    (folder / "page.jpg").write_text("<html>")
    (folder / "film.MTS").write_text("G")
    (folder / "film.jpg").write_bytes(b"\0\0\0\x14ftypqt  ")
    (folder / ".far.jpg.icloud").write_text("stub")
    with closing(Store(folder / "library")) as scan.store:
        put(folder / "library/cache/a.jpg")
        assert (scan(folder).videos, list(scan.photos())) == (0, ["photo.jpg"])
        assert scan.skipped() == {
            "empty.jpg": "The file is empty",
            "far.jpg": "Stored in the cloud only; download it to have it scanned",
            "film.MTS": "The video file is damaged, or of an unsupported kind",
            "film.jpg": "The video file is damaged, or of an unsupported kind",
            "page.jpg": "Not a photo in a known format",
        }
        put(folder / "empty.jpg", 1)
        (folder / "page.jpg").unlink()
        skipped = [os.path.basename(each.path) for each in scan().skipped]
        assert skipped == ["far.jpg", "film.MTS", "film.jpg"]


@needs_pipes
def test_a_pipe_is_reported_and_never_opened(scan, folder):
    os.mkfifo(folder / "pipe.jpg")
    assert (scan(folder).photos, scan.skipped()) == (0, {"pipe.jpg": "Not a regular file"})


@pytest.mark.parametrize("flag", [{"st_flags": 0x40000000}, {"st_file_attributes": 0x400000}])
def test_a_cloud_placeholder_is_reported_and_never_opened(scan, folder, monkeypatch, flag):
    evicted, _ = fill(folder, 2)
    scan(folder)
    real = os.lstat
    stub = SimpleNamespace(st_mode=evicted.stat().st_mode, **flag)
    monkeypatch.setattr(os, "lstat", lambda p: stub if p == os.fsencode(evicted) else real(p))
    assert (scan().missing, scan.read) == (0, [])
    assert "cloud" in scan.skipped()["0.jpg"]
    assert scan.photos()["0.jpg"].offline


def test_one_file_under_many_names_is_one_photo(scan, store, folder, tmp_path):
    real = put(folder / "m/real.jpg")
    scan(folder)
    (folder / "a link.jpg").symlink_to(real)
    (folder / "a folder").symlink_to(real.parent)
    (folder / "m/loop").symlink_to(folder)
    (folder / "self").symlink_to("self")
    (folder / "a hard link.jpg").hardlink_to(real)
    (tmp_path / "alias").symlink_to(folder)
    (tmp_path / "second").mkdir()
    (tmp_path / "second/hard.jpg").hardlink_to(real)
    for added in [folder, folder], [folder / "m"], [tmp_path / "alias"], [tmp_path / "second"], []:
        assert counts(scan(*added)) == (1, 0, 0, 0)
        assert [photo.path for photo in scan.photos().values()] == [str(real)]
    assert (len(catalog.folders(store)), scan.skipped()) == (3, {})
    for name in "a link.jpg", "a hard link.jpg", "a folder/real.jpg":
        assert catalog.photo_at(store, folder / name).path == str(real)
    assert catalog.photo_at(store, folder / "none.jpg") is None


def test_a_link_never_stands_for_its_target(scan, folder, tmp_path):
    replaced = put(folder / "a.jpg")
    scan(folder)
    replaced.unlink()
    replaced.symlink_to(put(tmp_path / "outside/a.jpg"))
    (folder / "more").symlink_to(tmp_path / "outside")
    (folder / "dangling.jpg").symlink_to("nowhere")
    assert counts(scan()) == (0, 0, 0, 1)
    assert scan.skipped().keys() == {"a.jpg", "more", "dangling.jpg"}
    assert str(tmp_path / "outside") in scan.skipped()["more"]
    assert scan(tmp_path / "outside").photos == 1
    scan()
    assert scan.skipped().keys() == {"dangling.jpg"}


def test_a_folder_in_another_letter_case_is_the_same_folder(store, folder, monkeypatch):
    monkeypatch.setattr(os.path, "exists", lambda path: True)  # as where case is ignored
    assert folders.add_folder(store, folder.with_name("PHOTOS")) == str(folder)
    assert folders.add_folder(store, f"{folder}/") == str(folder)
    assert len(catalog.folders(store)) == 1


def test_folders_that_cannot_be_added_or_removed(scan, store, folder):
    problems = {
        folder / "typo": "There is no folder",
        put(folder / "a.jpg"): "is a file",
        store.root: "holds the library",
        "": "not a folder's name",
    }
    for path, message in problems.items():
        with pytest.raises(PhotoclustError, match=message):
            scan(folder, path)
    assert catalog.folders(store) == []
    with pytest.raises(PhotoclustError, match="not one of the library's folders"):
        folders.remove_folder(store, folder)


def test_removing_a_folder_keeps_what_another_holds(scan, store, folder):
    for seed, name in enumerate(["top.jpg", "in/in.jpg", "inner/inner.jpg", ".hidden/hidden.jpg"]):
        put(folder / name, seed)
    (folder / "empty.jpg").touch()
    assert scan(folder, folder / "in", folder / ".hidden").photos == scan(folder).photos == 4
    assert [each.photos for each in catalog.folders(store)] == [4, 1, 1]
    before = ids(scan)
    folders.remove_folder(store, folder)
    assert (scan.photos().keys(), scan.skipped()) == ({"in.jpg", "hidden.jpg"}, {})
    scan(folder)
    folders.remove_folder(store, folder / "in")
    assert ids(scan) == before


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_an_unplugged_drive_is_offline(scan, store, folder, tmp_path, mount_point_stays):
    fill(folder, 2)
    scan(folder)
    before = scan.photos()
    folder.rename(tmp_path / "away")
    if mount_point_stays:
        folder.mkdir()
    assert counts(scan()) == counts(scan(folder)) == (2, 0, 0, 0)
    assert scan.photos() == {name: photo._replace(offline=True) for name, photo in before.items()}
    assert catalog.folders(store)[0].offline
    catalog_updates.drop_unused(store)
    if mount_point_stays:
        folder.rmdir()
    (tmp_path / "away").rename(folder)
    assert (counts(scan()), scan.photos(), scan.read) == ((2, 0, 0, 0), before, [])


def test_a_drive_inside_a_folder_is_offline_but_an_emptied_folder_is_not(scan, store, folder):
    on_drive, deleted = put(folder / "drive/a.jpg", 1), put(folder / "plain/b.jpg", 2)
    scan(folder)
    store.db.execute(
        "UPDATE files SET mount = ? WHERE path = ?", [bytes(on_drive.parent), bytes(on_drive)]
    )
    on_drive.unlink()
    deleted.unlink()
    assert counts(scan()) == (1, 0, 0, 1)
    assert scan.photos()["a.jpg"].offline


@pytest.mark.skipif(not os.path.ismount("/dev/pts"), reason="needs a known mount point")
def test_a_drive_letter_without_its_drive_is_not_mounted(tmp_path, monkeypatch):
    monkeypatch.setattr(os.path, "ismount", lambda path: True)  # as on Windows, for any root
    assert walking.is_mounted(str(tmp_path))
    assert not walking.is_mounted(str(tmp_path / "Q"))


def test_mount_points_are_found():
    assert walking.mount_point(b"/dev/pts/any/folder") == b"/dev/pts"


def test_an_unreadable_folder_is_reported_and_its_photos_are_kept(scan, folder, monkeypatch):
    fill(folder / "locked", 1)
    scan(folder)
    real = os.listdir

    def listdir(path):
        if os.fsencode(path).endswith(b"locked"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "listdir", listdir)
        assert counts(scan()) == (1, 0, 0, 0)
    assert scan.skipped() == {"locked": "The folder cannot be read: Permission denied"}
    assert scan().skipped == []
    assert not scan.photos()["0.jpg"].offline


def test_faults_cost_one_file_and_only_passing_ones_are_tried_again(scan, folder):
    for seed, name in enumerate("abcdef"):
        put(folder / f"{name}.jpg", seed)
    shutil.copy(folder / "a.jpg", folder / "a.twin.jpg")
    shutil.copy(folder / "e.jpg", folder / "e.twin.jpg")
    scan(folder, a="crashes", b="forbidden", c="grows", d="vanishes", e="heavy", f="stumbles")
    assert scan.photos().keys() == {"e.jpg", "e.twin.jpg", "f.jpg"}
    assert scan.skipped() == {
        "a.jpg": "The decoder crashed on it",
        "a.twin.jpg": "The decoder crashed on it",
        "b.jpg": "Permission denied",
        "c.jpg": "The file was still being written; the next scan will read it",
    }
    assert counts(scan()) == (5, 2, 0, 0)
    assert (sorted(scan.read), len(scan.skipped())) == (["b.jpg", "c.jpg"], 2)


def test_a_photo_that_was_overwritten_with_rubbish_is_no_photo(scan, folder):
    (file,) = fill(folder, 1)
    scan(folder)
    file.write_bytes(bytes(100))
    assert counts(scan()) == (0, 0, 0, 1)
    assert list(scan.skipped()) == ["0.jpg"]


def test_photos_appear_during_a_scan_and_a_cancelled_one_resumes(scan, folder, monkeypatch):
    fill(folder, 20)
    monkeypatch.setattr(intake, "BATCH_SECONDS", 0)
    task = Task(on_change=lambda: len(scan.photos()) == 5 and task.cancel())
    with pytest.raises(Cancelled):
        scan(folder, task=task)
    assert (counts(scan()), len(scan.read)) == ((20, 15, 0, 0), 15)


def test_a_killed_scan_resumes(scan, store, folder):
    fill(folder, 10)
    program = SCAN + "intake.BATCH_SECONDS = 0\nscan(on_change=lambda: os._exit(9))"
    assert subprocess.run([sys.executable, "-c", program, store.root, folder]).returncode == 9
    assert (counts(scan()), len(scan.read)) == ((10, 9, 0, 0), 9)


def test_a_kill_between_the_two_databases_commits_is_made_good(scan, store, folder):
    fill(folder, 2)
    scan(folder)
    before = scan.photos()
    for table in "contents", "previews", "tinies":
        store.db.execute(f"DELETE FROM {table} WHERE picture = ?", [before["0.jpg"].picture])
    assert list(scan.photos()) == ["1.jpg"]
    scan()
    assert (scan.photos(), scan.decoded) == (before, ["0.jpg"])


def test_a_full_disk_is_a_clear_error_and_the_scan_resumes(scan, store, folder):
    fill(folder, 20)
    store.db.execute("PRAGMA cache.max_page_count = 1")
    with pytest.raises(PhotoclustError, match="disk is full"):
        scan(folder)
    store.db.execute("PRAGMA cache.max_page_count = 100000")
    assert scan().photos == 20


def test_a_second_writer_waits_or_is_told(scan, store, folder):
    fill(folder, 1)
    held, release, stages = threading.Event(), threading.Event(), []

    def hold():
        with closing(Store(store.root)) as other, sole_writer(other.root), sole_writer(other.root):
            held.set()
            release.wait(30)

    thread = threading.Thread(target=hold)
    thread.start()
    held.wait()
    with pytest.raises(PhotoclustError, match="Another scan or clean-up"):
        folders.remove_folder(store, folder)
    assert catalog.photos(store) == []
    task = Task(lambda progress: (stages.append(progress.stage), release.set()))
    assert (scan(folder, task=task).photos, stages[0]) == (1, WAITING)
    thread.join()


NAMES = st.sampled_from([f"{part}/{n}.jpg" for part in "ab" for n in range(3)])
ACTIONS = st.sampled_from(["write", "write", "move", "copy", "link", "delete", "scan", "scan a"])


@given(st.lists(st.tuples(ACTIONS, NAMES, NAMES, st.integers(0, 2)), min_size=5, max_size=25))
def test_after_any_changes_the_catalog_has_each_file_once(scanner, tmp_path_factory, steps):
    root = tmp_path_factory.mktemp("tree")
    for part in "ab":
        (root / part).mkdir()
        (root / part / "notes.txt").touch()
    with closing(Store(root / "library")) as scanner.store:
        for action, name, other, seed in steps:
            path, target = root / name, root / other
            if action == "write":
                put(path, seed)
            elif action.startswith("scan"):
                scanner(*(root / part for part in action[5:] or "ab"))
            elif path.exists() and path != target:
                target.unlink(missing_ok=True)
                does = {"move": os.rename, "copy": shutil.copy2, "link": os.link}
                does.get(action, lambda path, _: path.unlink())(path, target)
        scanner(root / "a", root / "b")
        photos = catalog.photos(scanner.store)
        files = {path.stat().st_ino for path in root.glob("?/*.jpg")}
        assert sorted(os.stat(photo.path).st_ino for photo in photos) == sorted(files)
        digests = {photo.id: digest_of_file(photo.path) for photo in photos}
        assert catalog.digests_of(scanner.store, photos) == digests
        assert not any(photo.offline for photo in photos)
