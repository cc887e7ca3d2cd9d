"""What the user said about pairs of pictures."""

import json
from collections.abc import Iterable, Mapping

from photoclust.grouping.constraints import Verdict
from photoclust.store.database import Store

_HAS_FILE = "EXISTS (SELECT 1 FROM files WHERE files.picture = {} AND state != 'missing')"
_JUDGED = "SELECT a AS picture FROM verdicts UNION SELECT b FROM verdicts"


def different(store: Store) -> set[tuple[int, int]]:
    """The pairs of pictures marked as different, the lower id first."""
    return {(min(v.a, v.b), max(v.a, v.b)) for v in current(store) if not v.same}


def current(store: Store) -> list[Verdict]:
    """Oldest first. A picture that has gone is replaced by a duplicate that is left, if any."""
    stand_ins = _stand_ins(store)
    rows = store.db.execute("SELECT id, a, b, same FROM verdicts ORDER BY id")
    found = (
        Verdict(n, stand_ins.get(a, a), stand_ins.get(b, b), bool(same)) for n, a, b, same in rows
    )
    return [verdict for verdict in found if verdict.a != verdict.b]


def add(store: Store, a: int, b: int, same: bool, number: int | None = None) -> Verdict:
    """It replaces any other on the pair. `number` is the id of a verdict that is put back."""
    a, b = sorted((a, b))
    with store.writing() as db:
        cursor = db.execute("REPLACE INTO verdicts VALUES (?, ?, ?, ?)", [number, a, b, same])
    return Verdict(cursor.lastrowid or 0, a, b, same)


def remove(store: Store, ids: Iterable[int]) -> list[Verdict]:
    """Returns them as they were stored."""
    with store.writing() as db:
        rows = db.execute(
            "DELETE FROM verdicts WHERE id IN (SELECT value FROM json_each(?)) RETURNING *",
            [json.dumps(list(ids))],
        ).fetchall()
    return [Verdict(number, a, b, bool(same)) for number, a, b, same in rows]


def remember_duplicates(store: Store, groups: Mapping[int, list[int]]) -> None:
    """Note the duplicates of judged pictures, so that a verdict outlives a clean-up.

    `groups` gives a picture's duplicate group, itself included.
    """
    with store.writing() as db:
        stand_ins = _stand_ins(store)
        present = db.execute(f"SELECT * FROM ({_JUDGED}) j WHERE {_HAS_FILE.format('j.picture')}")
        living = stand_ins | {picture: picture for (picture,) in present}
        rows = [
            (picture, duplicate)
            for picture, stand_in in living.items()
            for duplicate in groups.get(stand_in, [stand_in])
            if duplicate != picture
        ]
        db.conn.executemany("DELETE FROM stand_ins WHERE picture = ?", zip(living))
        db.conn.executemany("INSERT INTO stand_ins VALUES (?, ?)", rows)


def could_be_duplicates(store: Store, pairs: Iterable[tuple[int, int]]) -> bool:
    """Whether any of the pairs has two pictures that each resemble some other as a duplicate."""
    if not (pairs := list(pairs)):
        return False
    rows = store.db.execute(
        """SELECT picture, original FROM copies UNION ALL SELECT a, b FROM near_copies
        UNION ALL SELECT * FROM same_videos UNION ALL SELECT longer, shorter FROM video_pairs
        UNION ALL SELECT a, b FROM links WHERE relation = 'edit'"""
    )
    repeated = {picture for row in rows for picture in row}
    return any(a in repeated and b in repeated for a, b in pairs)


def _stand_ins(store: Store) -> dict[int, int]:
    query = f"""SELECT picture, min(duplicate) FROM stand_ins s
        WHERE NOT {_HAS_FILE.format("s.picture")} AND {_HAS_FILE.format("s.duplicate")}
        GROUP BY 1"""
    return dict(store.db.execute(query))
