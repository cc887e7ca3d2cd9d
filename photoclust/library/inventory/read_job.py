"""What a worker process does with one new or changed file."""

import os
from typing import NamedTuple

from photoclust.errors import Problem
from photoclust.files.content import (
    Inaccessible,
    IsVideo,
    NotAPhoto,
    digest_of,
    digest_of_file,
    fingerprint_of_file,
    read_photo,
)
from photoclust.files.facts import Reading
from photoclust.files.walking import VIDEO_SUFFIXES, Stamp, stamp_of, suffix
from photoclust.runtime.worker_process import ask

# With every core at work, larger files could exhaust memory, so they are read one at a time.
SHARED_BYTES = 250_000_000
SHARED_PIXELS = 65_000_000


class NeedsDigest(NamedTuple):
    """Asks whether a video must be hashed in full, or this fingerprint will do."""

    fingerprint: bytes


def read_file(path: bytes, *, alone: bool) -> tuple[Stamp, Reading | None]:
    """Read and hash the file, then decode it unless the scan has met that digest before."""
    stamp = current_stamp(path)
    try:
        data = read_photo(path) if alone else read_photo(path, SHARED_BYTES)
    except NotAPhoto as error:
        if isinstance(error, IsVideo) or (stamp.size and suffix(path) in VIDEO_SUFFIXES):
            return stamp, _read_video(path, stamp)
        raise
    check_unchanged(path, stamp)
    if not ask(digest_of(data)):
        return stamp, None
    from photoclust.files.reading import read_content

    return stamp, read_content(data) if alone else read_content(data, SHARED_PIXELS)


def _read_video(path: bytes, stamp: Stamp) -> Reading | None:
    digest = fingerprint_of_file(path)
    if ask(NeedsDigest(digest)):
        digest = digest_of_file(path)
    check_unchanged(path, stamp)
    if not ask(digest):
        return None
    from photoclust.files.video_reading import read_video

    return read_video(path, digest)


def check_unchanged(path: bytes, stamp: Stamp) -> None:
    if current_stamp(path) != stamp:
        raise Inaccessible(Problem.BEING_WRITTEN)


def current_stamp(path: bytes) -> Stamp:
    try:
        return stamp_of(os.lstat(path))
    except OSError as error:
        raise Inaccessible(Problem.SYSTEM, error.strerror) from error
