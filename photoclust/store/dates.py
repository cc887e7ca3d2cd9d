"""Each file's date, place and caption.

`own_dates` has what the file, its sidecars and its name say. `given_dates` overrules that with the
user's correction, or with a duplicate's better date. Both hold ISO 8601, as far as it is known.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from photoclust.store.among import Among, execute_among
from photoclust.store.database import Store

# For a query on files and contents. Until a new file is resolved, its own capture time serves.
JOINS = """LEFT JOIN own_dates AS own ON own.file = id
    LEFT JOIN given_dates AS given ON given.file = id"""
SOURCE = "coalesce(given.source, own.source, iif(taken IS NULL, 'file', 'exif'))"
DATE = """coalesce(given.date, iif(own.file IS NULL, taken, own.date),
    strftime('%Y-%m-%dT%H:%M:%S', modified / 1e9, 'unixepoch', 'localtime'), '1970')"""
# A sidecar's position or caption outranks the file's, and a Takeout's does not.
BESIDE = "LEFT JOIN sidecar_facts AS beside ON beside.file = id"
_POSITION_BESIDE = "position_source = 'sidecar' OR contents.latitude IS NULL"
_CAPTION_BESIDE = "caption_source = 'sidecar' OR statements.caption IS NULL"
LATITUDE = f"iif({_POSITION_BESIDE}, beside.latitude, contents.latitude)"
LONGITUDE = f"iif({_POSITION_BESIDE}, beside.longitude, contents.longitude)"
_AMONG = "IN (SELECT value FROM json_each(?))"


class Undated(NamedTuple):
    """What the catalog knows that bears on a file's date."""

    id: int
    path: bytes
    offline: bool
    dates: str  # as `moments.dates_text` writes them
    saved: str | None
    has_camera: bool


class Own(NamedTuple):
    file: int
    inputs: int  # a hash of all that it was drawn from
    date: str | None  # None if there is only the file's date
    source: str


class SidecarFacts(NamedTuple):
    file: int
    latitude: float | None
    longitude: float | None
    position_source: str | None
    caption: str | None
    caption_source: str | None
    keywords: tuple[str, ...]


class Correction(NamedTuple):
    file: int
    picture: int  # that the file showed then
    date: str


def catalog_rows(store: Store) -> Iterator[tuple[Any, ...]]:
    """The fields of `Undated`."""
    return store.db.execute(
        """SELECT id, path, state = 'offline',
            iif(dates = '', coalesce('exif=' || taken, ''), dates), saved, camera IS NOT NULL
        FROM files CROSS JOIN contents USING (digest) WHERE state != 'missing' ORDER BY id"""
    )


def other_files(store: Store) -> Iterator[tuple[bytes, int, str]]:
    """The path, size and mark of each file that is not a photo."""
    return store.db.execute("SELECT path, size, coalesce(settled, '') FROM other_files ORDER BY 1")


def folder_inputs(store: Store) -> dict[bytes, int]:
    return dict(store.db.execute("SELECT path, inputs FROM dated_folders"))


def file_inputs(store: Store, files: Iterable[int]) -> dict[int, int]:
    query = f"SELECT file, inputs FROM own_dates WHERE file {_AMONG}"
    return dict(store.db.execute(query, [json.dumps(list(files))]))


def save_own(
    store: Store, own: list[Own], beside: list[SidecarFacts], folders: Mapping[bytes, int | None]
) -> None:
    """`folders` have their inputs' hash, or None if they are gone."""
    with store.writing() as db:
        write = db.conn.executemany
        write("REPLACE INTO own_dates VALUES (?, ?, ?, ?)", own)
        write("DELETE FROM sidecar_facts WHERE file = ?", [[row.file] for row in own])
        rows = [(*row[:-1], json.dumps(row.keywords)) for row in beside]
        write("INSERT INTO sidecar_facts VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        write("DELETE FROM dated_folders WHERE path = ?", zip(folders))
        write("INSERT INTO dated_folders SELECT ?1, ?2 WHERE ?2 IS NOT NULL", folders.items())


def members(store: Store, files: Among = None) -> list[tuple[int, int, str | None, str]]:
    """Each duplicate's group, file, own date and its source; the best of a group first."""
    query = """SELECT duplicate_group, file, date, source
        FROM duplicate_members CROSS JOIN own_dates USING (file) WHERE AMONG ORDER BY position"""
    return execute_among(store, query, "file", files).fetchall()


def corrected(store: Store) -> dict[int, str]:
    """By file id. A correction holds for its file, and for the others with the same pixels."""
    alike = "SELECT id, date FROM corrected_dates CROSS JOIN files USING (picture)"
    return dict(store.db.execute(alike)) | dict(
        store.db.execute("SELECT file, date FROM corrected_dates")
    )


def given_by_user(store: Store, files: Among = None) -> dict[int, str]:
    query = "SELECT file, date FROM given_dates WHERE AMONG AND source = 'user'"
    return dict(execute_among(store, query, "file", files))


def remove_corrections(
    store: Store, files: Iterable[int], pictures: Iterable[int]
) -> list[Correction]:
    with store.writing() as db:
        rows = db.execute(
            f"DELETE FROM corrected_dates WHERE file {_AMONG} OR picture {_AMONG} RETURNING *",
            [json.dumps(list(files)), json.dumps(list(pictures))],
        )
        return list(map(Correction._make, rows))


def add_corrections(store: Store, corrections: Iterable[Correction]) -> None:
    with store.writing() as db:
        db.conn.executemany("REPLACE INTO corrected_dates VALUES (?, ?, ?)", corrections)


def save_given(store: Store, given: Mapping[int, tuple[str, str]], files: Among = None) -> None:
    """The date and source of each of `files` that has one. Only what differs is written."""
    with store.writing() as db:
        rows = execute_among(store, "SELECT * FROM given_dates WHERE AMONG", "file", files)
        known = {row[0]: row[1:] for row in rows}
        db.conn.executemany("DELETE FROM given_dates WHERE file = ?", zip(known.keys() - given))
        changed = [(file, *row) for file, row in given.items() if known.get(file) != row]
        db.conn.executemany("REPLACE INTO given_dates VALUES (?, ?, ?)", changed)


def details(store: Store, files: Iterable[int]) -> Iterator[tuple[Any, ...]]:
    """The id, then the date, position and caption, each with its source, then two keyword lists."""
    return store.db.execute(
        f"""SELECT id, {DATE}, {SOURCE},
            {LATITUDE}, {LONGITUDE}, iif({_POSITION_BESIDE}, position_source, 'exif'),
            iif({_CAPTION_BESIDE}, beside.caption, statements.caption),
            iif({_CAPTION_BESIDE}, caption_source, 'exif'), statements.keywords, beside.keywords
        FROM files CROSS JOIN contents USING (digest) LEFT JOIN statements USING (digest)
        {JOINS} {BESIDE} WHERE id {_AMONG}""",
        [json.dumps(list(files))],
    )


def duplicates_positions(store: Store, files: Iterable[int]) -> dict[int, tuple[float, float]]:
    """For each of these files, the position of the best of its duplicates that has one."""
    wanted = f"FROM duplicate_members WHERE file {_AMONG}"
    values = [json.dumps(list(files))]
    rows = store.db.execute(
        f"""SELECT duplicate_group, {LATITUDE}, {LONGITUDE}
        FROM duplicate_members AS member CROSS JOIN files ON id = member.file
        CROSS JOIN contents USING (digest) {BESIDE}
        WHERE duplicate_group IN (SELECT duplicate_group {wanted}) ORDER BY position DESC""",
        values,
    )
    known = {group: (north, east) for group, north, east in rows if north is not None}
    groups = store.db.execute(f"SELECT file, duplicate_group {wanted}", values)
    return {file: known[group] for file, group in groups if group in known}
