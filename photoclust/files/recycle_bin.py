"""Whether Windows' Recycle Bin would keep a file.

Qt stops a deletion that Windows announces as permanent. But a bin that grows past its quota makes
room by deleting its oldest files for good, and those may be a clean-up's own.
"""

import ctypes
import os
import shutil
import sys
import time
from dataclasses import dataclass

from photoclust.files.long_paths import is_past_limit
from photoclust.logs import tolerating

DEFAULT_SHARE = 0.05  # of a drive: the least that Windows gives a bin which has no setting
MARGIN = 0.9  # the bin counts whole clusters, and other programs use it too
FRESH_SECONDS = 30  # asking a full bin for its size takes seconds
_FIXED_DRIVE = 3
_SETTINGS = r"Software\Microsoft\Windows\CurrentVersion\Explorer\BitBucket\Volume"


@dataclass(slots=True)
class _Room:
    left: float  # bytes
    measured: float


_rooms: dict[str, _Room] = {}  # by volume


def takes(path: str) -> bool:
    """If so, the file counts as being in the bin from now on."""
    if is_past_limit(path):
        return False
    volume, now = _volume_of(path), time.monotonic()
    if volume not in _rooms or now - _rooms[volume].measured > FRESH_SECONDS:
        _rooms[volume] = _Room(0, now)
        with tolerating(f"Measuring the Recycle Bin of {volume}", OSError):
            _rooms[volume].left = _room_in_bin(volume)
    room, size = _rooms[volume], os.lstat(path).st_size
    if fits := size < room.left:
        room.left -= size
    return fits


if sys.platform == "win32":
    import winreg

    class _Usage(ctypes.Structure):  # SHQUERYRBINFO
        _fields_ = (
            ("length", ctypes.c_uint32),
            ("bytes", ctypes.c_int64),
            ("files", ctypes.c_int64),
        )

    def _volume_of(path: str) -> str:
        volume = ctypes.create_unicode_buffer(len(path) + 2)
        if not ctypes.windll.kernel32.GetVolumePathNameW(path, volume, len(volume)):
            raise ctypes.WinError()
        return volume.value

    def _room_in_bin(volume: str) -> float:
        usage = _Usage(ctypes.sizeof(_Usage))
        fixed = ctypes.windll.kernel32.GetDriveTypeW(volume) == _FIXED_DRIVE
        if not fixed or ctypes.windll.shell32.SHQueryRecycleBinW(volume, ctypes.byref(usage)):
            return 0
        return MARGIN * _quota(volume) - usage.bytes

    def _quota(volume: str) -> float:
        name = ctypes.create_unicode_buffer(64)  # ends in the volume's GUID, in braces
        if not ctypes.windll.kernel32.GetVolumeNameForVolumeMountPointW(volume, name, len(name)):
            raise ctypes.WinError()
        guid = name.value.partition("Volume")[2].rstrip(os.sep)
        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, os.path.join(_SETTINGS, guid)) as key:
                switched_off = winreg.QueryValueEx(key, "NukeOnDelete")[0]
                return 0 if switched_off else winreg.QueryValueEx(key, "MaxCapacity")[0] * 2**20
        except FileNotFoundError:
            return DEFAULT_SHARE * shutil.disk_usage(volume).total

else:

    def _volume_of(path: str) -> str:
        raise NotImplementedError

    def _room_in_bin(volume: str) -> float:
        raise NotImplementedError
