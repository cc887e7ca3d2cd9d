"""Comparing what is in the folders with what the catalog knows, without reading any file."""

import os
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field
from functools import cache

from photoclust import __version__
from photoclust.files import walking
from photoclust.files.content import is_fingerprint
from photoclust.files.walking import Entry, Listing
from photoclust.store.catalog_updates import CatalogUpdate, FileRow, OtherFile, State


@dataclass(frozen=True, slots=True)
class Unread:
    """A file that has to be read, and the rows that it may turn out to be."""

    entry: Entry
    resident: FileRow | None  # the photo that is at its path, whatever the content is now
    likely: FileRow | None  # the photo that it is, if the content is the same


@dataclass(slots=True)
class Survey:
    changes: CatalogUpdate = field(
        default_factory=CatalogUpdate
    )  # all that is certain without reading
    unread: list[Unread] = field(default_factory=list)
    vanished: set[int | None] = field(default_factory=set)  # ids of files that went missing now
    returned: set[int | None] = field(default_factory=set)  # were missing, and are back untouched
    unclaimed: list[FileRow] = field(default_factory=list)  # missing, and no file's `likely`


def survey(
    listing: Listing,
    in_scope: Callable[[bytes], bool],
    rows: list[FileRow],
    others: dict[bytes, OtherFile],
    cached: Container[bytes],
) -> Survey:
    """`in_scope` tells the paths that were walked; `cached` holds the digests already read."""
    found = Survey()
    live = {row.path: row for row in rows if row.state != "missing"}
    elsewhere = [row for row in live.values() if not in_scope(row.path)]
    entries = _one_name_each(listing.files, live, elsewhere)
    residents, absent = _sort_out(live, entries, in_scope)
    states = {row.id: state for row, state in _states(absent, listing)}
    found.vanished = {file for file, state in states.items() if state == "missing"}

    missing = [row for row in rows if row.state == "missing"]
    by_path = {row.path: row for row in missing}
    by_inode = {_trace(row): row for row in (*missing, *elsewhere, *absent) if row.inode}
    claimed: set[int | None] = set()
    revised: list[FileRow] = []
    for path, entry in entries.items():
        resident = likely = residents.get(path)
        if resident is None:
            if path in others and others[path].settled == settled_mark(entry):
                continue
            likely = by_inode.get(_trace_of(entry)) or by_path.get(path)
            if likely and (likely.id in claimed or _still_there(likely, in_scope)):
                likely = None
            if likely:
                claimed.add(likely.id)
        # While a video was missing, another file may have been given its fingerprint.
        doubtful = likely and likely.state == "missing" and is_fingerprint(likely.digest)
        # Renaming a folder leaves the stamps of its files as they were.
        if likely and likely.stamp == entry.stamp and likely.digest in cached and not doubtful:
            if likely.path != path or likely.state != "present" or likely.mount != entry.mount:
                revised.append(row_for(entry, likely.id, likely.digest, likely.picture))
                if likely.state == "missing":
                    found.returned.add(likely.id)
                found.vanished.discard(likely.id)
                states.pop(likely.id, None)
        else:
            found.unread.append(Unread(entry, resident, likely))

    left = [row for row in absent if states.get(row.id, row.state) != row.state]
    found.changes.files = [row._replace(state=states[row.id]) for row in left] + revised
    lost = missing + [row for row in absent if row.id in found.vanished]
    found.unclaimed = [row for row in lost if row.id not in claimed]
    problems = {path: OtherFile.skipped(path, why) for path, why in listing.problems.items()}
    found.changes.others = [other for path, other in problems.items() if others.get(path) != other]
    revived = {row.path for row in revised}
    found.changes.others_gone = [
        path
        for path in others
        if in_scope(path) and path not in problems and (path not in entries or path in revived)
    ]
    return found


def row_for(entry: Entry, file: int | None, digest: bytes, picture: int) -> FileRow:
    return FileRow(
        file, entry.path, *entry.stamp, entry.inode, entry.mount, digest, picture, "present"
    )


def settled_mark(entry: Entry) -> str:
    """A file that could not be read is tried again when it changes, or by another version."""
    return f"{__version__} {entry.stamp.size} {entry.stamp.modified} {entry.stamp.changed}"


def _trace(row: FileRow) -> tuple[int, int, int]:
    """What a file keeps when it is moved within its volume. Device numbers do not last."""
    return row.inode, row.size, row.modified


def _trace_of(entry: Entry) -> tuple[int, int, int]:
    return entry.inode, entry.stamp.size, entry.stamp.modified


def _one_name_each(
    files: dict[bytes, Entry], live: dict[bytes, FileRow], elsewhere: list[FileRow]
) -> dict[bytes, Entry]:
    """Of several names for one file, only the one that the catalog has, or else the first."""
    outside: dict[int, list[bytes]] = {}
    for row in elsewhere:
        outside.setdefault(row.inode, []).append(row.path)
    chosen: dict[object, Entry] = {}
    for path, entry in files.items():
        if entry.inode and any(_is_file(other, entry) for other in outside.get(entry.inode, ())):
            continue
        key = (entry.device, entry.inode, entry.stamp) if entry.inode else path
        if key not in chosen or (path in live and chosen[key].path not in live):
            chosen[key] = entry
    return {entry.path: entry for entry in chosen.values()}


def _is_file(path: bytes, entry: Entry) -> bool:
    try:
        status = os.lstat(path)
    except OSError:
        return False
    same = (status.st_dev, walking.inode(status)) == (entry.device, entry.inode)
    return same and walking.stamp_of(status) == entry.stamp and os.path.realpath(path) == path


def _sort_out(
    live: dict[bytes, FileRow], entries: dict[bytes, Entry], in_scope: Callable[[bytes], bool]
) -> tuple[dict[bytes, FileRow], list[FileRow]]:
    """The rows whose file is still at its path, changed or not, and those whose file is not."""
    residents, absent, replaced = {}, [], []
    for path, row in live.items():
        if entry := entries.get(path):
            residents[path] = row
            if row.inode != entry.inode and row.stamp != entry.stamp:
                replaced.append(row)
        elif in_scope(path):
            absent.append(row)
    if replaced:  # saved anew by an editor, or renamed while another file took its name
        traces = {_trace_of(entry) for entry in entries.values()}
        absent += [residents.pop(row.path) for row in replaced if _trace(row) in traces]
    return residents, absent


def _states(absent: list[FileRow], listing: Listing) -> Iterable[tuple[FileRow, State]]:
    mounted = cache(walking.is_mounted)

    @cache
    def unreachable(path: bytes) -> bool:
        parent = os.path.dirname(path)
        return path in listing.unreachable or (parent != path and unreachable(parent))

    for row in absent:
        away = row.path not in listing.files and (unreachable(row.path) or not mounted(row.mount))
        yield row, "offline" if away else "missing"


def _still_there(row: FileRow, in_scope: Callable[[bytes], bool]) -> bool:
    """Clones of a drive repeat its inodes, so a file outside the walk may be another one."""
    if row.state == "missing" or in_scope(row.path):
        return False
    return os.path.lexists(row.path) and os.path.realpath(row.path) == row.path
