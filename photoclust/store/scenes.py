"""The scenes as last grouped."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from photoclust.store.database import Store


def members(store: Store) -> list[list[int]]:
    """Each scene's pictures, best first."""
    rows = store.db.execute("SELECT scene, picture FROM scene_members ORDER BY position")
    return [[row[1] for row in scene] for _, scene in groupby(rows, lambda row: row[0])]


def clusterings(store: Store) -> dict[bytes, bytes]:
    return dict(store.db.execute("SELECT graph, labels FROM clusterings"))


def save(store: Store, scenes: Iterable[Sequence[int]], clustered: Mapping[bytes, bytes]) -> None:
    rows = [(scene[0], picture) for scene in scenes for picture in scene]
    with store.writing() as db:
        db.execute("DELETE FROM scene_members")
        db.conn.executemany("INSERT INTO scene_members (scene, picture) VALUES (?, ?)", rows)
        db.execute("DELETE FROM clusterings")
        db.conn.executemany("INSERT INTO clusterings VALUES (?, ?)", clustered.items())
