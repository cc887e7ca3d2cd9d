"""What not every system has."""

import ctypes
import os
import re
import sys
import tempfile
from pathlib import Path

import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")


def _makes_symlinks():
    with tempfile.TemporaryDirectory() as folder:
        try:
            Path(folder, "link").symlink_to(folder)
        except OSError:  # on Windows it takes a privilege
            return False
        return Path(folder, "link").is_symlink()  # Wine 8 reports success and makes none


SYMLINKS = _makes_symlinks()
needs_pipes = pytest.mark.skipif(
    not hasattr(os, "mkfifo"), reason="Windows keeps no pipes in folders"
)


@pytest.fixture(autouse=True)
def symlinks_or_skip(monkeypatch):
    def skip(target, link, *_, **__):
        if not os.fsdecode(link).endswith("current"):  # pytest's own, to its temporary folders
            pytest.skip("No symbolic links here")

    if not SYMLINKS:
        monkeypatch.setattr(os, "symlink", skip)


@pytest.fixture
def long_paths_resolve(monkeypatch):
    """Wine 8 cannot resolve a path much past 260 characters. It has no links to resolve, either."""
    if WINE:
        monkeypatch.setattr(os.path, "realpath", lambda path, **_: os.path.abspath(path))


def odd_name(name):
    """As odd as this system allows. A lone surrogate stands for a byte that is not UTF-8."""
    if sys.platform != "linux":
        name = re.sub("[\ud800-\udfff]", "猫", name)
    return re.sub('[<>:"|?*\x00-\x1f]', "'", name) if WINDOWS else name
