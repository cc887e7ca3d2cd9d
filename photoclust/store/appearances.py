"""What each picture looks like to the model. Empty where there is no model."""

from collections.abc import Iterable, Sequence

import numpy as np

from photoclust.features.appearance import Appearance, Appearances, unit
from photoclust.features.network import PATCHES, WIDTH
from photoclust.store.database import Store


def known(store: Store) -> set[int]:
    return {picture for (picture,) in store.db.execute("SELECT picture FROM appearances")}


def vectors(store: Store, pictures: Sequence[int]) -> np.ndarray | None:
    """(pictures, WIDTH) float32 class tokens of length 1, so that a product is a likeness.

    A picture that has none gets zeros, and the answer is None if that holds for all.
    """
    found, read = np.zeros((len(pictures), WIDTH), np.int8), store.db.conn.execute
    for row, picture in enumerate(pictures):
        for (whole,) in read("SELECT whole FROM appearances WHERE picture = ?", [int(picture)]):
            found[row] = np.frombuffer(whole, np.int8)
    return unit(found) if found.any() else None


def codes(store: Store, picture: int) -> np.ndarray | None:
    """As in `Appearance`."""
    query = "SELECT height, codes FROM patch_codes WHERE picture = ?"
    for height, packed in store.db.conn.execute(query, [picture]).fetchall():
        return np.frombuffer(packed, np.uint64).reshape(height, -1, 2)
    return None


def version(store: Store) -> tuple[int, int]:
    """It changes when pictures come or go."""
    query = "SELECT count(*), coalesce(sum(picture % 1000003), 0) FROM appearances"
    return store.db.execute(query).fetchall()[0]


def load_all(store: Store) -> Appearances:
    with store.db.atomic():
        count = version(store)[0]
        pictures, heights, counts = np.zeros((3, count), np.int64)
        wholes, patches = (
            np.zeros((count, WIDTH), np.int8),
            np.zeros((count, PATCHES, 2), np.uint64),
        )
        query = "SELECT * FROM appearances JOIN patch_codes USING (picture) ORDER BY picture"
        for row, (picture, whole, height, packed) in enumerate(store.db.execute(query)):
            own = np.frombuffer(packed, np.uint64).reshape(-1, 2)
            pictures[row], heights[row], counts[row] = picture, height, len(own)
            wholes[row] = np.frombuffer(whole, np.int8)
            patches[row, : len(own)], patches[row, len(own) :] = own, own[-1]
    return Appearances(pictures, wholes, heights, counts, patches)


def save(store: Store, found: Iterable[tuple[int, Appearance]]) -> None:
    with store.writing() as db:
        for picture, (whole, patches) in found:
            db.execute("REPLACE INTO appearances VALUES (?, ?)", [picture, whole.tobytes()])
            row = picture, len(patches), patches.tobytes()
            db.execute("REPLACE INTO patch_codes VALUES (?, ?, ?)", row)


def drop_unused(store: Store) -> None:
    """Forget the pictures that no file has any more."""
    with store.writing() as db:
        gone = db.execute(
            """DELETE FROM appearances WHERE +picture NOT IN
            (SELECT picture FROM files WHERE state != 'missing') RETURNING picture"""
        ).fetchall()
        db.conn.executemany("DELETE FROM patch_codes WHERE picture = ?", gone)
