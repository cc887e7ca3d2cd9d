"""The files that belong to a photo: its RAW or JPEG twin, a Live Photo's video, and sidecars."""

import json
import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from photoclust.errors import Unreadable
from photoclust.files.content import digest_of_file
from photoclust.files.walking import PHOTO_SUFFIXES, RAW_SUFFIXES
from photoclust.logs import tolerating


class Kind(StrEnum):
    VIDEO = "Live Photo video"
    XMP = "XMP sidecar"
    AAE = "Apple edits file"
    JSON = "Takeout JSON file"
    SETTINGS = "editor's settings file"
    MEMO = "voice memo"


_KINDS = {
    **dict.fromkeys([".mov", ".mp4", ".mp"], Kind.VIDEO),
    **dict.fromkeys([".pp3", ".dop", ".on1", ".acr", ".arp"], Kind.SETTINGS),
    ".xmp": Kind.XMP,
    ".aae": Kind.AAE,
    ".json": Kind.JSON,
    ".wav": Kind.MEMO,
}
# A Live Photo lasts three seconds. A larger video is a film that happens to share the name.
LIVE_VIDEO_BYTES = 30_000_000
_TAKEOUT_LENGTH = 46  # Google cuts a name to this before it adds "(1)" and ".json"
_TAKEOUT_ENDING = ".supplemental-metadata"
_TAKEOUT_EDIT = re.compile(
    r"-(edited|bearbeitet|bewerkt|edytowane|editado|editat|modificato|modifié|編集済み)$"
)
_NUMBERED = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)
_APPLE_VARIANT = re.compile(r"^img_[eo](?=\d)")  # the edited and the original of IMG_1234
_DARKTABLE_VERSION = re.compile(r"_\d\d(?=\.\w+\.xmp$)")
# These describe Google's copy of the photo, and differ between two albums that hold it.
_TAKEOUT_BOOKKEEPING = frozenset(
    [
        "title",
        "url",
        "imageViews",
        "creationTime",
        "modificationTime",
        "photoLastModifiedTime",
        "googlePhotosOrigin",
    ]
)
_MOST_JSON_BYTES = 1_000_000


class Companion(NamedTuple):
    path: str
    kind: Kind
    size: int
    owners: tuple[str, ...]  # every file that it may belong to


class Companions:
    """Answers for any number of photos, and lists each folder once.

    `listing` gives the sizes of a folder's files by name. By default it asks the disk.
    """

    def __init__(self, listing: Callable[[str], Mapping[str, int]] | None = None) -> None:
        self._listing = listing or _sizes_on_disk
        self._folders: dict[str, _Folder] = {}

    def of(self, path: str) -> list[Companion]:
        """A photo's sidecars and video."""
        return self._folder(path).companions(os.path.basename(path))

    def twins(self, path: str) -> list[str]:
        """For a RAW file the pictures that share its name, and for those the RAW files."""
        folder, name = self._folder(path), os.path.basename(path)
        stem, suffix = os.path.splitext(_folded(name))
        return [
            os.path.join(folder.path, other)
            for other, is_raw in folder.shots.get(stem, ())
            if is_raw != (os.fsencode(suffix) in RAW_SUFFIXES) and other != name
        ]

    def _folder(self, path: str) -> "_Folder":
        parent = os.path.dirname(path)
        if parent not in self._folders:
            self._folders[parent] = _Folder(parent, self._listing(parent))
        return self._folders[parent]


def same_content(first: Companion, second: Companion, *, thorough: bool) -> bool:
    """Nothing is lost with `first` while `second` stays. Only `thorough` reads videos."""
    if first.path == second.path:
        return True
    if first.kind != second.kind or os.path.islink(first.path) or os.path.islink(second.path):
        return False
    if first.kind == Kind.JSON and max(first.size, second.size) <= _MOST_JSON_BYTES:
        with tolerating(
            f"Reading {first.path}", OSError, ValueError, AttributeError, RecursionError
        ):
            return _takeout_facts(first.path) == _takeout_facts(second.path)
    if first.size != second.size or (first.kind == Kind.VIDEO and not thorough):
        return first.size == second.size
    try:
        return digest_of_file(first.path) == digest_of_file(second.path)
    except Unreadable:
        return False


class _Folder:
    def __init__(self, path: str, sizes: Mapping[str, int]) -> None:
        self.path, self._sizes = path, sizes
        self.shots: dict[str, list[tuple[str, bool]]] = {}  # by stem: names, and whether RAW
        self._sidecars: dict[str, list[tuple[str, Kind]]] = {}  # by the name that owners ask for
        self._owners: dict[str, list[str]] = {}  # by a sidecar's name
        others = []
        for name in sorted(sizes):
            folded = _folded(name)
            stem, suffix = os.path.splitext(folded)
            if (kind := _KINDS.get(suffix)) and not self._is_film(name, kind):
                for key in dict.fromkeys([folded, _DARKTABLE_VERSION.sub("", folded)]):
                    self._sidecars.setdefault(key, []).append((name, kind))
                continue
            others.append(name)
            if (ending := os.fsencode(suffix)) in PHOTO_SUFFIXES:
                self.shots.setdefault(stem, []).append((name, ending in RAW_SUFFIXES))
        self._belongings = {name: own for name in others if (own := self._sidecars_of(name))}
        for name, own in self._belongings.items():
            for sidecar in own:
                self._owners.setdefault(sidecar, []).append(os.path.join(path, name))

    def companions(self, name: str) -> list[Companion]:
        return [
            Companion(
                os.path.join(self.path, sidecar),
                kind,
                self._sizes[sidecar],
                tuple(self._owners.get(sidecar, ())),
            )
            for sidecar, kind in self._belongings.get(name, {}).items()
        ]

    def _sidecars_of(self, name: str) -> dict[str, Kind]:
        found = self._named_for(name) if self._sidecars else {}
        for video in [sidecar for sidecar, kind in found.items() if kind == Kind.VIDEO]:
            found |= self._named_for(video)
        return found

    def _named_for(self, name: str) -> dict[str, Kind]:
        keys = _sidecar_names(_folded(name))
        return dict(each for key in keys for each in self._sidecars.get(key, ()))

    def _is_film(self, name: str, kind: Kind) -> bool:
        return kind == Kind.VIDEO and self._sizes[name] > LIVE_VIDEO_BYTES


def _sizes_on_disk(folder: str) -> dict[str, int]:
    sizes = {}
    with tolerating(f"Listing {folder}", OSError), os.scandir(folder) as entries:
        for entry in entries:
            with tolerating(f"Looking at {entry.path}", OSError):
                if entry.is_symlink() or entry.is_file():
                    sizes[entry.name] = entry.stat(follow_symlinks=False).st_size
    return sizes


def _sidecar_names(name: str) -> Iterator[str]:
    stem, suffix = os.path.splitext(name)
    for ending in _KINDS:
        yield stem + ending
        yield name + ending
    yield f"{stem}_hevc.mov"
    if stem.endswith(".mp"):  # a Pixel's motion photo
        yield stem
    if (plain := _APPLE_VARIANT.sub("img_", stem)).startswith("img_"):
        yield f"{plain}.aae"
        yield f"img_o{plain.removeprefix('img_')}.aae"
    numbered = _NUMBERED.fullmatch(stem)
    assert numbered
    for base, number in (stem, ""), (numbered[1], numbered[2] or ""):
        original = _TAKEOUT_EDIT.sub("", base) + suffix
        for whole in original, original + _TAKEOUT_ENDING:
            yield f"{whole}{number}.json"
            yield f"{whole[:_TAKEOUT_LENGTH]}{number}.json"


def _takeout_facts(path: str) -> dict[str, object]:
    facts = json.loads(Path(path).read_bytes())
    return {key: value for key, value in facts.items() if key not in _TAKEOUT_BOOKKEEPING}


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()
