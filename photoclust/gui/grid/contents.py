"""What a grid shows: photos in sections. Built on a worker; described only when painted."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from photoclust.model import Group, Member, Photo


class Heading(NamedTuple):
    title: str
    note: str = ""


@dataclass(frozen=True, eq=False)
class Contents:
    photos: Sequence[Photo] = ()
    # Where each section starts, and last, the number of photos. No section is empty.
    starts: np.ndarray = field(default_factory=lambda: np.zeros(1, np.int64))
    heading: Callable[[int], Heading] = lambda section: Heading("")
    details: Sequence[Any] = ()  # a Member or a Hit for each photo, or nothing
    groups: Sequence[Group] = ()  # one for each section, or nothing
    # In time order: the first section of each month, and that month as 2014-07.
    months: Mapping[int, str] = field(default_factory=dict)
    ids: np.ndarray = field(init=False)
    videos: int = field(init=False)  # how many of the photos are such

    def __post_init__(self) -> None:
        ids = np.fromiter((photo.id for photo in self.photos), np.int64, len(self.photos))
        object.__setattr__(self, "ids", ids)
        videos = sum(photo.duration is not None for photo in self.photos)
        object.__setattr__(self, "videos", videos)

    def __len__(self) -> int:
        return len(self.photos)

    def read_photos(self) -> list[Photo]:
        """Without those that are waiting, with which nothing can be done yet."""
        return [photo for photo in self.photos if not photo.is_waiting]

    def find(self, photo: Photo) -> int | None:
        found = np.flatnonzero(self.ids == photo.id)
        return int(found[0]) if len(found) else None

    def section_of(self, index: int) -> int:
        return int(self.starts.searchsorted(index, "right")) - 1

    def member(self, index: int) -> Member | None:
        detail = self.details[index] if self.details else None
        return detail if isinstance(detail, Member) else None


def starts_of(sizes: Sequence[int]) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)
