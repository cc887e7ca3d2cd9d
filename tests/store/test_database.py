import sqlite3
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlite_utils import Migrations

from photoclust.errors import PhotoclustError
from photoclust.files import volumes
from photoclust.store import catalog, catalog_updates, database
from photoclust.store.database import Store
from tests.systems import WINDOWS


@pytest.fixture
def root(tmp_path):
    """A closed library with one folder and one preview."""
    with closing(Store(tmp_path / "library")) as store, store.writing() as db:
        catalog_updates.insert_folder(store, b"/photos")
        db.execute("INSERT INTO previews VALUES (1, zeroblob(100000))")
    return store.root


def later_version(monkeypatch, step):
    later = Migrations("later")
    later()(step)
    monkeypatch.setattr(database, "USER_MIGRATIONS", [*database.USER_MIGRATIONS, later])


def snapshot(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


def overwrite(path, start, count):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xa5" * count)


@pytest.mark.skipif(WINDOWS, reason="Windows has no mode bits")
def test_the_library_is_private(root, tmp_path):
    (tmp_path / "made before").mkdir(mode=0o755)
    Store(tmp_path / "made before").close()
    for path in root, root / "library.db", root / "cache", tmp_path / "made before":
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_a_migration_follows_a_backup_and_its_library_is_refused_untouched(root, monkeypatch):
    with monkeypatch.context() as patch:
        later_version(patch, lambda db: db.execute("DELETE FROM folders"))
        Store(root).close()
    (backup,) = root.glob("library-backup-*.db")
    with closing(sqlite3.connect(backup)) as copy:
        assert copy.execute("SELECT path FROM folders").fetchall() == [(b"/photos",)]
    before = snapshot(root)
    with pytest.raises(PhotoclustError, match="newer version"):
        Store(root)
    assert snapshot(root) == before


def test_a_failed_migration_changes_nothing(root, monkeypatch):
    with monkeypatch.context() as patch:
        later_version(patch, lambda db: db.execute("DELETE FROM folders") and 1 / 0)
        with pytest.raises(ZeroDivisionError):
            Store(root)
    with closing(Store(root)) as store:
        assert catalog.folder_paths(store) == [b"/photos"]


def test_a_damaged_library_is_refused_untouched(root):
    overwrite(root / "library.db", 100, 3000)
    before = snapshot(root)
    with pytest.raises(PhotoclustError, match=r"library\.db is damaged"):
        Store(root)
    assert snapshot(root) == before


def test_a_place_that_cannot_hold_a_library(root):
    for path in root / "library.db", root / "library.db/inside":
        with pytest.raises(PhotoclustError, match="cannot be used"):
            Store(path)


def test_many_can_create_one_library_at_once(tmp_path):
    def count(_):
        with closing(Store(tmp_path / "library")) as store:
            return catalog.photo_count(store)

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(count, range(6))) == [0] * 6


def test_readers_see_only_finished_transactions(root):
    def write_and_fail():
        with store.writing():
            catalog_updates.insert_folder(store, b"/more")
            assert catalog.folder_paths(reader) == [b"/photos"]
            raise KeyError

    with closing(Store(root)) as store, closing(Store(root)) as reader:
        with pytest.raises(KeyError):
            write_and_fail()
        assert catalog.folder_paths(store) == [b"/photos"]


def test_a_cache_table_is_never_shadowed_by_a_new_one(root):
    with closing(Store(root)) as store, pytest.raises(sqlite3.DatabaseError, match="authorized"):
        store.db.table("previews").insert({"picture": 2})


def test_a_finished_thread_leaves_no_connection_open(root):
    connections = []
    with closing(Store(root)) as store:
        thread = threading.Thread(target=lambda: connections.append(store.db.conn))
        thread.start()
        thread.join()
        with pytest.raises(sqlite3.ProgrammingError, match="closed"):
            connections[0].execute("SELECT 1")


def journal_modes(root):
    with closing(Store(root)) as store:
        return {
            store.db.execute(f"PRAGMA {db}.journal_mode").fetchone()[0] for db in ("main", "cache")
        }


def test_a_library_on_a_network_drive_does_without_shared_memory(root, tmp_path, monkeypatch):
    assert journal_modes(root) == {"wal"}
    with monkeypatch.context() as patch:
        patch.setattr(volumes, "is_remote", lambda path: True)
        assert journal_modes(root) == journal_modes(tmp_path / "new") == {"delete"}
        with closing(Store(root)) as store, store.writing():
            catalog_updates.insert_folder(store, b"/more")
            assert not list(root.rglob("*-shm"))
    assert journal_modes(root) == {"wal"}
    with closing(Store(root)) as store:
        assert sorted(catalog.folder_paths(store)) == [b"/more", b"/photos"]


def test_a_library_that_is_open_keeps_its_journal(root, monkeypatch):
    with closing(Store(root)) as first:
        assert first.db.execute("SELECT count(*) FROM folders, previews").fetchone() == (1,)
        monkeypatch.setattr(volumes, "is_remote", lambda path: True)
        assert journal_modes(root) == {"wal"}
