"""Nothing goes wrong in silence: every uncaught error is logged and shown."""

import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from photoclust.errors import PhotoclustError
from photoclust.gui.widgets.dialogs import message
from photoclust.gui.wording import printable
from photoclust.logs import LOG_NAME, log, logging_to


class Failures(QObject):
    _raised = Signal(object)

    def __init__(self, window: QWidget, library: Path) -> None:
        super().__init__(window)
        self._window, self._log_path = window, library / LOG_NAME
        self._dialog: QMessageBox | None = None
        self._seen: set[str] = set()
        self._raised.connect(self._show, Qt.ConnectionType.QueuedConnection)

    @contextmanager
    def catching(self) -> Iterator[None]:
        hooks = sys.excepthook, threading.excepthook
        sys.excepthook = lambda kind, error, trace: self._report(error)
        threading.excepthook = lambda details: self._report(details.exc_value)
        try:
            with logging_to(self._log_path.parent):
                yield
        finally:
            sys.excepthook, threading.excepthook = hooks

    def _report(self, error: BaseException | None) -> None:
        log.error("%s", error, exc_info=error)
        self._raised.emit(error)

    def _show(self, error: BaseException) -> None:
        if isinstance(error, PhotoclustError):
            message(self._window, "That could not be done", str(error)).open()
            return
        # A fault in painting or in a timer recurs, and must not bury the window in dialogs.
        details = "".join(traceback.format_exception(error))
        if self._dialog or details in self._seen:
            return
        self._seen.add(details)
        self._dialog = message(
            self._window,
            "Something went wrong",
            f"photoclust ran into an unexpected error. The details are saved in {self._log_path}.",
        )
        self._dialog.setDetailedText("\n".join(map(printable, details.splitlines())))
        self._dialog.finished.connect(self._dismissed)
        self._dialog.open()

    def _dismissed(self) -> None:
        self._dialog = None
