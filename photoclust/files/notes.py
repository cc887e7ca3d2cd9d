"""What other organisers note about a photo: in a file for the whole folder, or in a subfolder."""

import gzip
import os
import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree import ElementTree

from photoclust.files import exif
from photoclust.files.companions import folded, is_media
from photoclust.files.sidecars import MOST_SIDECAR_BYTES, read_xmp_sidecar
from photoclust.files.statements import Extra, Said
from photoclust.logs import log

_BY_LINE = (".ini", ".ion", ".bbs", ".txt", ".csv", ".tsv", ".md")
_DOCUMENTS = (".xml", ".json", ".yaml", ".yml", ".toml", ".bridgelabelsandratings")
_SECTION = re.compile(rb"^\[([^\r\n]+)\][ \t\r]*$", re.MULTILINE)
_PICASA_BOOKKEEPING = re.compile(rb"backuphash|originhash|moddate|width|height|iidlist.*|bktag.*")
_ENDING = re.compile(rb"\.[A-Za-z]\w{1,3}\b")
_CHECKSUM = re.compile(rb"[0-9a-fA-F]{32,}")
_NOT_BEFORE_A_NAME = re.compile(rb"([\w-]|(?<!\.)[/\\])\Z")  # a longer name, or another folder's
_LONGEST_LINE = 10_000
_PICASA_KINDS = {
    **{b"star": Extra.RATING, b"faces": Extra.REGIONS, b"geotag": Extra.GPS},
    **dict.fromkeys([b"filters", b"crop", b"rotate", b"redo"], Extra.HISTORY),
}
_GTHUMB_TEXTS = {
    **{"caption": "dc:title", "note": "dc:description", "category": "dc:subject"},
    "place": "Iptc4xmpCore:Location",
}
_DEEPER = ("captureone",)  # its notes are in a folder for each version
_THUMBNAIL_FOLDERS = ("@eadir", ".@__thumb", ".thumbnails", ".appledouble", "cache", "__macosx")


class Note(NamedTuple):
    source: str  # the file's path within the photo's folder
    said: Said


class Notes:
    """Answers for any number of photos, and reads each folder once."""

    def __init__(self) -> None:
        self._folders: dict[str, _Folder] = {}

    def of(self, path: str) -> list[Note]:
        parent, name = os.path.split(path)
        if parent not in self._folders:
            self._folders[parent] = _Folder(parent)
        return self._folders[parent].notes(folded(name))


class _Folder:
    def __init__(self, path: str) -> None:
        self._path = path
        entries = _entries(path)
        self._names = {folded(entry.name) for entry in entries if is_media(entry.name)}
        self._stems = {name.partition(".")[0] for name in self._names}
        self._lengths = sorted({len(os.fsencode(name)) for name in self._names}, reverse=True)
        self._shared: dict[str, dict[str, Said]] = {}  # by photo, then by the file that says it
        self._own: dict[str, list[str]] = {}  # by photo
        for entry in entries:
            name = folded(entry.name)
            if entry.is_dir(follow_symlinks=False):
                self._list_notes(entry)
            elif name.endswith(_BY_LINE + _DOCUMENTS) and not self._is_companion(name):
                self._read_shared(entry.name)

    def notes(self, name: str) -> list[Note]:
        shared = [Note(*note) for note in self._shared.get(name, {}).items()]
        return shared + [Note(own, self._read_own(own)) for own in self._own.get(name, ())]

    def _is_companion(self, name: str) -> bool:
        return name.partition(".")[0] in self._stems or _is_takeout_name(name)

    def _list_notes(self, folder: os.DirEntry[str]) -> None:
        """Files named as a photo here with one more ending, unless their own photo is there."""
        if folded(folder.name) in _THUMBNAIL_FOLDERS:
            return
        entries = _entries(folder.path)
        there = {folded(entry.name) for entry in entries}
        for entry in entries:
            name = folded(entry.name)
            if folded(folder.name) in _DEEPER and entry.is_dir(follow_symlinks=False):
                self._list_notes(entry)
            elif not is_media(name):
                for photo in (name[:at] for at, letter in enumerate(name) if letter == "."):
                    if photo in self._names and photo not in there:
                        source = os.path.relpath(entry.path, self._path)
                        self._own.setdefault(photo, []).append(source)

    def _content(self, source: str) -> bytes:
        path = os.path.join(self._path, source)
        try:
            if not os.path.isfile(path):
                return b""
            with open(path, "rb") as file:
                return file.read(MOST_SIDECAR_BYTES)
        except OSError as error:
            log.warning("The notes in %s cannot be read: %s", path, error)
            return b""

    def _read_own(self, source: str) -> Said:
        content = self._content(source)
        if folded(source).endswith(".xmp"):
            return read_xmp_sidecar(content)
        said = Said()
        if not _read_gthumb(said, content):
            said.add_data(Extra.FIELDS, content, "note")
        return said

    def _read_shared(self, source: str) -> None:
        content = self._content(source)
        if content.startswith((b"\xff\xfe", b"\xfe\xff")):
            content = content.decode("utf-16", "replace").encode()
        content = content.removeprefix(b"\xef\xbb\xbf")

        def said(name: str) -> Said:
            return self._shared.setdefault(name, {}).setdefault(source, Said())

        if folded(source).endswith(_DOCUMENTS):  # where one photo's part ends is not known
            whole = zlib.crc32(content).to_bytes(4)
            for name in {name for name, _ in self._mentions(content)}:
                said(name).add(Extra.FIELDS, "note", whole, os.fsencode(name))
            return
        sections = _SECTION.split(content) if folded(source).endswith(".ini") else [content]
        lines = sections[0].splitlines()
        for title, body in zip(sections[1::2], sections[2::2], strict=True):
            if names := [name for name, rest in self._mentions(title) if not rest]:
                _read_section(said(names[0]), body)
            else:
                lines += body.splitlines()
        for line in lines:
            for name, rest in self._mentions(line):
                if folded(source).endswith((".ion", ".bbs")):
                    said(name).add_text("dc:description", rest.removeprefix(b'""'))
                elif not _CHECKSUM.fullmatch(rest.strip(b" *\t./")):
                    said(name).add(Extra.FIELDS, "note", rest.strip() or os.fsencode(source))

    def _mentions(self, text: bytes) -> Iterator[tuple[str, bytes]]:
        """Each photo that is named in it, and up to a long line of the text around the name."""
        for ending in _ENDING.finditer(text):
            end = ending.end()
            for start in (end - length for length in self._lengths if length <= end):
                name = folded(text[start:end].decode(errors="replace"))
                if name in self._names and not _NOT_BEFORE_A_NAME.search(
                    text, max(0, start - 1), start
                ):
                    yield (
                        name,
                        text[max(0, start - _LONGEST_LINE) : start]
                        + text[end : end + _LONGEST_LINE],
                    )
                    break


def _is_takeout_name(name: str) -> bool:
    return name.endswith(".json") and any(is_media(f"x.{part}") for part in name.split(".")[1:-1])


def _entries(path: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(path) as entries:
            return sorted(entries, key=lambda entry: entry.name)
    except OSError as error:
        log.info("No notes can be read in %s: %s", path, error)
        return []


def _read_section(said: Said, body: bytes) -> None:
    """Of Picasa's file, or another that has a section for each photo."""
    for key, _, value in (line.strip().partition(b"=") for line in body.splitlines()):
        key = key.strip().lower()
        if key == b"caption":
            said.add_text("dc:description", value)
        elif key == b"keywords":
            for keyword in value.split(b","):
                said.add_text("dc:subject", keyword)
        elif key and not _PICASA_BOOKKEEPING.fullmatch(key) and value != b"rotate(0)":
            said.add(_PICASA_KINDS.get(key, Extra.FIELDS), "note", key, b"=", value.strip())


def _read_gthumb(said: Said, content: bytes) -> bool:
    """Whether it is one of gThumb's comments, which older versions compressed."""
    try:
        root = ElementTree.fromstring(
            gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content
        )
    except (ElementTree.ParseError, OSError, EOFError, zlib.error, ValueError, LookupError):
        return False
    if root.tag.lower() != "comment":
        return False
    for element in root.iter():
        tag, value = element.tag.lower(), (element.text or "").strip() or element.get("value", "")
        if tag in _GTHUMB_TEXTS:
            said.add_text(_GTHUMB_TEXTS[tag], value.encode())
        elif tag == "rating" and value.isdecimal():
            exif.add_rating(said, int(value))
        else:
            said.add_data(Extra.FIELDS, value.encode(), f"note:{tag}")
    return True
