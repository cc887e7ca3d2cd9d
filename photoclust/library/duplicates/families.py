"""A family: the files of an original and of its copies, in the order in which they deserve to stay.

This goes by the catalog alone, so the groups and a clean-up agree, and neither waits for a disk.
"""

import os
from collections.abc import Iterable, Mapping

from photoclust.grouping.keepers import Reason
from photoclust.library.duplicates import clues
from photoclust.library.duplicates.precedence import precedence_of
from photoclust.library.duplicates.scanned_files import ScannedFile, in_package
from photoclust.model import Photo
from photoclust.store import catalog, duplicates, gathers, grouped
from photoclust.store.among import Among
from photoclust.store.database import Store
from photoclust.store.duplicates import Copy
from photoclust.store.keep_choices import KeepChoices


class Families:
    """One reading of the proofs and of the user's choices."""

    def __init__(
        self,
        store: Store,
        choices: KeepChoices,
        among: Among = None,
        precedence: Mapping[int, int] | None = None,
    ) -> None:
        """`among` limits it to some pictures. A `precedence` spares working that out."""
        self.choices, self.copies = choices, duplicates.copies(store, among)
        self._store, self._precedence = store, precedence or {}
        self._gathered = gathers.gathered_files(store)
        self.link_targets = catalog.link_targets(store)
        self._roles = [(os.fsencode(folder), "preferred") for folder in choices.preferred]
        self._roles += [(os.fsencode(folder), "protected") for folder in choices.protected]
        self._standings: dict[int, tuple[int, ...]] = {}

    def pictures(self) -> set[int]:
        """Those of every family with more than one file."""
        return _in_families(self._store, self.copies)

    def of(self, files: Mapping[int, list[ScannedFile]]) -> dict[int, list[ScannedFile]]:
        """From each picture's files to each original's family, with the keeper first."""
        found = {p: list(files[p]) for p in sorted(files) if p not in self.copies}
        for picture in sorted(self.copies):
            if picture in files and self.copies[picture].original in found:
                found[self.copies[picture].original] += files[picture]
        self._put_in_order([family for family in found.values() if len(family) > 1])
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

    def is_copy(self, photo: Photo) -> bool:
        """It lacks its original's very pixels."""
        return self.pixels(photo) in self.copies

    def proved(self, photo: Photo, keeper: Photo) -> bool:
        """The photo has the keeper's pixels, or was shown to be made from exactly those."""
        return self.pixels(keeper) in (photo.picture, self.original(photo.picture))

    def likeness(self, file: ScannedFile, keeper: ScannedFile) -> Reason:
        """What a proved file is to `keeper`."""
        if file.digest == keeper.digest:
            return Reason.SAME_BYTES
        same = self.pixels(file.photo) == self.pixels(keeper.photo)
        return Reason.SAME_PIXELS if same else Reason.SAVED_AGAIN

    def temporariness(self, photo: Photo) -> int:
        """Above 0 for a file that may not last. A folder that the user prefers is no such place."""
        folder, _, name = photo.path.rpartition(os.sep)
        for own in reversed(self.choices.preferred):  # sorted, so the innermost comes first
            if photo.path.startswith(own):
                folder = folder[len(own) :]
                break
        return clues.temporary_marks(folder) + clues.is_temporary_name(name)

    def is_equal(self, file: ScannedFile, other: ScannedFile) -> bool:
        """Only their folders, names and metadata decide between them."""
        same = self.pixels(file.photo) == self.pixels(other.photo)
        return same and self._standing(file.photo) == self._standing(other.photo)

    def choices_on(self, file: int, path: bytes) -> tuple[object, ...]:
        """All that the user's choices say of a file, for telling whether that has changed."""
        roles = self._roles and [role for role in self._roles if path.startswith(role[0])]
        return self.choices.keepers.get(file), file in self._gathered, *roles

    def _put_in_order(self, families: list[list[ScannedFile]]) -> None:
        places = self._precedence
        if any(file.photo.id not in places for family in families for file in family):
            store, copies = self._store, duplicates.copies(self._store)
            files = grouped.file_states(store, _in_families(store, copies))
            places = precedence_of(store, files, copies, self.choices.swaps).places
        for family in families:
            family.sort(key=lambda file: (self._standing(file.photo), places.get(file.photo.id, 0)))

    def _standing(self, photo: Photo) -> tuple[int, ...]:
        if (known := self._standings.get(photo.id)) is None:
            known = self._standings[photo.id] = self._judged(photo)
        return known

    def _judged(self, photo: Photo) -> tuple[int, ...]:
        """Choices order the files with the best pixels. They never put a lesser copy first."""
        choices = self.choices
        return (
            self.is_copy(photo),
            -choices.keepers.get(photo.id, 0),
            photo.damaged,
            photo.offline,
            in_package(photo),
            self.temporariness(photo),
            not choices.prefers(photo.path),
            photo.id not in self._gathered,
            not choices.protects(photo.path),
            photo.picture in self.copies,
        )


def _in_families(store: Store, copies: Mapping[int, Copy]) -> set[int]:
    originals = (copy.original for copy in copies.values())
    return {*copies, *originals, *duplicates.repeated_pictures(store)}
