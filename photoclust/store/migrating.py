"""Bringing one database file up to this version's schema."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from sqlite_utils import Database, Migrations

from photoclust.errors import PhotoclustError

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
        db.enable_wal()
        with db.atomic():
            for migrations in sets:
                migrations.apply(db)


def copy(source: Path, target: Path) -> None:
    target.touch(mode=0o600)
    with closing(connect(source)) as old, closing(connect(target)) as new:
        old.conn.backup(new.conn)


def _applied(db: Database) -> set[tuple[str, str]]:
    table = db.table(Migrations.migrations_table)
    return {(row["migration_set"], row["name"]) for row in table.rows} if table.exists() else set()
