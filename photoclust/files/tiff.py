"""TIFF's directories, which also hold EXIF, with each value as the bytes that were written."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

Data = bytes | memoryview

SUB_DIRECTORIES = 330
ASCII = 2
# The struct code of one value, by type. Fractions are two numbers.
_CODES = {
    **{1: "B", 2: "B", 3: "H", 4: "I", 5: "II", 6: "b", 7: "B", 8: "h", 9: "i", 10: "ii"},
    **{11: "f", 12: "d", 13: "I", 16: "Q", 17: "q", 18: "Q", 129: "B"},
}
SIZES = {kind: struct.calcsize("<" + code) for kind, code in _CODES.items()}
_WHOLE_NUMBERS = (3, 4, 13, 16, 18)
_PIECES = ((273, 279), (324, 325))  # offsets and lengths, of strips and of tiles
_POINTERS = (SUB_DIRECTORIES, 34665, 34853)
_BIG_VERSION = 43
_MOST_DIRECTORIES = 10_000


class Entry(NamedTuple):
    kind: int
    order: str
    start: int  # where the value lies
    value: Data

    @property
    def is_bytes(self) -> bool:
        return _CODES[self.kind] == "B"

    def whole_numbers(self) -> tuple[int, ...]:
        return self._unpacked() if self.kind in _WHOLE_NUMBERS else ()

    def numbers(self) -> tuple[float, ...]:
        """0/0, which stands for unknown, is 0."""
        values = self._unpacked()
        if len(_CODES[self.kind]) == 1:
            return values
        return tuple(a / b if b else 0 for a, b in zip(values[::2], values[1::2], strict=True))

    def _unpacked(self) -> tuple[int, ...]:
        code = _CODES[self.kind]
        count = len(self.value) // SIZES[self.kind] * len(code)
        return struct.unpack(f"{self.order}{count}{code[0]}", self.value)


Directory = dict[int, Entry]


class Tiff:
    """Whatever is broken is left out. The version is not checked, since RAW formats change it."""

    def __init__(self, data: Data) -> None:
        self.data = memoryview(data)
        self.order = "<" if data[:2] == b"II" else ">"
        self.big = self._number(2, 2) == _BIG_VERSION
        self._width = 8 if self.big else 4  # of a count or an offset
        self.reach = 0  # the end of all that was read

    def pages(self) -> Iterator[Directory]:
        offset, seen = self._number(self._width, self._width), {0}
        if self.data[:2] not in (b"II", b"MM"):
            return
        while offset not in seen and len(seen) < _MOST_DIRECTORIES:
            seen.add(offset)
            directory, offset = self._read(offset)
            yield directory

    def directories(self) -> Iterator[Directory]:
        """Each page, followed by its sub-directories."""
        seen: set[int] = set()
        for page in self.pages():
            waiting = [page]
            while waiting and len(seen) < _MOST_DIRECTORIES:
                yield (directory := waiting.pop())
                offsets = set(whole_numbers(directory, SUB_DIRECTORIES)[:_MOST_DIRECTORIES]) - seen
                seen |= offsets
                waiting += (self._read(offset)[0] for offset in sorted(offsets))

    def child(self, directory: Directory, tag: int) -> Directory:
        """The directory that `tag` points to."""
        offsets = whole_numbers(directory, tag)
        return self._read(offsets[0])[0] if offsets and offsets[0] else {}

    def picture_spans(self) -> list[slice]:
        return [
            slice(start, start + length)
            for tags in self.directories()
            for starts, lengths in _PIECES
            for start, length in zip(
                whole_numbers(tags, starts), whole_numbers(tags, lengths), strict=False
            )
        ]

    def _read(self, offset: int) -> tuple[Directory, int]:
        """A directory, and the offset of the next."""
        data, width, head = self.data, self._width, 8 if self.big else 2
        layout = struct.Struct(self.order + ("HHQQ" if self.big else "HHII"))
        first = offset + head
        count = min(self._number(offset, head), max(0, len(data) - first) // layout.size)
        end, directory = first + count * layout.size, {}
        for index, (tag, kind, values, start) in enumerate(layout.iter_unpack(data[first:end]), 1):
            size = values * SIZES.get(kind, 0)
            if size <= width:
                start = first + index * layout.size - width
            if size and start + size <= len(data):
                directory[tag] = Entry(kind, self.order, start, data[start : start + size])
                self.reach = max(self.reach, start + size)
        self.reach = max(self.reach, end + width)
        return directory, self._number(end, width)

    def _number(self, offset: int, size: int) -> int:
        order = self.order == "<"
        return int.from_bytes(self.data[offset : offset + size], "little" if order else "big")


def whole_numbers(directory: Directory, tag: int) -> tuple[int, ...]:
    return directory[tag].whole_numbers() if tag in directory else ()


def as_classic(data: bytes) -> bytes:
    """A big-endian BigTIFF, which Pillow mistakes, with classic directories added at its end."""
    added, following = bytearray(len(data) % 2), 0
    for page in reversed(list(Tiff(data).pages())):
        entries = []
        for tag, entry in sorted(page.items()):
            kind, value, start = entry.kind, entry.value, entry.start
            if tag in _POINTERS:
                continue
            if SIZES[kind] == 8 and (numbers := entry.whole_numbers()):
                kind, value = 4, struct.pack(f">{len(numbers)}I", *numbers)
                start = len(data) + len(added)
                added += value
            place = bytes(value) if len(value) <= 4 else start.to_bytes(4)
            entries.append(struct.pack(">HHI4s", tag, kind, len(value) // SIZES[kind], place))
        directory = len(entries).to_bytes(2) + b"".join(entries) + following.to_bytes(4)
        following = len(data) + len(added)
        added += directory
    return b"".join([b"MM\0*", following.to_bytes(4), memoryview(data)[8:], added])
