"""A family: the files of an original and of its copies, in the order in which they deserve to stay.

This goes by the catalog alone, so the groups and a clean-up agree, and neither waits for a disk.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import partial

from photoclust.files.companions import Companions
from photoclust.files.walking import PHOTO_SUFFIXES, VIDEO_SUFFIXES, suffix
from photoclust.grouping.keepers import Reason
from photoclust.library.duplicates import clues
from photoclust.library.duplicates.folder_contest import FolderContest, Holding
from photoclust.library.duplicates.scanned_files import ScannedFile, in_package, richness
from photoclust.model import Photo
from photoclust.store import catalog, duplicates, gathers
from photoclust.store.among import Among
from photoclust.store.database import Store
from photoclust.store.keep_choices import KeepChoices

_USUAL_SUFFIXES = PHOTO_SUFFIXES | VIDEO_SUFFIXES


class Families:
    """One reading of the proofs and of the user's choices."""

    def __init__(
        self,
        store: Store,
        choices: KeepChoices,
        among: Among = None,
        precedence: Mapping[int, int] | None = None,
    ) -> None:
        """`among` limits it to some pictures. A stored `precedence` spares the folders' contest."""
        self.choices, self.copies = choices, duplicates.copies(store, among)
        self.precedence = precedence or {}  # by file: its place among its equals
        self._store = store
        self._companions = Companions(partial(catalog.sizes_in, store))
        self._gathered = gathers.gathered_files(store)
        self.link_targets = catalog.link_targets(store)
        self._linked = catalog.hard_linked(store) | self.link_targets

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
        folder = os.path.dirname(photo.path)
        preferred = (own for own in self.choices.preferred if photo.path.startswith(own))
        below = folder[len(max(preferred, key=len, default="")) :]
        return clues.temporary_marks(below) + clues.is_temporary_name(photo.name)

    def is_equal(self, file: ScannedFile, other: ScannedFile) -> bool:
        """Only their folders, names and metadata decide between them."""
        same = self.pixels(file.photo) == self.pixels(other.photo)
        return same and self._standing(file.photo) == self._standing(other.photo)

    def _put_in_order(self, families: list[list[ScannedFile]]) -> None:
        if any(file.photo.id not in self.precedence for family in families for file in family):
            self.precedence = self._contested(families)
        for family in families:
            family.sort(key=lambda f: (self._standing(f.photo), self.precedence[f.photo.id]))

    def _contested(self, families: list[list[ScannedFile]]) -> dict[int, int]:
        """No keeper or role has a say in it, so choosing one leaves it as it is."""
        files = [file for family in families for file in family]
        arrived = catalog.change_times(self._store, (file.photo for file in files))
        merits = {file.photo.id: self._merit(file) for file in files}
        holdings: dict[str, dict[int, Holding]] = defaultdict(dict)
        for photo, *_ in files:
            own, pixels = holdings[os.path.dirname(photo.path)], self.pixels(photo)
            held = Holding(merits[photo.id], photo.modified, arrived[photo.id], 1)
            if other := own.get(pixels):
                held = min(held, other)._replace(files=other.files + 1)
            own[pixels] = held
        contest = FolderContest(
            holdings, partial(catalog.count_in, self._store), self.choices.swaps
        )
        places = {}
        for family in families:
            equals = defaultdict(list)
            for file in family:
                photo = file.photo
                equals[self.is_copy(photo), photo.damaged, photo.offline, in_package(photo)].append(
                    file
                )
            for tied in equals.values():
                for place, file in enumerate(_by_folder(tied, contest, merits)):
                    places[file.photo.id] = place
        return places

    def _standing(self, photo: Photo) -> tuple[int, ...]:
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

    def _merit(self, file: ScannedFile) -> tuple[object, ...]:
        path = file.photo.path
        return (
            richness(file.facts),
            -len(self._companions.of(path)) - len(self._companions.twins(path)),
            path not in self._linked,
            suffix(os.fsencode(path)) not in _USUAL_SUFFIXES,
            clues.is_machine_name(file.photo.name),
        )


def _by_folder(
    files: list[ScannedFile], contest: FolderContest, merits: Mapping[int, tuple[object, ...]]
) -> list[ScannedFile]:
    """Files that tie keep their order."""
    if len(files) == 1:
        return files
    folders = {file.photo.id: os.path.dirname(file.photo.path) for file in files}
    places = {folder: place for place, folder in enumerate(contest.order({*folders.values()}))}
    return sorted(files, key=lambda file: (places[folders[file.photo.id]], merits[file.photo.id]))
