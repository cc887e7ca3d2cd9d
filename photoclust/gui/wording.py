"""Numbers, dates and file names as people read them."""

import html
import os
import re
from collections.abc import Collection, Mapping
from datetime import date, datetime

from PySide6.QtCore import QDate, QLocale, QTime

from photoclust.library.duplicates.folder_contest import common_parts
from photoclust.model import Photo
from photoclust.runtime.tasks import Progress

# Control characters, line separators, direction overrides, and bytes that were not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\u2028\u2029\u202a-\u202e\ud800-\udfff]")
_NUMBER = re.compile(r"\d+")
DOT = "  ·  "
_LONG_WORD = re.compile(r"(\S{1,23}[/\\_-]|\S{24})(?=\S)")


def printable(text: str) -> str:
    """A name on one line. For showing only: it no longer names the file."""
    return _UNPRINTABLE.sub("\ufffd", text)


def tooltip(*lines: str) -> str:
    """Qt guesses whether a tooltip is markup, so always give it markup."""
    body = "<br>".join(html.escape(printable(line)) for line in lines if line)
    return f"<p style='white-space:pre-wrap'>{body}</p>"


def breakable(text: str) -> str:
    """Labels wrap only between words, and a path is one long word."""
    return _LONG_WORD.sub("\\1\u200b", text)


def menu_text(text: str) -> str:
    return printable(text).replace("&", "&&")


def folder_name(path: str) -> str:
    return printable(os.path.basename(path) or path)


def differing_part(folder: str, other: str) -> str:
    """A folder's path from where it parts from another's. Of one around the other, both names."""
    ours, theirs = folder.split(os.sep), other.split(os.sep)
    shared = len(common_parts([folder, other]))
    start = shared - (shared in (len(ours), len(theirs)))
    return printable(os.sep.join(ours[start:]) or folder)


def natural(name: str) -> bytes:
    """Sorts IMG_9 before IMG_10: each number is led by its length."""

    def led(number: re.Match[str]) -> str:
        digits = number[0].lstrip("0")
        return f"{len(digits):02}{digits}"

    return os.fsencode(_NUMBER.sub(led, name.casefold()))


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shares(counts: Mapping[str, int]) -> str:
    """Such as "3 put back, 2 gone", or "All put back"."""
    found = {what: number for what, number in counts.items() if number}
    return ", ".join(
        f"{n:,} {what}" if len(found) > 1 else f"All {what}" for what, n in found.items()
    )


def file_size(size: int) -> str:
    digits = 0 if size < 1_000_000 else 1
    return QLocale().formattedDataSize(size, digits, QLocale.DataSizeFormat.DataSizeSIFormat)


def dimensions(photo: Photo) -> str:
    return "Not read yet" if photo.is_waiting else f"{photo.width} × {photo.height}"


def motion(photo: Photo) -> str:
    """A video's length, or that a photo has a clip."""
    if photo.is_waiting and photo.kind == "video":
        return "Video"
    return photo.length or ("Live" if photo.clip else "")


def kind(photo: Photo) -> str:
    """Nothing for a plain photo."""
    return f"Video, {photo.length}" if photo.length else "Live Photo" if photo.clip else ""


def items(total: int, videos: int) -> str:
    """Such as "12 photos and 1 video"."""
    parts = [count(total - videos, "photo")] if total > videos or not videos else []
    return " and ".join(parts + [count(videos, "video")] * bool(videos))


def tally(photos: Collection[Photo]) -> str:
    return items(len(photos), sum(photo.duration is not None for photo in photos))


def moment(photo: Photo) -> str:
    """When it was taken, as far as is known, in ISO 8601."""
    return photo.date or photo.taken or "1970-01-01T00:00:00"


def day(iso: str, pattern: str = "d MMM yyyy") -> str:
    parsed = date.fromisoformat(iso[:10])
    return QLocale().toString(QDate(parsed.year, parsed.month, parsed.day), pattern)


def day_and_time(iso: str) -> str:
    parsed = datetime.fromisoformat(iso)
    return f"{day(iso, 'd MMMM yyyy')}, {QTime(parsed.hour, parsed.minute).toString('HH:mm')}"


def progress(now: Progress) -> str:
    if now.total:
        done = f"{now.done:,} of {now.total:,}"
    else:
        done = f"{now.done:,} so far" if now.done else "One moment…"
    return done if now.seconds_left is None else f"{done} · {_time_left(now.seconds_left)}"


def _time_left(seconds: float) -> str:
    if seconds < 55:
        return f"{max(5, round(seconds / 5) * 5)} s left"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min left" if hours else f"{minutes} min left"


def trouble(photo: Photo) -> str:
    """One word for what is wrong with a photo, if anything is."""
    return "Offline" if photo.offline else "Damaged" if photo.damaged else ""
