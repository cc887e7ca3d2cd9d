"""Exporting a parcel. Whatever it makes is new: nothing that exists is written to."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from photoclust.errors import PhotoclustError
from photoclust.files import copying, trash
from photoclust.files.spreadsheets import as_csv
from photoclust.files.walking import is_reached
from photoclust.library.organise.copying import check_room, copy_parcel
from photoclust.library.organise.naming import create, safe_name
from photoclust.library.organise.parcels import Parcel
from photoclust.model import Skipped
from photoclust.runtime.tasks import Task
from photoclust.store import catalog
from photoclust.store.database import Store

Format = Literal["folders", "csv", "html"]
SUFFIXES = {"folders": "", "csv": ".csv", "html": ".html"}
MOST_ON_A_SHEET = 10_000  # about 250 MB, which is as much as a browser opens
COLUMNS = "group", "path", "is", "score", "width", "height", "bytes", "taken", "camera", "seconds"


@dataclass(frozen=True, slots=True)
class Exported:
    path: Path  # the new folder or file
    photos: int
    failed: list[Skipped]  # photos and companions that could not be copied


def export(store: Store, parcel: Parcel, kind: Format, target: Path, task: Task) -> Exported:
    if not parcel:
        raise PhotoclustError("There are no photos to export")
    if kind == "html" and len(parcel) > MOST_ON_A_SHEET:
        raise PhotoclustError(
            f"A contact sheet holds up to {MOST_ON_A_SHEET:,} photos, and these are {len(parcel):,}"
        )
    try:
        if target.is_dir():
            target /= safe_name(parcel.title) + SUFFIXES[kind]
        name = target.name if target.suffix else target.name + SUFFIXES[kind]
        target = Path(os.path.realpath(target.parent), name)
        task.begin("Exporting", len(parcel))
        if kind == "folders":
            return _export_copies(store, parcel, target, task)
        if kind == "csv":
            return Exported(_write(target, [as_csv(COLUMNS, _rows(parcel, task))]), len(parcel), [])

        from photoclust.library.organise.contact_sheet import contact_sheet

        return Exported(_write(target, contact_sheet(store, parcel, task)), len(parcel), [])
    except OSError as error:
        raise PhotoclustError(f"Cannot export to {target}: {error.strerror}") from error


def _export_copies(store: Store, parcel: Parcel, target: Path, task: Task) -> Exported:
    # A clean-up could otherwise keep the exported file, which its owner thinks is spare.
    if is_reached(os.fsencode(target), catalog.folder_paths(store)):
        raise PhotoclustError(
            "Choose a place outside the library’s folders, or the copies would be found as "
            "duplicates of their originals"
        )
    photos = [entry.photo for section in parcel.sections for entry in section.entries]
    check_room(str(target.parent), sum(photo.size for photo in photos if not photo.offline))
    target.parent.mkdir(parents=True, exist_ok=True)
    folder = create(target.parent, target.name, "", Path.mkdir)
    failed = copy_parcel(parcel, folder, task)
    left_out = {file.path for file in failed}
    return Exported(folder, sum(photo.path not in left_out for photo in photos), failed)


def _rows(parcel: Parcel, task: Task) -> Iterator[tuple[object, ...]]:
    for name, entries in parcel.sections:
        for photo, label, score in entries:
            facts = photo.width, photo.height, photo.size, photo.taken, photo.camera
            yield (
                name,
                photo.path,
                label,
                score,
                *facts,
                photo.duration and round(photo.duration, 2),
            )
            task.advance()


def _write(target: Path, pieces: Iterable[bytes]) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    with copying.written(str(target), pieces) as part:
        name = target.stem, target.suffix
        return create(target.parent, *name, lambda path: trash.rename(part, str(path)))
