"""What EXIF and a TIFF file's own tags say. Every tag counts, unless it is listed as technical."""

import math
from collections.abc import Iterable
from fractions import Fraction

from PIL.ExifTags import GPS, IFD, Base

from photoclust.files.maker_notes import read_maker_note
from photoclust.files.moments import Moment, Source, read_moment, utc_offset
from photoclust.files.statements import CAMERA_PROPERTIES, Extra, Said, numbers_key
from photoclust.files.tiff import ASCII, Directory, Entry, Tiff

XMP_TAG, IPTC_TAG, PHOTOSHOP_TAG, LAYERS_TAG = 700, 33723, 34377, 37724
# How the pixels are laid out and coded, who saved the file and when, and what is read elsewhere.
TECHNICAL = frozenset(
    [
        *range(254, 267), 273, 274, *range(277, 285), *range(286, 298), 301, 305, 306,
        *range(316, 348), *range(512, 533), 11, 4097, 4098, 20752, 20753, 20754, 769, 771,
        XMP_TAG, IPTC_TAG, PHOTOSHOP_TAG, LAYERS_TAG, 34675, IFD.Exif, IFD.GPSInfo, IFD.Interop,
        36864, 36880, 37121, 37122, 37520, 40960, 40961, 40962, 40963, 41728, 41729, 42016, 42240,
        50341, 59932, 59933,
    ]
)  # fmt: skip
TEXTS = {
    Base.ImageDescription: "dc:description",
    Base.Artist: "dc:creator",
    Base.Copyright: "dc:rights",
}
_WINDOWS_TEXTS = {
    Base.XPTitle: "dc:title",
    Base.XPComment: "exif:UserComment",
    Base.XPAuthor: "dc:creator",
    Base.XPKeywords: "dc:subject",
    Base.XPSubject: "photoshop:Headline",
}
_DATES = [
    (Base.DateTimeOriginal, Base.SubsecTimeOriginal, Base.OffsetTimeOriginal),
    (Base.DateTimeDigitized, Base.SubsecTimeDigitized, Base.OffsetTimeDigitized),
]
_DATE_TAGS = frozenset(tag for tags in _DATES for tag in tags)
# The version, the position and height, which are read by value, and how the fix was obtained.
TECHNICAL_GPS = frozenset([*range(7), 8, 9, 10, 11, 12, 14, 16, 18, 23, 25, 27, 30, 31])
_CAMERA_TAGS = (range(33434, 42100), range(50706, 52600))  # EXIF's and DNG's
# Texts, even where they hold only digits
TEXT_TAGS = frozenset([Base.Make, Base.Model, *range(42032, 42034), *range(42035, 42038)])
_PICTURE_NAMES = (b".tif", b".tiff")


def read_exif(said: Said, tiff: Tiff, group: IFD | None = None) -> Directory:
    """Returns the first directory. `group` says what that is, if it is not the main one."""
    pages = tiff.pages()
    main, thumbnail = next(pages, {}), next(pages, {})
    gps = main if group == IFD.GPSInfo else tiff.child(main, IFD.GPSInfo)
    detail = tiff.child(main, IFD.Exif)
    tiff.child(detail, IFD.Interop)  # says nothing, but is part of the file
    said.fields += len(main) + len(detail) + len(gps)
    _read_gps(said, gps)
    if group != IFD.GPSInfo:
        _read_dates(said, main | detail)
        said.software = said.software or _text(main, Base.Software)
        for tag, entry in (*main.items(), *detail.items(), *thumbnail.items()):
            if tag not in TECHNICAL and tag not in _DATE_TAGS:
                _read_tag(said, tag, entry)
    return main


def add_numbers(said: Said, tag: int, numbers: Iterable[float], *, gps: bool = False) -> None:
    """A numerical tag, from EXIF or from its likeness in XMP."""
    values = list(numbers)
    name = ({GPS.GPSImgDirection.value: "exif:GPSImgDirection"} if gps else CAMERA_PROPERTIES).get(
        tag
    )
    if not all(map(math.isfinite, values)):
        return
    if name and len(values) == 1:
        said.add_number(name, values[0], fraction_text(values[0]))
    elif any(values):
        said.add(Extra.GPS if gps else _kind(tag), f"exif:{tag}", numbers_key(values))


def add_bytes(said: Said, tag: int, value: bytes, *, gps: bool = False) -> None:
    if tag in CAMERA_PROPERTIES:
        said.add_text(CAMERA_PROPERTIES[tag], value.partition(b"\0")[0])
    else:
        said.add_data(Extra.GPS if gps else _kind(tag), value, f"exif:{tag}")


def add_rating(said: Said, stars: float) -> None:
    if math.isfinite(stars):
        said.add_number("xmp:Rating", stars, f"{stars:g}")


def stars_of(percent: float) -> float:
    """Windows writes 1, 25, 50, 75 and 99 beside the stars."""
    return (percent + 12) // 25 + 1 if percent > 0 else 0


def add_altitude(said: Said, metres: float) -> None:
    if math.isfinite(metres):
        said.add_number("exif:GPSAltitude", metres, fraction_text(metres))


def fraction_text(number: float) -> str:
    return str(Fraction(number).limit_denominator(10**6))


def _kind(tag: int) -> Extra:
    if tag == Base.CameraOwnerName:
        return Extra.CREDIT
    return Extra.CAMERA if any(tag in tags for tags in _CAMERA_TAGS) else Extra.FIELDS


def _read_tag(said: Said, tag: int, entry: Entry) -> None:
    value = bytes(entry.value)
    if tag in TEXTS:
        for part in value.split(b"\0"):
            said.add_text(TEXTS[Base(tag)], part)
    elif tag in _WINDOWS_TEXTS:
        text = _from_utf16(value, "utf-16-le")
        for part in text.split(b";") if tag in (Base.XPKeywords, Base.XPAuthor) else [text]:
            said.add_text(_WINDOWS_TEXTS[Base(tag)], part)
    elif tag == Base.UserComment:
        _read_comment(said, value, entry.order)
    elif tag == Base.MakerNote:
        read_maker_note(said, entry)
    elif tag == Base.DocumentName and value.rstrip(b"\0").lower().endswith(_PICTURE_NAMES):
        return  # the name under which it was saved
    elif entry.is_bytes:
        add_bytes(said, tag, value)
    elif tag in (Base.Rating, Base.RatingPercent):
        number = entry.numbers()[0]
        add_rating(said, number if tag == Base.Rating else stars_of(number))
    else:
        add_numbers(said, tag, entry.numbers())


def _read_comment(said: Said, value: bytes, order: str) -> None:
    code, rest = value[:8], value[8:]
    if code == b"UNICODE\0":
        # Writers disagree on the byte order. Spaces and Latin letters give it away.
        even, odd = rest[::2].count(0), rest[1::2].count(0)
        little = order == "<" if even == odd else odd > even
        value = _from_utf16(rest, "utf-16-le" if little else "utf-16-be")
    elif code.rstrip(b"\0 ") in (b"ASCII", b"JIS", b""):
        value = rest
    value = value.strip(b"\0 ")
    if b"\0" in value:  # cameras keep binary notes of their own here
        said.add_data(Extra.MAKER_NOTES, value)
    else:
        said.add_text("exif:UserComment", value)


def _from_utf16(value: bytes, encoding: str) -> bytes:
    even = value + bytes(len(value) % 2)
    text = even.decode(encoding, "surrogatepass").strip("\0\ufeff")
    return text.encode(errors="surrogatepass")


def _text(tags: Directory, tag: int) -> str:
    value = bytes(tags[tag].value) if tag in tags else b""
    return value.partition(b"\0")[0].decode(errors="replace").strip()


def _read_dates(said: Said, tags: Directory) -> None:
    for date, fraction, zone in _DATES:
        text = _text(tags, date)
        if (moment := read_moment(text)) is None:
            if text.strip("0:-/ "):
                said.add(Extra.DATE, "date", bytes(tags[date].value).strip(b"\0 "))
            continue
        clock, digits = moment.clock, _text(tags, fraction)[:6]
        if "T" in clock and not moment.zoneless:
            clock += (
                f".{digits}" if digits.isascii() and digits.isdigit() and "." not in clock else ""
            )
            offset = utc_offset(_text(tags, zone))
            moment = Moment(clock, moment.offset if offset is None else offset)
        said.taken = said.taken or moment
        # Where both times agree to the second, the first has said all there is.
        if not any(known.clock[:19] == clock[:19] for _, known in said.dates):
            said.add_date(Source.EXIF, moment)
    if saved := read_moment(_text(tags, Base.DateTime)):
        said.saved.append(saved)


def _read_gps(said: Said, gps: Directory) -> None:
    def degrees(tag: int) -> float:
        parts = gps[tag].numbers()[:3] if tag in gps and not gps[tag].is_bytes else [math.nan]
        sign = -1 if _text(gps, tag - 1).upper()[:1] in ("S", "W") else 1
        return sign * sum(part / 60**place for place, part in enumerate(parts))

    said.add_position(degrees(GPS.GPSLatitude), degrees(GPS.GPSLongitude))
    if GPS.GPSAltitude in gps:
        below = GPS.GPSAltitudeRef in gps and gps[GPS.GPSAltitudeRef].numbers()[0] == 1
        add_altitude(said, gps[GPS.GPSAltitude].numbers()[0] * (-1 if below else 1))
    for tag, entry in gps.items():
        if tag in (GPS.GPSTimeStamp, GPS.GPSDateStamp):
            if entry.kind == ASCII or any(entry.numbers()):
                key = bytes(entry.value) if entry.is_bytes else numbers_key(entry.numbers())
                said.add_data(Extra.CAMERA, key, f"exif:{tag}")
        elif tag not in TECHNICAL_GPS:
            if entry.is_bytes:
                add_bytes(said, tag, bytes(entry.value), gps=True)
            else:
                add_numbers(said, tag, entry.numbers(), gps=True)
