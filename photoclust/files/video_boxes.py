"""The boxes of MP4 and MOV and the chunks of AVI, found without reading what lies between them.

FFmpeg passes over those that it does not know, such as a rating from Windows or a camera's notes.
"""

import os
import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from photoclust.errors import Unreadable
from photoclust.files.content import opened_file
from photoclust.logs import tolerating

# Other containers can hold things that FFmpeg passes over in silence.
LISTED_IN_FULL = ("MP4", "MOV", "AVI")
_LISTS = (b"RIFF", b"LIST")
_ENTERED = frozenset([b"moov", b"trak", b"udta", b"meta", b"ilst", *_LISTS])
# The tracks themselves, their indexes, padding, and what FFmpeg reports in full
_TECHNICAL = frozenset(
    b"ftyp mdat free skip wide moof mfra sidx styp mvhd mvex iods tkhd edts mdia tref tapt hdlr "
    b"keys chpl loci \xa9too \xa9swr movi odml avih strh strf indx idx1 vprp JUNK ISFT".split()
)
_MOST_BOXES = 1_000_000  # a day of fragments


class Box(NamedTuple):
    kind: bytes  # empty for bytes that are no box
    start: int  # of its content
    end: int


def notable_boxes(file: BinaryIO) -> Iterator[Box]:
    """All but the technical ones, at any depth. Other containers have none."""
    file.seek(0)
    head = file.read(8)
    if head.startswith(b"RIFF") or head[4:] in (
        b"ftyp",
        b"moov",
        b"mdat",
        b"wide",
        b"free",
        b"pnot",
    ):
        yield from _notable(file, _whole(file), riff=head.startswith(b"RIFF"), depth=0)


def stated_seconds(path: str) -> float | None:
    """How long an MP4 or MOV file says that it is."""
    with tolerating(f"Reading {path}", Unreadable, struct.error), opened_file(path) as file:
        for movie in (box for box in _inside(file, _whole(file)) if box.kind == b"moov"):
            for header in (box for box in _inside(file, movie) if box.kind == b"mvhd"):
                file.seek(header.start)
                fields = file.read(32)
                rate, ticks = struct.unpack_from(
                    ">20xIQ" if fields[:1] == b"\1" else ">12xII", fields
                )
                return ticks / rate if rate and ticks else None
    return None


def _whole(file: BinaryIO) -> Box:
    return Box(b"", 0, os.fstat(file.fileno()).st_size)


def _notable(file: BinaryIO, outer: Box, *, riff: bool, depth: int) -> Iterator[Box]:
    for box in _inside(file, outer, riff=riff):
        if box.kind in _ENTERED and depth < len(_ENTERED):
            file.seek(box.start)
            label = file.read(4)
            # A list starts with its name, and MP4's `meta`, unlike QuickTime's, with a version.
            skipped = 4 * (riff or (box.kind == b"meta" and not any(label)))
            if not (riff and label in _TECHNICAL):
                inner = box._replace(start=box.start + skipped)
                yield from _notable(file, inner, riff=riff, depth=depth + 1)
        elif box.kind not in _TECHNICAL:
            yield box


def _inside(file: BinaryIO, outer: Box, *, riff: bool = False) -> Iterator[Box]:
    position = outer.start
    for _ in range(_MOST_BOXES):
        file.seek(position)
        head = file.read(16)
        if position + 8 > outer.end or len(head) < 8:
            break
        if riff:
            kind, start = head[:4], position + 8
            end = start + int.from_bytes(head[4:8], "little")
        else:
            kind, length = head[4:8], int.from_bytes(head[:4])
            start = position + (16 if length == 1 else 8)
            end = position + int.from_bytes(head[8:]) if length == 1 else position + length
            end = end if length or kind != b"mdat" else outer.end
        if end < start or (end > outer.end and kind not in (b"mdat", *_LISTS)):
            break
        yield Box(kind, start, min(end, outer.end))
        position = end + riff * (end % 2)
    if position < outer.end:
        yield Box(b"", position, outer.end)
