"""A parcel as copies of its files, with a folder for each section."""

import os
import shutil
from pathlib import Path

from photoclust.errors import PhotoclustError
from photoclust.files import copying
from photoclust.files.companions import Companions
from photoclust.library.organise.naming import Names, create, parted, safe_name
from photoclust.library.organise.parcels import Parcel, Section
from photoclust.model import Photo, Skipped
from photoclust.partition import Partition
from photoclust.runtime.tasks import Task


def copy_parcel(parcel: Parcel, folder: Path, task: Task) -> list[Skipped]:
    """Fill the new `folder`. Returns the files that could not be copied."""
    names, companions, failed = Names(), Companions(), []
    for section in parcel.sections:
        own = folder
        if section.name:
            own = create(folder, names.take(safe_name(section.name)), "", Path.mkdir)
        failed += _copy_section(section, companions, own, task)
    return failed


def existing_part(path: str) -> str:
    """The nearest folder on the way to `path` that exists."""
    while not os.path.exists(path) and os.path.dirname(path) != path:
        path = os.path.dirname(path)
    return path


def free_bytes(folder: str) -> int:
    return shutil.disk_usage(existing_part(folder)).free


def check_room(folder: str, needed: int) -> None:
    if needed and needed > (free := free_bytes(folder)):
        raise PhotoclustError(
            f"The copies need {needed / 1e6:,.0f} MB, and {folder} has {free / 1e6:,.0f} MB"
        )


def _copy_section(
    section: Section, companions: Companions, folder: Path, task: Task
) -> list[Skipped]:
    names, failed = Names(), []
    for photos in _shots([entry.photo for entry in section.entries], companions):
        owners = {photo.path: photo for photo in photos}
        own = (companion.path for photo in photos for companion in companions.of(photo.path))
        sources, leading = list(dict.fromkeys([*owners, *own])), [photo.name for photo in photos]
        wanted = [parted(os.path.basename(source), leading) for source in sources]
        copied = False
        for source, name in zip(sources, names.take_together(wanted, object()), strict=True):
            if not (copied or source in owners):
                break
            try:
                copying.copy(os.path.realpath(source), str(folder / name), task.check)
                copied = True
            except OSError as error:
                if error.errno in copying.HOPELESS:
                    raise PhotoclustError(
                        f"The export stopped in {folder}: {error.strerror}"
                    ) from error
                away = source in owners and owners[source].offline
                reason = "Its drive is not connected" if away else str(error.strerror)
                failed.append(Skipped(source, reason))
        task.advance(len(photos))
    return failed


def _shots(photos: list[Photo], companions: Companions) -> list[list[Photo]]:
    """Those that share a stem or a companion go on doing so."""
    first: dict[str, int] = {}
    together = Partition(
        (row, first.setdefault(key, row))
        for row, photo in enumerate(photos)
        for key in (os.path.splitext(photo.path)[0], *(c.path for c in companions.of(photo.path)))
    )
    return [[photos[row] for row in rows] for rows in together.sets(range(len(photos)))]
