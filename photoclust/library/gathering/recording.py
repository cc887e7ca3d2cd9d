"""Writing down what became of transfers, in the journal and in the catalog at once."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import groupby

from photoclust.files import walking
from photoclust.files.content import is_fingerprint
from photoclust.files.walking import Stamp
from photoclust.library.inventory.survey import row_for
from photoclust.logs import tolerating
from photoclust.store import catalog, catalog_updates, gathers, keep_choices
from photoclust.store.catalog_updates import CatalogUpdate, FileRow
from photoclust.store.database import Store
from photoclust.store.gathers import Entry


class Recorder:
    """`stamps` are those that files had just before they were transferred, by path."""

    def __init__(self, store: Store) -> None:
        self._store, self._roots = store, catalog.folder_paths(store)
        self._chosen = keep_choices.read_choices(store).keepers
        self.mount = cache(lambda folder: walking.mount_point(os.fsencode(folder)))

    def arrived(self, entries: Iterable[Entry], stamps: Mapping[str, Stamp]) -> list[Entry]:
        """Returns them as they turned out: a source that could not be taken away was copied."""
        done = []
        with self._store.writing():
            for planned in entries:
                entry = planned._replace(move=planned.move and not os.path.lexists(planned.source))
                if entry.item:
                    follow = self._moved if entry.move else self._copied
                    entry = entry._replace(
                        file=follow(entry.source, entry.target, stamps.get(entry.source))
                    )
                done.append(entry)
            gathers.update(self._store, done, "done")
        return done

    def returned(self, entries: list[Entry], stamps: Mapping[str, Stamp]) -> None:
        with self._store.writing():
            for entry in entries:
                if entry.item and entry.move:
                    self._moved(entry.target, entry.source, stamps.get(entry.target))
                elif entry.item and (row := self._row(entry.target)):
                    self._save(row._replace(state="missing"))
            gathers.update(self._store, entries, "undone")

    def _moved(self, old: str, new: str, before: Stamp | None) -> int | None:
        """The file keeps its id, and so its albums, flags and choices."""
        row, there = self._row(old), self._row(new)
        if row is None:  # it is from outside, or a scan has followed it already
            return there.id if there else None
        if there:
            self._save(there._replace(state="missing"))
        reached = walking.is_reached(os.fsencode(new), self._roots)
        moved = self._at(new, row, before) if reached else None
        self._save(moved or row._replace(state="missing"))
        return row.id

    def _copied(self, old: str, new: str, before: Stamp | None) -> int | None:
        """Spares the next scan from reading the copy, if the original was as the catalog has it."""
        row = self._row(old)
        if not row or row.stamp != before or is_fingerprint(row.digest) or self._row(new):
            return None
        if copy := self._at(new, row._replace(id=None), before):
            self._save(copy)
        if (saved := self._row(new)) and row.id in self._chosen:
            keep_choices.save_keeper(self._store, saved.id, instead_of=())
        return saved.id if saved else None

    def _at(self, path: str, row: FileRow, before: Stamp | None) -> FileRow | None:
        with tolerating(f"Looking at {path}", OSError):
            status, mount = os.lstat(path), self.mount(os.path.dirname(path))
            stamp = walking.stamp_of(status)
            if row.stamp != before:  # so that the next scan reads it
                stamp = stamp._replace(changed=0)
            found = os.fsencode(path), stamp, status.st_dev, walking.inode(status), mount
            return row_for(walking.Entry(*found), row.id, row.digest, row.picture)
        return None

    def _row(self, path: str) -> FileRow | None:
        return catalog_updates.row_at(self._store, os.fsencode(path))

    def _save(self, row: FileRow) -> None:
        catalog_updates.save(self._store, CatalogUpdate(files=[row]))


def bundles_of(entries: Iterable[Entry]) -> list[list[Entry]]:
    def key(entry: Entry) -> tuple[int, int]:
        return entry.gather, entry.bundle

    return [list(own) for _, own in groupby(sorted(entries, key=key), key)]


def is_filled(folder: str) -> bool:
    with tolerating(f"Listing {folder}", FileNotFoundError, NotADirectoryError):
        return bool(os.listdir(folder))
    return False


def source_is_reachable(entry: Entry) -> bool:
    """Its drive is there. A move leaves the folders that it empties, so one of those shows that."""
    folder = os.path.dirname(entry.source)
    return walking.is_mounted(entry.mount) or (folder != entry.mount and os.path.isdir(folder))
