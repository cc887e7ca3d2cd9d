"""The file manager, the video player and the clipboard."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote_to_bytes

from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication

from photoclust.errors import PhotoclustError
from photoclust.files.walking import VIDEO_SUFFIXES, suffix
from photoclust.gui.jobs import Jobs

REPLY_MS = 5000
_PLAYABLE = VIDEO_SUFFIXES | set(b".asf .f4v .lrv .mod .mp .ogg .rm .ts".split())


def show_in_folder(jobs: Jobs, path: str) -> None:
    """Open the file manager with `path` selected, or failing that, at its folder."""

    def finish(selected: bool) -> None:
        if not selected and not QDesktopServices.openUrl(_url(os.path.dirname(path))):
            raise PhotoclustError(f"No file manager could be opened. The file is at {path}")

    jobs.start(lambda: _select_in_file_manager(path), finish)


def play(jobs: Jobs, path: str) -> None:
    """In the system's player."""
    name = os.path.basename(path)
    # The system goes by the ending, and would run a video that is named as a program.
    if suffix(os.fsencode(name)) not in _PLAYABLE:
        raise PhotoclustError(f"{name} is a video, but your player needs a name that says so")

    def finish(_: None) -> None:
        if not QDesktopServices.openUrl(_url(path)):
            raise PhotoclustError(f"No video player could be opened. The file is at {path}")

    jobs.start(lambda: _check_present(path), finish)


def copy_files(paths: list[str]) -> None:
    """A file manager pastes the files, and a text editor their paths."""
    data = QMimeData()
    data.setUrls([_url(path) for path in paths])
    data.setText("\n".join(paths))
    QGuiApplication.clipboard().setMimeData(data)


def local_paths(data: QMimeData) -> list[str]:
    urls = [url for url in data.urls() if url.isLocalFile()]
    if sys.platform == "win32":
        return [os.path.normpath(url.toLocalFile()) for url in urls]
    # Qt's own conversion garbles names that are not UTF-8.
    encoded = (url.path(QUrl.ComponentFormattingOption.FullyEncoded) for url in urls)
    return [os.path.normpath(os.fsdecode(unquote_to_bytes(path))) for path in encoded]


def _url(path: str) -> QUrl:
    return QUrl.fromEncoded(Path(path).as_uri().encode())


def _check_present(path: str) -> None:
    if not os.path.lexists(path):
        raise PhotoclustError(f"{path} is not there now. Is its drive connected?")


def _select_in_file_manager(path: str) -> bool:
    _check_present(path)
    if sys.platform == "win32":
        subprocess.run(["explorer", "/select,", path], check=False)  # its status means nothing
        return True
    if sys.platform == "darwin":
        command = ["open", "-R", path]
    else:
        service = "org.freedesktop.FileManager1"
        command = ["dbus-send", "--print-reply", f"--reply-timeout={REPLY_MS}", f"--dest={service}"]
        command += ["/org/freedesktop/FileManager1", f"{service}.ShowItems"]
        command += [f"array:string:{Path(path).as_uri()}", "string:"]
    if not shutil.which(command[0]):
        return False
    return subprocess.run(command, capture_output=True, check=False).returncode == 0
