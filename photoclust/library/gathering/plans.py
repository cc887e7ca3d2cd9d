"""What a gather or an import is asked to do, what it would do, and what it did."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from photoclust.library.gathering import patterns
from photoclust.model import Photo


@dataclass(frozen=True, slots=True)
class Request:
    destination: str
    sources: tuple[str, ...] = ()  # folders to import from; without any, the library is gathered
    move: bool = False
    pattern: str = patterns.DEFAULT
    probable: bool = True  # bring the copies that are not proved
    richer: bool = False  # bring a lesser file too, if it holds something that the best lacks


class Why(StrEnum):
    """Why a file is not brought, in words for the user. Those that want a look come first."""

    UNAVAILABLE = "Not available now"
    RICHER = "Holds something that is not brought"
    UNREADABLE = "Could not be read"
    PROBABLE = "Probably a copy"
    OTHER = "Not a photo or video"
    REJECTED = "Rejected before"
    IN_LIBRARY = "Already in the library"
    DUPLICATE = "The same or a better file is gathered"
    IN_PLACE = "Already in the folder"

    @property
    def wants_a_look(self) -> bool:
        """Deleting the old folders would lose something."""
        return self in (Why.UNAVAILABLE, Why.RICHER, Why.UNREADABLE, Why.PROBABLE)


class Step(NamedTuple):
    """One file to bring."""

    path: str
    to: str
    size: int
    move: bool
    photo: Photo | None = None  # None for a companion
    digest: bytes | None = None  # unless it has never been read in full
    note: str = ""

    @property
    def kind(self) -> str:
        return self.photo.kind if self.photo else "companion"


Bundle = tuple[Step, ...]  # files that arrive together or not at all


class Left(NamedTuple):
    """One file that is not brought."""

    path: str
    why: Why
    reason: str  # a sentence or two
    instead: str = ""  # the file that stands for it


@dataclass(frozen=True, eq=False)
class Plan:
    request: Request  # with real paths
    bundles: tuple[Bundle, ...] = ()
    left: tuple[Left, ...] = ()
    needed: int = 0  # bytes on the destination's drive
    free: int = 0

    @cached_property
    def steps(self) -> list[Step]:
        return [step for bundle in self.bundles for step in bundle]


@dataclass(slots=True)
class Report:
    gather: int | None = None  # its number in the history
    brought: list[Step] = field(default_factory=list)  # `move` says what became of each
    left: list[Left] = field(default_factory=list)  # with those that could not be brought
    cancelled: bool = False
    stopped: str = ""  # why it could not go on


def in_order(left: Iterable[Left]) -> list[Left]:
    rank = {why: place for place, why in enumerate(Why)}
    return sorted(left, key=lambda each: (rank[each.why], each.path))
