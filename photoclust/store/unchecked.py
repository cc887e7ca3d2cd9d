"""Pictures that the search for copies has met, and that the duplicate groups do not cover yet."""

from collections.abc import Iterable

from photoclust.matching.copies.findings import PicturePair
from photoclust.store.database import Store


def pictures(store: Store) -> set[int]:
    return {picture for (picture,) in store.db.execute("SELECT picture FROM unchecked")}


def repeated(store: Store) -> list[int]:
    """Those with more than one file."""
    query = """SELECT picture FROM unchecked WHERE 1 < (SELECT count(*) FROM files
        WHERE files.picture = unchecked.picture AND state != 'missing')"""
    return [picture for (picture,) in store.db.execute(query)]


def pairs(store: Store) -> list[PicturePair]:
    """The candidates that have such a picture."""
    query = """SELECT a, b FROM copy_candidates WHERE EXISTS (SELECT 1 FROM unchecked)
        AND NOT series AND (a IN unchecked OR b IN unchecked)"""
    return store.db.execute(query).fetchall()


def add(store: Store, new: Iterable[int]) -> None:
    with store.writing() as db:
        db.conn.executemany("INSERT OR IGNORE INTO unchecked VALUES (?)", zip(new))


def remove(store: Store, checked: Iterable[int]) -> None:
    with store.writing() as db:
        db.conn.executemany("DELETE FROM unchecked WHERE picture = ?", zip(checked))


def clear(store: Store) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM unchecked")
