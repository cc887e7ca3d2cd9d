"""A family: the files of an original and of its copies, in the order in which they deserve to stay.

This goes by the catalog alone, so the groups and a clean-up agree, and neither waits for a disk.
"""

from collections.abc import Iterable, Mapping
from functools import partial

from photoclust.files.companions import Companions
from photoclust.grouping.keepers import Reason
from photoclust.library.duplicates.scanned_files import ScannedFile, in_package, richness
from photoclust.model import Photo
from photoclust.store import catalog, duplicates
from photoclust.store.database import Store
from photoclust.store.keep_choices import KeepChoices


class Families:
    """One reading of the proofs and of the user's choices."""

    def __init__(self, store: Store, choices: KeepChoices) -> None:
        self.choices, self.copies = choices, duplicates.copies(store)
        self._store = store
        self._companions = Companions(partial(catalog.sizes_in, store))
        self._hard_linked = catalog.hard_linked(store)

    def pictures(self) -> set[int]:
        """Those of every family with more than one file."""
        originals = (copy.original for copy in self.copies.values())
        return {*self.copies, *originals, *duplicates.repeated_pictures(self._store)}

    def of(self, files: Mapping[int, list[ScannedFile]]) -> dict[int, list[ScannedFile]]:
        """From each picture's files to each original's family, with the keeper first."""
        found = {p: list(files[p]) for p in sorted(files) if p not in self.copies}
        for picture in sorted(self.copies):
            if picture in files and self.copies[picture].original in found:
                found[self.copies[picture].original] += files[picture]
        for family in found.values():
            if len(family) > 1:
                family.sort(key=self._standing)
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

    def _standing(self, file: ScannedFile) -> tuple[object, ...]:
        """Choices order the files with the best pixels. They never put a lesser copy first."""
        photo, choices = file.photo, self.choices
        return (
            self.is_copy(photo),
            -choices.keepers.get(photo.id, 0),
            photo.damaged,
            photo.offline,
            in_package(photo),
            not choices.prefers(photo.path),
            not choices.protects(photo.path),
            photo.picture in self.copies,
            richness(file.facts),
            -len(self._companions.of(photo.path)) - len(self._companions.twins(photo.path)),
            photo.path not in self._hard_linked,
        )
