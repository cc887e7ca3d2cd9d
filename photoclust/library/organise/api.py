"""`Library.organise`."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from photoclust.errors import PhotoclustError
from photoclust.library.duplicates.groups import duplicate_groups
from photoclust.library.organise import bursts, exporting, repeats
from photoclust.library.organise.bursts import Frame
from photoclust.library.organise.exporting import Exported, Format
from photoclust.library.organise.parcels import Parcel
from photoclust.library.organise.repeats import RepeatedFolder
from photoclust.library.recovery import Recovery
from photoclust.library.scenes.groups import scene_groups
from photoclust.runtime.tasks import Task
from photoclust.store import catalog
from photoclust.store.database import Store


class Organise:
    def __init__(self, store: Store, recovery: Recovery) -> None:
        self._store, self._run = store, recovery.run

    def repeated_folders(self, task: Task | None = None) -> list[RepeatedFolder]:
        """Folders whose photos all exist in another folder, largest first."""
        return self._run(lambda: repeats.repeated_folders(self._store, task or Task()))

    def burst(self, paths: Sequence[str | os.PathLike[str]]) -> list[Frame]:
        """The frames that several photos are, or those of one photo's scene."""
        return self._run(lambda: self._burst(paths))

    def sharpness(
        self,
        frames: Sequence[Frame],
        task: Task | None = None,
        on_score: Callable[[Frame, float], object] = lambda frame, score: None,
    ) -> dict[Frame, float]:
        """Higher is sharper. `on_score` hears of each on the working thread, as it is known."""
        from photoclust.library.organise.measuring import measure

        return measure(frames, task or Task(), on_score)

    def drift(self, first: Frame, second: Frame) -> tuple[float, float]:
        """How far the subject moves from one frame to another, in parts of the width and height."""
        from photoclust.library.organise.measuring import drift_between

        return self._run(lambda: drift_between(self._store, first, second))

    def export(
        self, parcel: Parcel, kind: Format, target: str | os.PathLike[str], task: Task | None = None
    ) -> Exported:
        """Export as `target`, or inside it if it is a folder. A name that is taken is numbered.

        Cancelling keeps the copies that were finished, and no part of a file.
        """
        path = Path(target).absolute()
        return self._run(lambda: exporting.export(self._store, parcel, kind, path, task or Task()))

    def _burst(self, paths: Sequence[str | os.PathLike[str]]) -> list[Frame]:
        photos = []
        for path in paths:
            if (photo := catalog.photo_at(self._store, path)) is None:
                raise PhotoclustError(f"{os.fspath(path)} is not in the library")
            photos.append(photo)
        if len(photos) == 1:
            photos = bursts.scene_of(photos[0], scene_groups(self._store))
        return bursts.frames_of(photos, duplicate_groups(self._store))
