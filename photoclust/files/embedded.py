"""Finding all that a file holds besides its picture: every segment, chunk, box and trailer counts,
unless it is listed as technical."""

import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from PIL.ExifTags import IFD

from photoclust.files import containers
from photoclust.files.exif import TEXTS
from photoclust.files.jpeg import EXIF_HEADER
from photoclust.files.moments import Source, read_moment
from photoclust.files.statements import Extra, Said
from photoclust.files.tiff import Data, Tiff
from photoclust.files.xmp_statements import number_of
from photoclust.logs import log, tolerating

_XMP, _MORE_XMP = b"http://ns.adobe.com/xap/1.0/\0", b"http://ns.adobe.com/xmp/extension/\0"
_PHOTOSHOP = b"Photoshop 3.0\0"
_COMMENT = 0xFE
# Density, thumbnails, colour, and where further pictures lie, which are counted themselves.
_TECHNICAL_SEGMENTS = (
    *(b"JFIF\0", b"JFXX\0", b"AVI1", b"ICC_PROFILE\0", b"MPF\0", b"Adobe\0", b"Adobe_CM", b"AROT"),
    b"urn:iso:std:iso:ts:21496",
)
_PLAIN_DUCKY = re.compile(rb"Ducky\0\x01\0\x04....\0*", re.DOTALL)  # only the quality
_TECHNICAL_CHUNKS = frozenset(
    b"IHDR PLTE IDAT IEND tRNS acTL fcTL fdAT gAMA cHRM sRGB iCCP cICP mDCV cLLI mDCv cLLi sBIT "
    b"bKGD hIST sPLT pHYs oFFs tIME vpAg caNv orNT iDOT gdAT gmAP VP8X VP8L ALPH ANIM ANMF ICCP "
    b"ftyp meta mdat moov mpvd jxlc jxlp jxll jxli jbrd jhgm".split()
) | {b"VP8 ", b"JXL "}
_PNG_TEXTS = {
    **{
        b"make": "tiff:Make",
        b"model": "tiff:Model",
        b"artist": "dc:creator",
        b"label": "xmp:Label",
    },
    **{b"title": "dc:title", b"description": "dc:description", b"caption": "dc:description"},
    **{b"comment": "exif:UserComment", b"author": "dc:creator", b"copyright": "dc:rights"},
}
_TECHNICAL_TEXTS = re.compile(
    rb"software|signature|modify-date|date:(create|modify|timestamp)|(thumb|png|jpeg|tiff|heic|webp|icc):.*"
)
# ImageMagick repeats EXIF and XMP as texts with such keys.
_REPEATED_TEXTS = re.compile(rb"[\w-]+:[\w:.-]+|unknown")
_RAW_PROFILE = b"raw profile type "
_TECHNICAL_EXTENSIONS = (b"NETSCAPE2.0", b"ANIMEXTS1.0", b"ICCRGBG1012", b"ImageMagick")
_MOST_TEXT_BYTES = 1 << 26
_PAYLOADS = {
    Extra.VIDEO: containers.VIDEO_START,
    Extra.THERMAL: re.compile(rb"\AFLIR\0|\AIJPEG|\AFFF\0"),
    Extra.SOUND: re.compile(rb"RIFF....WAVE|ftypM4A |\AID3|\AOggS|SoundShot", re.DOTALL),
}


@dataclass(slots=True)
class Embedded:
    """The blocks of metadata that are yet to be read, and what has been said so far."""

    said: Said = field(default_factory=Said)
    exif: list[tuple[Tiff, IFD | None]] = field(default_factory=list)
    xmp: list[bytes] = field(default_factory=list)
    iptc: list[bytes] = field(default_factory=list)
    photoshop: list[bytes] = field(default_factory=list)

    def add_exif(self, block: Data) -> None:
        """It may start with an offset, a name or both."""
        if found := re.search(rb"II\*\0|MM\0\*", block[:32]):
            self.exif.append((Tiff(block[found.start() :]), None))
        else:
            self.said.add_data(Extra.UNREAD, bytes(block).removeprefix(EXIF_HEADER))

    def add_iptc(self, block: bytes) -> None:
        """Bare, or among Photoshop's resources."""
        block = block.removeprefix(_PHOTOSHOP)
        (self.photoshop if block.startswith(b"8BIM") else self.iptc).append(block)

    def add_payload(self, data: Data) -> None:
        kinds = (extra for extra, sign in _PAYLOADS.items() if sign.search(data))
        self.said.add_data(next(kinds, Extra.DATA), data)


def read_segments(found: Embedded, segments: list[tuple[int, bytes]]) -> None:
    """A JPEG's. What is too long for one segment goes on in the next of its kind."""
    more_xmp, photoshop = [], []
    unknown: dict[int, list[bytes]] = {}
    for marker, content in segments:
        if marker == _COMMENT:
            found.said.add_text("exif:UserComment", content)
        elif content.startswith(EXIF_HEADER[:5]):
            found.add_exif(content)
        elif content.startswith(_XMP):
            found.xmp.append(content.removeprefix(_XMP))
        elif content.startswith(_MORE_XMP):
            more_xmp.append(content.removeprefix(_MORE_XMP))
        elif content.startswith(_PHOTOSHOP):
            photoshop.append(content.removeprefix(_PHOTOSHOP))
        elif not (content.startswith(_TECHNICAL_SEGMENTS) or _PLAIN_DUCKY.fullmatch(content)):
            unknown.setdefault(marker, []).append(content)
    # Each piece starts with its packet's digest, its length and its own offset.
    found.xmp += filter(None, [b"".join(piece[40:] for piece in sorted(more_xmp))])
    found.photoshop += filter(None, [b"".join(photoshop)])
    for contents in unknown.values():
        found.add_payload(b"".join(contents))


def _png(found: Embedded, data: bytes) -> None:
    texts = []
    for kind, content in containers.png_chunks(data):
        if kind in (b"tEXt", b"zTXt", b"iTXt"):
            texts.append(_png_text(kind, bytes(content)))
        else:
            _read_part(found, kind, content)
    for key, text in texts:
        if key == b"xml:com.adobe.xmp":
            found.xmp.append(text)
        elif key.startswith(_RAW_PROFILE):
            _read_profile(found, key.removeprefix(_RAW_PROFILE), text)
    repeats = any(key in (b"date:modify", b"thumb::uri") for key, _ in texts)
    if repeats and not found.exif:
        _read_repeated_exif(found.said, dict(texts))
    for key, text in texts:
        if key in _PNG_TEXTS:
            found.said.add_text(_PNG_TEXTS[key], text)
        elif key in (b"creation time", b"create-date") and (
            moment := read_moment(text.decode("latin-1"))
        ):
            found.said.add_date(Source.XMP, moment)
        elif not (
            key.startswith((_RAW_PROFILE, b"xml:com.adobe.xmp"))
            or _TECHNICAL_TEXTS.fullmatch(key)
            or (repeats and _REPEATED_TEXTS.fullmatch(key))
        ):
            found.said.add_data(Extra.FIELDS, text, f"png:{key.decode('latin-1')}")


def _read_repeated_exif(said: Said, texts: dict[bytes, bytes]) -> None:
    """What a person would miss, where the texts are all that is left of the EXIF."""

    def text(name: str) -> str:
        return texts.get(f"exif:{name}".lower().encode(), b"").decode(errors="replace")

    def degrees(name: str) -> float:
        parts = (
            number_of(part.strip()) / 60**n for n, part in enumerate(text(name).split(",")[:3])
        )
        return sum(parts) * (-1 if text(f"{name}Ref") in ("S", "W") else 1)

    said.add_date(Source.EXIF, read_moment(text("DateTimeOriginal")))
    said.add_position(degrees("GPSLatitude"), degrees("GPSLongitude"))
    for tag, name in TEXTS.items():
        said.add_text(name, text(tag.name).encode())


def _png_text(kind: bytes, content: bytes) -> tuple[bytes, bytes]:
    key, _, text = content.partition(b"\0")
    packed = kind == b"zTXt" or (kind == b"iTXt" and text[:1] == b"\1")
    if kind != b"tEXt":
        text = text[1:] if kind == b"zTXt" else text[2:].split(b"\0", 2)[-1]
    if packed:
        try:
            unpacker = zlib.decompressobj()
            text = unpacker.decompress(text, _MOST_TEXT_BYTES) + unpacker.unconsumed_tail
        except zlib.error as error:
            log.info("A PNG text is compared as it is stored: %s", error)
    return key.lower(), text


def _read_profile(found: Embedded, name: bytes, text: bytes) -> None:
    """ImageMagick's way to keep a JPEG's segment in a PNG: a name, a length, and hexadecimal."""
    try:
        block = bytes.fromhex(text.split(None, 2)[2].decode())
    except (ValueError, IndexError):
        found.said.add_data(Extra.UNREAD, text)
        return
    if name == b"exif":
        found.add_exif(block)
    elif name == b"xmp":
        found.xmp.append(block)
    elif name in (b"iptc", b"8bim"):
        found.add_iptc(block)
    elif name not in (b"icc", b"icm"):
        read_segments(found, [(0, block)])


def _read_part(found: Embedded, kind: bytes, content: Data) -> None:
    """A chunk or a box."""
    if kind in _TECHNICAL_CHUNKS:
        return
    if kind in (b"XMP ", b"XMP\0", b"xml ") or b"<x:xmpmeta" in bytes(content[:128]):
        found.xmp.append(bytes(content).lstrip(b"\0"))
    elif kind.lower() == b"exif":
        found.add_exif(content)
    elif kind == b"brob":
        _read_compressed(found, bytes(content))
    else:
        found.add_payload(content)


def _read_compressed(found: Embedded, box: bytes) -> None:
    """JPEG XL's way to keep another box: its kind, and its content under Brotli."""
    import brotli

    kind, unpacker, content = box[:4], brotli.Decompressor(), b""
    with tolerating("Unpacking a JPEG XL box", brotli.error):
        content = unpacker.process(box[4:], output_buffer_limit=_MOST_TEXT_BYTES)
    if content and unpacker.is_finished() and kind != b"brob":
        _read_part(found, kind, content)
    else:
        found.said.add_data(Extra.UNREAD, box)


def _webp(found: Embedded, data: bytes) -> None:
    for kind, content in containers.webp_chunks(data):
        _read_part(found, kind, content)


def _boxes(found: Embedded, data: bytes) -> None:
    """HEIC, AVIF and JPEG XL."""
    if data.startswith(b"\0"):
        for kind, content in (*containers.boxes(data), *containers.metadata_items(data)):
            _read_part(found, kind, content)
        for kind, content in containers.item_properties(data)[1]:
            if kind in (b"udes", b"altt"):  # descriptions
                found.said.add_data(Extra.CAPTION, content)


def _gif(found: Embedded, data: bytes) -> None:
    for label, content in containers.gif_extensions(data):
        if content.startswith(b"\x0bXMP DataXMP"):  # unlike all else, not cut into blocks
            found.xmp.append(content[12:].rpartition(b"\x01\xff\xfe")[0] or content)
        elif label == _COMMENT:
            found.said.add_text("exif:UserComment", b"".join(_gif_blocks(content)))
        elif not content[1:].startswith(_TECHNICAL_EXTENSIONS):
            whole = b"".join(_gif_blocks(content)) if label else content
            if whole.startswith((b"MGK8BIM0000", b"MGKIPTC0000")):  # ImageMagick's
                found.add_iptc(whole[11:])
            else:
                found.add_payload(whole)


def _gif_blocks(content: bytes) -> Iterator[bytes]:
    position = 0
    while position < len(content):
        start, position = position + 1, position + 1 + content[position]
        yield content[start:position]


def _bmp(found: Embedded, data: bytes) -> None:
    if size := int.from_bytes(data[2:6], "little"):
        found.add_payload(data[size:])


def _tiff(found: Embedded, data: bytes) -> None:
    found.exif.append((Tiff(data), None))


READERS: dict[str, Callable[[Embedded, bytes], None]] = {
    "PNG": _png,
    "WebP": _webp,
    "HEIC": _boxes,
    "AVIF": _boxes,
    "JPEG XL": _boxes,
    "GIF": _gif,
    "BMP": _bmp,
    "TIFF": _tiff,
}
