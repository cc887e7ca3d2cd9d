"""Clearing away what is damaged in the cache, and no more. For the holder of the write lock."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlite_utils import Database, Migrations

from photoclust.logs import log, tolerating
from photoclust.store import catalog_updates, database, index_checksums, migrating, parts
from photoclust.store.database import DamagedCache, Store

# Tables whose rows stand alone, so that a bad page costs only the rows on it; with their keys.
_BY_FILE = {
    "footage": "digest",
    "contents": "digest",
    "statements": "digest",
    "previews": "picture",
    "tinies": "picture",
    "descriptions": "picture",
}


def discard(store: Store, damage: DamagedCache) -> None:
    """What goes is due to be rebuilt, which `rebuild_due` tells until a scan has done that."""
    if damage.what == "database":
        _salvage(store)
    with store.writing() as db:
        if damage.what == "preview":
            catalog_updates.forget_reading(store, damage.picture)
        elif damage.what == "description":
            db.execute("DELETE FROM descriptions WHERE picture = ?", [damage.picture])
        for folder in damaged_index_folders(store):
            for table in index_checksums.TABLES:
                db.execute(f"DELETE FROM {table} WHERE name = ?", [folder])
            for table in "segments", "synonyms":
                db.execute(f"DELETE FROM {table} WHERE vocabulary = ?", [folder])
        db.execute("DELETE FROM milestones")
        db.execute("INSERT INTO rebuild_due VALUES (?)", [not was_fully_scanned(store)])


def damaged_index_folders(store: Store) -> set[str]:
    named = index_checksums.named_folders(store)
    failed = {folder for folder in named if index_checksums.is_intact(store, folder) is False}
    return failed & index_checksums.named_folders(store)  # a scan may have merged some away


def was_fully_scanned(store: Store) -> bool:
    described = store.db.execute("SELECT count(*) FROM descriptions").fetchall()[0][0]
    return bool(described) or index_checksums.index_folder(store).exists()


def has_unread_files(store: Store) -> bool:
    """The cache lacks a photo that could be read: a scan of other folders has not rebuilt it."""
    return bool(
        store.db.execute(
            """SELECT 1 FROM files WHERE state = 'present'
            AND digest NOT IN (SELECT digest FROM contents) LIMIT 1"""
        ).fetchall()
    )


def rebuild_due(store: Store) -> bool | None:
    """Whether a quick scan will do, or None if nothing is due."""
    quick = store.db.execute("SELECT min(quick) FROM rebuild_due").fetchall()[0][0]
    return None if quick is None else bool(quick)


def note_rebuilt(store: Store, *, quick: bool) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM rebuild_due WHERE quick OR NOT ?", [quick])


def _salvage(store: Store) -> None:
    """Copy all that can still be read to a new database, which then takes the old one's place."""
    with TemporaryDirectory(dir=store.cache) as folder:
        fresh = Path(folder, "salvaged.db")
        migrating.migrate(fresh, database.CACHE_MIGRATIONS, backup=False)
        with (
            closing(migrating.connect(fresh)) as new,
            closing(migrating.connect(store.cache_path)) as old,
            closing(migrating.connect(store.root / "library.db")) as user,
        ):
            with tolerating("Opening the damaged cache", sqlite3.DatabaseError):
                old.execute("PRAGMA writable_schema = ON")  # reads a file that was cut short
            tables = set(new.table_names()) - {Migrations.migrations_table}
            lost = {table for table in tables if not _copied(old, new, table)}
            for table in lost & _BY_FILE.keys():
                for key in user.execute(f"SELECT DISTINCT {_BY_FILE[table]} FROM files"):
                    _copied(old, new, table, f"WHERE {_BY_FILE[table]} = ?", key)
            new.execute(
                """DELETE FROM contents WHERE picture NOT IN (SELECT picture FROM previews)
                OR picture NOT IN (SELECT picture FROM tinies)
                OR method > 1 AND digest NOT IN (SELECT digest FROM statements)
                OR duration IS NOT NULL AND digest NOT IN (SELECT digest FROM footage)"""
            )
        store.replace_cache(fresh)
    log.info("The cache has lost rows of: %s", ", ".join(sorted(lost)) or "no table")
    # Without the settings that they were made with, descriptions mean nothing.
    unexplained = {parts.Part.DESCRIPTIONS} if "applied_settings" in lost else set()
    for part in parts.holding(lost - _BY_FILE.keys()) | unexplained:
        parts.drop(store, part)


def _copied(
    old: Database, new: Database, table: str, condition: str = "", values: tuple[object, ...] = ()
) -> bool:
    with new.atomic():
        try:
            rows = old.execute(f"SELECT * FROM {table} {condition}", values)
            names = [f'"{column[0]}"' for column in rows.description]
            into = f"{table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
            new.conn.executemany(f"INSERT OR IGNORE INTO {into}", rows)
        except sqlite3.DatabaseError as error:
            if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_FULL:
                raise
            return False
    return True
