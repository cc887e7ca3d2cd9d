"""Dates as far as they are known, and their sources, in words."""

from photoclust.files.moments import Moment
from photoclust.gui import wording

SOURCES = {
    "user": "Set by you",
    "sidecar": "From its XMP sidecar",
    "exif": "From the file",
    "xmp": "From the file's XMP",
    "iptc": "From the file's IPTC",
    "takeout": "From Google Takeout",
    "duplicate": "From a duplicate of this photo",
    "name": "From the file's name",
    "saved": "A guess: when it was last saved",
    "file": "A guess: the file's date",
}
_PATTERNS = {4: "yyyy", 7: "MMMM yyyy", 10: "d MMMM yyyy"}  # by the length of an ISO date


def date_text(iso: str) -> str:
    pattern = _PATTERNS.get(len(iso))
    return wording.day(Moment(iso).full, pattern) if pattern else wording.day_and_time(iso)
