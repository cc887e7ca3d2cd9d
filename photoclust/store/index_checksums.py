"""Telling whether the index's files are still as they were written."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from photoclust.errors import Unreadable
from photoclust.files.content import digest_of_file
from photoclust.files.walking import Stamp, stamp_of
from photoclust.logs import log
from photoclust.store.database import Store

TABLES = "vocabularies", "segments", "synonyms"  # each row names a folder of arrays
# A larger file is read whole only if its size or date has changed: a search would wait for it.
ALWAYS_READ_BYTES = 64_000_000


def index_folder(store: Store) -> Path:
    return store.cache / "index"


def named_folders(store: Store) -> set[str]:
    return {name for table in TABLES for (name,) in store.db.execute(f"SELECT name FROM {table}")}


def record(store: Store, paths: Iterable[Path]) -> None:
    rows = [(p.parent.name, p.name, *stamp_of(p.stat())[:2], digest_of_file(p)) for p in paths]
    with store.writing() as db:
        db.conn.executemany("REPLACE INTO index_checksums VALUES (?, ?, ?, ?, ?)", rows)


def is_intact(store: Store, folder: str) -> bool | None:
    """None for a folder that has no checksums."""
    query = "SELECT file, size, modified, digest FROM index_checksums WHERE folder = ?"
    rows = store.db.execute(query, [folder]).fetchall()
    try:
        for file, size, modified, digest in rows:
            stamp = stamp_of((path := index_folder(store) / folder / file).stat())
            trusted = size > ALWAYS_READ_BYTES and stamp[:2] == (size, modified)
            if not trusted and _digest(path, stamp) != digest:
                return False
            if stamp.modified != modified:  # the library was copied
                record(store, [path])
    except (FileNotFoundError, NotADirectoryError, Unreadable) as error:
        log.info("The index's folder %s cannot be read: %s", folder, error)
        return False
    return True if rows else None


def condemn(store: Store, folder: str) -> None:
    """Make a folder fail its check from now on."""
    with store.writing() as db:
        db.execute("REPLACE INTO index_checksums VALUES (?, 'condemned', 0, 0, x'')", [folder])


def forget_all_but(store: Store, folders: set[str]) -> None:
    known = {name for (name,) in store.db.execute("SELECT folder FROM index_checksums")}
    with store.writing() as db:
        db.conn.executemany("DELETE FROM index_checksums WHERE folder = ?", zip(known - folders))


@lru_cache(maxsize=1024)
def _digest(path: Path, stamp: Stamp) -> bytes:
    return digest_of_file(path)
