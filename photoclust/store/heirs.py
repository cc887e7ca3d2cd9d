"""Which file takes over the albums and the favourite flag of one that has gone.

Nothing is rewritten when a file goes, so all is as it was once the file is back.
"""

from collections.abc import Iterable

from photoclust.model import SPARE, Photo
from photoclust.store import duplicates
from photoclust.store.database import Store

_HERE = "state != 'missing'"


class Heirs:
    """Looks each file up once, so it suits one question."""

    def __init__(self, store: Store) -> None:
        self._read = store.db.conn.execute
        self._found: dict[int, int | None] = {}

    def of(self, file: int) -> int | None:
        """The file itself while it is there, else its keeper, else any with the same picture."""
        if file not in self._found:
            self._found[file] = self._find(file)
        return self._found[file]

    def _find(self, file: int) -> int | None:
        pictures: dict[int, int] = {}  # of each file along the line
        query = (
            f"SELECT picture, {_HERE}, heir FROM files LEFT JOIN heirs ON file = id WHERE id = ?"
        )
        while file not in pictures and (rows := self._read(query, [file]).fetchall()):
            pictures[file], is_here, heir = rows[0]
            if is_here:
                return file
            file = heir
        query = f"SELECT min(id) FROM files WHERE picture = ? AND {_HERE}"
        twins = (self._read(query, [picture]).fetchall()[0][0] for picture in pictures.values())
        return next(filter(None, twins), None)


def note_keepers(store: Store) -> None:
    """Make each spare file's keeper its heir, in case it is removed by other means than ours."""
    with store.writing() as db:
        db.execute(
            f"DELETE FROM heirs WHERE (SELECT {_HERE} FROM files WHERE id = file)",
        )
        rows = [(r.file, r.reference) for r in duplicates.members(store) if r.relation in SPARE]
        db.conn.executemany("REPLACE INTO heirs VALUES (?, ?)", rows)


def note_removals(store: Store, pairs: Iterable[tuple[Photo, Photo]]) -> None:
    """Each first photo is about to go for the second, which inherits if it is a duplicate."""
    group = {row.file: row.group for row in duplicates.members(store)}
    rows = [
        (photo.id, keeper.id)
        for photo, keeper in pairs
        if photo.id != keeper.id
        and (photo.picture == keeper.picture or group.get(photo.id, -1) == group.get(keeper.id))
    ]
    with store.writing() as db:
        db.conn.executemany("REPLACE INTO heirs VALUES (?, ?)", rows)
