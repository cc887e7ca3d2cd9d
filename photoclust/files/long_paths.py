"""Windows' paths of 260 characters and more.

Windows refuses them unless the process is marked as able to use them, and by itself it marks one
only after an administrator has changed the registry. The mark is not documented, but Go's runtime
sets it in every program. Unlike a prefix on each path, it also serves Qt, SQLite and the decoders.
"""

import os
import re
import sys

WINDOWS_LIMIT = 260  # which the shell, and with it the Recycle Bin, keeps to in any case
_FLAGS_OFFSET, _LONG_PATH_AWARE = 3, 0x80  # in the process environment block
_PREFIX = re.compile(r"^\\\\\?\\(?:(?=[A-Za-z]:)|UNC(\\))")


def without_prefix(path: str) -> str:
    """The usual form of a path that another program has written for the sake of its length."""
    return _PREFIX.sub(r"\1\1", path)


def is_past_limit(path: str | bytes) -> bool:
    return len(os.fsdecode(path).encode("utf-16-le", "surrogatepass")) >= 2 * WINDOWS_LIMIT


if sys.platform == "win32":
    import ctypes

    def allow() -> None:
        find_block = ctypes.WinDLL("ntdll").RtlGetCurrentPeb
        find_block.restype = ctypes.c_void_p
        ctypes.c_uint8.from_address(find_block() + _FLAGS_OFFSET).value |= _LONG_PATH_AWARE
