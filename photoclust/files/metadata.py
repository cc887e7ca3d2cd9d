"""EXIF, XMP and IPTC: when, where and with what a photo was taken, and what people added."""

import html
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from photoclust.files.facts import Extra

_EARLIEST_YEAR = 1826  # the first photograph
_LONGEST_TEXT = 100
_DATE = re.compile(r"(\d{4})\D(\d\d?)\D(\d\d?)(?:\D(\d\d?)\D(\d\d)(?:\D(\d\d))?)?")
_XMP_DEGREES = re.compile(r"(\d+),(\d+(?:\.\d+)?)(?:,(\d+(?:\.\d+)?))?([NSEW])")
_XMP_FIELD = re.compile(rb"[<\s](?!xmlns|rdf:|x:)\w{1,40}:\w{1,60}[=>]")
_WINDOWS_TITLE, _WINDOWS_COMMENT, _WINDOWS_KEYWORDS, _WINDOWS_SUBJECT = 40091, 40092, 40094, 40095
_RATING = 18246
_IPTC_CAPTIONS, _IPTC_KEYWORDS = [(2, 5), (2, 105), (2, 120)], [(2, 25)]
# Cameras and encoders fill caption fields with these.
_BOILERPLATE = re.compile(
    r".*digital (still )?camera|(sony|minolta) dsc|dcim\b.*|default|\W*"
    r"|creator: gd-jpeg.*|lavc[\d.]+"
    r"|created with .*gimp.*|file written by adobe photoshop.*|intel\(r\) jpeg library.*",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class Metadata:
    taken: str | None
    camera: str | None
    software: str | None
    position: tuple[float, float] | None  # latitude, longitude
    fields: int
    additions: set[tuple[Extra, str]]  # each with its text


def read_metadata(image: Image.Image, exif: Image.Exif | None, xmp: bytes) -> Metadata:
    """Whatever is broken or absurd counts as absent."""
    main, detail, gps = (_tags(exif, group) for group in (None, IFD.Exif, IFD.GPSInfo))
    iptc = _iptc(image)
    make, model = _text(main.get(Base.Make)), _text(main.get(Base.Model))
    brand = make.partition(" ")[0]
    camera = model if model.lower().startswith(brand.lower()) else f"{make} {model}".strip()
    software = _text(main.get(Base.Software)) or "".join(_xmp(xmp, "xmp:CreatorTool")[:1])
    additions = _additions(image, main, detail, iptc, xmp)
    if position := _position(gps, xmp):
        additions.add((Extra.GPS, "{:.4f} {:.4f}".format(*position)))  # about 10 m
    return Metadata(
        _taken(detail, xmp),
        camera[:_LONGEST_TEXT] or None,
        software[:_LONGEST_TEXT] or None,
        position,
        len(main) + len(detail) + len(gps) + len(iptc) + len(set(_XMP_FIELD.findall(xmp))),
        additions,
    )


def _tags(exif: Image.Exif | None, group: IFD | None) -> dict[int, Any]:
    tags = {}
    with suppress(Exception):  # Pillow fails on broken EXIF in many ways
        source = (exif.get_ifd(group) if group else exif) if exif else {}
        for tag in list(source):
            with suppress(Exception):
                tags[tag] = source[tag]
    return tags


def _iptc(image: Image.Image) -> dict[tuple[int, int], Any]:
    if "photoshop" in image.info or image.format == "TIFF":
        from PIL import IptcImagePlugin

        with suppress(Exception):
            return IptcImagePlugin.getiptcinfo(image) or {}  # type: ignore[arg-type]
    return {}


def _text(value: object, encoding: str = "utf-8") -> str:
    if isinstance(value, bytes):
        value = value.decode(encoding, "replace")
    return " ".join(value.partition("\0")[0].split()) if isinstance(value, str) else ""


def _xmp(xmp: bytes, name: str) -> list[str]:
    """A property's texts, whether it is written as an attribute, an element or a list."""
    tag = name.encode()
    found = re.search(rb"""[<\s]%b(?:\s*=\s*(["'])(.*?)\1|(?:\s[^<>]*)?(?<!/)>)""" % tag, xmp, re.S)
    if not found:
        return []
    content = found[2] if found[1] else xmp[found.end() :].partition(b"</" + tag)[0]
    texts = (html.unescape(_text(part)) for part in re.split(rb"<[^<>]*>", content))
    return [text for text in texts if text]


def _taken(detail: dict[int, Any], xmp: bytes) -> str | None:
    candidates = [
        (detail.get(Base.DateTimeOriginal), detail.get(Base.SubsecTimeOriginal)),
        (detail.get(Base.DateTimeDigitized), detail.get(Base.SubsecTimeDigitized)),
        *((text, "") for text in _xmp(xmp, "exif:DateTimeOriginal")),
        *((text, "") for text in _xmp(xmp, "photoshop:DateCreated")),
    ]
    for date, fraction in candidates:
        if found := _DATE.match(_text(date)):
            year, month, day, hour, minute, second = map(int, found.groups("0"))
            with suppress(ValueError):
                moment = datetime(year, month, day, hour, minute, second)
                if year >= _EARLIEST_YEAR:
                    digits = re.match(r"[0-9]{1,6}", _text(fraction))
                    return moment.isoformat() + (f".{digits[0]}" if digits else "")
    return None


def _position(gps: dict[int, Any], xmp: bytes) -> tuple[float, float] | None:
    latitude = _degrees(gps.get(GPS.GPSLatitude), gps.get(GPS.GPSLatitudeRef))
    longitude = _degrees(gps.get(GPS.GPSLongitude), gps.get(GPS.GPSLongitudeRef))
    if math.isnan(latitude + longitude):
        latitude, longitude = (_xmp_degrees(xmp, f"exif:GPS{n}") for n in ("Latitude", "Longitude"))
    on_earth = abs(latitude) <= 90 and abs(longitude) <= 180
    return (latitude, longitude) if on_earth and (latitude or longitude) else None  # 0, 0: no fix


def _degrees(parts: Any, hemisphere: object) -> float:
    try:
        values = [float(part) for part in (parts if isinstance(parts, tuple) else [parts])]
    except (TypeError, ValueError, ZeroDivisionError):
        return math.nan
    # Unused minutes and seconds are sometimes written as 0/0.
    degrees = sum(v / 60**n for n, v in enumerate(values[:3]) if n == 0 or not math.isnan(v))
    return -degrees if _text(hemisphere).upper() in ("S", "W") else degrees


def _xmp_degrees(xmp: bytes, name: str) -> float:
    found = _XMP_DEGREES.match("".join(_xmp(xmp, name)))
    return _degrees(found.groups("0")[:3], found[4]) if found else math.nan


def _additions(
    image: Image.Image,
    main: dict[int, Any],
    detail: dict[int, Any],
    iptc: dict[tuple[int, int], Any],
    xmp: bytes,
) -> set[tuple[Extra, str]]:
    def windows(*tags: int) -> list[str]:
        return [_text(main.get(tag), "utf-16-le") for tag in tags]

    def press(keys: list[tuple[int, int]]) -> list[str]:
        values = [iptc.get(key) for key in keys]
        return [
            _text(v) for value in values for v in (value if isinstance(value, list) else [value])
        ]

    def properties(*names: str) -> list[str]:
        return [text for name in names for text in _xmp(xmp, name)]

    captions = [
        _text(main.get(Base.ImageDescription)),
        _user_comment(detail.get(Base.UserComment)),
        *(_text(image.info.get(key)) for key in ("comment", "Comment", "Title", "Description")),
        *windows(_WINDOWS_TITLE, _WINDOWS_COMMENT, _WINDOWS_SUBJECT),
        *press(_IPTC_CAPTIONS),
        *properties("dc:title", "dc:description", "photoshop:Headline", "exif:UserComment"),
    ]
    ratings = [str(main.get(_RATING, 0)), *properties("xmp:Rating", "xap:Rating", "xmp:Label")]
    texts = {
        Extra.CAPTION: [text for text in captions if not _BOILERPLATE.fullmatch(text)],
        Extra.RATING: [rating for rating in ratings if rating != "0"],
        Extra.KEYWORDS: [
            *"".join(windows(_WINDOWS_KEYWORDS)).split(";"),
            *press(_IPTC_KEYWORDS),
            *properties("dc:subject", "lr:hierarchicalSubject", "digiKam:TagsList"),
            *properties("mwg-rs:Name", "MPReg:PersonDisplayName"),
        ],
        Extra.HISTORY: [" ".join(steps) for steps in _histories(xmp)],
    }
    return {(name, text.strip()) for name, some in texts.items() for text in some if text.strip()}


def _user_comment(value: object) -> str:
    if not isinstance(value, bytes):
        return _text(value)
    if value.startswith(b"UNICODE\0"):
        return _text(value[8:], "utf-16-le" if value[8:9].strip(b"\0") else "utf-16-be")
    # Without a character code, cameras keep binary notes of their own here.
    text = _text(value[8:] if value.startswith((b"ASCII", b"JIS", bytes(8))) else value)
    return text if text.isprintable() else ""


def _histories(xmp: bytes) -> list[list[str]]:
    """Steps recorded by editors, and the develop settings of Lightroom and darktable."""
    pattern = rb"""[<\s](%b:\w{1,60}\s*(?:=\s*["'][^"']*|>[^<]*))"""
    editors = (b"stEvt", b"crs", b"darktable")
    return [[_text(step) for step in re.findall(pattern % name, xmp)] for name in editors] + [
        _xmp(xmp, "photoshop:History")
    ]
