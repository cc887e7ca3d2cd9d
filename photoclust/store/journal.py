"""The journal of clean-ups. A move is written down before it is made, and again after.

Only the first note has to reach the disk in time: the files show what became of an open entry.
"""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Literal, NamedTuple

from photoclust.errors import PhotoclustError
from photoclust.files.trash import QUARANTINE, Identity
from photoclust.logs import tolerating
from photoclust.store.database import Store

ANNOUNCED = 32  # photos whose moves are written down with one wait for the disk
# "gone" is no longer in the trash, and not back either.
State = Literal["moving", "moved", "restoring", "restored", "gone"]


class Batch(NamedTuple):
    id: int
    started: float  # seconds since the epoch

    @property
    def name(self) -> str:
        """Of its folder in a quarantine. In UTC, so that it is the same after a journey."""
        return time.strftime(f"%Y-%m-%d clean-up {self.id}", time.gmtime(self.started))


class Move(NamedTuple):
    id: int
    cleanup: int
    file: int | None  # None for a companion
    path: str
    keeper: str
    mount: str
    place: str  # in the trash or a quarantine; empty while that is not known
    state: State
    identity: Identity


class Run(NamedTuple):
    """One clean-up, in numbers of files."""

    id: int
    started: datetime
    files: int
    size: int  # bytes
    away: int  # in the trash or a quarantine, as far as is known
    restored: int

    @property
    def gone(self) -> int:
        return self.files - self.away - self.restored


def begin(store: Store) -> Batch:
    with store.writing() as db:
        db.execute("DELETE FROM cleanups WHERE id NOT IN (SELECT cleanup FROM moves)")
        rows = db.execute("INSERT INTO cleanups (started) VALUES (?) RETURNING *", [time.time()])
        return Batch(*rows.fetchall()[0])


def batch(store: Store, cleanup: int) -> Batch:
    return Batch(*store.db.execute("SELECT * FROM cleanups WHERE id = ?", [cleanup]).fetchall()[0])


def add(store: Store, move: Move) -> Move:
    """Returns it with its id."""
    paths = map(os.fsencode, (move.path, move.keeper, move.mount, move.place))
    with store.writing() as db:
        cursor = db.execute(
            "INSERT INTO moves VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [move.cleanup, move.file, *paths, move.state, *move.identity],
        )
    return move._replace(id=cursor.lastrowid or 0)


def update(store: Store, move: Move, state: State) -> None:
    with store.writing() as db:
        values = [state, os.fsencode(move.place), move.id]
        db.execute("UPDATE moves SET state = ?, place = ? WHERE id = ?", values)


@contextmanager
def unsynced(store: Store) -> Iterator[None]:
    """What this thread writes meanwhile outlasts a kill at once, and a power cut once a later
    write has been synced. Only WAL mode can put a sync off without any risk to the database."""
    (usual,) = store.db.execute("PRAGMA main.synchronous").fetchone()
    if store.db.execute("PRAGMA main.journal_mode").fetchone() == ("wal",):
        store.db.execute("PRAGMA main.synchronous = NORMAL")
    try:
        yield
    finally:
        store.db.execute(f"PRAGMA main.synchronous = {usual}")


def sync(store: Store) -> None:
    """Bring what was written `unsynced` to the disk."""
    with tolerating("Syncing the journal", PhotoclustError), store.explained():
        store.db.execute("PRAGMA main.wal_checkpoint(PASSIVE)").fetchall()


def relocate(store: Store, move: Move) -> None:
    """Its paths have changed, and nothing else."""
    paths = map(os.fsencode, (move.path, move.keeper, move.mount, move.place))
    with store.writing() as db:
        query = "UPDATE moves SET (path, keeper, mount, place) = (?, ?, ?, ?) WHERE id = ?"
        db.execute(query, [*paths, move.id])


def unrestored(store: Store) -> list[Move]:
    return _moves(store, "state != 'restored'")


def one_from_each_quarantine(store: Store) -> list[Move]:
    latest = """SELECT max(id) FROM moves WHERE state != 'restored' AND instr(place, ?1)
        GROUP BY substr(place, 1, instr(place, ?1))"""
    return _moves(store, f"id IN ({latest})", [QUARANTINE.encode()])


def drop(store: Store, move: Move) -> None:
    """For a move that did not happen."""
    with store.writing() as db:
        db.execute("DELETE FROM moves WHERE id = ?", [move.id])


def moves_of(store: Store, cleanup: int) -> list[Move]:
    return _moves(store, "cleanup = ?", [cleanup])


def unsettled(store: Store) -> list[Move]:
    """Begun and not finished: under way, or cut short."""
    return _moves(store, "state IN ('moving', 'restoring')")


def places(store: Store, *, quarantined: bool = False) -> set[str]:
    """Where the files that are away were put."""
    query = "SELECT place FROM moves WHERE state = 'moved' AND (NOT ? OR instr(place, ?))"
    rows = store.db.execute(query, [quarantined, QUARANTINE.encode()])
    return {os.fsdecode(place) for (place,) in rows}


def runs(store: Store) -> list[Run]:
    """The latest first."""
    rows = store.db.execute(
        """SELECT cleanup, started, count(*), sum(size), sum(state IN ('moved', 'restoring')),
            sum(state = 'restored')
        FROM moves JOIN cleanups ON cleanups.id = cleanup WHERE state != 'moving'
        GROUP BY cleanup ORDER BY cleanup DESC"""
    )
    return [Run(run, datetime.fromtimestamp(started), *rest) for run, started, *rest in rows]


def _moves(store: Store, condition: str, values: Sequence[object] = ()) -> list[Move]:
    rows = store.db.execute(f"SELECT * FROM moves WHERE {condition} ORDER BY id", values)
    return [
        Move._make((*row[:3], *map(os.fsdecode, row[3:7]), row[7], Identity(*row[8:])))
        for row in rows
    ]
