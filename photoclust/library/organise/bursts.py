"""Culling: the frames of a burst, and how sharp each is."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from photoclust.model import SPARE, Group, Photo

# Saving a frame again or scaling it changes the measure by about this much.
TIE = 0.03


@dataclass(frozen=True, slots=True)
class Frame:
    """One exposure: a file, or a RAW file with the picture that the camera made of it."""

    files: tuple[Photo, ...]
    repeats: str = ""  # "Identical", "Smaller copy" and so on, if its best file is a frame too

    @property
    def photo(self) -> Photo:
        return self.files[0]

    @property
    def sound(self) -> bool:
        """It can be judged, and relied on."""
        return not (self.photo.offline or self.photo.damaged)


def scene_of(photo: Photo, scenes: Iterable[Group]) -> list[Photo]:
    """The photo alone, if it is in none."""
    for scene in scenes:
        if any(member.photo.id == photo.id for member in scene.members):
            return [member.photo for member in scene.members]
    return [photo]


def frames_of(photos: Iterable[Photo], duplicates: Iterable[Group] = ()) -> list[Frame]:
    """In the order they were taken, and by name where that is not known."""
    ordered = sorted(set(photos), key=lambda p: (p.taken or "", len(p.name), p.name, p.path))
    developed = {_stem(photo): photo for photo in reversed(ordered) if photo.format != "RAW"}
    files: dict[Photo, list[Photo]] = {}
    for photo in ordered:
        shown = developed.get(_stem(photo), photo) if photo.format == "RAW" else photo
        own = files.setdefault(shown, [shown])
        if photo != shown:
            own.append(photo)
    ids = {photo.id for photo in ordered}
    lesser = {
        member.photo.id: member.label
        for group in duplicates
        if group.members[0].photo.id in ids
        for member in group.members
        if member.relation in SPARE
    }
    return [Frame(tuple(own), lesser.get(own[0].id, "")) for own in files.values()]


def sharpest(scores: Mapping[Frame, float]) -> Frame | None:
    """Of frames too close to call, the one with most pixels: never a reduced copy."""
    top = max(scores.values(), default=0)
    close = [frame for frame, score in scores.items() if score > top * (1 - TIE)]
    return max(close, key=lambda f: (f.photo.width * f.photo.height, scores[f]), default=None)


def shares(scores: Mapping[Frame, float]) -> dict[Frame, float]:
    """Each score as a part of the highest."""
    top = max(scores.values(), default=0)
    return {frame: round(score / top, 3) for frame, score in scores.items()} if top else {}


def _stem(photo: Photo) -> str:
    folder, name = os.path.split(photo.path)
    return os.path.join(folder, os.path.splitext(name)[0].casefold())
