"""Getting a file's bytes, and their digest."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

import xxhash

from photoclust.errors import Problem, Unreadable
from photoclust.files.formats import HEAD_BYTES, VIDEO, format_of
from photoclust.runtime.worker_process import keep_alive, turn_at_the_disk

AnyPath = str | bytes | os.PathLike[str]

MOST_BYTES = 2_000_000_000  # a 200 MP TIFF of 16 bits has 1.2 GB
_BLOCK_BYTES = 1 << 20
_DIGEST_BYTES = 16
_RECORDS = 1 << 48  # above that, NTFS counts how often a number was used
_SAMPLED_BLOCKS, _SAMPLED_BYTES = 8, 1 << 16
_FINGERPRINT_MARK = b"sampled"  # makes it longer than any digest, so the two are never equal


class Inaccessible(Unreadable):
    """The cause lies outside the file's content, and may pass."""


class Heavy(Inaccessible):
    """Reading it takes more memory than the caller allows for now."""


class NotAPhoto(Unreadable):
    """The content is in none of the photo formats."""


class IsVideo(NotAPhoto):
    """The content is a video."""


def photo_format(data: bytes) -> str:
    found = format_of(data)
    if found == VIDEO:
        raise IsVideo(Problem.VIDEO)
    if found is None:
        raise NotAPhoto(Problem.UNKNOWN_FORMAT if data else Problem.EMPTY)
    return found


def read_photo(path: AnyPath, budget: int = MOST_BYTES) -> bytes:
    """The whole file, if it starts as a photo does. Raises `Heavy` past `budget` bytes."""
    with opened_file(path) as file:
        size = os.fstat(file.fileno()).st_size
        with turn_at_the_disk(size):
            photo_format(file.read(HEAD_BYTES))
            if size > MOST_BYTES:
                raise Unreadable(Problem.TOO_MANY_BYTES, MOST_BYTES // 10**9)
            if size > budget:
                raise Heavy(Problem.NO_MEMORY)
            file.seek(0)
            return file.read()


def disk_order(path: bytes, inode: int) -> tuple[bytes, int, bytes]:
    """A folder's files mostly lie in the order in which they were made, as do their numbers."""
    return os.path.dirname(path), inode % _RECORDS, path


def digest_of(data: bytes) -> bytes:
    return xxhash.xxh3_128_digest(data)


def digest_of_file(path: AnyPath, check: Callable[[], object] = keep_alive) -> bytes:
    """`digest_of` the file's bytes, whatever they are. `check` is called after each block."""
    digest = xxhash.xxh3_128()
    with opened_file(path) as file:
        while block := file.read(_BLOCK_BYTES):
            digest.update(block)
            check()
    return digest.digest()


def fingerprint_of_file(path: AnyPath) -> bytes:
    """Of the size and a few blocks. It stands in for the digest of a video that has no rival.

    It tells that a file is likely the one seen before, and never that two files are the same.
    """
    with opened_file(path) as file:
        size = os.fstat(file.fileno()).st_size
        digest = xxhash.xxh3_128(size.to_bytes(8))
        for step in range(_SAMPLED_BLOCKS):
            file.seek(max(0, size - _SAMPLED_BYTES) * step // (_SAMPLED_BLOCKS - 1))
            digest.update(file.read(_SAMPLED_BYTES))
    return _FINGERPRINT_MARK + digest.digest()


def is_fingerprint(digest: bytes) -> bool:
    return len(digest) > _DIGEST_BYTES


@contextmanager
def opened_file(path: AnyPath) -> Iterator[BinaryIO]:
    try:
        # Opening a named pipe would wait for ever.
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise Inaccessible(Problem.IRREGULAR)
        with open(path, "rb", buffering=0) as file:
            yield file
    except OSError as error:
        raise Inaccessible(Problem.SYSTEM, error.strerror) from error
    except MemoryError as error:
        raise Inaccessible(Problem.NO_MEMORY) from error
