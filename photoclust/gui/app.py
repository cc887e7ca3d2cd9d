"""Starts the application."""

import os
import signal
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from photoclust.errors import PhotoclustError
from photoclust.gui.assembly import open_window
from photoclust.gui.failures import Failures
from photoclust.gui.look.theme import Theme
from photoclust.gui.smoothness import smooth_interpreter
from photoclust.gui.widgets.dialogs import message
from photoclust.library.api import Library


def run(folders: list[str], library: Path | None) -> int:
    """Open the window on a library, scan `folders` into it, and return the exit status."""
    app = QApplication.instance() or QApplication(sys.argv[:1])
    QApplication.setApplicationName("photoclust")
    QApplication.setDesktopFileName("photoclust")
    try:
        opened = Library(library)
    except (PhotoclustError, OSError) as error:
        # Started from a desktop icon, there is no terminal to read this in.
        Theme("system", app)
        message(None, "The library could not be opened", str(error)).exec()
        raise
    with opened, smooth_interpreter():
        window = open_window(opened, [os.path.abspath(folder) for folder in folders])
        signal.signal(signal.SIGINT, lambda number, frame: app.quit())
        with Failures(window, opened.path).catching():
            try:
                return app.exec()
            finally:
                window.workspace.close()
