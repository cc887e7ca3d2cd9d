"""Listing the files under some folders, without opening any."""

import os
import stat
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from photoclust.errors import Problem, Unreadable
from photoclust.files.exclusions import Exclusions
from photoclust.files.long_paths import is_past_limit

# Names only decide whether a file that is no photo is worth a mention, and which files pair up.
RAW_SUFFIXES = frozenset(
    b".3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .iiq .kdc .mef .mos .mrw .nef .nrw .orf .pef .raf "
    b".raw .rw2 .rwl .sr2 .srf .srw .x3f".split()
)
PHOTO_SUFFIXES = RAW_SUFFIXES.union(
    b".jpg .jpeg .jpe .jfif .mpo .png .apng .webp .tif .tiff .gif .bmp .avif .heic .heif .hif .jxl "
    b".jp2 .psd .psb .xcf .exr .tga".split()
)
VIDEO_SUFFIXES = frozenset(
    b".3g2 .3gp .avi .dv .flv .m2ts .m4v .mkv .mov .mp4 .mpeg .mpg .mts .vob .webm .wmv "
    b".m2t .mxf .ogv .qt .rmvb .tod".split()
)
# Trash, snapshots and other programs' thumbnails. Names with a leading dot are ignored too.
_IGNORED_NAMES = frozenset(
    b"@eadir @__thumb @recycle @recently-snapshot #recycle #snapshot $recycle.bin recycler "
    b"__macosx lost+found".split()
) | {b"system volume information", b"network trash folder"}
_IGNORED_ENDINGS = (b".lrdata", b".thm")
_ICLOUD_STUB = b".icloud"
_MACOS_DATALESS = 0x40000000
_MIXER = 0x9E3779B97F4A7C15  # odd, so that no two upper halves fold alike
_WINDOWS_NOT_LOCAL = 0x1000 | 0x40000 | 0x400000  # offline, recall on open, recall on data access
_FILES_A_REPORT = 500
_NO_EXCLUSIONS = Exclusions()


AnyPath = str | bytes


class Stamp(NamedTuple):
    """Changes whenever the content does. `changed` also moves when a program resets `modified`.

    On Windows it does not: there it is the time at which the file was made.
    """

    size: int
    modified: int  # nanoseconds
    changed: int


class Entry(NamedTuple):
    path: bytes
    stamp: Stamp
    device: int
    inode: int  # 0 where the file system has none
    mount: bytes  # where its volume is mounted


@dataclass(slots=True)
class Listing:
    files: dict[bytes, Entry] = field(default_factory=dict)
    links: list[bytes] = field(default_factory=list)  # symbolic; never followed
    problems: dict[bytes, Unreadable] = field(default_factory=dict)  # worth telling
    hard_linked: set[bytes] = field(default_factory=set)  # files that have another name
    unreachable: set[bytes] = field(default_factory=set)  # files and folders that may yet exist


def walk(
    roots: Iterable[bytes],
    library: bytes,
    advance: Callable[[int], None],
    excluded: Exclusions = _NO_EXCLUSIONS,
) -> Listing:
    """List real paths `roots`, leaving out the folder `library`. `advance` counts files."""
    library = os.path.realpath(library)
    listing, visited = Listing(), {library, _identity(library, os.stat(library))}
    outer: list[bytes] = []
    for root in sorted(roots):
        if is_reached(root, outer):  # a subfolder with a role: if it is gone, it is not offline
            continue
        outer.append(root)
        try:
            if os.path.realpath(root) != root or not os.listdir(root):
                listing.unreachable.add(root)  # as a mount point is, without its drive
                continue
            folders = [(root, os.stat(root), mount_point(root))]
        except OSError as error:
            listing.unreachable.add(root)
            if not isinstance(error, FileNotFoundError):
                listing.problems[root] = Unreadable(Problem.FOLDER, error.strerror)
            continue
        while folders:
            folder, status, mount = folders.pop()
            if visited.isdisjoint(names := {folder, _identity(folder, status)}):
                visited |= names
                below = _list_folder(folder, status, mount, listing, advance, excluded)
                for path, inner in reversed(below):
                    folders.append((path, inner, mount if inner.st_dev == status.st_dev else path))
    return listing


def _list_folder(
    folder: bytes,
    own: os.stat_result,
    mount: bytes,
    listing: Listing,
    advance: Callable[[int], None],
    excluded: Exclusions,
) -> list[tuple[bytes, os.stat_result]]:
    """Add a folder's files to the listing, and return its folders."""
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        listing.unreachable.add(folder)
        listing.problems[folder] = Unreadable(Problem.FOLDER, error.strerror)
        return []
    prefix, folders, counted = as_prefix(folder), [], len(listing.files)
    for index, name in enumerate(names, 1):
        if index % _FILES_A_REPORT == 0:
            advance(len(listing.files) - counted)
            counted = len(listing.files)
        path = prefix + name
        if excluded and excluded.names(path):
            continue
        if is_ignored(name):
            if name.startswith(b".") and name.endswith(_ICLOUD_STUB):
                _not_here(prefix + name[1 : -len(_ICLOUD_STUB)], listing)
            continue
        try:
            status = os.lstat(path)
        except FileNotFoundError:
            if sys.platform == "win32" and (is_past_limit(path) or name.endswith((b".", b" "))):
                listing.problems[path] = Unreadable(Problem.LONG_PATH)
            continue
        except OSError as error:
            listing.unreachable.add(path)
            listing.problems[path] = Unreadable(Problem.SYSTEM, error.strerror)
            continue
        if stat.S_ISLNK(status.st_mode) or _is_junction(status):
            listing.links.append(path)
        elif stat.S_ISDIR(status.st_mode):
            folders.append((path, status))
        elif is_placeholder(status):
            _not_here(path, listing)
        elif stat.S_ISREG(status.st_mode):
            number = 0 if os.path.samestat(status, own) else inode(status)
            listing.files[path] = Entry(path, stamp_of(status), status.st_dev, number, mount)
            if status.st_nlink > 1:
                listing.hard_linked.add(path)
        elif suffix(path) in PHOTO_SUFFIXES:
            listing.problems[path] = Unreadable(Problem.IRREGULAR)
    advance(len(listing.files) - counted)
    return folders


def is_ignored(name: bytes) -> bool:
    name = name.lower()
    return name.startswith(b".") or name in _IGNORED_NAMES or name.endswith(_IGNORED_ENDINGS)


def is_reached(path: bytes, roots: Iterable[bytes]) -> bool:
    """Whether a walk of `roots` comes to `path`, going by names alone."""
    return any(
        path == root
        or (
            path.startswith(prefix := as_prefix(root))
            and not any(map(is_ignored, path[len(prefix) :].split(os.sep.encode())))
        )
        for root in roots
    )


def as_prefix(folder: bytes) -> bytes:
    return os.path.join(folder, b"")


def suffix(path: bytes) -> bytes:
    return os.path.splitext(path)[1].lower()


def stamp_of(status: os.stat_result) -> Stamp:
    # SQLite's integers end in the year 2262, and some files claim to be later.
    most = 2**63 - 1
    return Stamp(
        status.st_size,
        max(-most, min(most, status.st_mtime_ns)),
        max(-most, min(most, status.st_ctime_ns)),
    )


def inode(status: os.stat_result) -> int:
    """Folded to the 63 bits that SQLite stores. ReFS has 128."""
    number = status.st_ino
    return (number ^ (number >> 64) * _MIXER) % 2**63


def is_same_file(a: AnyPath, ours: os.stat_result, theirs: os.stat_result) -> bool:
    """Whether two paths lead to one file, as far as the file system tells. `ours` is `a`'s.

    Network shares and those of virtual machines give all files one number, or none.
    """
    same = os.path.samestat(ours, theirs) and stamp_of(ours) == stamp_of(theirs)
    return same and _is_numbered(a, ours)


def _is_numbered(path: AnyPath, status: os.stat_result) -> bool:
    try:
        parent = os.path.dirname(path)
        return bool(status.st_ino) and not os.path.samestat(status, os.stat(parent))
    except OSError:
        return False


def is_mounted(mount: str | bytes) -> bool:
    """On Windows, `ismount` goes by the name alone, so it holds for a drive that is not there."""
    return os.path.ismount(os.fsdecode(mount)) and os.path.isdir(mount)


def mount_point(folder: bytes) -> bytes:
    path = os.fsdecode(folder)  # on Windows, `ismount` takes no bytes
    while not os.path.ismount(path) and (parent := os.path.dirname(path)) != path:
        path = parent
    return os.fsencode(path)


def _identity(folder: bytes, status: os.stat_result) -> object:
    """The same for one folder that is mounted twice."""
    return (
        (status.st_dev, status.st_ino, stamp_of(status)) if _is_numbered(folder, status) else folder
    )


def _is_junction(status: os.stat_result) -> bool:
    return getattr(status, "st_reparse_tag", 0) == 0xA0000003  # IO_REPARSE_TAG_MOUNT_POINT


def is_placeholder(status: os.stat_result) -> bool:
    return bool(
        getattr(status, "st_flags", 0) & _MACOS_DATALESS
        or getattr(status, "st_file_attributes", 0) & _WINDOWS_NOT_LOCAL
    )


def _not_here(path: bytes, listing: Listing) -> None:
    listing.unreachable.add(path)
    if suffix(path) in PHOTO_SUFFIXES:
        listing.problems[path] = Unreadable(Problem.IN_THE_CLOUD)
