"""Reading the catalog. A file is an item if it is not missing and its content is cached.

An item is a photo or a video. What looks items up by id, picture or path gives both.
"""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import xxhash

from photoclust.errors import PhotoclustError, Problem
from photoclust.files.facts import Facts, extras_in
from photoclust.files.moments import Moment, stored_dates
from photoclust.files.walking import as_prefix, inode, is_same_file
from photoclust.logs import tolerating
from photoclust.model import Folder, Photo, Skipped
from photoclust.store import dates, parts
from photoclust.store.database import DamagedCache, Store

_ITEMS = "files CROSS JOIN contents USING (digest) WHERE state != 'missing'"
_PHOTOS = f"{_ITEMS} AND duration IS NULL"
_DIRECTLY_IN = "path >= ?1 AND path < ?2 AND NOT instr(substr(path, length(?1) + 1), ?3)"
_LISTING = f"""SELECT path, size FROM files WHERE state != 'missing' AND {_DIRECTLY_IN}
    UNION ALL SELECT path, size FROM other_files WHERE {_DIRECTLY_IN}"""
_PICTURES = WeakKeyDictionary[Store, tuple[tuple[int, int], list[int]]]()
_AMONG = "IN (SELECT value FROM json_each(?))"


def revision(store: Store) -> int:
    """Takes a new random value whenever a photo comes, goes, moves or changes."""
    return _value(store, "SELECT value FROM revision")


def items(store: Store) -> list[Photo]:
    """Photos and videos, present and offline, by id."""
    return _photos(store, "ORDER BY id")


def items_in(store: Store, folder: bytes) -> list[Photo]:
    """At any depth."""
    return _photos(store, "AND path >= ? AND path < ? ORDER BY path", span(folder))


def photos(store: Store) -> list[Photo]:
    """The `items` that are not videos."""
    return _photos(store, "AND duration IS NULL ORDER BY id")


def paths(store: Store) -> list[str]:
    """Of every file that is present or offline."""
    rows = store.db.execute("SELECT path FROM files WHERE state != 'missing'")
    return [os.fsdecode(path) for (path,) in rows]


def photo_count(store: Store) -> int:
    return _value(store, f"SELECT count(*) FROM {_PHOTOS}")


def photos_of(store: Store, pictures: Iterable[int]) -> dict[int, list[Photo]]:
    """Each picture's files, by path. A picture without any is left out."""
    found: dict[int, list[Photo]] = {}
    condition = f"AND files.picture {_AMONG} ORDER BY files.picture, path"
    for photo in _photos(store, condition, [_json_list(pictures)]):
        found.setdefault(photo.picture, []).append(photo)
    return found


def photo_at(store: Store, path: str | os.PathLike[str]) -> Photo | None:
    """The photo that a path names, also through a link or in another letter case."""
    if found := _photos(store, "AND path = ?", [os.fsencode(os.path.realpath(path))]):
        return found[0]
    with tolerating(f"Looking up {os.fspath(path)}", OSError):
        status = os.stat(path)
        for photo in _photos(store, "AND inode = ? AND size = ?", [inode(status), status.st_size]):
            if is_same_file(photo.path, os.stat(photo.path), status):
                return photo
    return None


def facts(store: Store, photo: Photo) -> Facts:
    if found := facts_of(store, [photo]):
        return found[photo.id]
    raise PhotoclustError(f"{photo.name} is no longer in the library")


def facts_of(store: Store, photos: Iterable[Photo]) -> dict[int, Facts]:
    """By file id."""
    rows = store.db.execute(
        f"""SELECT id, format, width, height, lossless, damaged, taken, camera, software, latitude,
            longitude, metadata_fields, coalesce(marks, x''), utc_offset, dates, saved, caption,
            coalesce(keywords, '[]'), duration
        FROM files CROSS JOIN contents USING (digest) LEFT JOIN statements USING (digest)
        WHERE id {_AMONG}""",
        [_json_list(photo.id for photo in photos)],
    )
    found = {}
    for file, kind, width, height, lossless, damaged, *rest in rows:
        *metadata, marks, offset, moments, saved, caption, keywords, duration = rest
        fields: list[Any] = [kind, width, height, bool(lossless), bool(damaged), *metadata]
        fields += extras_in(marks, has_position=metadata[3] is not None), marks, offset
        fields += stored_dates(moments), saved, caption, tuple(json.loads(keywords)), duration
        found[file] = Facts(*fields)
    return found


def digests_of(store: Store, photos: Iterable[Photo]) -> dict[int, bytes]:
    """By file id: what `files.content.digest_of` gave for its bytes at the last scan.

    A video that was not read in full has a fingerprint instead, which no other item has: see
    `files.content.is_fingerprint`.
    """
    ids = _json_list(photo.id for photo in photos)
    return dict(store.db.execute(f"SELECT id, digest FROM files WHERE id {_AMONG}", [ids]))


def pictures(store: Store) -> list[int]:
    """The sorted ids of pictures that have a present or offline photo."""
    state = revision(store), _value(store, "SELECT count(*) FROM contents")
    if (known := _PICTURES.get(store)) is None or known[0] != state:  # most stages of a scan ask
        rows = store.db.execute(f"SELECT files.picture FROM {_PHOTOS}")
        known = _PICTURES[store] = state, sorted({picture for (picture,) in rows})
    return list(known[1])


def file_counts(store: Store) -> dict[int, int]:
    """How many present or offline photos each picture has."""
    query = """SELECT picture, count(*) FROM files
        WHERE state != 'missing' AND digest NOT IN (SELECT digest FROM footage) GROUP BY 1"""
    return dict(store.db.execute(query))


def tinies(store: Store, pictures: Iterable[int]) -> list[bytes]:
    """Their tiny RGB thumbnails, by rising picture."""
    query = f"SELECT pixels FROM tinies WHERE picture {_AMONG} ORDER BY picture"
    return [pixels for (pixels,) in store.db.execute(query, [_json_list(pictures)])]


def preview(store: Store, picture: int) -> bytes | None:
    jpeg = _value(store, "SELECT jpeg FROM previews WHERE picture = ?", [int(picture)])
    if jpeg is not None and (jpeg[:2], jpeg[-2:]) != (b"\xff\xd8", b"\xff\xd9"):
        raise DamagedCache("preview", picture)
    return jpeg


def folder_paths(store: Store) -> list[bytes]:
    return [path for (path,) in store.db.execute("SELECT path FROM folders ORDER BY path")]


def folders(store: Store) -> list[Folder]:
    """By path. A folder is offline if it has photos and the last scan reached none of them."""
    found = []
    for path, role in store.db.execute("SELECT path, role FROM folders ORDER BY path").fetchall():
        count, videos, offline = store.db.execute(
            f"""SELECT count(*) - count(duration), count(duration), min(state = 'offline')
            FROM {_ITEMS}
            AND path >= ? AND path < ?""",
            span(path),
        ).fetchone()
        found.append(Folder(os.fsdecode(path), count, bool(offline), role, videos))
    return found


def skipped(store: Store) -> list[Skipped]:
    rows = store.db.execute(
        "SELECT path, problem, details FROM other_files WHERE kind = 'skipped' ORDER BY 1"
    )
    return [
        Skipped(os.fsdecode(path), Problem[problem].value.format(*json.loads(details)))
        for path, problem, details in rows
    ]


def sizes_in(store: Store, folder: str) -> dict[str, int]:
    """The bytes of every file directly in a folder, photo or not, by name, as last scanned."""
    prefix, end = span(os.fsencode(folder))
    rows = store.db.execute(_LISTING, [prefix, end, prefix[-1:]])
    return {os.fsdecode(path[len(prefix) :]): size for path, size in rows}


def listing_digest(store: Store, folder: str) -> bytes:
    """It changes when `sizes_in` does, and is quicker to get."""
    prefix, end = span(os.fsencode(folder))
    query = f"SELECT CAST(group_concat(path || '/' || size, '/') AS BLOB) FROM ({_LISTING})"
    return xxhash.xxh3_128_digest(_value(store, query, [prefix, end, prefix[-1:]]) or b"")


def count_in(store: Store, folder: str) -> int:
    """The library's files directly in a folder."""
    prefix, end = span(os.fsencode(folder))
    query = f"SELECT count(*) FROM files WHERE state != 'missing' AND {_DIRECTLY_IN}"
    return _value(store, query, [prefix, end, prefix[-1:]])


def files_in(store: Store, folder: str) -> list[int]:
    """Their ids, at any depth."""
    query = "SELECT id FROM files WHERE path >= ? AND path < ?"
    return [file for (file,) in store.db.execute(query, span(os.fsencode(folder)))]


def has_files_in(store: Store, folder: str) -> bool:
    """At any depth."""
    query = "SELECT 1 FROM files WHERE path >= ? AND path < ? AND state != 'missing' LIMIT 1"
    return bool(_value(store, query, span(os.fsencode(folder))))


def link_targets(store: Store) -> set[str]:
    """Where the symbolic links in the library's folders led at the last scan."""
    return {os.fsdecode(path) for (path,) in store.db.execute("SELECT target FROM symbolic_links")}


def hard_linked(store: Store) -> set[str]:
    """The files that had another name at the last scan."""
    return {os.fsdecode(path) for (path,) in store.db.execute("SELECT path FROM hard_linked")}


def outdated_readings(store: Store) -> set[bytes]:
    """The digests whose facts were read by an earlier method."""
    query = "SELECT digest FROM contents WHERE method != ?"
    return {digest for (digest,) in store.db.execute(query, [parts.READING])}


def videos(store: Store) -> int:
    return _value(
        store, f"SELECT count(*) FROM {_ITEMS} AND digest IN (SELECT digest FROM footage)"
    )


def _photos(store: Store, clauses: str, values: Sequence[object] = ()) -> list[Photo]:
    rows = store.db.execute(
        f"""SELECT id, files.picture, path, size, modified / 1e9, width, height, format, taken,
            camera, damaged, state = 'offline', duration,
            (SELECT clip FROM live_photos WHERE photo = path), {dates.DATE}, {dates.SOURCE}
        FROM files CROSS JOIN contents USING (digest) {dates.JOINS}
        WHERE state != 'missing' {clauses}""",
        values,
    )
    # Written out, since a start waits for this loop. Photos share their strings, to save memory.
    make, shared, found = Photo._make, sys.intern, []
    coding, errors = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()
    for (
        file, picture, path, size, modified, width, height, kind,
        taken, camera, damaged, offline, duration, clip, date, source,
    ) in rows:  # fmt: skip
        fields = (
            file, picture, path.decode(coding, errors), size, modified, width, height, shared(kind),
            taken, camera and shared(camera), damaged == 1, offline == 1, duration,
            clip and clip.decode(coding, errors),
            taken if taken == date else Moment(date).full, shared(source),
        )  # fmt: skip
        found.append(make(fields))
    return found


def _value(store: Store, query: str, values: Sequence[object] = ()) -> Any:
    rows = store.db.execute(query, values).fetchall()
    return rows[0][0] if rows else None


def _json_list(numbers: Iterable[int]) -> str:
    return json.dumps([int(number) for number in numbers])


def span(folder: bytes) -> tuple[bytes, bytes]:
    """The paths inside a folder sort from the first of these up to the second."""
    prefix = as_prefix(folder)
    return prefix, prefix[:-1] + bytes([prefix[-1] + 1])
