"""`Library.sidecars`."""

import json
import os
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from photoclust.errors import Cancelled, Unreadable
from photoclust.library.duplicates.scanned_files import in_package
from photoclust.library.recovery import Recovery
from photoclust.library.review.names import named_groups
from photoclust.library.sidecars import writing
from photoclust.library.sidecars.fields import Made
from photoclust.model import Group, GroupKind, Photo, Skipped
from photoclust.runtime.locking import sole_writer
from photoclust.runtime.tasks import Task
from photoclust.store import albums, catalog, dates, flags, written_sidecars
from photoclust.store.database import Store

WRITING = "Writing sidecars"
BRANCHES = {"duplicates": "Names", "scenes": "Scenes", "places": "Places"}


@dataclass(slots=True)
class SidecarReport:
    written: list[str] = field(default_factory=list)  # or removed, with nothing left to say
    failed: list[Skipped] = field(default_factory=list)
    cancelled: bool = False


class Sidecars:
    """A photo's own file is never written to."""

    def __init__(
        self, store: Store, recovery: Recovery, read_groups: Callable[[GroupKind], list[Group]]
    ) -> None:
        self._store, self._run, self._read_groups = store, recovery.run, read_groups

    def due(self) -> list[str]:
        """The paths of the sidecars that `write` would make or change."""
        return list(map(writing.sidecar_of, self._run(self._due)))

    def write(self, task: Task | None = None) -> SidecarReport:
        """What an earlier call wrote, and no longer holds, is taken out again."""
        return self._run(lambda: self._write(task or Task()))

    def _write(self, task: Task) -> SidecarReport:
        report = SidecarReport()
        with sole_writer(self._store.root, task):
            due = self._due()
            try:
                task.begin(WRITING, len(due))
                for photo, made in due.items():
                    if problem := self._write_one(photo, made):
                        report.failed.append(Skipped(writing.sidecar_of(photo), problem))
                    else:
                        report.written.append(writing.sidecar_of(photo))
                    task.advance()
            except Cancelled:
                report.cancelled = True
        return report

    def _write_one(self, photo: Photo, made: Made) -> str | None:
        if in_package(photo):
            return "Its photo is inside another application's photo library."
        if photo.offline:
            return "Its drive is not connected."
        try:
            writing.write(self._store, photo, made)
        except (OSError, ValueError, Unreadable) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            return f"It could not be written: {cause}."
        return None

    def _due(self) -> dict[Photo, Made]:
        store, tags = self._store, defaultdict(list)
        for album in albums.current(store):
            for file in album.files:
                tags[file].append(("Albums", album.name))
        for kind, group in named_groups(store, self._read_groups):
            for member in group.members:
                tags[member.photo.id].append((BRANCHES[kind], group.name))
        flagged, corrected = flags.current(store), dates.corrected(store)
        said, due = written_sidecars.said(store), {}
        for photo in catalog.items(store):
            made = Made(flagged.get(photo.id), corrected.get(photo.id), tags.get(photo.id, []))
            if not (any(made) or photo.id in said):
                continue
            is_there = photo.offline or os.path.lexists(writing.sidecar_of(photo))
            if said.get(photo.id) != json.dumps(made) or not is_there:
                due[photo] = made
        return due
