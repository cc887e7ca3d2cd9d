"""What is known of pairs besides their match: how alike they look, and when they were taken."""

from collections.abc import Iterable

import numpy as np

from photoclust.grouping.weighing import RESEMBLANCE
from photoclust.store.database import Store


def load(store: Store) -> np.ndarray:
    """RESEMBLANCE rows as the last scan noted them. Some of their pictures may have gone since."""
    rows = store.db.execute("SELECT pairs FROM resemblances").fetchall()
    return np.frombuffer(rows[0][0] if rows else b"", RESEMBLANCE)


def save(store: Store, found: np.ndarray) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM resemblances")
        db.execute("INSERT INTO resemblances VALUES (?)", [found.tobytes()])


def capture_times(store: Store) -> list[tuple[int, str, str]]:
    """(picture, camera, taken), of each picture for which a file names both."""
    query = """SELECT picture, camera, min(taken) FROM contents
        WHERE camera IS NOT NULL AND taken IS NOT NULL GROUP BY picture"""
    return store.db.execute(query).fetchall()


def neighbour_lists(store: Store, length: int) -> tuple[np.ndarray, np.ndarray]:
    """(n,) pictures, and the (n, length) pictures that look most like each."""
    rows = store.db.execute("SELECT picture, nearest FROM neighbours").fetchall()
    lists = np.frombuffer(b"".join(row[1] for row in rows), "<i8").reshape(-1, length)
    return np.array([row[0] for row in rows], np.int64), lists


def save_neighbour_lists(store: Store, pictures: Iterable[int], lists: np.ndarray) -> None:
    rows = zip(pictures, (own.tobytes() for own in lists.astype("<i8")), strict=True)
    with store.writing() as db:
        db.conn.executemany("REPLACE INTO neighbours VALUES (?, ?)", rows)


def drop_neighbour_lists(store: Store, pictures: Iterable[int]) -> None:
    with store.writing() as db:
        db.conn.executemany("DELETE FROM neighbours WHERE picture = ?", zip(pictures))
