"""A made-up photo collection with the structure of a real one: what is in it, and where.

Three folders hold it. `Pictures` has events of 20 to 300 shots, with scenes, bursts, videos, edits,
sidecars and one long time-lapse. `Backup` repeats whole events byte for byte. `Shared` has smaller
copies without metadata, as a Takeout lays them out. Three files in ten are duplicates.
"""

import json
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count
from typing import NamedTuple

import numpy as np

ROOTS = "Pictures", "Backup", "Shared"
# Chances. The first is an event's, and the others a shot's.
BACKED_UP, BESIDE, SHARED, EDITED, VIDEO, APPLE_EDITS = 0.27, 0.04, 0.09, 0.03, 0.04, 0.05
TIME_LAPSE, LONGEST_TIME_LAPSE = 0.02, 2000  # of the files; frames
SPOTS = 300
_START, _SPAN = datetime(2005, 1, 1), timedelta(days=20 * 365)
_OCCASIONS = "Holiday", "Birthday", "Garden", "Wedding", "Walk", "Concert", "Skiing"


class Shot(NamedTuple):
    """One picture."""

    number: int
    scene: int
    burst: bool  # its scene's pictures are frames, a second apart
    taken: datetime | None
    camera: str | None
    position: tuple[float, float] | None
    caption: str | None
    video: bool = False
    copy_of: int | None = None
    edit_of: int | None = None


@dataclass
class Collection:
    shots: list[Shot] = field(default_factory=list)  # by number
    files: dict[str, int] = field(default_factory=dict)  # each path's shot
    sidecars: dict[str, bytes] = field(default_factory=dict)


def collection(files: int) -> Collection:
    """The same one every time, with this many photos and videos."""
    maker = _Maker(files)
    for event in count():
        if not maker.add_event(event):
            return maker.made
    raise AssertionError


class _Maker:
    def __init__(self, files: int) -> None:
        self.made, self._wanted = Collection(), files
        self._rng = np.random.default_rng(0)
        self._spots = self._rng.uniform((40, 0), (55, 30), (SPOTS, 2))

    def add_event(self, event: int) -> bool:
        """False once there are enough files."""
        rng, made = self._rng, self.made
        time = _START + timedelta(seconds=int(_SPAN.total_seconds() * rng.random()))
        folder = f"{time.year}/{time:%Y-%m-%d} {_OCCASIONS[event % len(_OCCASIONS)]} {event}"
        backed_up = int(event * BACKED_UP + 0.5) != int((event + 1) * BACKED_UP + 0.5)
        spot = self._spots[rng.integers(SPOTS)] if event % 3 == 0 else None
        for size, burst in self._scenes(event):
            scene, video = len(made.shots), size == 1 and rng.random() < 2 * VIDEO
            time += timedelta(seconds=int(rng.integers(20, 900)))
            for _ in range(size):
                if len(made.files) == self._wanted:
                    return False
                time += timedelta(seconds=1 if burst else int(rng.integers(4, 40)))
                number, camera = len(made.shots), f"Maker Model {event % 7}"
                position = None if spot is None else tuple((spot + rng.normal(0, 5e-4, 2)).tolist())
                caption = f"Déjeuner by the lake, day {event}" if number % 5 == 0 else None
                shot = Shot(number, scene, burst, time, camera, position, caption, video)
                self._add_shot(shot, folder, backed_up)
        return True

    def _scenes(self, event: int) -> list[tuple[int, bool]]:
        """Each one's size, and whether it is a burst."""
        if event == 2:
            return [(min(round(TIME_LAPSE * self._wanted), LONGEST_TIME_LAPSE), True)]
        rng = self._rng
        kinds = rng.choice(3, rng.integers(10, 150), p=(0.7, 0.24, 0.06)).tolist()
        bounds = (1, 2), (2, 7), (3, 13)
        return [(int(rng.integers(*bounds[kind])), kind == 2) for kind in kinds]

    def _add_shot(self, shot: Shot, folder: str, backed_up: bool) -> None:
        stem, ending = f"IMG_{shot.number % 9999:04}", ".mp4" if shot.video else ".jpg"
        beside, shared, edited, apple_edits = self._rng.random(4).tolist()
        self.made.shots.append(shot)
        for root in ROOTS[: 1 + backed_up]:
            added = self._add(f"{root}/{folder}/{stem}{ending}", shot)
            if added and apple_edits < APPLE_EDITS and not shot.video:
                self.made.sidecars[f"{root}/{folder}/{stem}.aae"] = b"<plist>%d" % shot.number
        if beside < BESIDE:
            self._add(f"Pictures/{folder}/{stem} - Copy{ending}", shot)
        if shot.video:
            return
        if shared < SHARED:
            path = f"Shared/Photos from {folder.partition('/')[0]}/{shot.number}.jpg"
            bare = shot._replace(taken=None, camera=None, position=None, caption=None)
            if self._add(path, bare._replace(number=len(self.made.shots), copy_of=shot.number)):
                self.made.sidecars[f"{path}.json"] = _takeout(shot, more=shared < SHARED / 10)
        if edited < EDITED:
            edit = shot._replace(number=len(self.made.shots), edit_of=shot.number)
            self._add(f"Pictures/{folder}/{stem}-edited.jpg", edit)

    def _add(self, path: str, shot: Shot) -> bool:
        if len(self.made.files) == self._wanted:
            return False
        if shot.number == len(self.made.shots):
            self.made.shots.append(shot)
        self.made.files[path] = shot.number
        return True


def _takeout(shot: Shot, more: bool) -> bytes:
    """It repeats the original's date. With `more`, it has a caption that the original lacks."""
    assert shot.taken
    seconds = int((shot.taken - datetime(1970, 1, 1)).total_seconds())
    said = {"description": "At the lake" * more, "photoTakenTime": {"timestamp": str(seconds)}}
    return json.dumps({"title": f"{shot.number}.jpg", **said}).encode()
