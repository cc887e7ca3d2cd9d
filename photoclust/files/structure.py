"""What a file holds besides the one 8-bit picture that is decoded from it, format by format."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from PIL import Image
from PIL.ExifTags import IFD

from photoclust.files import containers, embedded, psd
from photoclust.files.containers import VIDEO_START
from photoclust.files.embedded import Embedded
from photoclust.files.exif import LAYERS_TAG
from photoclust.files.jpeg import split_jpeg
from photoclust.files.jpeg_xl import read_header
from photoclust.files.opening import Opened
from photoclust.files.statements import Extra
from photoclust.files.tiff import Data, Tiff

_SIGNS = {
    Extra.GAIN_MAP: re.compile(rb"hdrgm:|(?i:hdrgainmap)|urn:iso:std:iso:ts:21496"),
    Extra.DEPTH_MAP: re.compile(
        rb"GDepth:|depthmap(?!/)|DepthMap|depthData|auxid:2|auxiliary:depth|aux:\w*matte"
    ),
}
_MP_ENTRIES = 0xB002
_PNG_PICTURE_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"acTL", b"fcTL", b"fdAT")
_WEBP_PICTURE_CHUNKS = (b"ANIM", b"ANMF")
_BITS_PER_SAMPLE = 258
_ALPHA_ROLE = re.compile(rb"alpha|auxid:1")
# Below this share of a RAW file, its directories are not listing the sensor's data.
_LEAST_LISTED_SHARE = 0.75
_CANON_EXIF_BOXES = re.compile(rb"CMT([124])(?=II\*\0)")
_RAW_HEADER_BYTES = 1 << 20
_CANON_GROUPS = {b"4": IFD.GPSInfo}


@dataclass(slots=True)
class Structure:
    lossless: bool = False
    damaged: bool = False
    bits: int = 8
    embedded: Embedded = field(default_factory=Embedded)
    # The coded picture without metadata, where the decoded pixels do not tell the whole of it.
    coded: Sequence[Data] = ()
    # Each further thing in the file, with bytes that tell it from another of its kind.
    attachments: dict[Extra, Sequence[Data]] = field(default_factory=dict)


def read_structure(data: bytes, opened: Opened) -> Structure:
    image, found = opened.image, Structure()
    if reader := embedded.READERS.get(opened.format):
        reader(found.embedded, data)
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
    embedded.read_segments(found.embedded, parts.metadata)
    xmp, trailer = b"".join(found.embedded.xmp), parts.trailer
    if video := VIDEO_START.search(trailer):
        found.attachments[Extra.VIDEO] = [trailer[video.start() :]]
        trailer = trailer[: max(0, video.start() - 4)]  # a box starts with its length
    entries = getattr(opened.image, "mpinfo", {}).get(_MP_ENTRIES, [])[1:]
    if entries and all("Thumbnail" in each["Attribute"]["MPType"] for each in entries):
        for entry in entries:
            if (start := trailer.find(b"\xff\xd8\xff")) >= 0:
                trailer = trailer[:start] + trailer[start + entry["Size"] :]
    if b"\xff\xd8\xff" in trailer or b"DepthMap" in trailer:
        maps = [name for name, sign in _SIGNS.items() if sign.search(xmp + trailer)]
        found.coded = [*parts.coded, trailer]
        for name in maps or [Extra.FRAMES]:
            found.attachments.setdefault(name, [trailer])
    else:
        found.embedded.add_payload(trailer)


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


def _webp(data: bytes, opened: Opened, found: Structure) -> None:
    chunks = list(containers.webp_chunks(data))
    found.lossless = b"VP8L" in dict(chunks)
    found.coded = [content for kind, content in chunks if kind in _WEBP_PICTURE_CHUNKS]


def _tiff(data: bytes, opened: Opened, found: Structure) -> None:
    tags = opened.image.tag_v2  # type: ignore[attr-defined]
    found.lossless = opened.image.info.get("compression") not in ("jpeg", "tiff_jpeg", "webp")
    found.bits = max(8, *tags.get(_BITS_PER_SAMPLE, (1,)))
    tiff = Tiff(data)
    spans = tiff.picture_spans()
    if found.bits > 8 and not _has_frames(opened.image):
        found.coded = [tiff.data[span] for span in spans]
    for page in tiff.pages():
        tiff.child(page, IFD.GPSInfo)
        tiff.child(tiff.child(page, IFD.Exif), IFD.Interop)
    found.embedded.add_payload(tiff.data[max([tiff.reach, *(span.stop for span in spans)]) :])
    if LAYERS_TAG in tags:
        found.attachments[Extra.LAYERS] = [data]


def _heif(data: bytes, opened: Opened, found: Structure) -> None:
    main, properties = containers.item_properties(data)
    top = dict(containers.boxes(data))
    # The decoder paints the tiles that a file lacks green, and says nothing.
    found.damaged = bool(containers.items(data)) and not containers.items(data, whole=True)
    depths = [max(content[5:], default=8) for kind, content in main if kind == b"pixi"]
    deep_av1 = any(kind == b"av1C" and content[2] & 0x40 for kind, content in main)
    found.bits = max(opened.image.info.get("bit_depth", 8), 10 if deep_av1 else 8, *depths)
    if found.bits > 8 and b"moov" not in top:
        found.coded = containers.picture_items(data)
    for role in (bytes(content) for kind, content in properties if kind == b"auxC"):
        maps = [name for name, sign in _SIGNS.items() if sign.search(role)]
        found.attachments |= dict.fromkeys(maps, ())
        if not (maps or _ALPHA_ROLE.search(role)):
            found.embedded.add_payload(role)
    if b"tmap" in bytes(top.get(b"ftyp", b"")):
        found.attachments[Extra.GAIN_MAP] = []
    for kind in (b"mpvd", b"moov"):
        if kind in top:
            found.attachments[Extra.VIDEO] = [top[kind]]


def _jpeg_xl(data: bytes, opened: Opened, found: Structure) -> None:
    top = dict(containers.boxes(data)) if data.startswith(b"\0") else {}
    if b"jhgm" in top:
        found.attachments[Extra.GAIN_MAP] = [top[b"jhgm"]]
    if b"jbrd" in top:  # a wrapped JPEG's metadata is unpacked with it
        _read_info(opened.image, found.embedded)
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
    if data.startswith((b"II", b"MM")):
        found.embedded.exif.append((Tiff(data), None))
    for box in _CANON_EXIF_BOXES.finditer(header):
        found.embedded.exif.append((Tiff(header[box.end() :]), _CANON_GROUPS.get(box[1])))
    if (start := header.find(b"<x:xmpmeta")) >= 0:
        packet, end, _ = header[start:].partition(b"</x:xmpmeta>")
        found.embedded.xmp.append(packet + end)
    _read_info(opened.image, found.embedded)  # the preview's


def _read_info(image: Image.Image, found: Embedded) -> None:
    if exif := image.info.get("exif"):
        found.add_exif(exif)
    if isinstance(xmp := image.info.get("xmp"), bytes):
        found.xmp.append(xmp)


def _psd(data: bytes, opened: Opened, found: Structure) -> None:
    document = psd.read_document(data)
    found.lossless, found.bits = True, document.bits
    found.embedded.photoshop.append(document.resources)
    if any(document.layers) or document.channels > len(opened.image.getbands()):
        found.coded = found.attachments[Extra.LAYERS] = [document.layers, document.picture]


def _simple(data: bytes, opened: Opened, found: Structure) -> None:
    found.lossless = True


_READERS: dict[str, Callable[[bytes, Opened, Structure], None]] = {
    "JPEG": _jpeg,
    "PNG": _png,
    "WebP": _webp,
    "TIFF": _tiff,
    "HEIC": _heif,
    "AVIF": _heif,
    "JPEG XL": _jpeg_xl,
    "RAW": _raw,
    "PSD": _psd,
    "GIF": _simple,
    "BMP": _simple,
}
