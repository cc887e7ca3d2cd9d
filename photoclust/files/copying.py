"""Copying and moving files. Nothing is overwritten, and no name ever shows part of a file."""

import errno
import os
import secrets
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import BinaryIO, NamedTuple

import xxhash

from photoclust.files.attributes import keeps_attributes
from photoclust.files.trash import rename
from photoclust.files.walking import is_same_file, stamp_of
from photoclust.logs import tolerating

# After these, no further file would fare better.
HOPELESS = errno.ENOSPC, errno.EDQUOT
_BLOCK_BYTES = 1 << 20
Check = Callable[[], object]  # called between blocks, and raises to stop


class Transfer(NamedTuple):
    source: str
    target: str
    move: bool = False
    digest: bytes | None = None  # that a copy must have, if it is known


def transfer(files: Sequence[Transfer], check: Check) -> None:
    """Bring all of them to their targets, or none. It finishes what a kill cut short.

    Between volumes, a move takes its source away once every file has arrived and been verified.
    A source stays if it cannot be removed, or if its copy lacks its tags: the caller should look.
    """
    renamed: list[Transfer] = []
    copied: list[Transfer] = []
    stamps = {}
    try:
        for file in files:
            source, target = file.source, file.target
            if os.path.lexists(target) and not os.path.lexists(source):
                continue
            stamps[source] = stamp_of(_regular(source))[:2]
            if os.path.lexists(target):
                if not is_second_file(source, target, check):
                    raise FileExistsError(errno.EEXIST, "Another file has its name", target)
            elif file.move and _renamed(source, target):
                renamed.append(file)
            else:
                copy(source, target, check, file.digest)
                copied.append(file)
    except BaseException:
        for file in renamed:
            with tolerating(f"Moving {file.target} back", OSError):
                rename(file.target, file.source)
        for file in copied:
            with tolerating(f"Removing the copy {file.target}", OSError):
                if os.path.lexists(file.source):
                    _unlink(file.target)
        raise
    for file in files:
        remove_part(file)
        if file.move and file not in renamed and file.source in stamps:
            with tolerating(f"Taking away {file.source}", OSError):
                _sync_folder(os.path.dirname(file.target))
                unchanged = stamp_of(_regular(file.source))[:2] == stamps[file.source]
                if unchanged and keeps_attributes(file.source, file.target):
                    _unlink(file.source)


def copy(source: str, target: str, check: Check, digest: bytes | None = None) -> None:
    """With its date and attributes. It gets its name once it has been read back from the disk."""
    status, part = _regular(source), _part(source, target)
    with _removed_afterwards(part):
        with open(source, "rb") as original, _new(part, status.st_mode & 0o666 | 0o600) as made:
            read = _hashed(original, check, made.write)
        changed = stamp_of(_regular(source))[:2] != stamp_of(status)[:2]
        if changed or digest not in (None, read):
            raise OSError(errno.EIO, "It has changed since the scan")
        if _digest(part, check) != read:
            raise OSError(errno.EIO, "Its copy came out different, so a drive may be failing")
        _copy_attributes(source, part)
        os.utime(part, ns=(status.st_atime_ns, status.st_mtime_ns))
        rename(part, target)


@contextmanager
def written(beside: str, pieces: Iterable[bytes]) -> Iterator[str]:
    """The path of a hidden file that holds all the pieces, for the caller to rename."""
    with _removed_afterwards(part := _part(secrets.token_hex(), beside)):
        with _new(part, 0o666) as made:
            made.writelines(pieces)
        yield part


def remove_part(file: Transfer) -> None:
    """The unfinished copy that a kill may have left."""
    _remove(_part(file.source, file.target))


def is_second_file(first: str, second: str, check: Check = lambda: None) -> bool:
    """They have the same bytes, and either outlives the removal of the other."""
    ours, theirs = _regular(first), _regular(second)
    if os.path.realpath(first) == os.path.realpath(second):
        return False
    if is_same_file(first, ours, theirs):
        return ours.st_nlink > 1
    return ours.st_size == theirs.st_size and _digest(first, check) == _digest(second, check)


def _renamed(source: str, target: str) -> bool:
    """False if the target is on another volume, or the source cannot be taken from its folder."""
    try:
        rename(source, target)
    except OSError as error:
        if error.errno in (errno.EXDEV, errno.EROFS, errno.EACCES, errno.EPERM):
            return False
        raise
    return True


def _regular(path: str) -> os.stat_result:
    status = os.lstat(path)
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "Not a regular file", path)
    return status


def _part(source: str, target: str) -> str:
    """Short, since the target's name may be as long as a name can be. Scans ignore it."""
    mark = xxhash.xxh3_64_hexdigest(os.fsencode(f"{source}\0{target}"))
    return os.path.join(os.path.dirname(target), f".{mark}.part")


@contextmanager
def _removed_afterwards(part: str) -> Iterator[None]:
    _remove(part)
    try:
        yield
    finally:
        _remove(part)


def _remove(part: str) -> None:
    with tolerating(f"Removing {part}", OSError), suppress(FileNotFoundError):
        os.unlink(part)


@contextmanager
def _new(path: str, mode: int) -> Iterator[BinaryIO]:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        yield file
        file.flush()
        os.fsync(file.fileno())
        if sys.platform == "linux":  # so that reading it back asks the disk, and not the memory
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _digest(path: str, check: Check) -> bytes:
    with open(path, "rb") as file:
        return _hashed(file, check, lambda block: None)


def _hashed(file: BinaryIO, check: Check, use: Callable[[bytes], object]) -> bytes:
    digest = xxhash.xxh3_128()
    while block := file.read(_BLOCK_BYTES):
        check()
        digest.update(block)
        use(block)
    return digest.digest()


def _copy_attributes(source: str, target: str) -> None:
    if sys.platform == "linux":
        with tolerating(f"Copying the attributes of {source}", OSError):
            for name in os.listxattr(source):
                if name.startswith("user."):
                    os.setxattr(target, name, os.getxattr(source, name))


def _sync_folder(folder: str) -> None:
    """So that a power cut cannot undo the new name after the old one has gone."""
    if sys.platform != "win32":
        handle = os.open(folder, os.O_RDONLY)
        try:
            with tolerating(f"Syncing {folder}", OSError):  # some network drives cannot
                os.fsync(handle)
        finally:
            os.close(handle)


def _unlink(path: str) -> None:
    if sys.platform == "win32":  # where a file that is read-only cannot be removed
        os.chmod(path, stat.S_IWRITE)
    os.unlink(path)
