"""What a worker process does with one new or changed file."""

import os

from photoclust.errors import Problem
from photoclust.files.content import Inaccessible, digest_of, read_photo
from photoclust.files.facts import Reading
from photoclust.files.walking import Stamp, stamp_of
from photoclust.runtime.worker_process import ask

# With every core at work, larger files could exhaust memory, so they are read one at a time.
SHARED_BYTES = 250_000_000
SHARED_PIXELS = 65_000_000


def read_file(path: bytes, *, alone: bool) -> tuple[Stamp, Reading | None]:
    """Read and hash the file, then decode it unless the scan has met that digest before."""
    stamp = _stamp(path)
    data = read_photo(path) if alone else read_photo(path, SHARED_BYTES)
    if _stamp(path) != stamp:
        raise Inaccessible(Problem.BEING_WRITTEN)
    if not ask(digest_of(data)):
        return stamp, None
    from photoclust.files.reading import read_content

    return stamp, read_content(data) if alone else read_content(data, SHARED_PIXELS)


def _stamp(path: bytes) -> Stamp:
    try:
        return stamp_of(os.lstat(path))
    except OSError as error:
        raise Inaccessible(Problem.SYSTEM, error.strerror) from error
