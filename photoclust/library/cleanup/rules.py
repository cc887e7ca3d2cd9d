"""What speaks against removing one file for another."""

import os
from collections.abc import Iterator
from typing import NamedTuple, Self

from photoclust.files.companions import Companions
from photoclust.files.walking import is_placeholder, is_same_file
from photoclust.library.cleanup import attached
from photoclust.library.cleanup.plans import Hold, Removal
from photoclust.library.duplicates import clues, wording
from photoclust.library.duplicates.families import Families
from photoclust.library.duplicates.scanned_files import ScannedFile, in_package
from photoclust.model import Flag, Photo
from photoclust.store import catalog, flags, grouped, milestones, parts
from photoclust.store.database import Store
from photoclust.store.keep_choices import read_choices
from photoclust.store.parts import Part

SAME_FILE = "It is the best file under another name."
Doubts = Iterator[tuple[Hold, str]]


class Objection(NamedTuple):
    reason: str
    holds: frozenset[Hold]
    barred: bool = False  # the user cannot overrule it

    @classmethod
    def of(cls, hold: Hold, reason: str, *, barred: bool = False) -> Self:
        return cls(reason, frozenset([hold]), barred)


class Rules:
    """Looks at each file and folder once, so it suits one plan or one clean-up."""

    def __init__(self, store: Store, *, other_volumes: bool = False) -> None:
        self.choices, self._other_volumes = read_choices(store), other_volumes
        regrouped = "copies" in milestones.reached(store)
        precedence = grouped.precedence(store) if regrouped else None
        self.families = Families(store, self.choices, None, precedence)
        self.companions = Companions()
        self.attached = attached.Attached(store, self.companions)
        self._outdated = catalog.outdated_readings(store)
        self._outdated_parts = parts.outdated(store)
        self._flags = flags.current(store)
        self._statuses: dict[int, os.stat_result | None] = {}

    def volume(self, photo: Photo) -> int | None:
        status = self._status(photo)
        return status.st_dev if status else None

    def removal(self, file: ScannedFile, keeper: ScannedFile, reason: str) -> Removal:
        own = self.companions.of(file.photo.path)
        free = tuple(companion for companion in own if keeper.photo.path not in companion.owners)
        apart = os.path.dirname(file.photo.path) != os.path.dirname(keeper.photo.path)
        swappable = apart and self.families.is_equal(file, keeper)
        return Removal(
            file.photo, keeper.photo, reason, file.digest, keeper.digest, free, swappable=swappable
        )

    def held_back(self, file: ScannedFile, keeper: ScannedFile, objection: Objection) -> Removal:
        removal = self.removal(file, keeper, objection.reason)
        return removal._replace(risky=True, barred=objection.barred, holds=objection.holds)

    def likeness(self, file: ScannedFile, keeper: ScannedFile) -> str:
        """A sentence on what a proved file is to `keeper`."""
        return wording.sentence(self.families.likeness(file, keeper), file.photo, keeper.photo)

    def objection(self, file: ScannedFile, keeper: ScannedFile) -> Objection | None:
        """All that speaks against removing `file` for `keeper`: a pick overrules it all."""
        photo, kept = file.photo, keeper.photo
        if reason := self.protection(photo):
            return Objection.of(Hold.PROTECTED, reason, barred=True)
        if reason := self._absence(photo, kept):
            return Objection.of(Hold.UNCHECKED, reason, barred=True)
        found = [
            *self.reservations(photo, kept),
            *self._losses(file, keeper),
            *self._doubts_on_places(photo, kept),
        ]
        if not found:
            return None
        return Objection(" ".join(why for _, why in found), frozenset(hold for hold, _ in found))

    def protection(self, photo: Photo) -> str | None:
        if in_package(photo):
            return "It is inside another application's photo library."
        return "It is in a protected folder." if self.choices.protects(photo.path) else None

    def reservations(self, photo: Photo, keeper: Photo, *, thorough: bool = False) -> Doubts:
        """What can arise while both files stay as they are."""
        choices = self.choices
        if choices.separates(photo.picture, keeper.picture):
            yield Hold.CHOICE, "You marked the two as different."
        if choices.keepers.get(photo.id, 0) > choices.keepers.get(keeper.id, 0):
            yield Hold.CHOICE, "You chose it as the best file."
        if self._flags.get(keeper.id) == Flag.REJECT != self._flags.get(photo.id):
            yield Hold.CHOICE, "You rejected the best file, and not this one."
        outranked = choices.prefers(keeper.path) or keeper.id in choices.keepers
        if choices.prefers(photo.path) and not outranked:
            yield Hold.CHOICE, "It is in a preferred folder, and the best file is not."
        if photo.path in self.families.link_targets:
            yield Hold.LINKED, "A symbolic link in the library points to it."
        if reason := self.attached.lost(photo, keeper, thorough=thorough):
            yield Hold.ATTACHED, reason

    def _absence(self, photo: Photo, keeper: Photo) -> str | None:
        ours, theirs = self._status(photo), self._status(keeper)
        if theirs is None:
            return "The best file is offline, or has changed since the scan."
        if ours is None:
            return "It is offline, or has changed since the scan."
        return SAME_FILE if is_same_file(photo.path, ours, theirs) else None

    def _losses(self, file: ScannedFile, keeper: ScannedFile) -> Doubts:
        photo, kept = file.photo, keeper.photo
        if file.digest != keeper.digest:
            proof = Part.VIDEOS if photo.kind == "video" else Part.PROOFS
            unproved = proof in self._outdated_parts and photo.picture != kept.picture
            if unproved or not self._outdated.isdisjoint([file.digest, keeper.digest]):
                yield Hold.UNCHECKED, "An earlier version checked it; the next scan does so again."
            if photo.format == "RAW":
                yield Hold.RAW, "It is a RAW file, and not the same byte for byte."
            if reason := attached.unseen(file, keeper):
                yield Hold.ATTACHED, reason
        if self.companions.twins(photo.path) and not self.companions.twins(kept.path):
            yield Hold.RAW, "It is half of a RAW and JPEG pair, and the best file is not."
        if kept.id not in self.choices.keepers and clues.says_more(photo.name, kept.path):
            yield Hold.NAME, "Its name says something that the best file's does not."

    def _doubts_on_places(self, photo: Photo, kept: Photo) -> Doubts:
        if in_package(kept):
            yield Hold.KEEPER, "The best file is inside another application's photo library."
        if kept.damaged:
            yield Hold.KEEPER, "The best file is damaged."
        temporariness = self.families.temporariness
        if temporariness(kept) > temporariness(photo) and kept.id not in self.choices.keepers:
            yield Hold.KEEPER, "The best file is in a temporary place, or has a temporary name."
        if self._has_other_names(photo):
            yield Hold.LINKED, "It has a hard link elsewhere, so removing it would free no space."
        if not self._other_volumes and self.volume(photo) != self.volume(kept):
            yield Hold.OTHER_DRIVE, "The best file is on another drive, so this may be a backup."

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
            self._statuses[photo.id] = (
                status if status and unchanged and not is_placeholder(status) else None
            )
        return self._statuses[photo.id]
