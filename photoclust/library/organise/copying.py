"""A parcel as copies of its files, with a folder for each section."""

import errno
import os
import shutil
from pathlib import Path

from photoclust.errors import PhotoclustError
from photoclust.files.companions import Companions
from photoclust.library.organise.naming import Names, create, new_file, safe_name
from photoclust.library.organise.parcels import Parcel, Section
from photoclust.model import Skipped
from photoclust.runtime.tasks import Task

# After these, no further file would fare better.
_HOPELESS = errno.ENOSPC, errno.EDQUOT, errno.EROFS


def copy_parcel(parcel: Parcel, folder: Path, task: Task) -> list[Skipped]:
    """Fill the new `folder`. Returns the files that could not be copied."""
    names, companions, failed = Names(), Companions(), []
    for section in parcel.sections:
        own = folder
        if section.name:
            own = create(folder, names.take(safe_name(section.name)), "", Path.mkdir)
        failed += _copy_section(section, companions, own, task)
    return failed


def _copy_section(
    section: Section, companions: Companions, folder: Path, task: Task
) -> list[Skipped]:
    # Files that share a stem belong together: they keep sharing one, and no stranger gets it.
    stems: dict[str, str] = {}
    names, tried, failed = Names(), set(), []
    for entry in section.entries:
        path = entry.photo.path
        shot, old = os.path.splitext(path)[0], os.path.splitext(entry.photo.name)[0]
        if shot not in stems:
            stems[shot] = names.take(old)
        for source in path, *(companion.path for companion in companions.of(path)):
            if source in tried:
                continue
            tried.add(source)
            name = os.path.basename(source)
            if name.lower().startswith(old.lower()):
                name = stems[shot] + name[len(old) :]
            try:
                _copy(source, folder, name)
            except OSError as error:
                if error.errno in _HOPELESS:
                    raise PhotoclustError(
                        f"The export stopped in {folder}: {error.strerror}"
                    ) from error
                away = "Its drive is not connected" if entry.photo.offline else ""
                failed.append(Skipped(source, away or error.strerror or "Not a regular file"))
                if source == path:
                    break
        task.advance()
    return failed


def _copy(source: str, folder: Path, name: str) -> None:
    status = os.stat(source)
    target = create(folder, *os.path.splitext(name), new_file)
    try:
        shutil.copyfile(source, target)
        os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))
    except BaseException:
        target.unlink()
        raise
