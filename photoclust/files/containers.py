"""The chunks of PNG and WebP, GIF's extensions, and the boxes of HEIC, AVIF and JPEG XL."""

import io
import re
import struct
from collections.abc import Iterator

Part = tuple[bytes, memoryview]  # a type, and the content

VIDEO_START = re.compile(rb"ftyp(?:mp4|iso|qt  |avc1|M4V|3gp)")
_GIF_EXTENSION, _GIF_PICTURE, _GIF_END, _GIF_TIMING = 0x21, 0x2C, 0x3B, 0xF9
_METADATA_ITEMS = (b"Exif", b"mime", b"uri ")


def png_chunks(data: bytes) -> Iterator[Part]:
    """Ends with what follows the last chunk, if anything does, under the type b""."""
    view, position = memoryview(data), 8
    while position + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, position)
        yield kind, view[position + 8 : position + 8 + length]
        position += 12 + length
        if kind == b"IEND":
            if position < len(data):
                yield b"", view[position:]
            return


def webp_chunks(data: bytes) -> Iterator[Part]:
    """Ends as `png_chunks` does."""
    view, position = memoryview(data), 12
    while position + 8 <= min(len(data), 8 + int.from_bytes(data[4:8], "little")):
        kind, length = struct.unpack_from("<4sI", data, position)
        yield kind, view[position + 8 : position + 8 + length]
        position += 8 + length + length % 2
    if position < len(data):
        yield b"", view[position:]


def boxes(data: bytes | memoryview) -> Iterator[Part]:
    """Ends as `png_chunks` does."""
    view, position = memoryview(data), 0
    while position + 8 <= len(view):
        length, kind = struct.unpack_from(">I4s", view, position)
        header = 16 if length == 1 else 8
        if length == 1:
            length = int.from_bytes(view[position + 8 : position + 16])
        length = length or len(view) - position
        if length < header or (position + length > len(view) and kind not in (b"mdat", b"jxlc")):
            break
        yield kind, view[position + header : position + length]
        position += length
    if position < len(view):
        yield b"", view[position:]


def gif_extensions(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each one's label and blocks, but for frames' timing. What follows the end has the label 0."""

    def palette(flags: bytes) -> int:
        return 6 << flags[0] % 8 if flags >= b"\x80" else 0

    position = 13 + palette(data[10:11])
    while position + 1 < len(data) and data[position] in (_GIF_EXTENSION, _GIF_PICTURE):
        label = data[position + 1] if data[position] == _GIF_EXTENSION else None
        position += 2 if label is not None else 11 + palette(data[position + 9 : position + 10])
        start = position
        while position < len(data) and data[position]:
            position += 1 + data[position]
        if label is not None and label != _GIF_TIMING:
            yield label, data[start:position]
        position += 1
    yield 0, data[position:].removeprefix(bytes([_GIF_END]))


def photoshop_resources(block: bytes) -> Iterator[tuple[int, bytes]]:
    """Each one's number and content. What cannot be told apart comes last, with the number 0."""
    position = 0
    while position + 12 <= len(block):
        if not block.startswith(b"8BIM", position):
            yield 0, block[position:]
            return
        number, name_length = struct.unpack_from(">HB", block, position + 4)
        start = position + 12 + name_length // 2 * 2
        length = int.from_bytes(block[start - 4 : start])
        yield number, block[start : start + length]
        position = start + length + length % 2


def item_properties(data: bytes) -> tuple[list[Part], list[Part]]:
    """The properties of a HEIC or AVIF file's main picture, and those of all its pictures."""
    return properties_by_item(data).get(main_item(data), []), _properties(data)[0]


def main_item(data: bytes) -> int:
    return int.from_bytes(_meta_boxes(data).get(b"pitm", b"")[4:])


def properties_by_item(data: bytes) -> dict[int, list[Part]]:
    properties, links = _properties(data)
    found: dict[int, list[Part]] = {}
    position = 8
    while position < len(links):
        id_bytes, index_bytes = 4 if links[0] else 2, 1 + links[3] % 2
        item = int.from_bytes(links[position : position + id_bytes])
        start = position + id_bytes + 1
        position = start + index_bytes * int.from_bytes(links[start - 1 : start])
        indices = [  # the top bit says whether the property is essential
            int.from_bytes(links[at : at + index_bytes]) % (1 << 8 * index_bytes - 1)
            for at in range(start, position, index_bytes)
        ]
        found.setdefault(item, [properties[i - 1] for i in indices if 0 < i <= len(properties)])
    return found


def _properties(data: bytes) -> tuple[list[Part], bytes]:
    """All of them, and the table of which item has which."""
    lists = dict(boxes(_meta_boxes(data).get(b"iprp", b"")))
    return list(boxes(lists.get(b"ipco", b""))), bytes(lists.get(b"ipma", b""))


def sources_of(data: bytes, item: int) -> list[int]:
    """The items that a picture is put together from, in order."""
    references = _meta_boxes(data).get(b"iref", memoryview(b"\0"))
    width = 4 if references[0] else 2
    return [
        int.from_bytes(content[at : at + width])
        for kind, content in boxes(references[4:])
        if kind == b"dimg" and int.from_bytes(content[:width]) == item
        for at in range(width + 2, len(content), width)
    ]


def picture_items(data: bytes) -> list[memoryview]:
    """The data of every item but the metadata in a HEIC or AVIF file. Empty if it is unclear."""
    found = items(data).values()
    return [piece for kind, pieces in found if kind not in _METADATA_ITEMS for piece in pieces]


def metadata_items(data: bytes) -> list[Part]:
    found = items(data).values()
    return [(k, memoryview(b"".join(pieces))) for k, pieces in found if k in _METADATA_ITEMS]


def items(data: bytes, *, whole: bool = False) -> dict[int, tuple[bytes, list[memoryview]]]:
    """Each item's type, and the pieces of its data. With `whole`, none if any is cut short."""
    meta = _meta_boxes(data)
    infos, places = meta.get(b"iinf"), meta.get(b"iloc")
    if not (infos and places):
        return {}
    kinds = {}
    for _, info in boxes(infos[8 if infos[0] else 6 :]):
        end = 8 if info[:1].tobytes() > b"\2" else 6
        kinds[int.from_bytes(info[4:end])] = bytes(info[end + 2 : end + 6])
    fields = io.BytesIO(places[6:])

    def number(length: int) -> int:
        return int.from_bytes(fields.read(length))

    version = places[0]
    found: dict[int, tuple[bytes, list[memoryview]]] = {}
    offset_bytes, length_bytes, base_bytes, index_bytes = (
        *divmod(places[4], 16),
        *divmod(places[5], 16),
    )
    id_bytes = 4 if version > 1 else 2
    sources = {0: memoryview(data), 1: meta.get(b"idat", memoryview(b""))}
    for _ in range(min(number(id_bytes), len(places))):
        item, source, _ = number(id_bytes), number(2 if version else 0) % 16, number(2)
        base = number(base_bytes)
        for _ in range(number(2)):
            number(index_bytes if version else 0)
            start, length = base + number(offset_bytes), number(length_bytes)
            if source not in sources or (whole and start + length > len(sources[source])):
                return {}
            piece = sources[source][start : start + length if length else None]
            found.setdefault(item, (kinds.get(item, b""), []))[1].append(piece)
    return found


def _meta_boxes(data: bytes) -> dict[bytes, memoryview]:
    return dict(boxes(dict(boxes(data)).get(b"meta", b"")[4:]))
