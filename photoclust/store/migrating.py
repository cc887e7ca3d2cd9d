"""Bringing one database file up to this version's schema."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from sqlite_utils import Database, Migrations

from photoclust.errors import PhotoclustError
from photoclust.files import volumes
from photoclust.logs import tolerating

BUSY_SECONDS = 30


def connect(path: Path | str) -> Database:
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False)
    return Database(connection, execute_plugins=False)


def is_current(path: Path, sets: Sequence[Migrations]) -> bool:
    """Only reads. Raises if a newer version has migrated the file."""
    if not path.exists():
        return False
    with closing(connect(path)) as db:
        applied = _applied(db)
    with closing(connect(":memory:")) as empty:
        known = {(each.name, step.name) for each in sets for step in each.pending(empty)}
    if applied - known:
        raise PhotoclustError(
            f"{path} belongs to a newer version of photoclust; update photoclust to open it"
        )
    return applied == known


def migrate(path: Path, sets: Sequence[Migrations], *, backup: bool) -> None:
    path.touch(mode=0o600)
    with closing(connect(path)) as db:
        if backup and (applied := _applied(db)):
            copy(path, path.with_name(f"{path.stem}-backup-{len(applied)}.db"))
        db.execute(f"PRAGMA journal_mode = {_journal_mode(path)}")
        with db.atomic():
            for migrations in sets:
                migrations.apply(db)


def suit_journal(path: Path) -> None:
    """For a file that may have been made, or last used, on another kind of drive."""
    # It fails on a file that is read-only or open elsewhere, and the next opening tries again.
    with (
        closing(sqlite3.connect(path, timeout=0)) as connection,
        tolerating(f"Setting the journal of {path}", sqlite3.OperationalError),
    ):
        connection.execute(f"PRAGMA journal_mode = {_journal_mode(path)}")


def _journal_mode(path: Path) -> str:
    """WAL keeps its index in shared memory, which two computers do not have."""
    return "DELETE" if volumes.is_remote(path) else "WAL"


def copy(source: Path, target: Path) -> None:
    target.touch(mode=0o600)
    with closing(connect(source)) as old, closing(connect(target)) as new:
        old.conn.backup(new.conn)


def _applied(db: Database) -> set[tuple[str, str]]:
    table = db.table(Migrations.migrations_table)
    return {(row["migration_set"], row["name"]) for row in table.rows} if table.exists() else set()
