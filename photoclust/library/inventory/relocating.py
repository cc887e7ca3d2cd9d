"""Following a folder that was renamed or moved, or whose drive is mounted elsewhere.

A folder is known by its files: it is where most of them have turned up, under the same relative
paths. Its role, its swaps and the clean-ups that took files from it go along.
"""

import os
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from photoclust.files import trash, walking
from photoclust.files.walking import Entry, Listing, as_prefix
from photoclust.logs import log
from photoclust.store import catalog, catalog_updates, gathers, journal, relocating
from photoclust.store.catalog_updates import FileRow
from photoclust.store.database import Store
from photoclust.store.relocating import moved

SAMPLE = 200  # files that speak for a folder


def follow_folders(store: Store, listing: Listing) -> None:
    # What a gather moved before it was killed has not taken its folder along.
    gathered = {os.fsencode(p) for e in gathers.unsettled(store) for p in (e.source, e.target)}
    while True:  # a folder inside a moved one may have been renamed as well
        known = catalog_updates.known_paths(store) | gathered
        arrivals = [entry for path, entry in listing.files.items() if path not in known]
        found = list(_Search(store, arrivals).moves()) if arrivals else []
        if not found:
            return
        with store.writing():
            for old, new, own in found:
                _relocate(store, old, new, own, listing)


def follow_quarantines(store: Store) -> None:
    """A folder whose photos were all cleaned away is known by its quarantine."""
    for move in journal.one_from_each_quarantine(store):
        if os.path.lexists(quarantine := trash.quarantine_of(move.place) or ""):
            continue
        old = os.fsencode(os.path.dirname(quarantine))
        for new in catalog.folder_paths(store):
            if trash.holds(_moved(move.place, old, new), move.identity.digest):
                with store.writing():
                    relocating.move_choices(store, old, new, keep_old=True)
                    _move_journal(store, old, new, certain=False)
                break


class _Search:
    def __init__(self, store: Store, arrivals: list[Entry]) -> None:
        self._store = store
        self._rows = sorted(catalog_updates.file_rows(store), key=lambda row: row.path)
        self._cleaned = {move.file for move in journal.unrestored(store)}
        self._arrivals: dict[tuple[bytes, int], list[Entry]] = defaultdict(list)
        for entry in arrivals:
            self._arrivals[os.path.basename(entry.path), entry.stamp.size].append(entry)

    def moves(self) -> Iterator[tuple[bytes, bytes, list[FileRow]]]:
        """The outermost folders that have moved, each with its new path and its rows."""
        taken: tuple[bytes, ...] = ()
        for old in sorted(self._folders()):
            new = None if old.startswith(taken) else self._new_place(old)
            if new and not as_prefix(new).startswith(taken):
                taken += as_prefix(old), as_prefix(new)
                yield old, new, self._rows_in(old)

    def _folders(self) -> set[bytes]:
        roots = tuple(map(as_prefix, catalog.folder_paths(self._store)))
        folders: set[bytes] = set()
        for folder in relocating.remembered_folders(self._store):
            while folder not in folders and as_prefix(folder).startswith(roots):
                folders.add(folder)
                folder = os.path.dirname(folder)
        return folders

    def _new_place(self, old: bytes) -> bytes | None:
        rows = self._rows_in(old)
        # An earlier scan may have missed its files already.
        rows = [row for row in rows if row.state != "missing"] or [
            row for row in rows if row.id not in self._cleaned
        ]
        sample = rows[:: len(rows) // SAMPLE + 1]
        votes: Counter[bytes] = Counter()
        same_files: Counter[bytes] = Counter()
        for row in sample:
            ending = row.path[len(as_prefix(old)) - 1 :]
            for entry in self._arrivals.get((os.path.basename(ending), row.size), ()):
                if entry.path.endswith(ending) and entry.path != row.path:
                    # This way, the top of a drive keeps its separator.
                    folder = os.path.dirname(entry.path[: len(entry.path) - len(ending) + 1])
                    votes[folder] += 1
                    same_files[folder] += entry.inode == row.inode
        new = max(sorted(votes), key=lambda f: (same_files[f], votes[f]), default=None)
        if new is None or 2 * votes[new] <= len(sample) or any(map(_is_there, sample)):
            return None
        # Files that were moved into a folder with others have not brought their folder along.
        return None if any(row.state != "missing" for row in self._rows_in(new)) else new

    def _rows_in(self, folder: bytes) -> list[FileRow]:
        start, end = (
            bisect_left(self._rows, p, key=lambda r: r.path) for p in catalog.span(folder)
        )
        return self._rows[start:end]


def _is_there(row: FileRow) -> bool:
    """Under that very name: a folder may have become a link, or changed its letter case."""
    return os.path.lexists(row.path) and os.path.realpath(row.path) == row.path


def _relocate(
    store: Store, old: bytes, new: bytes, rows: Sequence[FileRow], listing: Listing
) -> None:
    """Unless it was renamed on its drive, it may be a copy, and the folder itself only away."""
    found = {row: listing.files.get(moved(row.path, old, new)) for row in rows}
    certain = any(
        entry and entry.inode and (entry.inode, entry.mount) == (row.inode, row.mount)
        for row, entry in found.items()
    )
    log.info("The folder %s is now %s", os.fsdecode(old), os.fsdecode(new))
    relocating.move_choices(store, old, new, keep_old=not certain or os.path.isdir(old))
    going = (row for row, entry in found.items() if certain or entry or row.state == "missing")
    relocating.move_files(store, going, old, new)
    _move_journal(store, old, new, certain=certain)


def _move_journal(store: Store, old: bytes, new: bytes, *, certain: bool) -> None:
    mount = walking.mount_point(new)
    for move in journal.unrestored(store):
        path, place = _moved(move.path, old, new), _moved(move.place, old, new)
        if (path, place) == (move.path, move.place):
            continue
        # A drive's own trash lies at its top, which may be outside the folder.
        places = place, _moved(move.place, os.fsencode(move.mount), mount)
        here = (p for p in places if p != move.place and os.path.lexists(p))
        if place := next(here, place if certain else ""):
            journal.relocate(
                store,
                move._replace(path=path, mount=os.fsdecode(mount), place=place),
            )


def _moved(path: str, old: bytes, new: bytes) -> str:
    return os.fsdecode(moved(os.fsencode(path), old, new))
