"""Names for what an export makes: valid on every system, and never one that is taken."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

MOST_BYTES = 120  # of the usual 255, which leaves room in Windows' paths too
_FORBIDDEN = re.compile('[<>:"/\\\\|?*\x00-\x1f\x7f\u202a-\u202e\ud800-\udfff]')
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def safe_name(text: str) -> str:
    """One visible name, whatever `text` holds."""
    name = " ".join(_FORBIDDEN.sub(" ", text).split()).lstrip(". ")
    name = name.encode()[:MOST_BYTES].decode(errors="ignore").rstrip(". ")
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


def new_file(path: Path) -> None:
    path.touch(exist_ok=False)


class Names:
    """Hands out names that differ even on a drive that ignores letter case and accents' coding."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._sequences: dict[str, Iterator[str]] = {}

    def take(self, wanted: str) -> str:
        names = self._sequences.setdefault(wanted, numbered(wanted))
        name = next(name for name in names if _folded(name) not in self._taken)
        self._taken.add(_folded(name))
        return name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
