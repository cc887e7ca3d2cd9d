"""What a file holds besides the one 8-bit picture that is decoded from it, format by format."""

import io
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from PIL import Image

from photoclust.files import containers
from photoclust.files.facts import Extra
from photoclust.files.jpeg import split_jpeg
from photoclust.files.jpeg_xl import read_header
from photoclust.files.opening import Opened
from photoclust.files.tiff import Tiff

Data = bytes | memoryview

_XMP_SEGMENTS = (b"http://ns.adobe.com/xap/1.0/\0", b"http://ns.adobe.com/xmp/extension/\0")
_VIDEO_START = re.compile(rb"ftyp(?:mp4|iso|qt  |avc1|M4V|3gp)")
_SIGNS = {
    Extra.GAIN_MAP: re.compile(rb"hdrgm:|(?i:hdrgainmap)|urn:iso:std:iso:ts:21496"),
    Extra.DEPTH_MAP: re.compile(
        rb"GDepth:|depthmap|DepthMap|depthData|auxid:2|auxiliary:depth|aux:\w*matte"
    ),
}
_MP_ENTRIES = 0xB002
_PNG_PICTURE_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"acTL", b"fcTL", b"fdAT")
_WEBP_PICTURE_CHUNKS = (b"ANIM", b"ANMF")
_BITS_PER_SAMPLE, _PHOTOSHOP_LAYERS = 258, 37724
# Below this share of a RAW file, its directories are not listing the sensor's data.
_LEAST_LISTED_SHARE = 0.75
_CANON_EXIF_BOXES = re.compile(rb"CMT([124])(?=II\*\0)")
_RAW_HEADER_BYTES = 1 << 20
_TIFF_HEADS = (b"II*\0", b"MM\0*")


@dataclass(slots=True)
class Structure:
    lossless: bool = False
    damaged: bool = False
    bits: int = 8
    exif: Image.Exif | None = None
    xmp: bytes = b""
    # The coded picture without metadata, where the decoded pixels do not tell the whole of it.
    coded: Sequence[Data] = ()
    # Each further thing in the file, with bytes that tell it from another of its kind.
    attachments: dict[Extra, Sequence[Data]] = field(default_factory=dict)


def read_structure(data: bytes, opened: Opened) -> Structure:
    image = opened.image
    xmp = image.info.get("xmp") or b""
    found = Structure(xmp=xmp if isinstance(xmp, bytes) else str(xmp).encode())
    with suppress(Exception):  # Pillow fails on broken EXIF in many ways
        found.exif = image.getexif()
    _READERS[opened.format](data, opened, found)
    if opened.format != "JPEG" and _has_frames(image):
        found.coded = found.attachments[Extra.FRAMES] = found.coded or [data]
    if found.bits > 8:
        found.coded = found.coded or [data]
    return found


def _has_frames(image: Image.Image) -> bool:
    try:
        return bool(getattr(image, "is_animated", False))
    except Exception:  # something follows the first frame, though it is broken
        return True


def _jpeg(data: bytes, opened: Opened, found: Structure) -> None:
    parts = split_jpeg(data, opened.ends_after)
    found.damaged, found.coded = not parts.complete, parts.coded
    packets = [segment for _, segment in parts.metadata if segment.startswith(_XMP_SEGMENTS)]
    found.xmp = b"".join(packets)
    trailer = parts.trailer
    if _SIGNS[Extra.DEPTH_MAP].search(found.xmp):  # Google keeps the map itself in XMP
        found.attachments[Extra.DEPTH_MAP] = [*packets[1:], trailer]
    if not trailer:
        return
    if video := _VIDEO_START.search(trailer):
        found.attachments[Extra.VIDEO] = [trailer[video.start() :]]
        trailer = trailer[: video.start()]
    entries = getattr(opened.image, "mpinfo", {}).get(_MP_ENTRIES, [])[1:]
    only_previews = entries and all("Thumbnail" in each["Attribute"]["MPType"] for each in entries)
    if not only_previews and (b"\xff\xd8\xff" in trailer or b"DepthMap" in trailer):
        maps = [name for name, sign in _SIGNS.items() if sign.search(found.xmp + trailer)]
        found.coded = [*parts.coded, trailer]
        for name in maps or [Extra.FRAMES]:
            found.attachments.setdefault(name, [trailer])


def _png(data: bytes, opened: Opened, found: Structure) -> None:
    chunks = list(containers.png_chunks(data))
    by_kind = dict(chunks)
    found.lossless, found.bits = True, max(8, by_kind[b"IHDR"][8])
    if found.bits > 8 or b"acTL" in by_kind:
        found.coded = [content for kind, content in chunks if kind in _PNG_PICTURE_CHUNKS]
    if b"gdAT" in by_kind:
        found.attachments[Extra.GAIN_MAP] = [by_kind[b"gdAT"]]
    if b"mkBF" in by_kind:  # Fireworks
        found.attachments[Extra.LAYERS] = [data]
    if _VIDEO_START.search(trailer := by_kind.get(b"", b"")):
        found.attachments[Extra.VIDEO] = [trailer]


def _webp(data: bytes, opened: Opened, found: Structure) -> None:
    chunks = list(containers.webp_chunks(data))
    found.lossless = b"VP8L" in dict(chunks)
    found.coded = [content for kind, content in chunks if kind in _WEBP_PICTURE_CHUNKS]


def _tiff(data: bytes, opened: Opened, found: Structure) -> None:
    tags = opened.image.tag_v2  # type: ignore[attr-defined]
    found.lossless = opened.image.info.get("compression") not in ("jpeg", "tiff_jpeg", "webp")
    found.bits = max(8, *tags.get(_BITS_PER_SAMPLE, (1,)))
    if found.bits > 8 and not _has_frames(opened.image):
        found.coded = [memoryview(data)[span] for span in Tiff(data).picture_spans()]
    if _PHOTOSHOP_LAYERS in tags:
        found.attachments[Extra.LAYERS] = [data]


def _heif(data: bytes, opened: Opened, found: Structure) -> None:
    main, properties = containers.item_properties(data)
    top = dict(containers.boxes(data))
    depths = [max(content[5:], default=8) for kind, content in main if kind == b"pixi"]
    deep_av1 = any(kind == b"av1C" and content[2] & 0x40 for kind, content in main)
    found.bits = max(opened.image.info.get("bit_depth", 8), 10 if deep_av1 else 8, *depths)
    if found.bits > 8 and b"moov" not in top:
        found.coded = containers.picture_items(data)
    roles = b" ".join(content for kind, content in properties if kind == b"auxC")
    for name, sign in _SIGNS.items():
        if sign.search(roles):
            found.attachments[name] = []
    if b"tmap" in bytes(top.get(b"ftyp", b"")):
        found.attachments[Extra.GAIN_MAP] = []
    for kind in (b"mpvd", b"sefd", b"moov"):
        if kind in top and (kind != b"sefd" or _VIDEO_START.search(top[kind])):
            found.attachments[Extra.VIDEO] = [top[kind]]


def _jpeg_xl(data: bytes, opened: Opened, found: Structure) -> None:
    top = dict(containers.boxes(data)) if data.startswith(b"\0") else {}
    found.xmp = found.xmp or bytes(top.get(b"xml ", b""))
    if b"jhgm" in top:
        found.attachments[Extra.GAIN_MAP] = [top[b"jhgm"]]
    if b"brob" in top and b"jbrd" not in top:  # a wrapped JPEG's metadata is unpacked with it
        packed = [content for kind, content in containers.boxes(data) if kind == b"brob"]
        found.attachments[Extra.UNREAD] = packed
    header = read_header(data)
    found.bits = max(8, header.bits)
    if header.animated:
        found.coded = found.attachments[Extra.FRAMES] = [data]


def _raw(data: bytes, opened: Opened, found: Structure) -> None:
    found.lossless, found.bits = True, 16
    spans = Tiff(data).picture_spans()
    found.damaged = any(span.stop > len(data) for span in spans)
    pieces = [memoryview(data)[span] for span in spans]
    if sum(map(len, pieces)) >= _LEAST_LISTED_SHARE * len(data):
        found.coded = pieces
    header = data[:_RAW_HEADER_BYTES]
    found.xmp = _xmp_packet(header) or found.xmp
    with suppress(Exception):  # Pillow fails on broken EXIF in many ways
        found.exif = _raw_exif(data, header) or found.exif


def _raw_exif(data: bytes, header: bytes) -> Image.Exif:
    exif = Image.Exif()
    if data.startswith((b"II", b"MM")):  # Olympus and Panasonic only change TIFF's version number
        standard = _TIFF_HEADS[data.startswith(b"MM")]
        exif.load_from_fp(io.BytesIO(data if data.startswith(standard) else standard + header[4:]))
    for box in _CANON_EXIF_BOXES.finditer(header):
        part = Image.Exif()
        part.load(header[box.end() :])
        group = {b"2": 0x8769, b"4": 0x8825}.get(box[1])
        (exif.get_ifd(group) if group else exif).update(part)
    return exif


def _simple(data: bytes, opened: Opened, found: Structure) -> None:
    found.lossless, found.xmp = True, _xmp_packet(data)


def _xmp_packet(data: bytes) -> bytes:
    start = data.find(b"<x:xmpmeta")
    return data[start : data.find(b"</x:xmpmeta>", start)] if start >= 0 else b""


_READERS: dict[str, Callable[[bytes, Opened, Structure], None]] = {
    "JPEG": _jpeg,
    "PNG": _png,
    "WebP": _webp,
    "TIFF": _tiff,
    "HEIC": _heif,
    "AVIF": _heif,
    "JPEG XL": _jpeg_xl,
    "RAW": _raw,
    "GIF": _simple,
    "BMP": _simple,
}
