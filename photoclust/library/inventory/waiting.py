"""Files that a scan has found and not yet read, for the window to show meanwhile.

They are in no table, so nothing can be concluded from them or attached to them.
"""

import os
from collections.abc import Iterable
from datetime import datetime

import xxhash

from photoclust.files.companions import is_media
from photoclust.files.walking import VIDEO_SUFFIXES, Entry, suffix
from photoclust.model import Photo

_EARLIEST = 2 * 86400  # Windows has no local time for the moments around 1970's start, or before


def waiting_id(path: str) -> int:
    """Negative, and the same in every scan."""
    return -1 - (xxhash.xxh3_64_intdigest(os.fsencode(path)) >> 2)


def as_waiting(entries: Iterable[Entry]) -> list[Photo]:
    """Those that are photos or videos by name. Nothing is opened, so each is a dated square."""
    return [_photo(entry) for entry in entries if is_media(os.fsdecode(entry.path))]


def _photo(entry: Entry) -> Photo:
    path, modified = os.fsdecode(entry.path), entry.stamp.modified / 1e9
    number = waiting_id(path)
    return Photo(
        *(number, number, path, entry.stamp.size, modified, 1, 1, "", None, None, False, False),
        duration=0.0 if suffix(entry.path) in VIDEO_SUFFIXES else None,
        date=datetime.fromtimestamp(max(modified, _EARLIEST)).isoformat(timespec="seconds"),
        date_source="file",
    )
