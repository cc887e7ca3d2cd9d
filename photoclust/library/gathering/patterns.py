"""The folders that photos are filed in, such as `{year}/{year}-{month}`."""

import os
import re
from functools import cache

from photoclust.errors import PhotoclustError
from photoclust.files.walking import is_ignored
from photoclust.library.duplicates.scanned_files import holds_package
from photoclust.library.organise.naming import folded, safe_name
from photoclust.model import Photo

DEFAULT = "{year}/{year}-{month}"
FIELDS = "year", "month", "day", "camera", "folder", "kind"
MOST_LEVELS = 6
_FIELD = re.compile(r"\{([^{}]*)\}")
_ANY_DATE = {"year": r"\d{4}", "month": r"\d\d", "day": r"\d\d"}


class Pattern:
    """Whatever the pattern and the photo say, the folders lie below, and a scan comes to them."""

    def __init__(self, text: str) -> None:
        levels = [level.strip() for level in re.split(r"[/\\]", text)]
        if len(levels) > 1 and not levels[0]:
            raise PhotoclustError(
                "A pattern names folders inside the destination: drop its first /"
            )
        self._levels = [level for level in levels if level]
        if not 0 < len(self._levels) <= MOST_LEVELS:
            raise PhotoclustError(f"A pattern names 1 to {MOST_LEVELS} folders, as {DEFAULT} does")
        for level in self._levels:
            plain = _FIELD.sub(lambda field: "0" if field[1] in FIELDS else "{", level)
            if "{" in plain or "}" in plain:
                known = ", ".join(f"{{{field}}}" for field in FIELDS)
                raise PhotoclustError(f"{level} holds an unknown field. There are {known}")
            if _name(plain) != plain:
                raise PhotoclustError(f"{level} cannot be the name of a folder on every system")
        self._fields = [field for field in FIELDS if f"{{{field}}}" in text]
        self._filled, self._shapes = cache(self._fill), cache(self._shape)

    def folders(self, photo: Photo) -> tuple[str, ...]:
        """From the top down."""
        return self._filled(tuple(_value(photo, field) for field in self._fields))

    def fits(self, folders: list[str], photo: Photo | None = None) -> bool:
        """They are such as the pattern gives, for this photo's date if one is given, or inside."""
        shapes = self._shapes(photo.date[:10] if photo else None)
        return len(folders) >= len(shapes) and all(
            shape.fullmatch(folded(name)) for shape, name in zip(shapes, folders, strict=False)
        )

    def _fill(self, values: tuple[str, ...]) -> tuple[str, ...]:
        known = dict(zip(self._fields, values, strict=True))
        return tuple(_name(_FIELD.sub(lambda f: known[f[1]], level)) for level in self._levels)

    def _shape(self, day: str | None) -> list[re.Pattern[str]]:
        known = dict(zip(_ANY_DATE, day.split("-"), strict=True)) if day else _ANY_DATE

        def shape(level: str) -> str:
            parts = _FIELD.split(level)
            parts[::2] = [re.escape(folded(text)) for text in parts[::2]]
            parts[1::2] = [known.get(field, ".*") for field in parts[1::2]]
            before, any_text, _ = "".join(parts).partition(".*")  # the rest may have been cut off
            return before + any_text

        return [re.compile(shape(level)) for level in self._levels]


def _value(photo: Photo, field: str) -> str:
    if field == "camera":
        return photo.camera or "Unknown camera"
    if field == "folder":
        return os.path.basename(os.path.dirname(photo.path))
    if field == "kind":
        return "Videos" if photo.kind == "video" else "Photos"
    return photo.date[:10].split("-")[FIELDS.index(field)]


def _name(text: str) -> str:
    name = safe_name(text)
    return f"{name}_" if is_ignored(os.fsencode(name)) or holds_package(name) else name
