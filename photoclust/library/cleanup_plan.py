"""Which files could go without losing anything. A plan only: nothing is moved here."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from photoclust.files.facts import Extra
from photoclust.library.versions import Version, in_package, versions_of
from photoclust.store import duplicates
from photoclust.store.database import Store
from photoclust.store.duplicates import Copy
from photoclust.store.records import Photo

# Pixels are compared as opaque 8-bit RGB.
_UNSEEN = frozenset({Extra.TRANSPARENCY, Extra.BITS, Extra.CMYK})


@dataclass(frozen=True, slots=True)
class Removal:
    photo: Photo
    keeper: Photo  # stays, and `photo` was proved directly against its pixels
    reason: str


@dataclass(frozen=True, slots=True)
class Plan:
    removals: tuple[Removal, ...]
    held_back: tuple[Removal, ...]  # duplicates that are not proposed; the reason says why

    @property
    def gain(self) -> int:
        """In bytes."""
        return sum(removal.photo.size for removal in self.removals)


class _File(NamedTuple):
    version: Version
    status: os.stat_result | None  # None unless it is there, as the scan saw it

    @property
    def volume(self) -> int | None:
        return self.status.st_dev if self.status else None


def plan_cleanup(store: Store) -> Plan:
    copies = duplicates.copies(store)
    originals = {copy.original for copy in copies.values()}
    pictures = {*copies, *originals, *duplicates.repeated_pictures(store)}
    return plan_for(versions_of(store, pictures), copies)


def plan_for(versions: Mapping[int, list[Version]], copies: Mapping[int, Copy]) -> Plan:
    removals, held_back = [], []
    for original, pictures in families(versions, copies).items():
        # The first file to stay with each picture, and with each content, on each volume.
        staying: dict[tuple[int | bytes, int | None], _File] = {}
        files = [_look_at(version) for picture in pictures for version in versions[picture]]
        for file in files:
            photo, _, digest = file.version
            if file is not files[0]:
                keys = [(key, file.volume) for key in (original, photo.picture, digest)]
                keepers = [files[0], *(staying[key] for key in keys if key in staying)]
                if keeper := next((k for k in keepers if not any(_objections(file, k))), None):
                    reason = likeness(file.version, keeper.version, copies)
                    removals.append(Removal(photo, keeper.version.photo, reason))
                    continue
                reason = next(_objections(file, files[0]))
                held_back.append(Removal(photo, files[0].version.photo, reason))
            staying.setdefault((photo.picture, file.volume), file)
            staying.setdefault((digest, file.volume), file)
    return Plan(tuple(removals), tuple(held_back))


def families(
    versions: Mapping[int, list[Version]], copies: Mapping[int, Copy]
) -> dict[int, list[int]]:
    """For each picture that is no copy: itself, then its copies."""
    found = {picture: [picture] for picture in sorted(versions) if picture not in copies}
    for picture in sorted(copies, key=lambda picture: (not copies[picture].identical, picture)):
        if picture in versions and copies[picture].original in found:
            found[copies[picture].original].append(picture)
    return found


def likeness(file: Version, keeper: Version, copies: Mapping[int, Copy]) -> str:
    """A sentence on what `file` is to `keeper`."""
    ours, theirs = file.photo, keeper.photo
    if file.digest == keeper.digest:
        return "The same file, byte for byte."
    if ours.picture == theirs.picture or copies[ours.picture].identical:
        return "The same pixels."
    if (ours.width, ours.height) != (theirs.width, theirs.height):
        resized = (
            "Reduced" if ours.width * ours.height < theirs.width * theirs.height else "Enlarged"
        )
        return f"{resized} from {theirs.width} × {theirs.height} to {ours.width} × {ours.height}."
    if ours.format != theirs.format:
        return f"Converted from {theirs.format} to {ours.format}."
    return "Saved again at the same size, with nothing added."


def _look_at(version: Version) -> _File:
    photo = version.photo
    try:
        status = None if photo.offline else os.lstat(photo.path)
    except OSError:
        status = None
    if status and (status.st_size, status.st_mtime_ns / 1e9) != (photo.size, photo.modified):
        status = None
    return _File(version, status)


def _objections(file: _File, keeper: _File) -> Iterator[str]:
    """Why `file` should not go, although `keeper` shows the same picture."""
    (photo, facts, digest), (kept, kept_facts, kept_digest) = file.version, keeper.version
    if in_package(photo):
        yield "It is inside another application's photo library."
    if in_package(kept):
        yield "The best file is inside another application's photo library, which may drop it."
    if kept.damaged:
        yield "The best file is damaged."
    if keeper.status is None:
        yield "The best file is offline, or has changed since the scan."
    elif file.status is None:
        yield "It is offline, or has changed since the scan."
    elif file.volume != keeper.volume:
        yield "The best file is on another drive, so this may be a backup."
    elif os.path.samestat(file.status, keeper.status):
        yield "It is the best file under another name."
    if digest == kept_digest:
        return
    if photo.format == "RAW":
        yield "It is a RAW file, and not the same byte for byte."
    if photo.picture != kept.picture and (unseen := facts.extras & kept_facts.extras & _UNSEEN):
        yield f"It holds what the comparison cannot check: {', '.join(sorted(unseen))}."
    lost = sorted(facts.extras_beyond(kept_facts))
    if facts.taken and not (kept_facts.taken or "").startswith(facts.taken):
        lost.append("capture time")
    if facts.camera and not kept_facts.camera:
        lost.append("camera details")
    if lost:
        yield f"It holds what the best file lacks: {', '.join(lost)}."
