"""Favourite and reject flags.

A favourite passes to its file's heir. A reject holds only for the file and the picture that it was
put on: rejecting a poor copy says nothing against the original.
"""

from collections.abc import Mapping
from typing import NamedTuple

from photoclust.model import Flag
from photoclust.store.database import Store
from photoclust.store.heirs import Heirs

_FLAGGED = "flags JOIN files ON id = file"
_REJECT = "flag = 'reject' AND flags.picture = files.picture"


class Rejected(NamedTuple):
    digests: frozenset[bytes]
    pictures: frozenset[int]


def current(store: Store) -> dict[int, Flag]:
    """By the id of a file that is in the library."""
    query = f"""SELECT file, flag FROM {_FLAGGED}
        WHERE state != 'missing' AND (flag = 'favourite' OR {_REJECT})"""
    named = {str(flag): flag for flag in Flag}
    found = {file: named[flag] for file, flag in store.db.execute(query)}
    return found | dict.fromkeys(_inherited(store).values(), Flag.FAVOURITE)


def rejected(store: Store) -> Rejected:
    """What the user has flagged as a reject or deleted, also long ago."""
    rows = store.db.execute(
        f"""SELECT digest, files.picture FROM {_FLAGGED} WHERE {_REJECT}
        UNION SELECT moves.digest, picture FROM moves JOIN files ON files.id = file
        WHERE NOT length(keeper) AND moves.state IN ('moved', 'gone')"""
    ).fetchall()
    return Rejected(frozenset(row[0] for row in rows), frozenset(row[1] for row in rows))


def save(store: Store, flags: Mapping[int, Flag | None]) -> None:
    """By file id. None takes a flag off."""
    with store.writing(cache=False) as db:
        overruled = [gone for gone, heir in _inherited(store).items() if heir in flags]
        db.conn.executemany("DELETE FROM flags WHERE file = ?", zip([*flags, *overruled]))
        db.conn.executemany(
            "INSERT INTO flags SELECT id, picture, ?2 FROM files WHERE id = ?1",
            [(file, flag) for file, flag in flags.items() if flag],
        )


def _inherited(store: Store) -> dict[int, int]:
    """The heir of each favourite that has gone."""
    heirs = Heirs(store)
    query = f"SELECT file FROM {_FLAGGED} WHERE state = 'missing' AND flag = 'favourite'"
    gone = store.db.execute(query).fetchall()
    return {file: heir for (file,) in gone if (heir := heirs.of(file))}
