"""What a worker process does with one new or changed file."""

import os

from photoclust.files.content import Inaccessible, digest_of, read_photo
from photoclust.files.facts import Reading
from photoclust.files.walking import Stamp, stamp_of
from photoclust.library.worker_process import ask


def read_file(path: bytes) -> tuple[Stamp, Reading | None]:
    """Read and hash the file, then decode it unless the scan has met that digest before."""
    stamp = _stamp(path)
    data = read_photo(path)
    if _stamp(path) != stamp:
        raise Inaccessible("The file was still being written; the next scan will read it")
    if not ask(digest_of(data)):
        return stamp, None
    from photoclust.files.reading import read_content

    return stamp, read_content(data)


def _stamp(path: bytes) -> Stamp:
    try:
        return stamp_of(os.lstat(path))
    except OSError as error:
        raise Inaccessible(error.strerror) from error
