"""The names that the user gave to groups."""

from collections.abc import Iterable
from typing import NamedTuple

from photoclust.store.database import Store


class NameRow(NamedTuple):
    kind: str
    picture: int
    naming: int  # shared by the pictures that were named together; later ones are higher
    name: str


def of_kind(store: Store, kind: str) -> dict[int, NameRow]:
    """By picture."""
    rows = store.db.execute("SELECT * FROM group_names WHERE kind = ?", [kind])
    return {row[1]: NameRow._make(row) for row in rows}


def exchange(store: Store, old: Iterable[NameRow], new: Iterable[NameRow]) -> None:
    with store.writing() as db:
        delete = "DELETE FROM group_names WHERE (kind, picture, naming, name) = (?, ?, ?, ?)"
        db.conn.executemany(delete, old)
        db.conn.executemany("REPLACE INTO group_names VALUES (?, ?, ?, ?)", new)
