"""What goes into the bundle, where following the imports gives too little or too much."""

from fnmatch import fnmatch
from pathlib import PurePath

IMPORTED_BY_NAME = ["pillow_heif.HeifImagePlugin", "sqlite_utils"]
# Dependencies import these if they happen to be installed.
UNUSED_MODULES = [
    "IPython",
    "PySide6.QtNetwork",
    "PySide6.QtTest",
    "hypothesis",
    "matplotlib",
    "mypy",
    "networkx",
    "pandas",
    "pip",
    "pkg_resources",
    "pytest",
    "readline",
    "setuptools",
    "skimage",
    "tkinter",
]
_UNUSED_FILES = [
    "*libQt6EglF*",
    "*libQt6Network*",
    "PySide6/*translations/*",
    "PySide6/*plugins/egldeviceintegrations/*",
    "PySide6/*plugins/generic/*",
    "PySide6/*plugins/*qpdf.*",
    "PySide6/*plugins/*virtualkeyboard*",
    *(f"PySide6/*plugins/platforms/libq{name}*" for name in ("eglfs", "linuxfb", "vnc")),
    "cv2/data/*.xml",
]
_SYSTEM_FOLDERS = "/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/"
# Python's libraries, and Qt's that a desktop may lack. The others (fonts, GLib, X11, the C++
# runtime) have to be the desktop's own, to fit its drivers and settings.
_SYSTEM_LIBRARIES = [
    *(f"lib{name}.so*" for name in ("bz2", "crypto", "expat", "ffi", "lzma", "sqlite3", "ssl")),
    *(f"libxcb-{name}.so*" for name in ("cursor", "icccm", "image", "keysyms", "*util")),
]


def is_shipped(name: str, source: str) -> bool:
    """For a file that PyInstaller would copy from `source` to `name` in the bundle."""
    if is_system_library(source):
        return any(fnmatch(name, pattern) for pattern in _SYSTEM_LIBRARIES)
    return not any(fnmatch(PurePath(name).as_posix(), pattern) for pattern in _UNUSED_FILES)


def is_system_library(source: str) -> bool:
    return source.startswith(_SYSTEM_FOLDERS) and "python" not in source
