"""In a catalogue of individuals: the pictures whose markings matched each picture's best."""

from collections.abc import Iterable, Sequence

import numpy as np

from photoclust.store.database import Store


def judged(store: Store) -> set[int]:
    return {picture for (picture,) in store.db.execute("SELECT picture FROM rivals")}


def among(store: Store, pictures: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """(m, 2) pictures, and how the second stood out for the first."""
    ends, standouts = [np.empty((0, 2), np.int64)], [np.empty(0, np.float32)]
    for picture in pictures:
        query = "SELECT others, standouts FROM rivals WHERE picture = ?"
        for others, own in store.db.conn.execute(query, [picture]):
            rivals = np.frombuffer(others, "<i8")
            ends.append(np.column_stack([np.full_like(rivals, picture), rivals]))
            standouts.append(np.frombuffer(own, "<f4"))
    pairs = np.concatenate(ends)
    present = np.isin(pairs[:, 1], np.array(pictures, np.int64))
    return pairs[present], np.concatenate(standouts)[present].astype(float)


def save(store: Store, found: Iterable[tuple[int, tuple[np.ndarray, np.ndarray]]]) -> None:
    rows = [
        (picture, others.astype("<i8").tobytes(), standouts.astype("<f4").tobytes())
        for picture, (others, standouts) in found
    ]
    with store.writing() as db:
        db.conn.executemany("REPLACE INTO rivals VALUES (?, ?, ?)", rows)
