"""The scenes as last clustered, before any verdict, and the links that they came from."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

import numpy as np

from photoclust.store.database import Store

Links = tuple[np.ndarray, np.ndarray]  # (m, 2) pictures, and (m,) scores


def members(store: Store) -> list[list[int]]:
    """Each scene's pictures, best first."""
    rows = store.db.execute("SELECT scene, picture FROM scene_members ORDER BY position")
    return [[row[1] for row in scene] for _, scene in groupby(rows, lambda row: row[0])]


def level(store: Store, name: str) -> dict[int, int]:
    """For each picture in a group of the `burst` or the `place` level, that group's first."""
    return dict(store.db.execute("SELECT picture, head FROM scene_levels WHERE level = ?", [name]))


def links(store: Store) -> Links:
    """As weighed. Unlike the table of links, these load at once and hold still during a scan."""
    rows = store.db.execute("SELECT ends, scores FROM scene_graph").fetchall()
    ends, scores = rows[0] if rows else (b"", b"")
    return np.frombuffer(ends, "<i8").reshape(-1, 2), np.frombuffer(scores, "<f8")


def clusterings(store: Store) -> dict[bytes, bytes]:
    return dict(store.db.execute("SELECT graph, labels FROM clusterings"))


def save(
    store: Store,
    scenes: Iterable[Sequence[int]],
    levels: Mapping[str, Iterable[Sequence[int]]],
    clustered: Mapping[bytes, bytes],
    graph: Links | None,
) -> None:
    rows = [(scene[0], picture) for scene in scenes for picture in scene]
    with store.writing() as db:
        for table in "scene_members", "scene_levels", "clusterings", "scene_graph":
            db.execute(f"DELETE FROM {table}")
        db.conn.executemany("INSERT INTO scene_members (scene, picture) VALUES (?, ?)", rows)
        db.conn.executemany(
            "INSERT INTO scene_levels VALUES (?, ?, ?)",
            ((name, own[0], p) for name, groups in levels.items() for own in groups for p in own),
        )
        db.conn.executemany("INSERT INTO clusterings VALUES (?, ?)", clustered.items())
        if graph:
            blobs = graph[0].astype("<i8").tobytes(), graph[1].astype("<f8").tobytes()
            db.execute("INSERT INTO scene_graph VALUES (?, ?)", blobs)
