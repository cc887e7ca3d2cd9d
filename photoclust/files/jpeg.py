"""The parts of a JPEG file: metadata segments, the coded picture, and what follows it."""

import io
import re
import struct
from dataclasses import dataclass

from PIL import Image

EXIF_HEADER = b"Exif\0\0"
END_OF_JPEG = b"\xff\xd9"
_SCAN, _END, _COMMENT = 0xDA, 0xD9, 0xFE
_JFIF, _ADOBE = 0xE0, 0xEE
_SEQUENTIAL_FRAMES = (0xC0, 0xC1)
_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
# Within coded data, FF is followed only by a stuffed zero, a restart marker or padding.
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
_LINE_COUNT = 0xDC
# Coded data does not look like this for long: a video's or picture's start, text, or filling.
_NOT_CODED = re.compile(rb"(?=\0\0\0.ftyp|\xff\xd8)|[\0\t\n\r -~]{32}|(.)\1{31}", re.DOTALL)
_LEAST_TRAILER = 8


@dataclass(frozen=True, slots=True)
class JpegParts:
    coded: list[bytes | memoryview]  # all that decides the stored pixels
    metadata: list[tuple[int, bytes]]  # each application segment's marker and content
    trailer: bytes  # after the picture's end: more pictures, a video, a maker's notes
    complete: bool
    open_end: int = 0  # where the coded data stops, if no end marker is there


def split_jpeg(data: bytes, ends_after: int = 0) -> JpegParts:
    """`ends_after`, an offset known to precede the picture's end, saves searching up to there."""
    view, position, complete = memoryview(data), 2, False
    tables: list[memoryview] = []
    scans: list[memoryview] = []
    metadata: list[tuple[int, bytes]] = []
    frame_kind, components, open_end = 0, b"", 0
    while found := _MARKER.search(data, position):
        start, marker = found.start(), data[found.start() + 1]
        if marker == _END:
            position, complete = found.end(), True
            break
        position = found.end() + int.from_bytes(data[start + 2 : start + 4])
        content = data[start + 4 : position]
        if _JFIF <= marker <= _COMMENT:
            metadata.append((marker, content))
        elif marker == _SCAN:
            only_scan = frame_kind in _SEQUENTIAL_FRAMES and content[:1] == bytes([len(components)])
            end = _MARKER.search(data, max(position, ends_after) if only_scan else position)
            if only_scan and not (end and _leads_to_end(data, end.start())):
                position = open_end = _coded_end(data, position)
                scans.append(view[start:position])
                complete = bool(data[position:].strip(b"\0\xff")) and _is_whole(data[:position])
                break
            position = end.start() if end else len(data)
            scans.append(view[start:position])
        else:
            (scans if scans else tables).append(view[start:position])
            if marker in _FRAMES:
                frame_kind, components = marker, content[6::3]
    return JpegParts(
        [_colour_coding(metadata, components), *tables, *scans],
        metadata,
        data[position:] if complete else b"",
        complete,
        open_end,
    )


def _leads_to_end(data: bytes, position: int) -> bool:
    """The end marker is here, or after some segments that may follow a scan."""
    while (found := _MARKER.match(data, position)) and found[0] != END_OF_JPEG:
        if found[0][1] < _JFIF and found[0][1] != _LINE_COUNT:
            return False
        position = found.end() + int.from_bytes(data[found.end() : found.end() + 2])
    return found is not None


def _coded_end(data: bytes, start: int) -> int:
    """Where a scan without an end marker stops, or a few bytes later."""
    marker = _MARKER.search(data, start)
    end = marker.start() if marker else len(data)
    if start < (trailer := _samsung_trailer(data)) <= end:
        return trailer
    other = _NOT_CODED.search(data, start, end)
    return max(start, min(other.end() if other else end, len(data) - _LEAST_TRAILER))


def _samsung_trailer(data: bytes) -> int:
    """Where it starts, or 0. Its directory comes last, and counts back to each block."""
    directory = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    if not data.endswith(b"SEFT") or directory < 0 or not data.startswith(b"SEFH", directory):
        return 0
    entries = data[directory + 12 : -8]
    blocks = struct.iter_unpack("<4xI4x", entries[: len(entries) // 12 * 12])
    return directory - max((back for (back,) in blocks), default=0)


def _is_whole(unended: bytes) -> bool:
    """The decoder needs nothing more, if the picture is the same whatever comes next."""
    pictures = set()
    for more in b"", b"\xa5\x3c" * 32, b"\xe9\xd7" * 32:
        with Image.open(io.BytesIO(unended + more + END_OF_JPEG), formats=["JPEG"]) as image:
            image.draft(None, (1, 1))
            pictures.add(image.tobytes())
    return len(pictures) == 1


def _colour_coding(metadata: list[tuple[int, bytes]], components: bytes) -> bytes:
    """Whether the components are luma and chroma: all that libjpeg takes from metadata."""
    jfif = any(marker == _JFIF and content.startswith(b"JFIF\0") for marker, content in metadata)
    adobe = [c[11:12] for marker, c in metadata if marker == _ADOBE and c.startswith(b"Adobe")]
    if len(components) == 1 or (len(components) == 3 and jfif):
        return b"luma"
    if adobe:
        return b"inks" if adobe[-1] == b"\0" else b"luma"
    return b"inks" if components == b"RGB" or len(components) == 4 else b"luma"
