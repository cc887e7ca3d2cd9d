"""Moving a file out of the way and back. It keeps its volume, and nothing is overwritten."""

import ctypes
import errno
import os
import stat
import sys
from collections.abc import Container, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from photoclust.errors import Unreadable
from photoclust.files import recycle_bin
from photoclust.files.content import digest_of_file
from photoclust.files.walking import inode, is_same_file, mount_point, stamp_of
from photoclust.logs import tolerating

QUARANTINE = ".photoclust-quarantine"


class Identity(NamedTuple):
    """What finds a file again in a trash that has renamed it."""

    size: int
    modified: int  # nanoseconds
    inode: int
    digest: bytes


def discard(path: str, batch: str, root: str) -> str:
    """Move a file to the system's trash, or else to a quarantine folder. Returns its place.

    The place is empty if the file has gone, and the system does not say where to.
    The quarantine lies as near to the folder `root` as the file's volume allows, and holds the
    file under `batch`. After an `OSError` the file is where it was.
    """
    place = _to_system_trash(path)
    if place is not None:
        if not os.path.lexists(path):
            return place
        if place:
            drop_second_name(place, path)  # Qt reports success if it could link but not unlink
    *higher, own = _quarantine_homes(Path(path), Path(root))
    for home in higher:
        with tolerating(f"Quarantining in {home}", OSError):
            return _to_quarantine(path, home, batch)
    return _to_quarantine(path, own, batch)


def restore(place: str, path: str) -> None:
    """Move a discarded file back. Raises `FileExistsError` if its name is taken."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    rename(place, path)
    tidy(place)


def drop_second_name(place: str, path: str) -> None:
    """A move that is cut short leaves one file under both names. Take away `place`."""
    with tolerating(f"Removing the second name {place}", OSError):
        ours, theirs = os.lstat(place), os.lstat(path)
        if ours.st_nlink > 1 and is_same_file(place, ours, theirs):
            os.unlink(place)
    tidy(place)


def _holds_anything(folder: Path) -> bool:
    with os.scandir(folder) as entries:
        return any(entries)


def tidy(place: str) -> None:
    """Clear away what was made to hold a file that has left `place`."""
    if os.path.lexists(place):
        return
    spot = Path(place)
    with tolerating(f"Tidying up after {place}", OSError):
        if top := quarantine_of(place):
            for folder in spot.parents:
                with suppress(FileNotFoundError):
                    if not folder.is_relative_to(top) or _holds_anything(folder):
                        break
                    folder.rmdir()
        elif spot.parent.name == "files":
            (spot.parent.parent / "info" / f"{spot.name}.trashinfo").unlink()
        elif sys.platform == "win32" and spot.name.startswith("$R"):
            spot.with_name("$I" + spot.name[2:]).unlink()


def find(path: str, batch: str, identity: Identity, taken: Container[str]) -> str | None:
    """Where `discard` put a file, if its answer was lost. `taken` places hold other files."""
    alike = []
    for place in *quarantine_places(path, batch), *_trashed_files(path):
        with tolerating(f"Looking at {place}", OSError), suppress(FileNotFoundError):
            status = os.lstat(place)
            if stamp_of(status)[:2] == identity[:2] and place not in taken:
                # Some file systems number their files anew at each mount.
                alike.append((inode(status) != identity.inode, place))
    return next((place for _, place in sorted(alike) if holds(place, identity.digest)), None)


def holds(path: str, digest: bytes) -> bool:
    try:
        return not os.path.islink(path) and digest_of_file(path) == digest
    except Unreadable:
        return False


def is_closed(path: str) -> bool:
    """The system would take the file into a trash, but lets no program look there for it.

    macOS does so unless the program has Full Disk Access.
    """
    # On Windows, the bins that refuse are those of other users.
    for trash in () if sys.platform == "win32" else _trashes(path):
        try:
            os.scandir(trash).close()
        except OSError as error:
            if isinstance(error, PermissionError):
                return True
    return False


def quarantine_of(place: str) -> str | None:
    """The quarantine folder that a place lies in."""
    return next((str(up) for up in Path(place).parents if up.name == QUARANTINE), None)


def quarantine_places(path: str, batch: str) -> list[str]:
    """Every place that `discard` might give the file outside the system's trash."""
    return [_quarantine_place(path, home, batch) for home in Path(path).parents]


def _to_system_trash(path: str) -> str | None:
    """The place, which is empty if the system does not tell. None if there is no trash for it."""
    try:
        path.encode()
    except UnicodeEncodeError:  # Qt would garble it into another file's name
        return None
    if is_closed(path) or (sys.platform == "win32" and not recycle_bin.takes(path)):
        return None
    from PySide6.QtCore import QFile

    file = QFile(path)
    if not file.moveToTrash():
        return None
    return file.fileName() and os.path.normpath(file.fileName())


def _quarantine_homes(path: Path, root: Path) -> list[Path]:
    """The folders from `root` down to the file's own that are on its volume."""
    homes = [path.parent]
    while homes[-1] != root and homes[-1].is_relative_to(root) and not os.path.ismount(homes[-1]):
        homes.append(homes[-1].parent)
    return homes[::-1]


def _quarantine_place(path: str, home: Path, batch: str) -> str:
    return str(home / QUARANTINE / batch / Path(path).relative_to(home))


def _to_quarantine(path: str, home: Path, batch: str) -> str:
    place = _quarantine_place(path, home, batch)
    try:
        os.makedirs(os.path.dirname(place), exist_ok=True)
        if sys.platform == "win32":  # where a leading dot hides nothing
            ctypes.windll.kernel32.SetFileAttributesW(
                str(home / QUARANTINE), stat.FILE_ATTRIBUTE_HIDDEN
            )
        rename(path, place)
    except OSError:
        tidy(place)
        raise
    return place


def rename(source: str, target: str) -> None:
    """Rename, unless the name is taken. Outside Windows, only linking asks for that."""
    if sys.platform == "win32":  # which never overwrites, and cannot unlink a read-only file
        os.rename(source, target)
        return
    try:
        os.link(source, target)
    except OSError:  # the name is taken, or the file system has no hard links
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target) from None
        os.rename(source, target)
        return
    try:
        os.unlink(source)
    except OSError:
        drop_second_name(target, source)
        raise


def _trashed_files(path: str) -> Iterator[str]:
    for trash in _trashes(path):
        with tolerating(f"Listing {trash}", OSError):
            yield from (str(trash / name) for name in os.listdir(trash))


def _trashes(path: str) -> list[Path]:
    """The folders that the system may put the file in."""
    volume = Path(os.fsdecode(mount_point(os.fsencode(os.path.dirname(path)))))
    if sys.platform == "win32":
        return list(volume.glob("$Recycle.Bin/*"))
    if sys.platform == "darwin":
        return [Path.home() / ".Trash", volume / f".Trashes/{os.getuid()}"]
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    tops = data / "Trash", volume / f".Trash/{os.getuid()}", volume / f".Trash-{os.getuid()}"
    return [top / "files" for top in tops]
