"""What Google Takeout may have called a photo's JSON file. All names are in lower case."""

import os
import re
from collections.abc import Callable, Iterator

_LENGTH = 46  # Google cuts a name to this before it adds "(1)" and ".json"
_ENDING = ".supplemental-metadata"
# "-edited" in any language, and however much of it was cut off
_EDIT = re.compile(r"-[^-\d]*$")
_PARTS = re.compile(r"(.*)\.([^.(]*)((?:\(\d+\))?\.json)", re.DOTALL)
_NUMBERED = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)


def own(photo: str) -> Iterator[str]:
    stem, suffix = os.path.splitext(photo)
    for base, number in _numberings(stem):
        yield from _spellings(base + suffix, number)


def of_unedited(photo: str, suffixes_of: Callable[[str], set[str]]) -> Iterator[str]:
    """Those of the photo that this may be an edit of. `suffixes_of` asks the folder for a stem."""
    stem, suffix = os.path.splitext(photo)
    for base, number in _numberings(stem):
        while (plain := _EDIT.sub("", base)) != base:
            for ending in {suffix} | suffixes_of(plain + number):
                yield from _spellings(plain + ending, number)
                yield from _spellings(plain + number + ending, "")
            yield f"{plain}{number}.json"
            base = plain


def without_ending(name: str, is_media: Callable[[str], bool]) -> str:
    """Without ".supplemental-metadata", in whatever language and at whatever length it was cut."""
    parts = _PARTS.fullmatch(name)
    ended = parts and is_media(parts[1]) and not is_media(f"{parts[1]}.{parts[2]}")
    return parts[1] + parts[3] if parts and ended else name


def _numberings(stem: str) -> list[tuple[str, str]]:
    """Its "(1)" may be Google's, or part of the name."""
    numbered = _NUMBERED.fullmatch(stem)
    assert numbered
    return [(stem, ""), (numbered[1], numbered[2])] if numbered[2] else [(stem, "")]


def _spellings(photo: str, number: str) -> Iterator[str]:
    for whole in photo, photo + _ENDING:
        yield f"{whole}{number}.json"
        yield f"{whole[:_LENGTH]}{number}.json"
