"""What an XMP packet says. Every property counts, unless it is listed as technical."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress

from PIL.ExifTags import GPS, Base

from photoclust.files import exif
from photoclust.files.moments import Source, read_moment
from photoclust.files.statements import PROPERTIES, Extra, Said, is_save_stamp
from photoclust.files.xmp import Fields, Items, Value, read_fields
from photoclust.logs import log

# Who saved the file and when, its identifiers and layout, and programs' own bookkeeping.
_TECHNICAL = re.compile(
    r"(GIMP|xmpNote|Container|hdrgm):.*|xmpMM:(?!History$|PreservedFileName$).*|dc:[fF]ormat"
    r"|xmp:(CreatorTool|ModifyDate|MetadataDate|Thumbnails|PageInfo)|(tiff|exif):NativeDigest"
    r"|photoshop:(ColorMode|ICCProfile|LegacyIPTCDigest|EmbeddedXMPDigest|SidecarForExtension"
    r"|DocumentAncestors)|mwg-rs:AppliedToDimensions|MPRI:DateRegionsValid|exif:(Flash|GPSTimeStamp)"
    r"|crs:(Version|ProcessVersion|RawFileName|AlreadyApplied|HasSettings)|digiKam:ImageUniqueID"
    r"|exifEX:InteroperabilityIndex"
    r"|darktable:(\w+_timestamp|\w+_version|history_\w+_hash|raw_params|auto_presets_applied)"
)
_SAVING = ("created", "saved", "converted", "derived", "produced")  # history that changed nothing
# The moment of exposure comes first.
_DATES = (
    "exif:DateTimeOriginal",
    "photoshop:DateCreated",
    "exif:DateTimeDigitized",
    "xmp:CreateDate",
)
_SYNONYMS = {
    "tiff:ImageDescription": "dc:description",
    "tiff:Artist": "dc:creator",
    "tiff:Copyright": "dc:rights",
    "exif:ISOSpeedRatings": "exifEX:PhotographicSensitivity",
    "aux:Lens": "exifEX:LensModel",
    "aux:SerialNumber": "exifEX:BodySerialNumber",
    "aux:LensInfo": "exifEX:LensSpecification",
}
_KEYWORD_PATHS = ("digiKam:TagsList", "MicrosoftPhoto:LastKeywordXMP")
_PERSON_NAMES = ("mwg-rs:Name", "MPReg:PersonDisplayName")
_KINDS = {
    Extra.REGIONS: re.compile(r"(mwg-rs|MP|MPRI):|Iptc4xmpExt:ImageRegion"),
    Extra.HISTORY: re.compile(r"crs:|darktable:(?!colorlabels)|.*History"),
    Extra.LABEL: re.compile(r"darktable:|digiKam:(Color|Pick)Label|xmpDM:(pick|good)"),
    Extra.PLACE: re.compile(r"Iptc4xmpExt:Location"),
    Extra.PEOPLE: re.compile(r"Iptc4xmpExt:Person"),
    Extra.CREDIT: re.compile(r"xmpRights:|Iptc4xmpCore:Ci"),
    Extra.CAMERA: re.compile(r"(aux|exif|exifEX|tiff):"),
    Extra.SOUND: re.compile(r"GAudio:"),
    Extra.DEPTH_MAP: re.compile(r"GDepth:"),
}
_UNSET = ("0", "False")  # of labels and of edits, where programs write these unasked
# XMP's names for EXIF's tags, where they are not Pillow's
_TAGS = {name: int(tag) for name, tag in (Base.__members__ | GPS.__members__).items()} | {
    **{"PixelXDimension": 40962, "PixelYDimension": 40963, "FlashpixVersion": 40960},
    **{"PhotographicSensitivity": 34855, "SubSecTime": 37520, "SubjectArea": 37396},
}
_NUMBER = re.compile(r"([+-]?\d+(?:\.\d+)?)(?:/(\d+))?", re.ASCII)
_DEGREES = re.compile(r"([+-]?[\d.]+)(?:,([\d.]+))?(?:,([\d.]+))?\s*([NSEW]?)")


def read_xmp(said: Said, packet: bytes, source: Source = Source.XMP) -> None:
    try:
        fields = list(_flat(read_fields(packet)))
    except (ValueError, RecursionError) as error:
        log.info("XMP is compared as bytes: %s", error)
        said.add_data(Extra.UNREAD, packet)
        return
    said.fields += len(fields)
    plain = {name: value.strip() for name, value in fields if isinstance(value, str)}
    said.software = said.software or plain.get("xmp:CreatorTool", "")
    stamps = (read_moment(plain.get(name, "")) for name in ("xmp:ModifyDate", "xmp:MetadataDate"))
    said.saved += filter(None, stamps)
    _read_dates(said, fields, source)
    said.add_position(*(_degrees(plain.get(f"exif:GPS{n}", "")) for n in ("Latitude", "Longitude")))
    sign = -1 if plain.get("exif:GPSAltitudeRef") == "1" else 1
    exif.add_altitude(said, sign * number_of(plain.get("exif:GPSAltitude", "")))
    for name, value in fields:
        if name not in _DATES and name != "exif:GPSAltitude" and not _TECHNICAL.fullmatch(name):
            _read_field(said, _SYNONYMS.get(name, name), value)


def _flat(fields: Fields) -> Iterator[tuple[str, Value]]:
    """With a structure's fields in its place, since programs disagree on the nesting."""
    for name, value in fields:
        if isinstance(value, list) and not _TECHNICAL.fullmatch(name):
            yield from ((name if n == "rdf:value" else n, v) for n, v in _flat(value))
        else:
            yield name, value


def _read_dates(said: Said, fields: Fields, source: Source) -> None:
    for name in _DATES:
        for text in (_canonical(v) for n, value in fields if n == name for v in _items(value)):
            if (moment := read_moment(text)) is None:
                if text.strip("0:-TZ "):
                    said.add(Extra.DATE, "date", text.encode())
            elif name != "xmp:CreateDate" or not is_save_stamp(said, moment):
                said.taken = said.taken or (moment if name in _DATES[:2] else None)
                said.add_date(source, moment)


def _read_field(said: Said, name: str, value: Value) -> None:
    prefix, _, local = name.rpartition(":")
    items = _items(value)
    texts = [_canonical(item) for item in items]
    if name in ("xmp:Rating", "MicrosoftPhoto:Rating") and math.isfinite(
        n := number_of("".join(texts))
    ):
        exif.add_rating(said, n if prefix == "xmp" else exif.stars_of(n))
    elif name in _KEYWORD_PATHS:
        for text in texts:
            said.add_text("lr:hierarchicalSubject", text.replace("/", "|").encode())
    elif name == "pdf:Keywords":
        for text in re.split("[,;]", ",".join(texts)):
            said.add_text("dc:subject", text.encode())
    elif prefix in ("tiff", "exif", "exifEX") and local in _TAGS and local != "UserComment":
        _read_exif_field(said, _TAGS[local], texts, gps=local.startswith("GPS"))
    elif name in PROPERTIES:
        for text in texts:
            said.add_text(name, text.encode())
    else:
        extra = next((kind for kind, names in _KINDS.items() if names.match(name)), Extra.FIELDS)
        if name == "xmpMM:History":
            texts = [_canonical(item) for item in items if not _only_saves(item)]
        elif isinstance(value, Items) and value.form == "rdf:Seq" and extra != Extra.REGIONS:
            texts = [_canonical(value)]  # the order matters
        elif extra in (Extra.LABEL, Extra.HISTORY):
            texts = [text for text in texts if text not in _UNSET]
        for text in texts:
            said.add_data(extra, text.encode(), name)
        for item in items:
            for key, person in item if isinstance(item, list) else ():
                if key in _PERSON_NAMES:
                    said.add_text("Iptc4xmpExt:PersonInImage", _canonical(person).encode())


def _read_exif_field(said: Said, tag: int, texts: list[str], *, gps: bool) -> None:
    if tag in (exif.TECHNICAL_GPS if gps else exif.TECHNICAL):
        return
    numbers = [number_of(text) for text in texts]
    if tag not in exif.TEXT_TAGS and all(map(math.isfinite, numbers)):
        exif.add_numbers(said, tag, numbers, gps=gps)
    else:
        exif.add_bytes(said, tag, " ".join(texts).encode(), gps=gps)


def _items(value: Value) -> list[Value]:
    return value.values if isinstance(value, Items) else [value]


def _only_saves(event: Value) -> bool:
    return isinstance(event, list) and dict(event).get("stEvt:action") in _SAVING


def _canonical(value: Value) -> str:
    """The same text for the same value, however its XML was laid out. Empty if it is blank."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, Items):
        parts = [text for item in value.values if (text := _canonical(item))]
        parts = parts if value.form == "rdf:Seq" else sorted(parts)
    else:
        parts = sorted(
            f"{name}={_short(text)}" for name, item in value if (text := _canonical(item))
        )
    return repr(parts) if parts else ""


def _short(text: str) -> str:
    """A structure's measure, without the zeros that some programs add."""
    return text.rstrip("0").rstrip(".") if "." in text and _NUMBER.fullmatch(text) else text


def number_of(text: str) -> float:
    if not (found := _NUMBER.fullmatch(text)):
        return math.nan
    return float(found[1]) / bottom if (bottom := float(found[2] or 1)) else 0


def _degrees(text: str) -> float:
    if found := _DEGREES.fullmatch(text):
        with suppress(ValueError):
            size = sum(float(part) / 60**place for place, part in enumerate(found.groups("0")[:3]))
            return -size if found[4] in ("S", "W") else size
    return math.nan
