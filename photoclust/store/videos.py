"""What is known of videos beyond the catalog: their frames, their tracks, and how they compare."""

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from photoclust.files.content import digest_of
from photoclust.files.facts import Footage, Tracks
from photoclust.files.walking import Stamp
from photoclust.matching.relations import Change
from photoclust.store.database import Store

# The tables that describe a content, with the digest in their first column.
_BY_DIGEST = ("contents", "statements", "footage")
_HAS_FILE = "EXISTS (SELECT 1 FROM files WHERE files.picture = {} AND state != 'missing')".format


class VideoFile(NamedTuple):
    id: int
    path: bytes
    stamp: Stamp
    digest: bytes  # or a fingerprint
    picture: int
    present: bool
    duration: float
    width: int
    height: int
    opening: bytes
    sound: bool
    taken: str | None


class VideoPair(NamedTuple):
    longer: int  # pictures
    shorter: int


def files(store: Store) -> list[VideoFile]:
    """Present and offline, the oldest first."""
    rows = store.db.execute(
        """SELECT id, path, size, modified, changed, digest, files.picture, state = 'present',
            duration, width, height, opening, sound, taken
        FROM files CROSS JOIN footage USING (digest) CROSS JOIN contents USING (digest)
        WHERE state != 'missing' ORDER BY id"""
    )
    return [VideoFile._make((*row[:2], Stamp(*row[2:5]), *row[5:])) for row in rows]


def footage(store: Store, video: VideoFile) -> Footage:
    query = "SELECT times, frames FROM footage WHERE digest = ?"
    times, frames = store.db.execute(query, [video.digest]).fetchall()[0]
    return Footage(video.opening, video.sound, tuple(json.loads(times)), frames)


def frames(store: Store) -> dict[bytes, bytes]:
    """Every `Footage.frames`, by digest."""
    return dict(store.db.execute("SELECT digest, frames FROM footage"))


def note_digest(store: Store, video: VideoFile, digest: bytes, twins: Iterable[VideoFile]) -> None:
    """In place of its fingerprint. The `twins` that have this digest take its picture."""
    with store.writing() as db:
        for table in _BY_DIGEST:
            query = f"SELECT * FROM {table} WHERE digest = ?"
            for _, *rest in db.execute(query, [video.digest]).fetchall():
                db.execute(f"REPLACE INTO {table} VALUES (?{', ?' * len(rest)})", [digest, *rest])
        db.execute("UPDATE contents SET picture = ? WHERE digest = ?", [video.picture, digest])
        db.execute("DELETE FROM video_tracks WHERE digest = ?", [digest])
        db.execute("UPDATE files SET digest = ? WHERE id = ?", [digest, video.id])
        for picture in {twin.picture for twin in twins} - {video.picture}:
            for table in "files", "flags":
                db.execute(
                    f"UPDATE {table} SET picture = ? WHERE picture = ?", [video.picture, picture]
                )
            for table in "previews", "tinies":
                db.execute(f"DELETE FROM {table} WHERE picture = ?", [picture])


def tracks(store: Store) -> dict[bytes, Tracks]:
    """By digest, and without their marks."""
    return {row[0]: Tracks(*row[1:]) for row in store.db.execute("SELECT * FROM video_tracks")}


def save_tracks(store: Store, digest: bytes, read: Tracks) -> None:
    with store.writing() as db:
        db.execute("REPLACE INTO video_tracks VALUES (?, ?, ?, ?)", [digest, *read[:3]])
        if read.marks is not None:
            db.execute("UPDATE statements SET marks = ? WHERE digest = ?", [read.marks, digest])


def same_videos(store: Store) -> dict[int, int]:
    """For each picture with another's coded tracks, the one that stands for them all."""
    return dict(store.db.execute("SELECT picture, original FROM same_videos"))


def save_same_videos(store: Store, originals: Mapping[int, int]) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM same_videos")
        db.conn.executemany("INSERT INTO same_videos VALUES (?, ?)", originals.items())


def searched(store: Store) -> set[int]:
    return {picture for (picture,) in store.db.execute("SELECT picture FROM searched_videos")}


def add_candidates(store: Store, pictures: Iterable[int], pairs: Iterable[VideoPair]) -> None:
    with store.writing() as db:
        db.conn.executemany("INSERT OR IGNORE INTO searched_videos VALUES (?)", zip(pictures))
        db.conn.executemany("INSERT OR IGNORE INTO video_pairs VALUES (?, ?, NULL, 0)", pairs)


def keep_only(store: Store, pictures: set[int]) -> None:
    """A video that comes back is searched for again."""
    if gone := searched(store) - pictures:
        among = "IN (SELECT value FROM json_each(?1))"
        with store.writing() as db:
            for table, condition in (
                ("searched_videos", f"picture {among}"),
                ("video_pairs", f"longer {among} OR shorter {among}"),
            ):
                db.execute(f"DELETE FROM {table} WHERE {condition}", [json.dumps(list(gone))])


def candidates(store: Store) -> list[VideoPair]:
    """Those that are yet to be compared."""
    query = "SELECT longer, shorter FROM video_pairs WHERE related IS NULL"
    return list(map(VideoPair._make, store.db.execute(query)))


def save_comparison(store: Store, pair: VideoPair, change: Change | None) -> None:
    """`change` leads from the longer to the shorter, and is None if they are two recordings."""
    with store.writing() as db:
        db.execute(
            "REPLACE INTO video_pairs VALUES (?, ?, ?, ?)",
            [*pair, change is not None, (change or Change.NONE).value],
        )


def related(store: Store) -> dict[VideoPair, Change]:
    rows = store.db.execute(
        f"""SELECT longer, shorter, change FROM video_pairs
        WHERE related AND {_HAS_FILE("longer")} AND {_HAS_FILE("shorter")} ORDER BY 1, 2"""
    )
    return {VideoPair(longer, shorter): Change(change) for longer, shorter, change in rows}


def findings(store: Store) -> bytes:
    """A digest of all that says which videos belong together."""
    twins = store.db.execute(
        """SELECT picture, group_concat(id) FROM files JOIN footage USING (digest)
        WHERE state != 'missing' GROUP BY 1 HAVING count(*) > 1"""
    ).fetchall()
    found = twins, same_videos(store), related(store)
    return digest_of(repr(found).encode()) if any(found) else b""


def grouped_findings(store: Store) -> bytes:
    """The `findings` as they were when a scan last regrouped for them."""
    return b"".join(found for (found,) in store.db.execute("SELECT * FROM grouped_videos"))


def note_grouped(store: Store, found: bytes) -> None:
    with store.writing() as db:
        db.execute("DELETE FROM grouped_videos")
        db.execute("INSERT INTO grouped_videos VALUES (?)", [found])
