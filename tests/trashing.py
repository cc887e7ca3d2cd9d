"""A trash of the test's own, and a view of a folder that shows any change."""

import os
import sys

import pytest

from photoclust.files import trash


@pytest.fixture(autouse=True)
def own_trash(tmp_path_factory, monkeypatch):
    """The folder that trashed files go to."""
    data = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("XDG_DATA_HOME", str(data))
    if sys.platform != "linux":  # there the system's trash cannot be redirected
        without_trash(monkeypatch)
    return data / "Trash" / "files"


needs_trash = pytest.mark.skipif(sys.platform != "linux", reason="would use the real trash")


def without_trash(monkeypatch):
    monkeypatch.setattr(trash, "_to_system_trash", lambda path: None)


def snapshot(folder):
    """Each entry by its relative path: a file's bytes, date and inode, or a link's target."""
    found = {}
    for parent, folders, files in os.walk(folder):
        for path in (os.path.join(parent, name) for name in folders + files):
            status, name = os.lstat(path), os.path.relpath(path, folder).replace(os.sep, "/")
            if os.path.islink(path):
                found[name] = os.readlink(path)
            elif os.path.isdir(path):
                found[name] = None
            else:
                with open(path, "rb") as file:
                    found[name] = file.read(), status.st_mtime_ns, status.st_ino, status.st_mode
    return found
