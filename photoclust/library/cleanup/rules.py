"""Which of a picture's files stays first, and what speaks against removing another for it."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from photoclust.files.companions import Companions, same_content
from photoclust.files.facts import Extra
from photoclust.library.cleanup.plans import Removal
from photoclust.library.duplicates.scanned_files import ScannedFile, in_package, richness
from photoclust.model import Photo
from photoclust.store.duplicates import Copy
from photoclust.store.keep_choices import KeepChoices

# Pixels are compared as opaque 8-bit RGB.
_UNSEEN = frozenset({Extra.TRANSPARENCY, Extra.BITS, Extra.CMYK})
SAME_FILE = "It is the best file under another name."


class Objection(NamedTuple):
    reason: str
    barred: bool = False  # the user cannot overrule it


class Rules:
    """Looks at each file and folder once, so it suits one plan or one clean-up."""

    def __init__(
        self, choices: KeepChoices, copies: Mapping[int, Copy], *, other_volumes: bool = False
    ) -> None:
        self.choices, self.copies, self._other_volumes = choices, copies, other_volumes
        self.companions = Companions()
        self._statuses: dict[int, os.stat_result | None] = {}

    def families(self, by_picture: Mapping[int, list[ScannedFile]]) -> dict[int, list[ScannedFile]]:
        """For each picture that is no copy, its files and its copies', with the keeper first."""
        found = {p: list(by_picture[p]) for p in sorted(by_picture) if p not in self.copies}
        for picture in sorted(self.copies):
            if picture in by_picture and self.copies[picture].original in found:
                found[self.copies[picture].original] += by_picture[picture]
        for files in found.values():
            if len(files) > 1:
                files.sort(key=self._standing)
        return found

    def chosen(self, files: Iterable[ScannedFile]) -> ScannedFile | None:
        """The one that the user last made the keeper."""
        keepers = self.choices.keepers
        among = (file for file in files if file.photo.id in keepers)
        return max(among, key=lambda file: keepers[file.photo.id], default=None)

    def original(self, picture: int) -> int:
        """The picture that it is a copy of, or itself."""
        return self.copies[picture].original if picture in self.copies else picture

    def pixels(self, photo: Photo) -> int:
        """The same for all files with the same pixels, however they are coded."""
        copy = self.copies.get(photo.picture)
        return copy.original if copy and copy.identical else photo.picture

    def proved(self, photo: Photo, keeper: Photo) -> bool:
        """The photo has the keeper's pixels, or was shown to be made from exactly those."""
        return self.pixels(keeper) in (photo.picture, self.original(photo.picture))

    def volume(self, photo: Photo) -> int | None:
        status = self._status(photo)
        return status.st_dev if status else None

    def removal(self, file: ScannedFile, keeper: ScannedFile, reason: str) -> Removal:
        own = self.companions.of(file.photo.path)
        free = tuple(companion for companion in own if keeper.photo.path not in companion.owners)
        return Removal(file.photo, keeper.photo, reason, file.digest, keeper.digest, free)

    def held_back(self, file: ScannedFile, keeper: ScannedFile, objection: Objection) -> Removal:
        removal = self.removal(file, keeper, objection.reason)
        return removal._replace(risky=True, barred=objection.barred)

    def likeness(self, file: ScannedFile, keeper: ScannedFile) -> str:
        """A sentence on what a proved file is to `keeper`."""
        ours, theirs = file.photo, keeper.photo
        if file.digest == keeper.digest:
            return "The same file, byte for byte."
        if self.pixels(ours) == self.pixels(theirs):
            return "The same pixels."
        if (ours.width, ours.height) != (theirs.width, theirs.height):
            smaller = ours.width * ours.height < theirs.width * theirs.height
            sizes = f"from {theirs.width} × {theirs.height} to {ours.width} × {ours.height}"
            return f"{'Reduced' if smaller else 'Enlarged'} {sizes}."
        if ours.format != theirs.format:
            return f"Converted from {theirs.format} to {ours.format}."
        return "Saved again at the same size, with nothing added."

    def objection(self, file: ScannedFile, keeper: ScannedFile) -> Objection | None:
        """The weightiest reason why `file` should not go for `keeper`."""
        photo, kept = file.photo, keeper.photo
        if reason := self.protection(photo) or self._absence(photo, kept):
            return Objection(reason, barred=True)
        reason = self.reservation(photo, kept) or next(self._doubts(file, keeper), None)
        return Objection(reason) if reason else None

    def protection(self, photo: Photo) -> str | None:
        if in_package(photo):
            return "It is inside another application's photo library."
        return "It is in a protected folder." if self.choices.protects(photo.path) else None

    def reservation(self, photo: Photo, keeper: Photo, *, thorough: bool = False) -> str | None:
        """The objections that can arise while both files stay as they are."""
        choices = self.choices
        if choices.separates(photo.picture, keeper.picture):
            return "You marked the two as different."
        if choices.keepers.get(photo.id, 0) > choices.keepers.get(keeper.id, 0):
            return "You chose it as the best file."
        outranked = choices.prefers(keeper.path) or keeper.id in choices.keepers
        if choices.prefers(photo.path) and not outranked:
            return "It is in a preferred folder, and the best file is not."
        theirs = self.companions.of(keeper.path)
        for own in self.companions.of(photo.path):
            if not any(same_content(own, other, thorough=thorough) for other in theirs):
                if any(other.kind == own.kind for other in theirs):
                    return f"Its {own.kind} differs from the best file's."
                return f"The best file lacks its {own.kind}."
        return None

    def _absence(self, photo: Photo, keeper: Photo) -> str | None:
        ours, theirs = self._status(photo), self._status(keeper)
        if theirs is None:
            return "The best file is offline, or has changed since the scan."
        if ours is None:
            return "It is offline, or has changed since the scan."
        return SAME_FILE if os.path.samestat(ours, theirs) else None

    def _doubts(self, file: ScannedFile, keeper: ScannedFile) -> Iterator[str]:
        (photo, facts, digest), (kept, kept_facts, kept_digest) = file, keeper
        if in_package(kept):
            yield "The best file is inside another application's photo library, which may drop it."
        if kept.damaged:
            yield "The best file is damaged."
        if digest != kept_digest:
            if photo.format == "RAW":
                yield "It is a RAW file, and not the same byte for byte."
            unseen = facts.extras & kept_facts.extras & _UNSEEN
            if unseen and photo.picture != kept.picture:
                yield f"It holds what the comparison cannot check: {', '.join(sorted(unseen))}."
            lost = sorted(facts.extras_beyond(kept_facts))
            if facts.taken and not (kept_facts.taken or "").startswith(facts.taken):
                lost.append("capture time")
            if facts.camera and not kept_facts.camera:
                lost.append("camera details")
            if lost:
                yield f"It holds what the best file lacks: {', '.join(lost)}."
        if self.companions.twins(photo.path) and not self.companions.twins(kept.path):
            yield "It is half of a RAW and JPEG pair, and the best file is not."
        if self._has_other_names(photo):
            yield "It has a hard link elsewhere, so removing it would free no space."
        if not self._other_volumes and self.volume(photo) != self.volume(kept):
            yield "The best file is on another drive, so this may be a backup."

    def _standing(self, file: ScannedFile) -> tuple[object, ...]:
        """Choices order the files with the best pixels. They never put a lesser copy first."""
        photo, choices = file.photo, self.choices
        return (
            self.pixels(photo) in self.copies,
            -choices.keepers.get(photo.id, 0),
            photo.damaged,
            photo.offline,
            in_package(photo),
            not choices.prefers(photo.path),
            not choices.protects(photo.path),
            photo.picture in self.copies,
            richness(file.facts),
            -len(self.companions.of(photo.path)) - len(self.companions.twins(photo.path)),
            not self._has_other_names(photo),
        )

    def _has_other_names(self, photo: Photo) -> bool:
        status = self._status(photo)
        return status is not None and status.st_nlink > 1

    def _status(self, photo: Photo) -> os.stat_result | None:
        """None unless the file is there, as the scan saw it."""
        if photo.id not in self._statuses:
            try:
                status = None if photo.offline else os.lstat(photo.path)
            except OSError:
                status = None
            seen = photo.size, photo.modified
            unchanged = status and (status.st_size, status.st_mtime_ns / 1e9) == seen
            self._statuses[photo.id] = status if unchanged else None
        return self._statuses[photo.id]
