"""What matching found between pictures, and which pictures it has been through."""

import sqlite3
from collections.abc import Iterable

import numpy as np

from photoclust.grouping.weighing import LINK
from photoclust.matching.relations import Change, Link
from photoclust.model import Relation
from photoclust.store.among import Among, execute_among
from photoclust.store.database import Store

_PICTURES = "(SELECT picture FROM files WHERE state != 'missing')"
_PRESENT = f"+a IN {_PICTURES} AND +b IN {_PICTURES}"
_HAS_FILE = "EXISTS (SELECT 1 FROM files WHERE picture = {} AND state != 'missing')".format


def edits(store: Store, among: Among = None) -> list[Link]:
    present = f"{_HAS_FILE('a')} AND {_HAS_FILE('b')}"  # for few links, quicker than `_PRESENT`
    query = f"SELECT * FROM links WHERE AMONG AND relation = 'edit' AND {present} ORDER BY a, b"
    return _links(execute_among(store, query, "a", among))


def links_of(store: Store, picture: int) -> list[Link]:
    query = "SELECT * FROM links WHERE a = ?1 OR b = ?1 ORDER BY a, b"
    return _links(store.db.execute(query, [picture]))


def scores(store: Store, least: float = 0) -> list[tuple[int, int, float, int]]:
    """(a, b, score, inliers) of every link: much quicker to load than the links."""
    query = f"SELECT a, b, score, inliers FROM links WHERE score >= ? AND {_PRESENT}"
    return store.db.execute(query, [least]).fetchall()


def table(store: Store) -> np.ndarray:
    """Every link as a LINK row."""
    query = f"SELECT a, b, score, inliers, coverage FROM links WHERE {_PRESENT}"
    return np.fromiter(store.db.execute(query), LINK)


def matched(store: Store) -> set[int]:
    return {picture for (picture,) in store.db.execute("SELECT picture FROM matched")}


def save(store: Store, pictures: Iterable[int], links: Iterable[Link]) -> None:
    """Mark `pictures` as matched. Of two findings on a pair the better stays, in any order."""
    rows = [
        (
            *(link.a, link.b, link.relation.value, link.score, link.inliers, link.change.value),
            None if link.homography is None else link.homography.astype("<f8").tobytes(),
            link.coverage,
        )
        for link in links
    ]
    with store.writing() as db:
        db.conn.executemany("INSERT OR IGNORE INTO matched VALUES (?)", zip(pictures))
        db.conn.executemany(
            """INSERT INTO links VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE
            SET relation = ?3, score = ?4, inliers = ?5, change = ?6, homography = ?7, coverage = ?8
            WHERE (?3 = 'edit', ?4, ?5) > (relation = 'edit', score, inliers)""",
            rows,
        )


def drop_unused(store: Store) -> None:
    """Forget the links and features of pictures that no file has any more."""
    with store.writing() as db:
        db.execute(f"DELETE FROM links WHERE NOT ({_PRESENT})")
        for table in "matched", "descriptions":
            # Through the index, which spares reading a page of each large row.
            db.execute(
                f"""DELETE FROM {table} WHERE picture IN
                (SELECT picture FROM {table} WHERE +picture NOT IN {_PICTURES})"""
            )


def _links(rows: sqlite3.Cursor) -> list[Link]:
    found = []
    for row in rows:
        a, b, relation, score, inliers, change, matrix, coverage = row
        homography = np.frombuffer(matrix, "<f8").reshape(3, 3) if matrix else None
        found.append(
            Link(a, b, Relation(relation), score, inliers, homography, Change(change), coverage)
        )
    return found
