"""The journal of gathers and imports. A transfer is written down before it is made, and after."""

import os
import time
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from photoclust.model import Role
from photoclust.store.database import Store

# "gone" was no longer at its target when it was to be taken back.
State = Literal["open", "done", "undoing", "undone", "gone"]
_LIVE = "files.state != 'missing'"
_AT_TARGET = f"(SELECT id FROM files WHERE path = target AND {_LIVE})"
_UNLINKED = "transfers.state = 'done' AND item = 1 AND file IS NULL"


class Entry(NamedTuple):
    """One file that was copied or moved."""

    id: int
    gather: int
    bundle: int  # shared by the files that belong together
    source: str
    target: str
    mount: str  # of the source
    move: bool
    item: bool  # a photo or a video, as against a companion
    size: int
    modified: int  # of the source, in nanoseconds
    state: State = "open"
    file: int | None = None  # the item's id at its target, once it has one


class Gather(NamedTuple):
    """One gather or import, in numbers of files."""

    id: int
    started: datetime
    destination: str
    imported: bool
    role: Role | None  # the destination's before, or None if the library did not have it
    files: int
    size: int  # bytes
    moved: int  # the others were copied
    away: int  # moved, and can be put back, as far as is known
    restored: int


def begin(store: Store, destination: str, role: Role | None, *, imported: bool) -> int:
    """One that was cut short goes on, so that one undo takes back all of it."""
    values = [time.time(), os.fsencode(destination), imported]
    with store.writing() as db:
        rows = db.execute(
            """UPDATE gathers SET started = ? WHERE destination = ? AND imported = ?
            AND NOT finished AND id = (SELECT max(id) FROM gathers) RETURNING id""",
            values,
        ).fetchall()
        if rows:
            return rows[0][0]
        added = db.execute("INSERT INTO gathers VALUES (NULL, ?, ?, ?, ?, 0)", [*values, role])
    return added.lastrowid or 0


def finish(store: Store, gather: int) -> None:
    with store.writing() as db:
        db.execute("UPDATE gathers SET finished = 1 WHERE id = ?", [gather])


def next_bundle(store: Store, gather: int) -> int:
    query = "SELECT coalesce(max(bundle), 0) + 1 FROM transfers WHERE gather = ?"
    return store.db.execute(query, [gather]).fetchall()[0][0]


def add(store: Store, entries: Iterable[Entry]) -> list[Entry]:
    """Returns them with their ids."""
    query, added = f"INSERT INTO transfers VALUES (NULL{', ?' * (len(Entry._fields) - 1)})", []
    with store.writing() as db:
        for entry in entries:
            values = *entry[1:3], *map(os.fsencode, entry[3:6]), *entry[6:]
            added.append(entry._replace(id=db.conn.execute(query, values).lastrowid or 0))
    return added


def update(store: Store, entries: Iterable[Entry], state: State) -> None:
    with store.writing() as db:
        db.conn.executemany(
            "UPDATE transfers SET state = ?, move = ?, file = ? WHERE id = ?",
            [(state, entry.move, entry.file, entry.id) for entry in entries],
        )


def drop(store: Store, entries: Iterable[Entry]) -> None:
    """For transfers that did not happen."""
    with store.writing() as db:
        db.conn.executemany("DELETE FROM transfers WHERE id = ?", [[each.id] for each in entries])


def link_files(store: Store) -> None:
    """Note the ids of the items that a scan has read since they arrived."""
    waiting = f"{_UNLINKED} AND {_AT_TARGET} IS NOT NULL"
    if store.db.execute(f"SELECT 1 FROM transfers WHERE {waiting} LIMIT 1").fetchall():
        with store.writing() as db:
            db.execute(f"UPDATE transfers SET file = {_AT_TARGET} WHERE {waiting}")


def entries_of(store: Store, gather: int) -> list[Entry]:
    return _entries(store, "gather = ? AND state != 'open'", [gather])


def unsettled(store: Store) -> list[Entry]:
    """Begun and not finished: under way, or cut short."""
    return _entries(store, "state IN ('open', 'undoing')")


def history(store: Store) -> list[Gather]:
    """The latest first."""
    rows = store.db.execute(
        """SELECT gather, started, destination, imported, role, count(*), sum(size), sum(move),
            sum(move AND state IN ('done', 'undoing')), sum(move AND state = 'undone')
        FROM transfers JOIN gathers ON gathers.id = gather WHERE state != 'open'
        GROUP BY gather ORDER BY gather DESC"""
    )
    return [
        Gather(gather, datetime.fromtimestamp(started), os.fsdecode(folder), bool(imported), *rest)
        for gather, started, folder, imported, *rest in rows
    ]


def was_added(store: Store, destination: str) -> bool:
    """It came into the library by being gathered into."""
    query = "SELECT 1 FROM gathers WHERE destination = ? AND role IS NULL"
    return bool(store.db.execute(query, [os.fsencode(destination)]).fetchall())


def gathered_files(store: Store) -> set[int]:
    """The ids of the items that a gather has put in place. Imports do not count."""
    return _files(store, "NOT imported")


def brought_files(store: Store) -> set[int]:
    return _files(store, "1")


def last_imported_files(store: Store) -> set[int]:
    """Of the last import that brought a photo or a video, and was not undone."""
    last = """SELECT max(id) FROM gathers WHERE imported AND EXISTS
        (SELECT 1 FROM transfers WHERE gather = gathers.id AND +state = 'done' AND item)"""
    return _files(store, f"gathers.id = ({last})")


def cleaned_up(store: Store) -> list[tuple[bytes, int, int]]:
    """The digest, picture and size of each file whose picture the user has cleaned away entirely.

    If another file with the picture was only lost, a card may hold the last of it.
    """
    return store.db.execute(
        """WITH away AS (SELECT * FROM moves WHERE state IN ('moved', 'gone') AND file IS NOT NULL)
        SELECT away.digest, picture, away.size FROM away JOIN files AS own ON own.id = file
        WHERE NOT EXISTS (SELECT 1 FROM files
            WHERE picture = own.picture AND id NOT IN (SELECT file FROM away))"""
    ).fetchall()


def _files(store: Store, condition: str) -> set[int]:
    query = f"""SELECT coalesce(file, {_AT_TARGET}) FROM gathers CROSS JOIN transfers
        ON gathers.id = gather WHERE +state = 'done' AND item AND {condition}"""
    return {file for (file,) in store.db.execute(query) if file}


def _entries(store: Store, condition: str, values: Sequence[object] = ()) -> list[Entry]:
    rows = store.db.execute(f"SELECT * FROM transfers WHERE {condition} ORDER BY id", values)
    return [
        Entry._make((*row[:3], *map(os.fsdecode, row[3:6]), *map(bool, row[6:8]), *row[8:]))
        for row in rows
    ]
