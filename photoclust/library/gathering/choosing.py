"""Which files of each family are brought, and which file stands for each of the others."""

import os
from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from photoclust.files.companions import Companion, Companions, Kind
from photoclust.library.cleanup import attached
from photoclust.library.duplicates import clues
from photoclust.library.duplicates.families import Families
from photoclust.library.duplicates.scanned_files import ScannedFile, richness, scanned_files
from photoclust.library.gathering.plans import Left, Request, Why
from photoclust.library.organise.naming import folded, renamed_for
from photoclust.model import Photo
from photoclust.runtime.tasks import Task
from photoclust.store import catalog, duplicates
from photoclust.store.database import Store
from photoclust.store.keep_choices import read_choices

CHOOSING = "Choosing the best files"


class Spot(Enum):
    """Where a file lies."""

    SOURCE = auto()  # it may be brought
    DESTINATION = auto()
    LIBRARY = auto()  # elsewhere in it, during an import


class Adopted(NamedTuple):
    """A lesser file's companion, of which the file that stands for it gets a copy."""

    companion: Companion
    owner: str
    name: str  # beside its new owner


class Adoptions(Companions):
    """Answers as if the adopted companions were in place."""

    def __init__(self) -> None:
        super().__init__()
        self.adopted: dict[str, list[Adopted]] = {}

    def own(self, path: str) -> list[Companion]:
        return super().of(path)

    def of(self, path: str) -> list[Companion]:
        return self.own(path) + [each.companion for each in self.adopted.get(path, ())]

    def offered(self, photo: Photo, heir: Photo) -> list[Adopted]:
        """The photo's companions of which `heir` has no like."""
        theirs = self.of(heir.path)
        kinds = {each.kind for each in theirs} - {Kind.NAMESAKE}
        names = {folded(os.path.basename(each.path)) for each in theirs}
        names |= {folded(each.name) for each in self.adopted.get(heir.path, ())}
        found = (
            Adopted(own, photo.path, renamed_for(os.path.basename(own.path), photo.name, heir.name))
            for own in self.own(photo.path)
            if own.kind not in kinds and own.path != heir.path and not os.path.islink(own.path)
        )
        return [each for each in found if folded(each.name) not in names]


class Choice:
    """By path. It can be built up from several libraries, and the first word on a file holds."""

    def __init__(self) -> None:
        self.companions = Adoptions()
        self.brought: dict[str, ScannedFile] = {}
        self.notes: dict[str, str] = {}
        self.left: dict[str, Left] = {}
        self.in_place: set[str] = set()
        self.items: set[str] = set()


class Chooser:
    """`rejection` says why the user does not want a file, if that is so."""

    def __init__(
        self,
        store: Store,
        request: Request,
        choice: Choice,
        spot_of: Callable[[Photo], Spot],
        rejection: Callable[[ScannedFile], str | None] = lambda file: None,
    ) -> None:
        self._store, self._request, self._choice = store, request, choice
        self._spot_of, self._rejection = spot_of, rejection
        self._families = Families(store, read_choices(store))
        self._attached = attached.Attached(store, choice.companions)
        self._spots: dict[int, Spot] = {}

    def choose(self, task: Task) -> None:
        store = self._store
        task.begin(CHOOSING)
        files = scanned_files(store, {item.picture for item in catalog.items(store)})
        families = self._families.of(files)
        task.begin(CHOOSING, len(families))
        staying: dict[int, ScannedFile] = {}
        probable = duplicates.probable(store)
        for original in sorted(families, key=probable.__contains__):
            like = staying.get(probable.get(original, 0))
            if kept := self._choose_among(families[original], like):
                staying[original] = kept[0]
            task.advance()

    def _choose_among(
        self, family: list[ScannedFile], like: ScannedFile | None
    ) -> list[ScannedFile]:
        """Returns the files that will be at hand. The family is probably a copy of `like`."""
        choice, spots = self._choice, self._spots
        for photo, *_ in family:
            spots[photo.id] = self._spot_of(photo)
            choice.items.add(photo.path)
            if spots[photo.id] == Spot.DESTINATION:
                choice.in_place.add(photo.path)
        kept = [file for file in family if spots[file.photo.id] == Spot.DESTINATION]
        kept += [file for file in family if spots[file.photo.id] == Spot.LIBRARY]
        unbrought: list[tuple[ScannedFile, Why, str]] = []
        for file in sorted(family, key=self._merit) if len(family) > 1 else family:
            photo = file.photo
            if spots[photo.id] != Spot.SOURCE or photo.path in choice.left:
                continue
            left, note = self._covered(file, kept)
            if left is None or left.why == Why.RICHER:
                left = self._unwanted(file, unbrought) or left
            if left is None and like and not kept:
                note = f"It is probably a copy of {like.photo.path}, but that is not proved."
                if not self._request.probable:
                    left = Left(photo.path, Why.PROBABLE, note, like.photo.path)
            if left:
                choice.left[photo.path] = left
                continue
            choice.brought[photo.path] = file
            if note:
                choice.notes[photo.path] = note
            kept.append(file)
        return kept

    def _merit(self, file: ScannedFile) -> tuple[object, ...]:
        """The family's order breaks ties. A preferred folder is no reason to lose metadata."""
        photo = file.photo
        return self._families.is_copy(photo), photo.damaged, photo.offline, richness(file.facts)

    def _unwanted(
        self, file: ScannedFile, unbrought: list[tuple[ScannedFile, Why, str]]
    ) -> Left | None:
        """What holds for a file holds for its copies."""
        path = file.photo.path
        if file.photo.offline:
            unbrought.append((file, Why.UNAVAILABLE, "Its better file is offline:"))
            return Left(path, Why.UNAVAILABLE, "It is offline, or its drive is not connected.")
        if reason := self._rejection(file):
            unbrought.append((file, Why.REJECTED, "It is a copy of one that you rejected:"))
            return Left(path, Why.REJECTED, reason)
        for other, why, reason in unbrought:
            if self._stands_for(other, file):
                return Left(path, why, f"{reason} {other.photo.path}.")
        return None

    def _covered(self, file: ScannedFile, kept: Iterable[ScannedFile]) -> tuple[Left | None, str]:
        """Why it can be left for one of those kept, or else what to note on bringing it."""
        lacking: tuple[ScannedFile, str] | None = None
        note = ""
        for keeper in kept:
            if not self._stands_for(keeper, file):
                note = note or f"Another version of it is {keeper.photo.path}."
            elif not (more := self._more(file, keeper)):
                return self._left_for(file, keeper), ""
            else:
                lacking = lacking or (keeper, more)
        if lacking is None:
            return None, note
        keeper, more = lacking
        companions, path = self._choice.companions, keeper.photo.path
        offered, before = companions.offered(file.photo, keeper.photo), companions.adopted.get(path)
        if self._spots[keeper.photo.id] == Spot.LIBRARY:
            # Nothing is written beside the library's other files, and a clip is not to be missed.
            if any(each.companion.kind == Kind.VIDEO for each in offered):
                return None, f"The library has it without its clip, as {path}."
        elif offered:
            companions.adopted[path] = [*(before or ()), *offered]
            if not (rest := self._more(file, keeper)):
                return self._left_for(file, keeper), ""
            if self._request.richer:
                companions.adopted[path] = before or []
            else:
                more = rest
        if self._request.richer:
            return None, f"{more} The best file is {path}."
        return Left(file.photo.path, Why.RICHER, f"{more} The best file is {path}.", path), ""

    def _stands_for(self, keeper: ScannedFile, file: ScannedFile) -> bool:
        """It is the same file, or a version that is at least as good."""
        if keeper.digest == file.digest:
            return True
        families, photo, kept = self._families, file.photo, keeper.photo
        if not families.proved(photo, kept) or photo.id in families.choices.keepers:
            return False
        if photo.format == "RAW" or kept.damaged or attached.unseen(file, keeper):
            return False
        stripped = (
            families.pixels(photo) == families.pixels(kept)
            and richness(file.facts) < richness(keeper.facts)
            and file.facts.extras_beyond(keeper.facts)
        )
        return not stripped

    def _more(self, file: ScannedFile, keeper: ScannedFile) -> str:
        """What would be lost with the file, in sentences."""
        photo, kept = file.photo, keeper.photo
        if photo.offline or kept.offline:
            lacks = photo.clip and not kept.clip
            return f"The best file lacks its {Kind.VIDEO}." if lacks else ""
        lost = self._attached.lost(photo, kept, thorough=True) or ""
        if clues.says_more(photo.name, kept.path):
            return f"{lost} Its name says something that the best file's does not.".lstrip()
        return lost

    def _left_for(self, file: ScannedFile, keeper: ScannedFile) -> Left:
        path, spot = keeper.photo.path, self._spots[keeper.photo.id]
        same = self._families.pixels(file.photo) == self._families.pixels(keeper.photo)
        what = "The same file" if file.digest == keeper.digest else "A better version"
        what = "The same picture" if same and file.digest != keeper.digest else what
        if keeper.photo.offline:
            what += ", which is offline now,"
        if spot == Spot.SOURCE:
            return Left(file.photo.path, Why.DUPLICATE, f"{what} is brought: {path}.", path)
        if spot == Spot.LIBRARY:
            return Left(file.photo.path, Why.IN_LIBRARY, f"{what} is in the library: {path}.", path)
        why = Why.IN_LIBRARY if self._request.sources else Why.DUPLICATE
        return Left(file.photo.path, why, f"{what} is there already: {path}.", path)
