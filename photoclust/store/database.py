"""Opening a library folder: its two databases, their migrations, and transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from photoclust.store import catalog_schema, duplicates_schema, matches_schema

# What the user made cannot be rebuilt, so it never shares a file with what can.
USER_MIGRATIONS = [catalog_schema.user]
CACHE_MIGRATIONS = [catalog_schema.cache, duplicates_schema.cache, matches_schema.cache]
BUSY_SECONDS = 30


class Store:
    """A library folder. `db` sees the tables of both databases, and any thread may use it."""

    def __init__(self, root: Path) -> None:
        self.root, self.cache = root, root / "cache"
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.cache.mkdir(mode=0o700, exist_ok=True)
        self._user_path, self._cache_path = root / "library.db", self.cache / "cache.db"
        for path, sets in (self._user_path, USER_MIGRATIONS), (self._cache_path, CACHE_MIGRATIONS):
            with closing(self._connect(path)) as db:
                db.enable_wal()
                for migrations in sets:
                    migrations.apply(db)
        self._local = threading.local()
        self._opened: list[Database] = []

    @property
    def db(self) -> Database:
        if not hasattr(self._local, "db"):
            db = self._local.db = self._connect(self._user_path)
            db.execute("ATTACH DATABASE ? AS cache", [str(self._cache_path)])
            db.execute("PRAGMA cache.synchronous = NORMAL")
            self._opened.append(db)
        return self._local.db

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """A transaction. Keep it short: other writers wait for it."""
        db = self.db
        # A deferred transaction that reads first fails at once if another thread then writes.
        db.conn.execute("BEGIN IMMEDIATE")
        with db.conn:
            yield db

    def close(self) -> None:
        while self._opened:
            self._opened.pop().close()

    @staticmethod
    def _connect(path: Path) -> Database:
        connection = sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False)
        return Database(connection, execute_plugins=False)
