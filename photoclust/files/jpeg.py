"""The parts of a JPEG file: metadata segments, the coded picture, and what follows it."""

import re
from dataclasses import dataclass

_SCAN, _END, _COMMENT = 0xDA, 0xD9, 0xFE
_JFIF, _ADOBE = 0xE0, 0xEE
_SEQUENTIAL_FRAMES = (0xC0, 0xC1)
_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
# Within coded data, FF is followed only by a stuffed zero, a restart marker or padding.
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
_END_MARKER = re.compile(rb"\xff\xd9")


@dataclass(frozen=True, slots=True)
class JpegParts:
    coded: list[bytes | memoryview]  # all that decides the stored pixels
    metadata: list[bytes]  # each application segment's content
    trailer: bytes  # after the picture's end: more pictures, a video, a maker's notes
    complete: bool


def split_jpeg(data: bytes, ends_after: int = 0) -> JpegParts:
    """`ends_after`, an offset known to precede the picture's end, saves searching up to there."""
    view, position, complete = memoryview(data), 2, False
    tables: list[memoryview] = []
    scans: list[memoryview] = []
    metadata: list[tuple[int, bytes]] = []
    frame_kind, components = 0, b""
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
            end = _END_MARKER.search(data, max(position, ends_after)) if only_scan else None
            end = end or _MARKER.search(data, position)
            position = end.start() if end else len(data)
            scans.append(view[start:position])
        else:
            (scans if scans else tables).append(view[start:position])
            if marker in _FRAMES:
                frame_kind, components = marker, content[6::3]
    return JpegParts(
        [_colour_coding(metadata, components), *tables, *scans],
        [content for _, content in metadata],
        data[position:] if complete else b"",
        complete,
    )


def _colour_coding(metadata: list[tuple[int, bytes]], components: bytes) -> bytes:
    """Whether the components are luma and chroma: all that libjpeg takes from metadata."""
    jfif = any(marker == _JFIF and content.startswith(b"JFIF\0") for marker, content in metadata)
    adobe = [c[11:12] for marker, c in metadata if marker == _ADOBE and c.startswith(b"Adobe")]
    if len(components) == 1 or (len(components) == 3 and jfif):
        return b"luma"
    if adobe:
        return b"inks" if adobe[-1] == b"\0" else b"luma"
    return b"inks" if components == b"RGB" or len(components) == 4 else b"luma"
