"""What a clean-up would do, and what one did."""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from photoclust.files.companions import Companion
from photoclust.model import Photo, Skipped

_CARRIED = "What only it holds goes into a sidecar beside the best file: {}."


class Hold(Enum):
    """The kinds of reason for which a file is held back, each with its heading."""

    PROBABLE = "Probably a copy, but not proved"
    ATTACHED = "Holds something that the best file lacks"
    NAME = "Has a name that says more"
    OTHER_DRIVE = "The best file is on another drive"
    KEEPER = "The best file may not last"
    LINKED = "Has a link to it"
    RAW = "Is or belongs to a RAW file"
    CHOICE = "Stays because of a choice of yours"
    NO_COPY = "Is not a copy"
    UNCHECKED = "Waits for the next scan"
    PROTECTED = "Is in a protected place"


class Removal(NamedTuple):
    photo: Photo
    keeper: Photo  # stays; unless `picked`, the photo was proved directly against its pixels
    reason: str
    digest: bytes  # of both files as they were shown: neither may differ when the photo moves
    keeper_digest: bytes
    companions: tuple[Companion, ...] = ()  # each goes along once none of its owners stays
    risky: bool = False  # something speaks against it, which the reason names
    picked: bool = False  # the user's own choice, which needs no proof
    barred: bool = False  # held back, and not even the user can pick it
    holds: frozenset[Hold] = frozenset()  # every kind of thing that speaks against it
    swappable: bool = False  # it would be the keeper, if its folder were put first
    carried: tuple[str, ...] = ()  # what a sidecar could take, leaving no objection
    carries: bool = False  # that sidecar is written beside the keeper before the photo moves
    outright: bool = False  # deleted whatever stays; `keeper` is a duplicate, or else the photo


@dataclass(frozen=True)
class Plan:
    removals: tuple[Removal, ...] = ()
    held_back: tuple[Removal, ...] = ()  # not proposed; the reason says why
    dropped: tuple[Skipped, ...] = ()  # asked for by a saved plan, and not possible now
    remove_empty: bool = False  # folders that it leaves empty go too

    @cached_property
    def companions(self) -> dict[str, Companion]:
        """Those that go, by path."""
        going = {removal.photo.path for removal in self.removals}
        return {
            companion.path: companion
            for removal in self.removals
            for companion in removal.companions
            if going.issuperset(companion.owners)
        }

    @cached_property
    def gain(self) -> int:
        """In bytes."""
        photos = sum(removal.photo.size for removal in self.removals)
        return photos + sum(companion.size for companion in self.companions.values())

    @cached_property
    def risky(self) -> int:
        return sum(removal.risky for removal in self.removals)

    @cached_property
    def carried(self) -> int:
        return sum(removal.carries for removal in self.removals)

    def carrying(self) -> "Plan":
        """With every removal proposed whose only objection is met by carrying."""
        offered = {r.photo.id: r for r in (*self.removals, *self.held_back) if r.carried}

        def carried(removal: Removal) -> Removal:
            # One that was to go for an offered file now goes for that file's keeper.
            offer = offered.get(removal.photo.id) or offered.get(removal.keeper.id)
            if offer is None or (removal.picked and offer is not removal):
                return removal
            return removal._replace(
                keeper=offer.keeper,
                keeper_digest=offer.keeper_digest,
                reason=_CARRIED.format(", ".join(offer.carried)),
                risky=False,
                carried=offer.carried,
                carries=True,
            )

        going = (*self.removals, *(held for held in self.held_back if held.carried))
        staying = tuple(held for held in self.held_back if not held.carried)
        return Plan(tuple(map(carried, going)), staying, self.dropped)

    def only(self, files: Collection[int], *, carry: bool = False) -> "Plan":
        """Just these files, by id. Any that were held back count as picked by the user.

        With `carry`, what can be carried is.
        """
        if carry:
            parts = self.removals, self.held_back
            removals, held = (tuple(r for r in part if r.photo.id in files) for part in parts)
            return Plan(removals, held).carrying().only(files)
        going = {r.photo.id: r for r in self.removals if r.photo.id in files}
        picked = {
            removal.photo.id: removal._replace(picked=True)
            for removal in self.held_back
            if removal.photo.id in files and not removal.barred
        }
        # To pick a file is to give up its duplicates as well, for the file that it goes for.
        going |= picked
        for file, removal in going.items():
            if above := picked.get(removal.keeper.id):
                going[file] = removal._replace(
                    keeper=above.keeper, keeper_digest=above.keeper_digest, picked=True
                )
        return Plan(tuple(going.values()), remove_empty=self.remove_empty)

    def including(self, holds: Collection[Hold]) -> "Plan":
        """With the files that are held back for these reasons, and for no other, picked."""
        picked = (removal for removal in self.held_back if removal.holds <= set(holds))
        wanted = self.only({removal.photo.id for removal in (*self.removals, *picked)})
        going = {removal.photo.id for removal in wanted.removals}
        rest = tuple(removal for removal in self.held_back if removal.photo.id not in going)
        return replace(self, removals=wanted.removals, held_back=rest)

    def within(self, folders: Iterable[str]) -> "Plan":
        """Only the files in these folders and below."""
        prefixes = tuple(os.path.join(folder, "") for folder in folders)
        return replace(
            self,
            removals=tuple(r for r in self.removals if r.photo.path.startswith(prefixes)),
            held_back=tuple(r for r in self.held_back if r.photo.path.startswith(prefixes)),
        )


@dataclass(slots=True)
class Report:
    """Of a clean-up, or of undoing one."""

    run: int | None = None  # its number in the history
    paths: list[str] = field(default_factory=list)  # moved or restored, companions included
    size: int = 0  # their bytes
    quarantined: int = 0  # of them, those that went to a quarantine folder and not to the trash
    failed: list[Skipped] = field(default_factory=list)  # left where they were, and why
    cancelled: bool = False
    folders: list[str] = field(default_factory=list)  # left empty, and removed


class Quarantine(NamedTuple):
    folder: str
    files: int
    size: int  # bytes
