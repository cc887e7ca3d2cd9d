"""What an export holds: photos in named sections."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from photoclust.model import Group, Hit, Photo


class Entry(NamedTuple):
    photo: Photo
    label: str = ""  # what it is in its group, or how sure the match is
    score: float | None = None


class Section(NamedTuple):
    name: str  # empty if the parcel is not divided
    entries: Sequence[Entry]


@dataclass(frozen=True, slots=True)
class Parcel:
    title: str
    sections: Sequence[Section]

    def __len__(self) -> int:
        return sum(len(section.entries) for section in self.sections)

    @classmethod
    def of_groups(cls, title: str, groups: Sequence[Group]) -> "Parcel":
        """A group without a name gets its number and its best photo's, which sort in order."""
        digits = len(str(len(groups)))
        sections = [
            Section(
                group.name or f"{number:0{digits}} {group.members[0].photo.name.rsplit('.', 1)[0]}",
                [Entry(member.photo, member.label) for member in group.members],
            )
            for number, group in enumerate(groups, 1)
        ]
        return cls(title, sections)

    @classmethod
    def of_hits(cls, hits: Iterable[Hit]) -> "Parcel":
        entries = [
            Entry(hit.photo, "Match" if hit.verified else "Possibly similar", round(hit.score, 4))
            for hit in hits
        ]
        return cls("Search results", [Section("", entries)])

    @classmethod
    def of_photos(cls, title: str, photos: Iterable[Photo]) -> "Parcel":
        return cls(title, [Section("", [Entry(photo) for photo in photos])])
