"""The folders and patterns that the user has excluded."""

import os
from collections.abc import Iterable

from photoclust.files.exclusions import Exclusions
from photoclust.store.database import Store

_TABLES = "excluded_folders", "excluded_patterns"


def read(store: Store) -> Exclusions:
    def of(table: str) -> tuple[str, ...]:
        rows = store.db.execute(f"SELECT DISTINCT * FROM {table} ORDER BY 1")
        return tuple(os.fsdecode(value) for (value,) in rows)

    return Exclusions(*map(of, _TABLES))


def save(store: Store, folders: Iterable[str], patterns: Iterable[str]) -> None:
    with store.writing() as db:
        for table, values in zip(_TABLES, (folders, patterns), strict=True):
            db.execute(f"DELETE FROM {table}")
            db.conn.executemany(f"INSERT INTO {table} VALUES (?)", zip(map(os.fsencode, values)))
