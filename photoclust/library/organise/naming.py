"""Names for what an export or a gather makes: never one that is taken, on any kind of drive."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from photoclust.files.companions import without_clip_number
from photoclust.files.walking import PHOTO_SUFFIXES, VIDEO_SUFFIXES

MOST_BYTES = 120  # of the usual 255, which leaves room in Windows' paths too
MOST_FILE_BYTES = 255
_FORBIDDEN = re.compile('[<>:"/\\\\|?*\x00-\x1f\x7f\u202a-\u202e\ud800-\udfff]')
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def safe_name(text: str) -> str:
    """One visible name that is valid on every system, whatever `text` holds."""
    name = " ".join(_FORBIDDEN.sub(" ", text).split()).lstrip(". ")
    name = _shortened(name, MOST_BYTES).rstrip(". ")
    return f"_{name}" if _DEVICE.match(name) else name or "Unnamed"


def numbered(stem: str) -> Iterator[str]:
    yield stem
    yield from (f"{stem} ({number})" for number in count(2))


def create(folder: Path, stem: str, suffix: str, make: Callable[[Path], object]) -> Path:
    """Make something under the first free name. `make` raises `FileExistsError` if it is taken."""
    names = numbered(stem)
    while True:
        try:
            make(path := folder / f"{next(names)}{suffix}")
        except FileExistsError:
            continue
        return path


def folded(name: str) -> str:
    """The same for names that a drive may not tell apart."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()


class Name(NamedTuple):
    """A file's name, parted where a number would go."""

    stem: str
    ending: str

    def portable(self) -> "Name":
        """Changed only where some system forbids it."""
        stem, ending = (_FORBIDDEN.sub("_", part) for part in self)
        return Name(f"_{stem}" if _DEVICE.match(stem) else stem, ending.rstrip(". "))


def stem_of(name: str) -> str:
    stem = os.path.splitext(name)[0]
    return stem[:-3] if stem.lower().endswith(".mp") else stem  # a Pixel's clip is `NAME.MP`


def parted(name: str, owners: Sequence[str]) -> Name:
    """The name of one of the photos `owners`, or of a companion, under the shortest's stem."""
    for stem in sorted(map(stem_of, owners), key=len):
        if (ending := _after(stem, name)) is not None:
            return Name(stem, ending)
    if name.lower().endswith(".json"):  # Google cut its name short, or moved its number
        return parted(owners[0] + ".json", owners)
    return Name(*os.path.splitext(name))


def renamed_for(name: str, owner: str, heir: str) -> str:
    """What a companion of the photo `owner` is called beside the photo `heir`."""
    stem, ending = parted(name, [owner])
    if (rest := _after(owner, stem + ending)) is not None:
        return heir + rest
    return stem_of(heir) + ending


class Names:
    """Hands out one folder's names. No file gets a stem that a stranger has."""

    def __init__(self, existing: Iterable[str] = ()) -> None:
        self._names = set(map(folded, existing))
        # With where each came from: files that shared a stem there may go on sharing it.
        self._stems: dict[str, object] = {s: None for name in self._names for s in _starts(name)}
        self._photos: set[str] = set()  # their stems
        self._claimed: set[str] = set()  # stems whose photos would take a video for their clip
        self._note_media(self._names)
        self._numbers: dict[tuple[str, bool], int] = {}

    def is_free(self, name: str) -> bool:
        return folded(name) not in self._names

    def take(self, wanted: str) -> str:
        return self.take_together([Name(wanted, "")], object())[0]

    def take_together(self, wanted: Sequence[Name], origin: object) -> list[str]:
        """All get the same number, if any. The first is the photo or video that leads them."""
        film = os.fsencode(wanted[0].ending.lower()) in VIDEO_SUFFIXES
        key, number = (folded(wanted[0].stem), film), 1
        while True:
            names = self._fitted(wanted, _mark(number, film))
            stems = {folded(name.stem) for name in names}
            whole = _distinct(names)
            ours = all(self._stems.get(stem, origin) == origin for stem in stems)
            lead = folded(names[0].stem)
            clip = without_clip_number(lead) in self._photos if film else lead in self._claimed
            if ours and not clip and all(map(self.is_free, whole)):
                break
            number = self._numbers[key] = max(number, self._numbers.get(key, 1)) + 1
        self._stems |= dict.fromkeys(stems, origin)
        self.reserve(whole)
        self._note_media([folded(whole[0])])
        return whole

    def reserve(self, names: Iterable[str]) -> None:
        self._names.update(map(folded, names))

    def _note_media(self, names: Iterable[str]) -> None:
        for stem, ending in map(os.path.splitext, names):
            if os.fsencode(ending) in PHOTO_SUFFIXES:
                self._photos.add(stem)
            elif os.fsencode(ending) in VIDEO_SUFFIXES:
                self._claimed.add(without_clip_number(stem))

    def _fitted(self, names: Sequence[Name], mark: str) -> list[Name]:
        room = MOST_FILE_BYTES - len(mark) - max(len(os.fsencode(name.ending)) for name in names)
        return [Name(_shortened(stem, max(room, 8)) + mark, ending) for stem, ending in names]


def _mark(number: int, film: bool) -> str:
    if number == 1:
        return ""
    # With a bare number, a video would pass for the Live Photo clip of the photo without one.
    return f" (video {number})" if film else f" ({number})"


def _distinct(names: Sequence[Name]) -> list[str]:
    """`a.xmp` and `a.XMP` can both belong to one photo."""
    found: dict[str, str] = {}
    for stem, ending in names:
        name = next(n for each in numbered(stem) if folded(n := each + ending) not in found)
        found[folded(name)] = name
    return list(found.values())


def _starts(name: str) -> Iterator[str]:
    while name := name.rpartition(".")[0]:
        yield name


def _after(start: str, name: str) -> str | None:
    if not name.startswith(start):
        start, name = (unicodedata.normalize("NFC", text) for text in (start, name))
    return name[len(start) :] if name[: len(start)].lower() == start.lower() else None


def _shortened(text: str, most: int) -> str:
    while len(os.fsencode(text)) > most:
        text = text[: min(most, len(text) - 1)]
    return text
