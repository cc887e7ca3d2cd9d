"""Folders whose photos all exist in another folder."""

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from photoclust.library.duplicates.scanned_files import ScannedFile, in_package, scanned_files
from photoclust.library.organise.covering import File, find_covers
from photoclust.library.organise.folder_tree import FolderTree
from photoclust.model import SPARE, Photo
from photoclust.runtime.tasks import Task
from photoclust.store import catalog, catalog_updates, duplicates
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
    """Largest first. Even without all of them, the library would have every picture."""
    rows = duplicates.members(store)
    if not rows:
        return []
    lesser = {row.file for row in rows if row.relation in SPARE}
    by_folder: dict[str, list[Photo]] = defaultdict(list)
    for photo in catalog.photos(store):
        by_folder[os.path.dirname(photo.path)].append(photo)
    task.check()
    tree = FolderTree(map(os.fsdecode, catalog.folder_paths(store)), by_folder)
    digests = catalog.digests_of(store, (photo for own in by_folder.values() for photo in own))
    photos, files, fixed = [], [], set()
    for path, own in by_folder.items():
        # What is offline or belongs to another application can neither go nor be relied on.
        usable = [] if in_package(own[0]) else [p for p in own if not p.offline and p.id in digests]
        if len(usable) < len(own):
            fixed.add(tree.numbers[path])
        usable.sort(key=lambda photo: photo.path)
        photos += usable
        files += [File(tree.numbers[path], digests[p.id], p.id not in lesser) for p in usable]
    task.check()
    better = _better_contents(store, photos, digests)
    task.check()
    others = sorted(map(os.fsdecode, catalog_updates.other_files(store)))
    found = [
        RepeatedFolder(
            tree.paths[cover.folder],
            tree.paths[cover.holder],
            tuple((photos[ours], photos[theirs]) for ours, theirs in cover.pairs),
            sum(files[ours].content == files[theirs].content for ours, theirs in cover.pairs),
            sum(photos[ours].size for ours, _ in cover.pairs),
            cover.mutual,
            _count_within(tree.paths[cover.folder], others),
        )
        for cover in find_covers(tree, files, better, fixed)
    ]
    return sorted(found, key=lambda folder: (-folder.size, folder.path))


def _better_contents(
    store: Store, photos: Sequence[Photo], digests: Mapping[int, bytes]
) -> dict[bytes, bytes]:
    """For a file's content, another that holds all it does: its pixels' best, or its original."""
    copies, usable = duplicates.copies(store), {photo.id for photo in photos}
    pictures = {*copies, *(copy.original for copy in copies.values())}
    seen: dict[int, bytes] = {}
    for photo in photos:
        if seen.setdefault(photo.picture, digests[photo.id]) != digests[photo.id]:
            pictures.add(photo.picture)
    by_picture = {
        picture: [file for file in own if file.photo.id in usable]
        for picture, own in scanned_files(store, pictures).items()
    }
    better = {}
    for picture, own in by_picture.items():
        originals = by_picture.get(copies[picture].original, []) if picture in copies else []
        for file in own:
            for other in own[:1] + originals[:1]:
                if other.digest != file.digest and _stands_for(other, file):
                    better[file.digest] = other.digest
                    break
    return better


def _stands_for(other: ScannedFile, file: ScannedFile) -> bool:
    ours, theirs = file.facts, other.facts
    return not (
        ours.format == "RAW"
        or theirs.damaged
        or theirs.width * theirs.height < ours.width * ours.height
        or ours.extras_beyond(theirs)
        or (ours.taken and not theirs.taken)
    )


def _count_within(folder: str, paths: list[str]) -> int:
    prefix = os.path.join(folder, "")
    return bisect_left(paths, prefix[:-1] + chr(ord(os.sep) + 1)) - bisect_left(paths, prefix)
