"""What the names in a path say about whether a person put the file there to keep it."""

import os
import re
import unicodedata
from functools import lru_cache

# Whole folder names, so that "Cache Creek" and "Trash the dress" are albums.
_TEMPORARY_FOLDER = re.compile(
    r"[._~$@#]*("
    r"te?mp([-_. ]?(\d+|files|folder|dir))?|tmp[a-z0-9_]{6,8}|temporary( \w+)*|.*\.te?mp"
    r"|(.*[-_. ]|image|photo|thumb\w*)?caches?([-_. ]?\d+)?|cached( \w+)?|thumb(nail)?s"
    r"|trash(es|can)?([-_. ]?\d+)?|recycle([-_. ]?bin|r|d)?|bin|(recently )?deleted( \w+)?"
    r"|papierkorb|corbeille|papelera|cestino|lixeira|prullenbak|kosz|корзина|ゴミ箱|回收站"
    r"|(\w+[-_.])?snapshots?([-_. ]?\d[\w:.-]*)?|backups\.backupdb|filehistory|timeshift"
    r"|(hourly|daily|weekly|monthly)\.\d+|gmt-[\d.-]+|stversions|recup_dir\.\d+|found\.\d+"
    r")"
)
_TEMPORARY_FILE = re.compile(
    r"(\.(te?mp|part|partial|filepart|crdownload|download|opdownload|bak|old|orig|chk|!\w+|swp)"
    r"|\.\w+_original|~)\d*$|^~"
)
_COPY_WORDS = frozenset(
    [
        "copy",
        "copies",
        "copie",
        "kopie",
        "kopia",
        "kopi",
        "kopio",
        "copia",
        "kopya",
        "másolata",
        "копия",
        "копія",
        "コピー",
        "副本",
        "복사본",
        "duplicate",
        "duplicates",
        "dup",
        "dupes",
        "conflict",
        "conflicted",
        "backup",
        "backups",
        "bak",
        "bkp",
        "sicherung",
        "sauvegarde",
        "respaldo",
        "резерв",
        "бэкап",
        "mirror",
        "recovered",
        "restored",
    ]
)
# Where programs and devices put what arrives.
_INBOXES = frozenset(
    [
        "dcim",
        "download",
        "downloads",
        "desktop",
        "takeout",
        "whatsapp",
        "telegram",
        "signal",
        "viber",
        "bluetooth",
        "uploads",
        "attachments",
        "unsorted",
    ]
)
# What devices and programs call files, and what people call versions of one.
_MACHINE_WORDS = _COPY_WORDS | frozenset(
    [
        "img",
        "image",
        "images",
        "dsc",
        "dscn",
        "dscf",
        "dsci",
        "imgp",
        "cimg",
        "pict",
        "pic",
        "picture",
        "photo",
        "foto",
        "bild",
        "pxl",
        "mvimg",
        "vid",
        "video",
        "mov",
        "mvi",
        "gopr",
        "dji",
        "sam",
        "sdc",
        "scan",
        "scanned",
        "screenshot",
        "screen",
        "shot",
        "capture",
        "snapshot",
        "burst",
        "cover",
        "pano",
        "hdr",
        "portrait",
        "night",
        "motion",
        "whatsapp",
        "telegram",
        "signal",
        "received",
        "snapchat",
        "download",
        "unnamed",
        "untitled",
        "file",
        "tmp",
        "temp",
        "new",
        "old",
        "final",
        "orig",
        "original",
        "edit",
        "edited",
        "export",
        "exported",
        "small",
        "large",
        "big",
        "full",
        "half",
        "size",
        "resized",
        "scaled",
        "compressed",
        "thumb",
        "thumbnail",
        "web",
        "low",
        "high",
        "res",
        "jpg",
        "jpeg",
        "png",
        "webp",
        "heic",
        "avif",
        "tif",
        "tiff",
        "the",
        "and",
    ]
)
_TOKEN = re.compile(r"[^\W_]+")
_LETTERS = re.compile(r"[^\W\d_]+")
_WORD_SHAPE = re.compile(r"([A-Z][a-z]{2,})+|[a-z]+|[A-Z]+")
_HEXADECIMAL = re.compile(r"[0-9a-f]{8,}|(?=.*\d)[0-9a-f]{4,}", re.IGNORECASE)
_NUMBERED = re.compile(r"\(\d{1,2}\)$")


@lru_cache(maxsize=4096)
def temporary_marks(folder: str) -> int:
    """How many folders on the way hold things for a while only: a cache, a trash, a snapshot."""
    return sum(bool(_TEMPORARY_FOLDER.fullmatch(name)) for name in _folded(folder).split(os.sep))


def is_temporary_name(name: str) -> bool:
    """As programs call a file that they have not finished with, or will replace."""
    return bool(_TEMPORARY_FILE.search(name.lower()))


@lru_cache(maxsize=4096)
def spare_marks(folder: str) -> tuple[int, int]:
    """How many folders on the way are named as copies of something, and how many as inboxes."""
    copies = inboxes = 0
    for name in _folded(folder).split(os.sep):
        words = _LETTERS.findall(name)
        copies += bool(_NUMBERED.search(name)) or not _COPY_WORDS.isdisjoint(words)
        inboxes += not _INBOXES.isdisjoint(words)
    return copies, inboxes


def is_machine_name(name: str) -> bool:
    return len(os.path.splitext(name)[0]) > 2 and not written_words(name)


def written_words(name: str) -> list[str]:
    """The words of a file's name that a person chose, as opposed to counters, dates and codes."""
    words = []
    for token in _TOKEN.findall(unicodedata.normalize("NFC", os.path.splitext(name)[0])):
        runs = _LETTERS.findall(token)
        if len(runs) == 1 and not _HEXADECIMAL.fullmatch(token):
            word = runs[0]
            spelt = (
                len(word) > 2 and _WORD_SHAPE.fullmatch(word) if word.isascii() else len(word) > 1
            )
            if spelt and word.casefold() not in _MACHINE_WORDS:
                words.append(word)
    return words


def says_more(name: str, keeper: str) -> bool:
    """A name reads like a caption, of which the path `keeper` says nothing."""
    if not (words := written_words(name)):
        return False
    known = _folded(os.sep.join(keeper.split(os.sep)[-2:]))
    own = [word for word in words if word.casefold() not in known]
    # Scripts without capitals, such as Japanese, have no spaces either.
    caseless = any(word.lower() == word.upper() for word in own)
    return caseless or len(own) > 2 or (len(own) == 2 and not "".join(own).islower())


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
