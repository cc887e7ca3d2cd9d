"""Folders whose photos all exist in another folder."""

import os
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from photoclust.library.cleanup.planning import plan_cleanup
from photoclust.library.duplicates.folder_contest import common_parts
from photoclust.model import Photo
from photoclust.runtime.tasks import Task
from photoclust.store import catalog, catalog_updates
from photoclust.store.database import Store


@dataclass(frozen=True, slots=True)
class RepeatedFolder:
    path: str
    holder: str  # has all its photos, and may contain it; empty if several library folders do
    pairs: tuple[tuple[Photo, Photo], ...]  # each photo, and the file that stands for it there
    identical: int  # how many are the same byte for byte; the others are copies
    size: int  # of its photos, in bytes
    mutual: bool  # the holder has no other photos
    other_files: int  # videos, sidecars and anything else in it, which was not compared

    @property
    def lies_in_holder(self) -> bool:
        return self.path.startswith(os.path.join(self.holder, ""))

    @property
    def likeness(self) -> str:
        copies = len(self.pairs) - self.identical
        if copies and self.identical:
            return f"{self.identical:,} identical, {copies:,} {'copies' if copies > 1 else 'copy'}"
        return "Copies" if copies else "Identical files"


def repeated_folders(store: Store, task: Task) -> list[RepeatedFolder]:
    """The outermost folders that a clean-up across drives would empty of photos, largest first."""
    removals = sorted(plan_cleanup(store, other_volumes=True).removals, key=lambda r: r.photo.path)
    if not removals:
        return []
    task.check()
    going = [removal.photo.path for removal in removals]
    every = sorted(catalog.paths(store))
    others = sorted(map(os.fsdecode, catalog_updates.other_files(store)))
    roots = tuple(os.path.join(os.fsdecode(path), "") for path in catalog.folder_paths(store))

    @cache
    def outermost(folder: str) -> str | None:
        if not _is_within(folder, roots) or len(_span(folder, going)) < len(_span(folder, every)):
            return None
        return (folder != (above := os.path.dirname(folder)) and outermost(above)) or folder

    found = []
    for folder in {outermost(os.path.dirname(path)) for path in going} - {None}:
        task.check()
        own = [removals[at] for at in _span(str(folder), going)]
        # A folder with all its photos in one subfolder is best named by that subfolder.
        path, holder = _around(r.photo for r in own), _around(r.keeper for r in own)
        holder = holder if _is_within(holder, roots) else ""
        kept = {removal.keeper.id for removal in own}
        beside = bool(holder) and not _is_within(path, (os.path.join(holder, ""),))
        mutual = beside and len(kept) == len(_span(holder, every))
        found.append(
            RepeatedFolder(
                path,
                holder,
                tuple((removal.photo, removal.keeper) for removal in own),
                sum(removal.digest == removal.keeper_digest for removal in own),
                sum(removal.photo.size for removal in own),
                mutual and all(r.swappable or r.digest == r.keeper_digest for r in own),
                len(_span(path, others)),
            )
        )
    return sorted(found, key=lambda folder: (-folder.size, folder.path))


def _around(photos: Iterable[Photo]) -> str:
    """The innermost folder that holds them all. Empty if they are on several drives."""
    return os.sep.join(common_parts(os.path.dirname(photo.path) for photo in photos))


def _is_within(folder: str, prefixes: tuple[str, ...]) -> bool:
    return os.path.join(folder, "").startswith(prefixes)


def _span(folder: str, paths: list[str]) -> range:
    """The places of those sorted `paths` that lie in a folder or below."""
    prefix = os.path.join(folder, "")
    end = prefix[:-1] + chr(ord(os.sep) + 1)
    return range(bisect_left(paths, prefix), bisect_left(paths, end))
