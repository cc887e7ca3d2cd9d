"""What a file system keeps with a file: extended attributes, and Windows' alternate streams."""

import ctypes
import errno
import os
import re
import struct
import sys
from collections.abc import Iterator

from photoclust.files import exif
from photoclust.files.statements import Extra, Said
from photoclust.logs import log

# Where it was downloaded from, permissions, checksums, and syncing or indexing programs' marks.
_TECHNICAL = re.compile(
    r"(security|system|trusted|btrfs|bcachefs)\..*|xdg\.(origin|referrer)\..*|(xdg\.)?mime_type"
    r"|com\.apple\.(quarantine|provenance|macl|lastuseddate.*|decmpfs|fileprovider.*|cscachefs"
    r"|metadata:(kMDItemWhereFroms|kMDItemDownloadedDate|kMDLabel_.*|com_apple_backup.*))"
    r"|com\.(dropbox|google\.drivefs|microsoft\.onedrive).*|(shatag|checksum|rsync|crtime).*"
    r"|DOSATTRIB|SAMBA_PAI|Zone\.Identifier|SmartScreen|encryptable|OECustomProperty|KAVICHS"
    r"|\{4c8cc155-6c1e-11d1-8e41-00c04fb9386d\}",
    re.IGNORECASE,
)
_FINDER_INFO = "com.apple.FinderInfo"
_FINDER_FLAGS = {_FINDER_INFO: 9, "AFP_AfpInfo": 25}  # the byte that holds the colour label
_APPLE_DOUBLE = b"\0\5\x16\7"
_FINDER_ENTRY, _RESOURCE_ENTRY = 9, 2
_BLANK_FORK = b"This resource fork intentionally left blank"


def read_attributes(path: str) -> Said:
    said = Said()
    try:
        for name, value in (*_attributes(path), *_apple_double(path)):
            _read(said, name, value)
    except (OSError, struct.error) as error:
        if getattr(error, "errno", None) not in (errno.ENOTSUP, errno.ENOENT):
            log.warning("The attributes of %s cannot be read: %s", path, error)
            said.add(Extra.UNREAD, "attributes", os.fsencode(path))
    return said


def keeps_attributes(original: str, copy: str) -> bool:
    """The copy has the tags and comments that the file system holds for the original."""
    marks = read_attributes(original).marks()
    return not marks or marks == read_attributes(copy).marks()


def _read(said: Said, name: str, value: bytes) -> None:
    # As Linux and Samba name what other systems wrote
    name = name.removeprefix("user.").removeprefix("DosStream.").removesuffix(":$DATA")
    if name == "xdg.tags":
        for tag in value.split(b","):
            said.add_text("dc:subject", tag)
    elif name == "xdg.comment":
        said.add_text("dc:description", value)
    elif name == "baloo.rating" and value.isdigit() and int(value) % 2 == 0:
        exif.add_rating(said, int(value) / 2)
    elif name in _FINDER_FLAGS:
        flags = int.from_bytes(value[_FINDER_FLAGS[name] :][:1])
        said.add_data(Extra.LABEL, bytes([flags & 0x0E]), _FINDER_INFO)
    elif not _TECHNICAL.fullmatch(name) and _BLANK_FORK not in value[:64]:
        kind = Extra.KEYWORDS if name.endswith("Tags") else Extra.FIELDS
        said.add_data(Extra.CAPTION if name.endswith("Comment") else kind, value, f"attr:{name}")


def _apple_double(path: str) -> Iterator[tuple[str, bytes]]:
    """On a drive that has no attributes, macOS keeps them in a file named `._NAME`."""
    folder, name = os.path.split(path)
    if not os.path.isfile(double := os.path.join(folder, f"._{name}")):
        return
    with open(double, "rb") as file:
        data = file.read()
    if not data.startswith(_APPLE_DOUBLE):
        return
    for kind, start, length in struct.iter_unpack(
        ">III", data[26:][: 12 * int.from_bytes(data[24:26])]
    ):
        if kind == _RESOURCE_ENTRY:
            yield "com.apple.ResourceFork", data[start : start + length]
        elif kind == _FINDER_ENTRY:
            yield _FINDER_INFO, data[start : start + 32]
            if data.startswith(b"ATTR", start + 34):
                position = start + 70
                for _ in range(int.from_bytes(data[position - 2 : position])):
                    at, size, _, letters = struct.unpack_from(">IIHB", data, position)
                    key = data[position + 11 : position + 10 + letters]
                    yield key.decode(errors="replace"), data[at : at + size]
                    position += (11 + letters + 3) // 4 * 4


if sys.platform == "win32":
    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.FindFirstStreamW.restype = ctypes.c_void_p
    _NO_HANDLE = ctypes.c_void_p(-1).value
    # The end of the list, and the ways in which drives and shares say that they have no streams
    _NO_MORE = 38, 1, 50, 87, 120, 124

    class _Stream(ctypes.Structure):
        _fields_ = (("size", ctypes.c_longlong), ("name", ctypes.c_wchar * 296))

    def _attributes(path: str) -> Iterator[tuple[str, bytes]]:
        stream, names = _Stream(), []
        search = ctypes.c_void_p(_kernel.FindFirstStreamW(path, 0, ctypes.byref(stream), 0))
        found = opened = search.value != _NO_HANDLE
        while found:
            names.append(stream.name)
            found = _kernel.FindNextStreamW(search, ctypes.byref(stream))
        code = ctypes.get_last_error()
        if opened:
            _kernel.FindClose(search)
        if code not in _NO_MORE:  # a failure must not pass for a file without streams
            raise ctypes.WinError(code)
        for name in names:
            if name != "::$DATA":  # the file's content
                with open(path + name, "rb") as file:
                    yield name[1:], file.read()

elif sys.platform == "darwin":
    _system = ctypes.CDLL(None, use_errno=True)
    _system.listxattr.restype = _system.getxattr.restype = ctypes.c_ssize_t

    def _attributes(path: str) -> Iterator[tuple[str, bytes]]:
        def fetch(function: str, before: tuple[bytes, ...], after: tuple[int, ...]) -> bytes:
            call = getattr(_system, function)
            buffer = ctypes.create_string_buffer(
                max(1, call(*before, None, ctypes.c_size_t(), *after))
            )
            size = call(*before, buffer, ctypes.c_size_t(len(buffer)), *after)
            if size < 0:
                raise OSError(code := ctypes.get_errno(), os.strerror(code))
            return buffer.raw[:size]

        file = os.fsencode(path)
        for key in filter(None, fetch("listxattr", (file,), (0,)).split(b"\0")):
            if not _TECHNICAL.fullmatch(name := os.fsdecode(key)):  # some may not be read
                yield name, fetch("getxattr", (file, key), (0, 0))

else:

    def _attributes(path: str) -> Iterator[tuple[str, bytes]]:
        try:
            names = os.listxattr(path)
        except OSError as error:
            if error.errno != errno.ENOTSUP:
                raise
            return
        for name in names:
            if not _TECHNICAL.fullmatch(name):  # some may not be read
                yield name, os.getxattr(path, name)
