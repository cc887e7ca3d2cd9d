"""Dates and times as devices write them, and when one says all that another does."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

EARLIEST_YEAR = 1826  # the first photograph
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = f"(?P<month>{'|'.join(_MONTHS)})[a-z]*"
_TIME = (
    r"(?P<half>上午|下午|午前|午後|오전|오후)?\s*(?P<hour>\d\d?)\s*[:.h_-]\s*(?P<minute>\d\d?)"
    r"(?:\s*[:.m_-]\s*(?P<second>\d\d?)(?:[.,](?P<fraction>\d+))?)?"
)
_PACKED_TIME = r"(?P<hour>\d\d):?(?P<minute>\d\d):?(?P<second>\d\d)(?:[.,]?(?P<fraction>\d+))?"
_GAP = r"\s*[^\d\s]?\s*"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"(?P<year>\d{{4}})(?P<month>\d\d)(?P<day>\d\d)(?:\D?{_PACKED_TIME}|(?!\d))",
        rf"(?P<year>\d{{4}})\D\s*(?P<month>\d\d?)\D\s*(?P<day>\d\d?)(?!\d)(?:{_GAP}{_TIME})?",
        rf"(?P<day>\d\d?)\D(?P<month>\d\d?)(?P<mark>\D)(?P<year>\d{{4}})(?:{_GAP}{_TIME})?",
        rf"(?:\w+,? +)?(?P<day>\d\d?)[ -]{_MONTH}[ ,-]+(?P<year>\d{{4}})(?:{_GAP}{_TIME})?",
        rf"(?:\w+,? +)?{_MONTH} +(?P<day>\d\d?),? +(?P<year>\d{{4}})(?:{_GAP}{_TIME})?",
        rf"(?:\w+ +)?{_MONTH} +(?P<day>\d\d?) +{_TIME} +(?P<year>\d{{4}})",
        r"(?P<year>\d{4})(?:[:-](?P<month>\d\d))?(?=[ :]*$)",
    )
]
_ENDING = re.compile(
    r"\s*(?P<half>[ap](?=\.?m)|上午|下午)?(?:\.?m\.?)?\s*(?P<utc>Z|UTC|GMT)?"
    r"(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?",
    re.IGNORECASE,
)
_EPOCH = re.compile(r"1\d{9}(\d{3})?")  # seconds or milliseconds, from 2001 to 2033
_AFTERNOON = ("p", "下午", "午後", "오후")
_ZONES = range(-12 * 60, 14 * 60 + 1, 15)  # in minutes


class Source(StrEnum):
    """Where a date, a position or a caption comes from; the most trusted first."""

    USER = "user"
    SIDECAR = "sidecar"
    EXIF = "exif"
    XMP = "xmp"
    IPTC = "iptc"
    TAKEOUT = "takeout"
    DUPLICATE = "duplicate"  # another file of the same exposure
    NAME = "name"
    SAVED = "saved"  # when the file says that it was last saved: a guess
    FILE = "file"  # the file's date: a guess


class Moment(NamedTuple):
    clock: str  # ISO 8601, as far as it is known: from "1962" to fractions of a second
    offset: int | None = None  # minutes ahead of UTC
    zoneless: bool = False  # `clock` is UTC, and what the clocks there showed is unknown

    def __str__(self) -> str:
        if self.zoneless or self.offset is None:
            return self.clock + "Z" * self.zoneless
        hours, minutes = divmod(abs(self.offset), 60)
        return f"{self.clock}{'-' if self.offset < 0 else '+'}{hours:02}:{minutes:02}"

    @classmethod
    def stored(cls, text: str) -> "Moment":
        """The reverse of `str`."""
        if text.endswith("Z"):
            return cls(text[:-1], 0, True)
        if "T" in text and text[-6] in "+-":
            return cls(text[:-6], utc_offset(text[-6:]))
        return cls(text)

    @classmethod
    def at(cls, seconds: float) -> "Moment":
        """From seconds since the epoch."""
        return cls((datetime(1970, 1, 1) + timedelta(seconds=int(seconds))).isoformat(), 0, True)

    @property
    def full(self) -> str:
        """With the start of the year, month or day for what is unknown."""
        return self.clock + "0000-01-01T00:00:00"[len(self.clock) :]

    def local(self, minutes: int | None = None) -> "Moment":
        """If it is zoneless, so many minutes ahead of UTC, or else in this computer's time zone."""
        if not self.zoneless:
            return self
        moment = datetime.fromisoformat(self.clock).replace(tzinfo=UTC)
        try:
            offset = moment.astimezone().utcoffset() or timedelta()
        except (OSError, OverflowError):  # Windows knows no zones before 1970
            offset = timedelta()
        minutes = offset // timedelta(minutes=1) if minutes is None else minutes
        return Moment((moment + timedelta(minutes=minutes)).isoformat()[:19], minutes)

    def implies(self, other: "Moment") -> bool:
        if self.zoneless and not other.zoneless:
            return False
        ahead = (self._second() - other._second()) / timedelta(minutes=1)
        if other.zoneless and self.offset is None:
            return ahead in _ZONES
        if other.offset is None:
            ours, theirs = self.clock, other.clock[:19]
            return ours.startswith(theirs) and self._fraction().startswith(other._fraction())
        same_instant = self.offset is not None and ahead == self.offset - other.offset
        return same_instant and self._fraction().startswith(other._fraction())

    def _second(self) -> datetime:
        return datetime.fromisoformat(self.full[:19])

    def _fraction(self) -> str:
        return self.clock[20:].rstrip("0")


class Dated(NamedTuple):
    source: Source
    moment: Moment


def dates_text(dates: Iterable[Dated]) -> str:
    """As they are stored."""
    return " ".join(f"{source}={moment}" for source, moment in dates)


def stored_dates(text: str) -> tuple[Dated, ...]:
    parts = (each.partition("=") for each in text.split())
    return tuple(Dated(Source(source), Moment.stored(moment)) for source, _, moment in parts)


def read_moment(text: str) -> Moment | None:
    """None for what is blank, absurd or no date."""
    text = text.strip()
    if _EPOCH.fullmatch(text):
        return Moment.at(int(text[:10]))
    for form in _FORMS:
        if found := form.match(text):
            ending = _ENDING.match(text, found.end())
            assert ending
            try:
                return _moment(found.groupdict(), ending)
            except (ValueError, OverflowError):
                return None
    return None


def utc_offset(text: str) -> int | None:
    """In minutes, from "+02:00" and its like."""
    found = _ENDING.match(text)
    assert found
    if not found["sign"]:
        return 0 if found["utc"] else None
    minutes = 60 * int(found["hours"]) + int(found["minutes"] or 0)
    return None if minutes > _ZONES[-1] else -minutes if found["sign"] == "-" else minutes


def _moment(parts: dict[str, str | None], ending: re.Match[str]) -> Moment | None:
    if (name := (parts["month"] or "").lower()) in _MONTHS:
        parts["month"] = str(_MONTHS.index(name) + 1)
    year, month, day, hour, minute, second = (
        int(parts.get(key) or 0) for key in ("year", "month", "day", "hour", "minute", "second")
    )
    half = (parts.get("half") or ending["half"] or "").lower()
    if parts.get("mark") and day <= 12 and (month > 12 or (half and parts["mark"] == "/")):
        month, day = day, month  # the American order
    if year < EARLIEST_YEAR:
        return None
    if not (month and day):  # zeros stand for what is unknown
        return Moment(datetime(year, month or 1, 1).isoformat()[: 7 if month else 4])
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half in _AFTERNOON)
    if parts.get("hour") is None or hour > 24 or minute > 59 or second > 60:
        return Moment(datetime(year, month, day).isoformat()[:10])
    # Some Android phones call the day's first hour 24.
    clock = datetime(year, month, day, hour % 24, minute, min(second, 59)).isoformat()
    fraction = f".{digits[:6]}" if (digits := parts.get("fraction")) else ""
    return Moment(clock + fraction, utc_offset(ending[0]))
