"""What a file says beyond its picture, one statement at a time, and the marks that are stored."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

import xxhash

from photoclust.files.moments import Dated, Moment, Source

Position = tuple[float, float]  # latitude, longitude
MARK_BYTES = 8  # the kind, the property that could carry it, and 48 bits of a hash
_SAME_POSITION = 1e-4  # degrees: about 10 m, since some programs round to seconds of arc


class Extra(StrEnum):
    """What a file can hold besides its plain picture, in words for the user.

    Marks hold a member's position, so new ones go last.
    """

    GPS = "GPS position"
    CAPTION = "caption"
    KEYWORDS = "keywords"
    RATING = "rating"
    HISTORY = "editing history"
    VIDEO = "embedded video"
    FRAMES = "more frames or pages"
    LAYERS = "layers"
    TRANSPARENCY = "transparency"
    BITS = "more than 8 bits a channel"
    GAMUT = "wide colour gamut"
    CMYK = "print colours"
    GAIN_MAP = "gain map"
    DEPTH_MAP = "depth map"
    UNREAD = "metadata that cannot be read"
    DATE = "capture time"
    CAMERA = "camera details"
    MAKER_NOTES = "camera maker's notes"
    PEOPLE = "people's names"
    REGIONS = "face regions"
    PLACE = "place names"
    CREDIT = "author or copyright"
    LABEL = "label"
    SOUND = "sound recording"
    THERMAL = "thermal data"
    FIELDS = "other metadata fields"
    DATA = "another program's data"
    TRACKS = "more tracks"
    SUBTITLES = "subtitles"
    CHAPTERS = "chapters"


class Property(NamedTuple):
    """One of XMP's that a statement can be written to."""

    extra: Extra
    topic: str  # equal values under one topic say the same, whichever field holds them
    form: str = ""  # Bag, Seq or Alt; empty for a plain value


CAMERA_PROPERTIES = {
    **{tag: f"tiff:{name}" for tag, name in [(271, "Make"), (272, "Model")]},
    **{33434: "exif:ExposureTime", 33437: "exif:FNumber", 34850: "exif:ExposureProgram"},
    **{34855: "exifEX:PhotographicSensitivity", 37377: "exif:ShutterSpeedValue"},
    **{37378: "exif:ApertureValue", 37379: "exif:BrightnessValue", 37383: "exif:MeteringMode"},
    **{37380: "exif:ExposureBiasValue", 37381: "exif:MaxApertureValue", 37386: "exif:FocalLength"},
    **{41989: "exif:FocalLengthIn35mmFilm", 42035: "exifEX:LensMake", 42036: "exifEX:LensModel"},
}
# Marks hold a property's position, so new ones go last.
PROPERTIES = {
    "dc:description": Property(Extra.CAPTION, "caption", "Alt"),
    "dc:title": Property(Extra.CAPTION, "caption", "Alt"),
    "photoshop:Headline": Property(Extra.CAPTION, "caption"),
    "exif:UserComment": Property(Extra.CAPTION, "caption", "Alt"),
    "dc:subject": Property(Extra.KEYWORDS, "keyword", "Bag"),
    "lr:hierarchicalSubject": Property(Extra.KEYWORDS, "keyword", "Bag"),
    "Iptc4xmpExt:PersonInImage": Property(Extra.PEOPLE, "person", "Bag"),
    "xmp:Rating": Property(Extra.RATING, "rating"),
    "xmp:Label": Property(Extra.LABEL, "label"),
    "dc:creator": Property(Extra.CREDIT, "creator", "Seq"),
    "dc:rights": Property(Extra.CREDIT, "rights", "Alt"),
    "photoshop:Credit": Property(Extra.CREDIT, "credit"),
    "photoshop:Source": Property(Extra.CREDIT, "source"),
    "Iptc4xmpCore:Location": Property(Extra.PLACE, "location"),
    "photoshop:City": Property(Extra.PLACE, "city"),
    "photoshop:State": Property(Extra.PLACE, "state"),
    "photoshop:Country": Property(Extra.PLACE, "country"),
    "Iptc4xmpCore:CountryCode": Property(Extra.PLACE, "country code"),
    "exif:GPSAltitude": Property(Extra.GPS, "altitude"),
    "exif:GPSImgDirection": Property(Extra.GPS, "exif:17"),
    **{name: Property(Extra.CAMERA, f"exif:{tag}") for tag, name in CAMERA_PROPERTIES.items()},
}
_EXTRAS, _NAMES = list(Extra), ["", *PROPERTIES]
# Cameras and encoders fill caption fields with these.
_BOILERPLATE = re.compile(
    rb"[A-Z\d ]*(DIGITAL (STILL )?CAMERA|Digital (Still )?Camera)"
    rb"|(SONY|MINOLTA) DSC|DCIM[\\/]\S*|default|Default|AppleMark"
    rb"|CREATOR: gd-jpeg v[^\n]*|Lav[cf][\d.]+|CS=ITU601|Created with (The )?GIMP( on a Mac)?"
    rb"|File written by Adobe Photoshop\W* [\d.]+|Intel\(R\) JPEG Library, version [^ ]*"
    rb"|LEAD Technologies Inc\. V[\d.]+|Optimized by JPEGmini [\w. ]+|Compressed by jpeg-recompress"
)
_CONTROLS = re.compile(rb"[\0-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")  # XML cannot hold them


class Statement(NamedTuple):
    extra: Extra
    digest: bytes  # of the topic and the value
    property: str = ""  # in which it could be carried, as `text`
    text: str = ""


class Mark(NamedTuple):
    extra: Extra
    property: str
    digest: bytes


@dataclass(slots=True)
class Said:
    """Collects what a file says. Whatever is blank says nothing."""

    statements: list[Statement] = field(default_factory=list)
    dates: list[Dated] = field(default_factory=list)  # the most trusted first
    positions: list[Position] = field(default_factory=list)
    taken: Moment | None = None  # from a field that is meant for the moment of exposure
    saved: list[Moment] = field(default_factory=list)  # when a program last wrote the file
    software: str = ""
    fields: int = 0

    def add(self, extra: Extra, topic: str, *parts: bytes | memoryview) -> None:
        self.statements.append(Statement(extra, _digest(topic, parts)))

    def add_data(self, extra: Extra, data: bytes | memoryview, topic: str = "data") -> None:
        if content := bytes(data).strip(b"\0\xff \t\r\n"):
            self.add(extra, topic, content)

    def add_text(self, name: str, value: bytes) -> None:
        """A value of one of `PROPERTIES`, in whatever encoding. Only UTF-8 can be carried."""
        extra, topic, _ = PROPERTIES[name]
        value = value.strip(b"\0 \t\r\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if not value or (extra == Extra.CAPTION and _BOILERPLATE.fullmatch(value)):
            return
        text = value.decode(errors="replace")
        exact = text.encode() == value and not _CONTROLS.search(value)
        self.statements.append(Statement(extra, _digest(topic, [value]), name * exact, text))

    def add_number(self, name: str, number: float, text: str) -> None:
        """Programs rewrite fractions, so a number counts to three digits, a height to a metre."""
        extra, topic, _ = PROPERTIES[name]
        value = numbers_key([round(round(number, 2)) if topic == "altitude" else number])
        if number:  # 0 is what programs write for unknown
            self.statements.append(Statement(extra, _digest(topic, [value]), name, text))

    def add_date(self, source: Source, moment: Moment | None) -> None:
        """Unless an earlier one says as much. Editors add their own time zone as they copy one."""
        if moment is None:
            return
        plain = moment if moment.zoneless else moment._replace(offset=None)
        if not any(known.implies(plain) for _, known in self.dates):
            self.dates.append(Dated(source, moment))

    def add_position(self, latitude: float, longitude: float) -> None:
        position = latitude, longitude
        on_earth = abs(latitude) <= 90 and abs(longitude) <= 180 and any(position)  # 0, 0: no fix
        if on_earth and not any(same_position(position, known) for known in self.positions):
            self.positions.append(position)

    def texts(self, *names: str) -> list[str]:
        """Of these properties, in their order."""
        found = (s.text for name in names for s in self.statements if s.property == name)
        return list(dict.fromkeys(found))

    @property
    def caption(self) -> str | None:
        names = (name for name, known in PROPERTIES.items() if known.extra == Extra.CAPTION)
        return next(iter(self.texts(*names)), None)

    @property
    def keywords(self) -> tuple[str, ...]:
        """With people's and places' names."""
        kinds = Extra.KEYWORDS, Extra.PEOPLE, Extra.PLACE
        return tuple(self.texts(*(name for name, p in PROPERTIES.items() if p.extra in kinds)))

    def distinct(self) -> list[Statement]:
        """Each once, in a form that can be carried if there is one."""
        found: dict[bytes, Statement] = {}
        for statement in sorted(self.statements, key=lambda each: not each.property):
            found.setdefault(statement.digest, statement)
        return list(found.values())

    def marks(self) -> bytes:
        return b"".join(
            sorted(
                bytes([_EXTRAS.index(extra), _NAMES.index(name)]) + digest
                for extra, digest, name, _ in self.distinct()
            )
        )


def read_marks(marks: bytes) -> Iterator[Mark]:
    for at in range(0, len(marks), MARK_BYTES):
        yield Mark(_EXTRAS[marks[at]], _NAMES[marks[at + 1]], marks[at + 2 : at + MARK_BYTES])


def extras_of(marks: bytes) -> frozenset[Extra]:
    return _extras_coded(marks[::MARK_BYTES])


@lru_cache(4096)  # one camera's files all have the same
def _extras_coded(codes: bytes) -> frozenset[Extra]:
    return frozenset(_EXTRAS[code] for code in set(codes))


def numbers_key(numbers: Iterable[float]) -> bytes:
    """The same however the numbers were typed. Whole ones count to the last digit."""
    return " ".join(f"{n:.0f}" if n % 1 == 0 else f"{n:.3g}" for n in numbers).encode()


def same_position(first: Position, second: Position) -> bool:
    return all(abs(a - b) <= _SAME_POSITION for a, b in zip(first, second, strict=True))


def _digest(topic: str, parts: Iterable[bytes | memoryview]) -> bytes:
    digest = xxhash.xxh3_64(topic.encode(errors="replace") + b"\0")
    for part in parts:
        digest.update(part)
    return digest.digest()[: MARK_BYTES - 2]


def is_save_stamp(said: Said, moment: Moment) -> bool:
    """Editors give the time of saving as that of creation, too."""
    minute = moment.clock[:16]
    return bool(said.software) and any(saved.clock[:16] == minute for saved in said.saved)
