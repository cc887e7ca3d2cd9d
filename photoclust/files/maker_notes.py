"""A camera maker's notes, which programs move and lay out anew as they copy them.

Copying often garbles their lists of measurements, which no person wrote. So the note counts as a
whole, and by its texts, its small values and the size of what is large enough to be a recording.
"""

import struct

from photoclust.files.statements import Extra, Said
from photoclust.files.tiff import ASCII, SIZES, Entry

_LONGEST_HEADER = 32  # the maker's name and a version, before the directory
_LEAST_ENTRIES = 2
_LEAST_PAYLOAD = 1 << 14
_OFFSET_TYPES = (4, 13)

Field = tuple[int, int, int, bytes]  # tag, type, count, and the value or its offset


def read_maker_note(said: Said, note: Entry) -> None:
    """Field by field if it is a TIFF directory, as most are; otherwise as one value."""
    data = bytes(note.value)
    for start in range(0, _LONGEST_HEADER + 1, 2):
        for order in note.order, "<>".replace(note.order, ""):
            if fields := _directory(data, start, order):
                _read_fields(said, note, fields, start + 2 + 12 * len(fields), order)
                return
    said.add_data(Extra.MAKER_NOTES, data)


def _directory(data: bytes, start: int, order: str) -> list[Field]:
    count = int.from_bytes(data[start : start + 2], "little" if order == "<" else "big")
    table = data[start + 2 : start + 2 + 12 * count]
    if count < _LEAST_ENTRIES or len(table) < 12 * count:
        return []
    fields = list(struct.iter_unpack(order + "HHI4s", table))
    sound = sum(kind in SIZES for _, kind, _, _ in fields)
    return fields if fields[0][1] in SIZES and sound >= 0.8 * count else []


def _read_fields(said: Said, note: Entry, fields: list[Field], end: int, order: str) -> None:
    data, placed = bytes(note.value), []
    for tag, kind, count, value in fields:
        size = count * SIZES.get(kind, 0)
        if size > 4:
            placed.append((struct.unpack(order + "I", value)[0], size, tag, kind))
        elif kind not in _OFFSET_TYPES:
            said.add_data(Extra.MAKER_NOTES, value[:size], f"maker:{tag}")
        if _LEAST_PAYLOAD <= size <= len(data):
            said.add(Extra.MAKER_NOTES, f"maker:{tag}:{size}")

    def texts(origin: int) -> dict[int, bytes]:
        found = {}
        for offset, size, tag, kind in placed:
            if kind == ASCII and offset >= origin:
                text, ended, _ = data[offset - origin : offset - origin + size].partition(b"\0")
                if ended and min(text, default=0) >= ord(" "):
                    found[tag] = text
        return found

    # Makers count offsets from various places, and a program that moves the note may leave them
    # stale. But the first value follows the directory, and perhaps a link to a next one.
    first = min((offset for offset, *_ in placed if offset), default=0)
    readings = map(texts, (note.start, 0, first - end - 4, first - end))
    for tag, text in max(readings, key=lambda found: sum(map(len, found.values()))).items():
        said.add_data(Extra.MAKER_NOTES, text, f"maker:{tag}")
    said.add(Extra.MAKER_NOTES, "maker")
