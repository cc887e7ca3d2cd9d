"""What the duplicate groups are drawn from, in a form that is quick to compare with last time's."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from photoclust.files.content import digest_of
from photoclust.store.among import Among, execute_among
from photoclust.store.database import Store


class FileState(NamedTuple):
    """It changes whenever the file's record or facts do."""

    id: int
    picture: int
    path: bytes
    size: int
    modified: int  # nanoseconds
    changed: int
    offline: bool
    damaged: bool
    dated: bool
    placed: bool  # it has a position
    metadata_fields: int
    marks: bytes
    digest: bytes
    method: int


def file_states(store: Store, pictures: Iterable[int]) -> list[FileState]:
    """Of those present or offline, by picture."""
    query = """SELECT id, files.picture, path, size, modified, changed, state = 'offline', damaged,
            coalesce(taken, '') != '', latitude IS NOT NULL, metadata_fields, coalesce(marks, x''),
            digest, method
        FROM files CROSS JOIN contents USING (digest) LEFT JOIN statements USING (digest)
        WHERE AMONG AND state != 'missing' ORDER BY files.picture, id"""
    return list(map(FileState._make, execute_among(store, query, "files.picture", pictures)))


def relations(store: Store) -> Iterator[tuple[Any, ...]]:
    """Two pictures that may share a group or be lookalikes, and then what is known of them."""
    return store.db.execute(
        """SELECT a, b, 'near', finding, source, misfit FROM near_copies
        UNION ALL SELECT a, b, 'edit', change, inliers, 0 FROM links WHERE relation = 'edit'
        UNION ALL SELECT longer, shorter, 'video', change, 0, 0 FROM video_pairs WHERE related"""
    )


def remarks(store: Store) -> Iterator[tuple[Any, ...]]:
    """The same for what only bears on two pictures that other relations connect."""
    return store.db.execute(
        """SELECT a, b, 'checked', finding, source FROM edit_comparisons
        UNION ALL SELECT a, b, 'compared', 0, 0 FROM copy_comparisons"""
    )


def edits_digest(store: Store) -> bytes:
    """Of all that matching adds to what the first pass knows of duplicates."""
    edits = store.db.execute("SELECT a, b, change, inliers FROM links WHERE relation = 'edit'")
    checks = store.db.execute("SELECT * FROM edit_comparisons")
    return digest_of(repr((sorted(edits), checks.fetchall())).encode())


def grouped_edits(store: Store) -> bytes:
    """The `edits_digest` as it was at the last regrouping."""
    return b"".join(digest for (digest,) in store.db.execute("SELECT * FROM grouped_edits"))


def note_grouped_edits(store: Store, digest: bytes) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM grouped_edits")
        db.execute("INSERT INTO grouped_edits VALUES (?)", [digest])


def signatures(store: Store) -> dict[int, int]:
    """For each picture, the hash of all that its group was last drawn from."""
    return dict(store.db.execute("SELECT picture, inputs FROM grouped_pictures"))


def save_signatures(store: Store, dropped: Iterable[int], new: Mapping[int, int]) -> None:
    with store.writing() as db:
        execute_among(store, "DELETE FROM grouped_pictures WHERE AMONG", "picture", dropped)
        db.conn.executemany("REPLACE INTO grouped_pictures VALUES (?, ?)", sorted(new.items()))


def precedence(store: Store, files: Among = None) -> dict[int, int]:
    return dict(execute_among(store, "SELECT * FROM precedence WHERE AMONG", "file", files))


def save_precedence(store: Store, places: Mapping[int, int]) -> None:
    """Only what differs is written."""
    with store.writing() as db:
        known = precedence(store)
        db.conn.executemany("DELETE FROM precedence WHERE file = ?", zip(known.keys() - places))
        changed = sorted(pair for pair in places.items() if known.get(pair[0]) != pair[1])
        db.conn.executemany("REPLACE INTO precedence VALUES (?, ?)", changed)


class Traits(NamedTuple):
    """What a folder's listing says of its files that have duplicates."""

    inputs: int  # a hash of all that it was drawn from
    by_file: list[list[int]]


def traits(store: Store) -> dict[str, Traits]:
    rows = store.db.execute("SELECT * FROM folder_traits")
    return {os.fsdecode(path): Traits(inputs, json.loads(own)) for path, inputs, own in rows}


def save_traits(store: Store, changed: Mapping[str, Traits | None]) -> None:
    """None is for a folder that has no duplicates any more."""
    with store.writing() as db:
        for folder, own in changed.items():
            db.execute("DELETE FROM folder_traits WHERE path = ?", [path := os.fsencode(folder)])
            if own:
                row = path, own.inputs, json.dumps(own.by_file)
                db.execute("INSERT INTO folder_traits VALUES (?, ?, ?)", row)
