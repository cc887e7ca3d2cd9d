"""A Photoshop document's flattened picture. Pillow reads only 8 bits without extra channels."""

import struct
from typing import NamedTuple

from PIL import Image, ImageChops

from photoclust.files.containers import photoshop_resources

_MODES = {1: "L", 3: "RGB", 4: "CMYK", 8: "L"}  # duotone is stored as grey
_PACKED = 1
_PROFILE_RESOURCE = 1039


class Document(NamedTuple):
    size: tuple[int, int]
    bits: int
    mode: str
    channels: int
    count_bytes: int  # of a packed row's length; large documents have more
    resources: bytes
    layers: memoryview
    picture: memoryview


def read_document(data: bytes) -> Document:
    version, channels, height, width, bits, mode = struct.unpack_from(">H6xHIIHH", data, 4)
    view, position, sections = memoryview(data), 26, []
    for length_bytes in 4, 4, 4 * version:  # a palette, the resources, the layers
        start = position + length_bytes
        position = start + int.from_bytes(view[position:start])
        sections.append(view[start:position])
    if bits not in (8, 16):
        raise ValueError(f"{bits} bits a channel")
    parts = bytes(sections[1]), sections[2], view[position:]
    return Document((width, height), bits, _MODES[mode], channels, 2 * version, *parts)


def flattened(document: Document) -> Image.Image:
    """In 8 bits, and over white where it is transparent, as Photoshop stores it."""
    (width, height), data, depth = document.size, document.picture, document.bits // 8
    packed, position, bands = int.from_bytes(data[:2]) == _PACKED, 2, []
    lengths = [width * depth * height] * document.channels
    if packed:
        rows = struct.Struct(f">{height}{'H' if document.count_bytes == 2 else 'I'}")
        position += rows.size * document.channels
        lengths = [sum(counts) for counts in rows.iter_unpack(data[2:position])]
    for length in lengths[: Image.getmodebands(document.mode)]:
        coded, position = bytes(data[position : position + length]), position + length
        coding = "packbits" if packed else "raw"
        band = Image.frombytes("L", (width * depth, height), coded, coding, "L")
        if depth > 1:
            band = Image.frombytes("L", document.size, band.tobytes()[::depth])
        bands.append(ImageChops.invert(band) if document.mode == "CMYK" else band)
    return Image.merge(document.mode, bands)


def profile_of(document: Document) -> bytes | None:
    return dict(photoshop_resources(document.resources)).get(_PROFILE_RESOURCE)
