"""Keeps the interpreter from stalling the main thread."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication

# The main thread waits this long for the interpreter after many a Qt call, if another thread is
# busy. Python's 5 ms adds up to whole frames.
SWITCH_SECONDS = 0.0002
COLLECT_MS = 250


@contextmanager
def smooth_interpreter() -> Iterator[None]:
    """Collect garbage on the main thread only, and fully only while the user is elsewhere.

    A full collection visits every photo of the library, and one that happens to run on a worker
    would destroy Qt objects there.
    """
    was_active = True

    def collect() -> None:
        nonlocal was_active
        active = QGuiApplication.applicationState() == Qt.ApplicationState.ApplicationActive
        gc.collect(2 if was_active and not active else 1)
        was_active = active

    interval = sys.getswitchinterval()
    timer = QTimer(interval=COLLECT_MS)
    timer.timeout.connect(collect)
    timer.start()
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.disable()
    # What exists once the event loop starts is there to stay, and takes a few frames to visit.
    QTimer.singleShot(0, timer, gc.freeze)
    try:
        yield
    finally:
        timer.stop()
        gc.unfreeze()
        gc.enable()
        sys.setswitchinterval(interval)
