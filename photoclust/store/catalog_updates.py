"""The catalog's rows as a scan sees them, and every write to them."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from sqlite_utils import Database

from photoclust.errors import Unreadable
from photoclust.files.facts import Reading
from photoclust.files.moments import dates_text
from photoclust.store import milestones, parts
from photoclust.store.database import Store

State = Literal["present", "offline", "missing"]

_SAVE_FILE = """INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET (path, size, modified, changed, inode, mount, digest, picture, state)
    = (excluded.path, excluded.size, excluded.modified, excluded.changed, excluded.inode,
    excluded.mount, excluded.digest, excluded.picture, excluded.state)"""
# Both from the picture ?1 to the picture ?2
_PASS_VERDICTS = """INSERT OR IGNORE INTO stand_ins
    SELECT picture, ?2 FROM stand_ins WHERE duplicate = ?1
    UNION SELECT ?1, ?2 FROM verdicts WHERE ?1 IN (a, b)"""
_PASS_NAMES = """INSERT OR IGNORE INTO group_names
    SELECT kind, ?2, naming, name FROM group_names WHERE picture = ?1"""


class FileRow(NamedTuple):
    id: int | None  # None until it is stored
    path: bytes
    size: int
    modified: int
    changed: int
    inode: int
    mount: bytes
    digest: bytes
    picture: int
    state: State

    @property
    def stamp(self) -> tuple[int, int, int]:
        return self[2:5]


class OtherFile(NamedTuple):
    """Something in the folders that is not a photo, or could not be read as one."""

    path: bytes
    kind: Literal["skipped", "video", "other"]  # "video" is a Live Photo's clip
    problem: str  # a `Problem`'s name
    details: str = "[]"  # JSON
    size: int = 0
    settled: str | None = None  # while this mark of the file holds, it is not tried again

    @classmethod
    def skipped(cls, path: bytes, error: Unreadable) -> Self:
        return cls(path, "skipped", error.problem.name, json.dumps(error.details))


@dataclass(slots=True)
class CatalogUpdate:
    """Written in one transaction."""

    readings: dict[bytes, Reading] = field(default_factory=dict)  # by digest
    files: list[FileRow] = field(default_factory=list)
    others: list[OtherFile] = field(default_factory=list)
    others_gone: list[bytes] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.readings or self.files or self.others or self.others_gone)


def file_rows(store: Store) -> list[FileRow]:
    rows = store.db.execute(f"SELECT {', '.join(FileRow._fields)} FROM files ORDER BY id")
    return list(map(FileRow._make, rows))


def rows_of(store: Store, files: Iterable[int]) -> dict[int, FileRow]:
    columns, among = ", ".join(FileRow._fields), "IN (SELECT value FROM json_each(?))"
    rows = store.db.execute(f"SELECT {columns} FROM files WHERE id {among}", [json.dumps([*files])])
    return {row[0]: FileRow._make(row) for row in rows}


def known_paths(store: Store) -> set[bytes]:
    """Of every file that the last scans came across, photo or not."""
    query = "SELECT path FROM files WHERE state != 'missing' UNION ALL SELECT path FROM other_files"
    return {path for (path,) in store.db.execute(query)}


def row_at(store: Store, path: bytes) -> FileRow | None:
    """The present or offline file at exactly this path."""
    query = f"SELECT {', '.join(FileRow._fields)} FROM files WHERE path = ? AND state != 'missing'"
    return next(map(FileRow._make, store.db.execute(query, [path]).fetchall()), None)


def other_files(store: Store) -> dict[bytes, OtherFile]:
    rows = store.db.execute("SELECT * FROM other_files")
    return {row[0]: OtherFile(*row) for row in rows}


def cached_pictures(store: Store) -> dict[bytes, int]:
    """The picture of each digest whose facts, preview and thumbnail are stored and current."""
    query = "SELECT digest, picture FROM contents WHERE method = ?"
    return dict(store.db.execute(query, [parts.READING]))


def video_digests(store: Store) -> set[bytes]:
    return {digest for (digest,) in store.db.execute("SELECT digest FROM footage")}


def save(store: Store, changes: CatalogUpdate) -> None:
    with store.writing() as db:
        for digest, reading in changes.readings.items():
            _save_reading(db, digest, reading)
        write = db.conn.executemany
        _follow_edits(db, changes.files)
        write(_SAVE_FILE, changes.files)
        write("DELETE FROM other_files WHERE path = ?", [[path] for path in changes.others_gone])
        write("INSERT OR REPLACE INTO other_files VALUES (?, ?, ?, ?, ?, ?)", changes.others)
        if changes.files:
            _revise(db)
        elif changes.others_gone or any(other.settled for other in changes.others):
            milestones.forget(store, "copies")  # a companion has a say in which file is the best
            milestones.forget(store, "albums")
            milestones.forget(store, "dates")


def save_hard_linked(store: Store, found: set[bytes], in_scope: Callable[[bytes], bool]) -> None:
    known = {path for (path,) in store.db.execute("SELECT * FROM hard_linked") if in_scope(path)}
    if known != found:
        with store.writing() as db:
            db.conn.executemany("DELETE FROM hard_linked WHERE path = ?", zip(known - found))
            db.conn.executemany("REPLACE INTO hard_linked VALUES (?)", zip(found - known))
            milestones.forget(store, "copies")


def save_links(store: Store, found: dict[bytes, bytes], in_scope: Callable[[bytes], bool]) -> None:
    """`found` gives each symbolic link's target."""
    rows = store.db.execute("SELECT path, target FROM symbolic_links")
    if (known := {path: target for path, target in rows if in_scope(path)}) != found:
        with store.writing() as db:
            db.conn.executemany("DELETE FROM symbolic_links WHERE path = ?", zip(known))
            db.conn.executemany("REPLACE INTO symbolic_links VALUES (?, ?)", found.items())
            milestones.forget(store, "copies")


def mark_missing(store: Store, files: Iterable[int]) -> None:
    """For files that were just moved away. A scan gives them their ids back if they return."""
    with store.writing() as db:
        db.conn.executemany("UPDATE files SET state = 'missing' WHERE id = ?", [[f] for f in files])
        _revise(db)


def mark_returned(store: Store, file: int, path: bytes, digest: bytes) -> None:
    """For a file that was just moved back, unless its id or its path has gone to another."""
    with store.writing() as db:
        db.execute(
            """UPDATE files SET state = 'present' WHERE id = ? AND path = ? AND digest = ?
            AND NOT EXISTS (SELECT 1 FROM files WHERE path = ? AND state != 'missing')""",
            [file, path, digest, path],
        )
        _revise(db)


def insert_folder(store: Store, path: bytes) -> None:
    with store.writing() as db:
        db.execute("INSERT OR IGNORE INTO folders (path) VALUES (?)", [path])


def delete_folder(store: Store, path: bytes) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM folders WHERE path = ?", [path])


def drop_unused(store: Store) -> None:
    """Drop the cached facts, previews and thumbnails that no present or offline file has."""
    with store.writing() as db:
        # Going through the previews themselves would read a page of each.
        dropped = db.execute(
            """DELETE FROM contents
            WHERE digest NOT IN (SELECT digest FROM files WHERE state != 'missing')
            RETURNING picture"""
        ).fetchall()
        if dropped:
            for table in "statements", "footage", "video_tracks":
                db.execute(f"DELETE FROM {table} WHERE digest NOT IN (SELECT digest FROM contents)")
        for table in "previews", "tinies":
            db.conn.executemany(
                f"""DELETE FROM {table} WHERE picture = ?1
                AND NOT EXISTS (SELECT 1 FROM files WHERE picture = ?1 AND state != 'missing')""",
                dropped,
            )


def forget_reading(store: Store, picture: int) -> None:
    """So that the next scan reads its files again."""
    with store.writing() as db:
        for table in "contents", "previews", "tinies":
            db.execute(f"DELETE FROM {table} WHERE picture = ?", [picture])


def _follow_edits(db: Database, files: Iterable[FileRow]) -> None:
    """Verdicts and names are on pictures, so they pass to the one that a file shows now."""
    earlier = "SELECT picture, ?2 FROM files WHERE id = ?1 AND picture != ?2"
    for file in files:
        edit = file.id and db.conn.execute(earlier, [file.id, file.picture]).fetchone()
        if edit:
            db.conn.execute(_PASS_VERDICTS, edit)
            db.conn.execute(_PASS_NAMES, edit)


def _save_reading(db: Database, digest: bytes, reading: Reading) -> None:
    facts, picture = reading.facts, reading.picture
    db.conn.execute(
        """REPLACE INTO contents (digest, picture, format, width, height, lossless, damaged, taken,
            camera, software, latitude, longitude, metadata_fields, utc_offset, dates, saved,
            method)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        [
            *(digest, picture, facts.format, facts.width, facts.height, facts.lossless),
            *(facts.damaged, facts.taken, facts.camera, facts.software),
            *(facts.latitude, facts.longitude, facts.metadata_fields),
            *(facts.utc_offset, dates_text(facts.dates), facts.saved, parts.READING),
        ],
    )
    db.conn.execute(
        "REPLACE INTO statements VALUES (?, ?, ?, ?)",
        [digest, facts.marks, facts.caption, json.dumps(facts.keywords)],
    )
    if footage := reading.footage:
        db.conn.execute(
            "UPDATE contents SET duration = ? WHERE digest = ?", [facts.duration, digest]
        )
        db.conn.execute(
            "REPLACE INTO footage VALUES (?, ?, ?, ?, ?)",
            [digest, footage.opening, footage.sound, json.dumps(footage.times), footage.frames],
        )
        db.conn.execute("DELETE FROM video_tracks WHERE digest = ?", [digest])  # for its marks
        # A video that was turned in place may keep its fingerprint, and so its picture.
        db.conn.execute("DELETE FROM previews WHERE picture = ?", [picture])
    turned = "SELECT 1 FROM tinies WHERE picture = ? AND width != ?"
    if db.conn.execute(turned, [picture, facts.width]).fetchall():  # by an earlier method
        for table in "previews", "tinies", "descriptions":
            db.conn.execute(f"DELETE FROM {table} WHERE picture = ?", [picture])
    db.conn.execute("INSERT OR IGNORE INTO previews VALUES (?, ?)", [picture, reading.preview])
    db.conn.execute(
        "INSERT OR IGNORE INTO tinies VALUES (?, ?, ?, ?)",
        [picture, facts.width, facts.height, reading.tiny],
    )


def _revise(db: Database) -> None:
    # Not a counter: one restored from a backup would repeat values that the cache has seen.
    db.execute("UPDATE revision SET value = random() & 0x7fffffffffffffff")
