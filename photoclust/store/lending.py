"""Lending a library's files to a scratch library, with what has been read from them."""

import json
from collections.abc import Collection, Iterable

from photoclust.store import catalog_updates
from photoclust.store.catalog_updates import CatalogUpdate, FileRow
from photoclust.store.database import Store

_READINGS = {
    "digest": ["contents", "statements", "footage"],
    "picture": ["previews", "tinies"],
}
_PAIRS = "preview_changes", "copy_comparisons"
_LENT = "IN (SELECT value FROM json_each(?1))"


def lend(library: Store, scratch: Store, rows: Iterable[FileRow]) -> None:
    """Those that the scratch library has already are passed over."""
    known = {row.path for row in catalog_updates.file_rows(scratch) if row.state != "missing"}
    new = [row._replace(id=None) for row in rows if row.path not in known]
    if not new:
        return
    with scratch.writing():
        for column, tables in _READINGS.items():
            for key in {getattr(row, column) for row in new}:
                for table in tables:
                    _copy(library, scratch, table, f"{column} = ?", key)
        pictures = json.dumps([row.picture for row in new])
        for table in _PAIRS:
            _copy(library, scratch, table, f"a {_LENT} AND +b {_LENT}", pictures)
        catalog_updates.save(scratch, CatalogUpdate(files=new))


def _copy(library: Store, scratch: Store, table: str, condition: str, key: object) -> None:
    for row in library.db.conn.execute(f"SELECT * FROM {table} WHERE {condition}", [key]):
        scratch.db.conn.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def keep_only(scratch: Store, folders: Collection[bytes], gone: Iterable[FileRow]) -> None:
    """Give it these folders, and forget the files that are `gone`."""
    with scratch.writing() as db:
        db.execute("DELETE FROM folders")
        db.conn.executemany("INSERT INTO folders (path) VALUES (?)", zip(folders))
        rows = [row._replace(state="missing") for row in gone]
        catalog_updates.save(scratch, CatalogUpdate(files=rows))
        db.execute("DELETE FROM files WHERE state = 'missing'")
