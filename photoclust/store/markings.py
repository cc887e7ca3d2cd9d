"""In a catalogue of individuals: each picture's markings, and the basis that they are in."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from photoclust.features.markings import DIMENSIONS, Basis, Markings, Marks
from photoclust.store.database import Store


class Learnt(NamedTuple):
    basis: Basis
    pictures: int  # that the library had then
    masked: bool  # whether the model found their foregrounds


def learnt(store: Store) -> Learnt | None:
    query = "SELECT pictures, masked, spots, patterns FROM markings_basis"
    for pictures, masked, *tables in store.db.execute(query).fetchall():
        basis = Basis(*(np.frombuffer(each, "<f4").reshape(DIMENSIONS + 1, -1) for each in tables))
        return Learnt(basis, pictures, bool(masked))
    return None


def start_anew(store: Store, new: Learnt) -> None:
    row = [new.pictures, new.masked, *(each.astype("<f4").tobytes() for each in new.basis)]
    with store.writing() as db:
        for table in "markings_basis", "markings", "rivals":
            db.execute(f"DELETE FROM {table}")
        db.execute("INSERT INTO markings_basis VALUES (?, ?, ?, ?)", row)


def known(store: Store) -> set[int]:
    return {picture for (picture,) in store.db.execute("SELECT picture FROM markings")}


def load(store: Store, picture: int) -> Markings:
    """In `stored` form. A picture that has none yet gets empty ones."""
    rows = store.db.execute("SELECT * FROM markings WHERE picture = ?", [picture]).fetchall()
    blobs = rows[0][1:] if rows else [b""] * 4
    return Markings(_unpacked(*blobs[:2]), (_unpacked(*blobs[2:]),))


def save(store: Store, found: Iterable[tuple[int, Markings]]) -> None:
    rows = [(picture, *_packed(own.spots), *_packed(own.patterns[0])) for picture, own in found]
    with store.writing() as db:
        db.conn.executemany("REPLACE INTO markings VALUES (?, ?, ?, ?, ?)", rows)


def drop(store: Store, pictures: set[int]) -> None:
    with store.writing() as db:
        for table in "markings", "rivals":
            db.conn.executemany(f"DELETE FROM {table} WHERE picture = ?", zip(pictures))


def _packed(marks: Marks) -> tuple[bytes, bytes]:
    return marks.descriptors.tobytes(), marks.places.astype("<f4").tobytes()


def _unpacked(descriptors: bytes, places: bytes) -> Marks:
    table = np.frombuffer(descriptors, np.int8).reshape(-1, DIMENSIONS)
    return Marks(table, np.frombuffer(places, "<f4").reshape(-1, 2))
