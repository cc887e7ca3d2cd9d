"""One round of culling: the bursts to go through, and those that have been seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from photoclust.library.organise.bursts import Frame, frames_of
from photoclust.model import Flag, Group, Photo


@dataclass
class Round:
    bursts: Sequence[Sequence[Photo]]
    duplicates: Sequence[Group] = ()
    at: int = 0
    seen: dict[int, Sequence[Frame]] = field(default_factory=dict)

    @classmethod
    def starting_with(
        cls, photos: Sequence[Photo], scenes: Sequence[Group], duplicates: Sequence[Group]
    ) -> "Round":
        """Several photos are one burst. One leads to its scene, and on to the others."""
        for at, scene in enumerate(scenes if len(photos) == 1 else ()):
            if any(member.photo.id == photos[0].id for member in scene.members):
                return cls([[m.photo for m in each.members] for each in scenes], duplicates, at)
        return cls([photos], duplicates)

    def find(self, start: int, direction: int) -> tuple[int, Sequence[Frame]] | None:
        """The nearest burst with frames to choose between. For a worker."""
        for at in range(start, len(self.bursts) if direction > 0 else -1, direction):
            stills = (photo for photo in self.bursts[at] if photo.kind == "photo")
            if len(frames := self.seen.get(at) or frames_of(stills, self.duplicates)) > 1:
                return at, frames
        return None

    def spares_each(self, flags: Mapping[int, Flag]) -> bool:
        """Culling sees to that, but a grid can reject a whole burst."""
        return all(
            any(frame.sound and flags.get(frame.photo.id) is not Flag.REJECT for frame in frames)
            for frames in self.seen.values()
        )

    def rejects(self, flags: Mapping[int, Flag]) -> list[Photo]:
        """The files to delete at its end."""
        files = (file for frames in self.seen.values() for frame in frames for file in frame.files)
        return [file for file in files if flags.get(file.id) is Flag.REJECT]
