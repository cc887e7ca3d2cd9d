"""The files that belong to a photo: its RAW or JPEG twin, a Live Photo's video, and sidecars."""

import os
import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from photoclust.errors import Unreadable
from photoclust.files import takeout_names
from photoclust.files.content import digest_of_file
from photoclust.files.video_boxes import stated_seconds
from photoclust.files.walking import PHOTO_SUFFIXES, RAW_SUFFIXES, VIDEO_SUFFIXES
from photoclust.logs import tolerating


class Kind(StrEnum):
    VIDEO = "Live Photo video"
    XMP = "XMP sidecar"
    AAE = "Apple edits file"
    JSON = "Takeout JSON file"
    SETTINGS = "editor's settings file"
    MEMO = "voice memo"
    NAMESAKE = "file of the same name"  # may be a work of its own, so it never moves along


_KINDS = {
    **dict.fromkeys([".mov", ".mp4", ".mp"], Kind.VIDEO),
    **dict.fromkeys([".pp3", ".dop", ".on1", ".acr", ".arp"], Kind.SETTINGS),
    ".xmp": Kind.XMP,
    ".aae": Kind.AAE,
    ".json": Kind.JSON,
    ".wav": Kind.MEMO,
}
# A Live Photo lasts three seconds. A larger or longer video is a film that shares the name.
LIVE_VIDEO_BYTES = 30_000_000
LIVE_VIDEO_SECONDS = 6
_RAW_ENDINGS = tuple(map(os.fsdecode, RAW_SUFFIXES))
_APPLE_VARIANT = re.compile(r"^img_[eo](?=\d)")  # the edited and the original of IMG_1234
_DARKTABLE_VERSION = re.compile(r"_\d\d(?=\.\w+\.xmp$)")
# What phones add to a shot's name: a mark of motion, and a number where names collide.
_MOTION = re.compile(r"\.mp(?=$|[~(])|_hevc(?=$|\()")
_CLIP_NUMBER = re.compile(r"(?: ?\(\d+\)|[-_~ ]\d\d?)$")
_PIXEL_CLIP = re.compile(r"\.mp~\d+")
# Editors' documents are photos by their ending, but hold work that no copy of the picture has.
_DOCUMENTS = (".psd", ".psb", ".xcf")
# Unfinished or spare copies of the photo itself, thumbnails, and checksums
_LEFTOVERS = re.compile(
    r"\.(tmp|temp|part|partial|crdownload|download|bak|old|orig|thm|md5|sha\d+|sfv|icloud"
    r"|identifier|\w+_original|.*~)"
)


class Companion(NamedTuple):
    path: str
    kind: Kind
    size: int
    owners: tuple[str, ...]  # every file that it may belong to


class Companions:
    """Answers for any number of photos, and lists each folder once.

    `listing` gives the sizes of a folder's files by name. By default it asks the disk, and so
    does `is_long`, which tells a small film from a Live Photo's clip.
    """

    def __init__(
        self,
        listing: Callable[[str], Mapping[str, int]] | None = None,
        is_long: Callable[[str], bool] | None = None,
    ) -> None:
        self._listing = listing or _sizes_on_disk
        self._is_long = is_long or ((lambda _: False) if listing else outlasts_a_clip)
        self._folders: dict[str, _Folder] = {}

    def of(self, path: str) -> list[Companion]:
        """A photo's or a film's sidecars and namesakes, and a photo's clip."""
        folder, name = self._locate(path)
        return folder.companions(name)

    def twins(self, path: str) -> list[str]:
        """For a RAW file the pictures that share its name, and for those the RAW files."""
        folder, name = self._locate(path)
        if not folder.has_raw and not name.lower().endswith(_RAW_ENDINGS):
            return []
        stem, suffix = os.path.splitext(folded(name))
        return [
            os.path.join(folder.path, other)
            for other, is_raw in folder.shots.get(stem, ())
            if is_raw != (os.fsencode(suffix) in RAW_SUFFIXES) and other != name
        ]

    def _locate(self, path: str) -> tuple["_Folder", str]:
        parent, name = os.path.split(path)
        if parent not in self._folders:
            self._folders[parent] = _Folder(parent, self._listing(parent), self._is_long)
        return self._folders[parent], name


def same_content(first: Companion, second: Companion, *, thorough: bool) -> bool:
    """Nothing is lost with `first` while `second` stays. Only `thorough` reads large kinds."""
    if first.path == second.path:
        return True
    if first.kind != second.kind or os.path.islink(first.path) or os.path.islink(second.path):
        return False
    if first.size != second.size or (first.kind in (Kind.VIDEO, Kind.NAMESAKE) and not thorough):
        return first.size == second.size
    try:
        return digest_of_file(first.path) == digest_of_file(second.path)
    except Unreadable:
        return False


def may_be_clip(name: str) -> bool:
    return _kind_of(os.path.splitext(name)[1].lower()) == Kind.VIDEO


def outlasts_a_clip(path: str) -> bool:
    return (stated_seconds(path) or 0) > LIVE_VIDEO_SECONDS


def without_clip_number(stem: str) -> str:
    """The stem of the photo that a short video with this one is given to, for want of its own."""
    return _CLIP_NUMBER.sub("", stem)


def is_media(name: str) -> bool:
    """By its ending, a photo or a video."""
    suffix = os.fsencode(os.path.splitext(name)[1].lower())
    return suffix in PHOTO_SUFFIXES or suffix in VIDEO_SUFFIXES


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


class _Folder:
    def __init__(self, path: str, sizes: Mapping[str, int], is_long: Callable[[str], bool]) -> None:
        self.path, self._sizes = path, sizes
        self._is_long = cache(lambda name: is_long(os.path.join(path, name)))
        self._films: dict[str, list[str]] = {}  # by stem: the videos that are no clips
        self.shots: dict[str, list[tuple[str, bool]]] = {}  # by stem: names, and whether RAW
        self._sidecars: dict[str, list[tuple[str, Kind]]] = {}  # by the name that owners ask for
        self._owners: dict[str, list[str]] = {}  # by a companion's name
        self._belongings: dict[str, dict[str, Kind]] = {}  # by an owner's name
        others, loose = [], {}
        for name in sorted(sizes):
            plain = folded(name)
            stem, suffix = os.path.splitext(plain)
            kind = _kind_of(suffix)
            if kind and not (kind == Kind.VIDEO and sizes[name] > LIVE_VIDEO_BYTES):
                keys = (
                    plain,
                    _DARKTABLE_VERSION.sub("", plain),
                    takeout_names.without_ending(plain, is_media),
                )
                for key in dict.fromkeys(keys):
                    self._sidecars.setdefault(key, []).append((name, kind))
                loose[name] = kind
                continue
            others.append(name)
            if is_photo := (ending := os.fsencode(suffix)) in PHOTO_SUFFIXES:
                self.shots.setdefault(stem, []).append((name, ending in RAW_SUFFIXES))
            if suffix in _DOCUMENTS or not (is_photo or _LEFTOVERS.fullmatch(suffix)):
                loose[name] = Kind.NAMESAKE
        self.has_raw = any(is_raw for own in self.shots.values() for _, is_raw in own)
        present = {key[key.rfind(".") :] for key in self._sidecars}
        self._endings = [ending for ending in _KINDS if ending in present]
        for name in others if self._sidecars else ():
            for sidecar, kind in self._named_for(name).items():
                self._give(name, sidecar, kind)
        self._give_clips([name for name, kind in loose.items() if kind == Kind.VIDEO])
        for name in loose:
            stem, suffix = os.path.splitext(folded(name))
            if os.fsencode(suffix) in VIDEO_SUFFIXES and name not in self._owners:
                self._films.setdefault(stem, []).append(name)
                for sidecar, kind in self._named_for(name).items():
                    self._give(name, sidecar, kind)
        for name, kind in loose.items():
            if name not in self._owners and not name.endswith(").json"):  # another photo's
                self._give_by_stem(name, Kind.NAMESAKE if kind == Kind.VIDEO else kind)

    def companions(self, name: str) -> list[Companion]:
        return [
            Companion(
                os.path.join(self.path, sidecar),
                kind,
                self._sizes[sidecar],
                tuple(self._owners[sidecar]),
            )
            for sidecar, kind in self._belongings.get(name, {}).items()
        ]

    def _give(self, owner: str, name: str, kind: Kind) -> None:
        own = self._belongings.setdefault(owner, {})
        if name in own or name == owner:
            return
        if kind == Kind.VIDEO and (not _is_photo(owner) or self._is_long(name)):
            return
        own[name] = kind
        itself = [os.path.join(self.path, name)] if kind == Kind.NAMESAKE else []
        self._owners.setdefault(name, itself).append(os.path.join(self.path, owner))
        if kind == Kind.VIDEO:
            for sidecar, its_kind in self._named_for(name).items():
                self._give(owner, sidecar, its_kind)

    def _named_for(self, name: str) -> dict[str, Kind]:
        def find(keys: Iterator[str]) -> dict[str, Kind]:
            return dict([each for key in keys for each in self._sidecars.get(key, ())])

        found = find(_sidecar_names(plain := folded(name), self._endings))
        if ".json" not in self._endings or Kind.JSON in found.values():
            return found
        return found | find(takeout_names.of_unedited(plain, self._suffixes_of))

    def _suffixes_of(self, stem: str) -> set[str]:
        return {os.path.splitext(folded(name))[1] for name, _ in self.shots.get(stem, ())}

    def _give_clips(self, clips: list[str]) -> None:
        """Each to the shot with its number, or else to the one without."""
        shots: dict[str, list[str]] = {}
        for stem, own in self.shots.items() if clips else ():
            shots.setdefault(_MOTION.sub("", stem), []).extend(name for name, _ in own)
        for clip in clips:
            stem, suffix = os.path.splitext(folded(clip))
            shot = _MOTION.sub("", stem + suffix if _PIXEL_CLIP.fullmatch(suffix) else stem)
            for owner in shots.get(shot) or shots.get(without_clip_number(shot), []):
                self._give(owner, clip, Kind.VIDEO)

    def _give_by_stem(self, name: str, kind: Kind) -> None:
        """To the photo whose name or stem is the longest start of this one's, up to a dot."""
        start = folded(name)
        while start:
            shorter = start.rpartition(".")[0]
            named = [photo for photo, _ in self.shots.get(shorter, ()) if folded(photo) == start]
            owners = {*named} - {name} or {photo for photo, _ in self.shots.get(start, ())}
            if not is_media(name):
                owners.update(self._films.get(start, ()))
            for owner in sorted(owners):
                self._give(owner, name, kind)
            start = "" if owners else shorter


def _kind_of(suffix: str) -> Kind | None:
    return Kind.VIDEO if _PIXEL_CLIP.fullmatch(suffix) else _KINDS.get(suffix)


def _is_photo(name: str) -> bool:
    return os.fsencode(os.path.splitext(name)[1].lower()) in PHOTO_SUFFIXES


def _sizes_on_disk(folder: str) -> dict[str, int]:
    sizes = {}
    with tolerating(f"Listing {folder}", OSError), os.scandir(folder) as entries:
        for entry in entries:
            with tolerating(f"Looking at {entry.path}", OSError):
                if entry.is_symlink() or entry.is_file():
                    sizes[entry.name] = entry.stat(follow_symlinks=False).st_size
    return sizes


def _sidecar_names(name: str, endings: Collection[str]) -> Iterator[str]:
    """Only with the `endings` that the folder has, which in most are few."""
    stem = os.path.splitext(name)[0]
    for ending in endings:
        yield stem + ending
        yield name + ending
    if ".aae" in endings and (plain := _APPLE_VARIANT.sub("img_", stem)).startswith("img_"):
        yield f"{plain}.aae"
        yield f"img_o{plain.removeprefix('img_')}.aae"
    if ".json" in endings:
        yield from takeout_names.own(name)
