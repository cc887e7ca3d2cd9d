"""All that the first pass takes from a photo's bytes, with one decode."""

import io
import math
from collections.abc import Iterable, Iterator

import xxhash
from PIL import Image

from photoclust.files import jpeg_xl, tones
from photoclust.files.facts import PREVIEW_SIDE, TINY_SIDE, Extra, Facts, Reading, extras_in
from photoclust.files.metadata import camera_of, read_metadata, software_of
from photoclust.files.opening import MOST_PIXELS, Opened, Size, decoder_errors, open_photo
from photoclust.files.rendering import render
from photoclust.files.statements import Said
from photoclust.files.structure import Structure, read_structure
from photoclust.files.tiff import Data

PREVIEW_QUALITY = 80
_STRIP_PIXELS = 1 << 20  # hashed at a time, to bound memory
# These are known by their coded data, so they need no decode at full size.
_CODED_FORMATS = ("JPEG", "RAW")


def read_content(data: bytes, budget: int = MOST_PIXELS) -> Reading:
    """Files with the same `picture` get the same preview and thumbnail.

    Raises `Unreadable`, or `Heavy` rather than hold more than `budget` pixels.
    """
    opened = open_photo(data, PREVIEW_SIDE, budget, rough=True)
    preview, _ = render(opened, PREVIEW_SIDE, srgb=True, quick=True)
    with decoder_errors(opened.format):
        structure = read_structure(data, opened)
        return reading_of(_picture(opened, structure), _facts(opened, structure), preview)


def reading_of(picture: int, facts: Facts, preview: Image.Image) -> Reading:
    jpeg = io.BytesIO()
    preview.save(jpeg, "JPEG", quality=PREVIEW_QUALITY, comment=b"")
    return Reading(picture, facts, jpeg.getvalue(), _tiny(preview))


def _tiny(preview: Image.Image) -> bytes:
    """Area means. Pillow gives each pixel to one cell, so pixels are split where cells meet."""
    image, size = preview, list(preview.size)
    for axis in sorted((0, 1), key=lambda axis: -size[axis]):
        size[axis] = math.lcm(size[axis], TINY_SIDE)
        if tuple(size) != image.size:
            image = image.resize(size, Image.Resampling.NEAREST)
        size[axis] = TINY_SIDE
        image = image.resize(size, Image.Resampling.BOX)
    return image.tobytes()


def _picture(opened: Opened, structure: Structure) -> int:
    """63 bits that two files share only if they show the same pixels in the same colours."""
    image, profile = opened.image, opened.profile
    if not (profile and tones.transform_to_srgb(profile, tones.plain_mode(image))):
        profile = b""
    # Whatever else is derived from a picture must not depend on which of its files was read.
    coding = opened.format if opened.format in _CODED_FORMATS else structure.lossless
    traits = f"{coding} {opened.size} {opened.orientation} {structure.damaged}"
    parts = [traits.encode(), _hash([profile]), _hash(structure.coded)]
    if opened.coded:
        parts.append(_hash(opened.coded))
    elif opened.format != "JPEG":
        parts.append(_hash(_pixels(image)))
    return int.from_bytes(_hash(parts)[:8]) >> 1 or 1


def _pixels(image: Image.Image) -> Iterator[bytes]:
    """The same for a palette or an unused alpha channel as for plain RGB."""
    mode = image.mode
    if mode in ("1", "L", "LA", "P", "PA", "RGB", "RGBA"):
        mode = "RGBA" if tones.is_transparent(image) else "RGB"
    yield mode.encode()
    rows = max(1, _STRIP_PIXELS // image.width)
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        yield (strip if strip.mode == mode else strip.convert(mode)).tobytes()


def _hash(parts: Iterable[Data]) -> bytes:
    digest = xxhash.xxh3_128()
    for part in parts:
        digest.update(part)
    return digest.digest()


def read_said(data: bytes) -> Said:
    """What a photo says beyond its picture, in full. Raises `Unreadable`."""
    opened = open_photo(data, PREVIEW_SIDE, rough=True)
    with decoder_errors(opened.format):
        return _said(opened, read_structure(data, opened))


def _said(opened: Opened, structure: Structure) -> Said:
    said = read_metadata(structure.embedded)
    for extra, parts in structure.attachments.items():
        said.add(extra, extra.name, *parts)
    traits = {
        Extra.BITS: structure.bits > 8 and structure.bits,
        Extra.TRANSPARENCY: tones.is_transparent(opened.image),
        Extra.CMYK: opened.image.mode == "CMYK",
        Extra.GAMUT: tones.is_wide_gamut(opened.profile) or jpeg_xl.may_be_clipped(opened.profile),
    }
    for extra, value in traits.items():
        if value:
            said.add(extra, extra.name, str(value).encode())
    return said


def _facts(opened: Opened, structure: Structure) -> Facts:
    said = _said(opened, structure)
    return stated_facts(said, opened.format, opened.size, structure.lossless, structure.damaged)


def stated_facts(said: Said, name: str, size: Size, lossless: bool, damaged: bool) -> Facts:
    marks, taken = said.marks(), said.taken and said.taken.local()
    latitude, longitude = said.positions[0] if said.positions else (None, None)
    return Facts(
        name,
        *size,
        lossless=lossless,
        damaged=damaged,
        taken=taken.full if taken else None,
        camera=camera_of(said),
        software=software_of(said),
        latitude=latitude,
        longitude=longitude,
        metadata_fields=said.fields,
        extras=extras_in(marks, latitude is not None),
        marks=marks,
        utc_offset=taken.offset if taken else None,
        dates=tuple(said.dates),
        saved=said.saved[0].full if said.saved and not said.dates else None,
        caption=said.caption,
        keywords=said.keywords,
    )
