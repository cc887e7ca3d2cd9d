"""What a clean-up would do, and what one did."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from photoclust.files.companions import Companion
from photoclust.model import Photo, Skipped

_CARRIED = "What only it holds goes into a sidecar beside the best file: {}."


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
    carried: tuple[
        str, ...
    ] = ()  # what a sidecar beside the keeper could take, leaving no objection
    carries: bool = False  # that sidecar is written before the photo moves


@dataclass(frozen=True)
class Plan:
    removals: tuple[Removal, ...] = ()
    held_back: tuple[Removal, ...] = ()  # not proposed; the reason says why
    dropped: tuple[Skipped, ...] = ()  # asked for by a saved plan, and not possible now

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
        proposed = [removal for removal in self.removals if removal.photo.id in files]
        picked = [
            removal._replace(picked=True)
            for removal in self.held_back
            if removal.photo.id in files and not removal.barred
        ]
        return Plan((*proposed, *picked))


@dataclass(slots=True)
class Report:
    """Of a clean-up, or of undoing one."""

    run: int | None = None  # its number in the history
    paths: list[str] = field(default_factory=list)  # moved or restored, companions included
    size: int = 0  # their bytes
    quarantined: int = 0  # of them, those that went to a quarantine folder and not to the trash
    failed: list[Skipped] = field(default_factory=list)  # left where they were, and why
    cancelled: bool = False


class Quarantine(NamedTuple):
    folder: str
    files: int
    size: int  # bytes
