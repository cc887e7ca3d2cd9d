"""Setting the clips of Live Photos aside. They are companions, so they are never read as videos."""

import os
from collections.abc import Callable, Iterator, Mapping

from photoclust.errors import Problem
from photoclust.files.companions import Companions, Kind, may_be_clip, outlasts_a_clip
from photoclust.files.walking import PHOTO_SUFFIXES, Entry, suffix
from photoclust.library.inventory.survey import Survey, settled_mark
from photoclust.store.catalog_updates import FileRow, OtherFile


def changed_folders(found: Survey) -> set[bytes]:
    paths = [unread.entry.path for unread in found.unread] + found.changes.others_gone
    return {os.path.dirname(path) for path in paths + [row.path for row in found.changes.files]}


def find_clips(
    folders: set[bytes], files: Mapping[bytes, Entry], others: Mapping[bytes, OtherFile]
) -> list[tuple[bytes, bytes]]:
    """The Live Photos in `folders`, as pairs of a photo and a clip."""

    def settled(path: bytes) -> bool:
        return path in others and others[path].settled == settled_mark(files[path])

    def is_long(name: str) -> bool:
        path = os.fsencode(name)
        return not (settled(path) and others[path].kind == "video") and outlasts_a_clip(name)

    sizes: dict[str, dict[str, int]] = {os.fsdecode(folder): {} for folder in folders}
    for path, entry in files.items() if folders else ():
        folder, name = os.path.split(os.fsdecode(path))
        if folder in sizes and not (settled(path) and suffix(path) in PHOTO_SUFFIXES):
            sizes[folder][name] = entry.stamp.size
    return [pair for folder, own in sizes.items() for pair in _clips_in(folder, own, is_long)]


def set_aside(
    found: Survey,
    clips: set[bytes],
    files: Mapping[bytes, Entry],
    rows: list[FileRow],
    others: Mapping[bytes, OtherFile],
) -> None:
    """Take the clips out of what is to be read, and out of the videos if they were such."""
    changes = found.changes
    found.unread = [unread for unread in found.unread if unread.entry.path not in clips]
    latest = {row.id: row for row in (*rows, *changes.files)} if clips else {}
    changes.files += [
        row._replace(state="missing")
        for row in latest.values()
        if row.path in clips and row.state != "missing"
    ]
    for path in sorted(clips):
        entry = files[path]
        clip = OtherFile(
            path, "video", Problem.VIDEO.name, size=entry.stamp.size, settled=settled_mark(entry)
        )
        if others.get(path) != clip:
            changes.others.append(clip)


def _clips_in(
    folder: str, sizes: dict[str, int], is_long: Callable[[str], bool]
) -> Iterator[tuple[bytes, bytes]]:
    photos = [name for name in sizes if suffix(os.fsencode(name)) in PHOTO_SUFFIXES]
    companions = Companions(lambda _: sizes, is_long)
    for name in photos if any(map(may_be_clip, sizes)) else ():
        path = os.path.join(folder, name)
        for companion in companions.of(path):
            if companion.kind == Kind.VIDEO:
                yield os.fsencode(path), os.fsencode(companion.path)
