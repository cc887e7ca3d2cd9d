"""Opening a library folder: its two databases, transactions, and what can go wrong with them."""

import errno
import sqlite3
import sys
import threading
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock
from sqlite_utils import Database

from photoclust.errors import PhotoclustError
from photoclust.logs import log, tolerating
from photoclust.store import (
    albums_schema,
    catalog_schema,
    cleanup_schema,
    dates_schema,
    duplicates_schema,
    exclusions_schema,
    gathers_schema,
    matches_schema,
    migrating,
    review_schema,
    scenes_schema,
    search_schema,
    sidecars_schema,
    unchecked_schema,
    upkeep_schema,
    video_schema,
)

# What the user made cannot be rebuilt, so it never shares a file with what can.
USER_MIGRATIONS = [
    catalog_schema.user,
    matches_schema.user,
    review_schema.user,
    cleanup_schema.user,
    albums_schema.user,
    exclusions_schema.user,
    sidecars_schema.user,
    dates_schema.user,
    gathers_schema.user,
]
CACHE_MIGRATIONS = [
    catalog_schema.cache,
    duplicates_schema.cache,
    matches_schema.cache,
    review_schema.cache,
    upkeep_schema.cache,
    video_schema.cache,
    search_schema.cache,
    cleanup_schema.cache,
    dates_schema.cache,
    scenes_schema.cache,
    unchecked_schema.cache,
]

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_DISK_FULL = "its disk is full; free some space and try again"
_CAUSES = {
    sqlite3.SQLITE_FULL: _DISK_FULL,
    sqlite3.SQLITE_IOERR: "its disk is full, failing or unplugged",
    sqlite3.SQLITE_READONLY: "it is read-only",
    sqlite3.SQLITE_CANTOPEN: "its files cannot be opened",
    sqlite3.SQLITE_BUSY: "another program is writing to it",
}


Damaged = Literal["database", "index", "preview", "description"]


class DamagedCache(PhotoclustError):
    """Something in the cache folder cannot be read. `store.damage` clears it away."""

    def __init__(self, what: Damaged, picture: int = 0) -> None:
        super().__init__("The library's cache is damaged; delete its cache folder and scan again")
        self.what, self.picture = what, picture


class Store:
    """A library folder. `db` sees the tables of both databases, and any thread may use it."""

    def __init__(self, root: Path) -> None:
        self.root, self.cache = root, root / "cache"
        self._user_path, self.cache_path = root / "library.db", self.cache / "cache.db"
        self._rewrite_lock = self.cache / "rewrite.lock"
        self._local = threading.local()
        self._generation = 0  # of the cache's file
        self._connections: weakref.WeakSet[_Connection] = weakref.WeakSet()
        self._lock = threading.Lock()
        self.opened_damaged = False
        try:
            with self.explained():
                self._prepare()
        except DamagedCache:
            log.info("The cache's database cannot be opened")
            self.opened_damaged = True
        except OSError as error:
            exists = isinstance(error, FileExistsError)
            raise self._unusable("it is not a folder" if exists else str(error.strerror)) from error

    @property
    def db(self) -> Database:
        """This thread's connection, which closes when the thread ends."""
        if getattr(self._local, "generation", None) != self._generation:
            connection = _Connection(self._user_path)
            connection.db.execute("ATTACH DATABASE ? AS cache", [str(self.cache_path)])
            connection.db.execute("PRAGMA cache.synchronous = NORMAL")
            connection.db.conn.set_authorizer(_no_new_tables)
            self._local.connection, self._local.generation = connection, self._generation
            with self._lock:
                self._connections.add(connection)
        return self._local.connection.db

    @contextmanager
    def writing(self, *, cache: bool = True) -> Iterator[Database]:
        """A transaction, or a part of the one under way. Keep it short: other writers wait.

        One that leaves the `cache` alone need not wait while that is being rewritten.
        """
        with self.explained():
            db = self.db
            if db.conn.in_transaction:
                yield db
                return
            if cache and self._rewrite_lock.exists():
                with FileLock(self._rewrite_lock):
                    pass
            # A deferred transaction that reads first fails at once if another thread then writes.
            db.conn.execute("BEGIN IMMEDIATE" if cache else "BEGIN")
            with db.conn:
                if not cache:
                    db.conn.execute("DELETE FROM revision WHERE 0")  # locks library.db alone
                yield db

    @contextmanager
    def rewriting_cache(self) -> Iterator[None]:
        """Meanwhile, its writers wait for as long as it takes, and do not give up."""
        with FileLock(self._rewrite_lock):
            yield
        with tolerating("Removing a lock's file", OSError):  # so that writers need not look at it
            self._rewrite_lock.unlink(missing_ok=True)

    def close(self) -> None:
        with self._lock:
            for connection in list(self._connections):
                connection.close()

    def _prepare(self) -> None:
        if migrating.is_current(self._user_path, USER_MIGRATIONS) and migrating.is_current(
            self.cache_path, CACHE_MIGRATIONS
        ):
            for path in self._user_path, self.cache_path:
                migrating.suit_journal(path)
            return
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not any(self.root.iterdir()):  # a folder that holds other things keeps its permissions
            self.root.chmod(0o700)
        with FileLock(self.root / "schema.lock"):
            if not migrating.is_current(self._user_path, USER_MIGRATIONS):
                migrating.migrate(self._user_path, USER_MIGRATIONS, backup=True)
            self.cache.mkdir(mode=0o700, exist_ok=True)
            if not migrating.is_current(self.cache_path, CACHE_MIGRATIONS):
                migrating.migrate(self.cache_path, CACHE_MIGRATIONS, backup=False)
                # A library with photos and no contents has lost its cache.
                self.db.execute(
                    """INSERT INTO rebuild_due SELECT 0 FROM files
                    WHERE state != 'missing' AND NOT EXISTS (SELECT 1 FROM contents) LIMIT 1"""
                )

    def replace_cache(self, source: Path) -> None:
        """Overwrite the cache's database, however damaged, in a way that connections follow."""
        try:
            migrating.copy(source, self.cache_path)
        except sqlite3.DatabaseError as error:
            if _code(error) not in (*_DAMAGE, sqlite3.SQLITE_READONLY):
                raise
            log.info("The cache's database gets a new file: %s", error)
            # Even its header is gone. Each thread connects anew.
            if sys.platform == "win32":  # where an open file cannot be removed
                self.close()
            for ending in ("", "-wal", "-shm"):
                Path(f"{self.cache_path}{ending}").unlink(missing_ok=True)
            migrating.copy(source, self.cache_path)
            self._generation += 1
        self.opened_damaged = False

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns failures of the storage into clear errors, or `DamagedCache`."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            if _code(error) in _DAMAGE:
                raise self._damage() from error
            if _code(error) in _CAUSES:
                raise self._unusable(_CAUSES[_code(error)]) from error
            raise
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise self._unusable(_DISK_FULL) from error
            raise

    def _damage(self) -> PhotoclustError:
        try:
            with closing(migrating.connect(self._user_path)) as db:
                intact = db.execute("PRAGMA quick_check").fetchall() == [("ok",)]
        except sqlite3.DatabaseError:
            intact = False
        if intact:
            return DamagedCache("database")
        return self._unusable("library.db is damaged; restore it from a backup, or move it away")

    def _unusable(self, cause: str) -> PhotoclustError:
        return PhotoclustError(f"The library in {self.root} cannot be used: {cause}")


class _Connection:
    def __init__(self, path: Path) -> None:
        self.db = migrating.connect(path)
        self.close = weakref.finalize(self, self.db.close)
        self.close.atexit = False  # a daemon thread may still be using it


def _no_new_tables(action: int, *names: str | None) -> int:
    """`db.table(name).insert` does not see the cache's tables, and would make one in library.db."""
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_CREATE_TABLE else sqlite3.SQLITE_OK


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
