"""Notices that the library's folders have changed, so that they can be scanned again."""

import math
import os
import queue
import sys
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from photoclust.files.volumes import is_remote
from photoclust.logs import log

QUIET_SECONDS = 2.0  # an import from a card is one change, not hundreds
PATIENCE_SECONDS = 60.0  # but a folder that never goes quiet is still reported
UNWATCHED_SECONDS = 300.0  # how often to report a folder that the system refuses to watch
# And one whose watch can miss changes without a sign: those that another computer makes on a
# network drive, and on macOS those that the system drops, which watchdog does not pass on.
UNSURE_SECONDS = 3600.0
# Not opening or closing: a scan does that itself.
CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,  # a new date, or a placeholder that has been downloaded
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,  # the system's buffer has overflowed
]


class FolderWatcher(events.FileSystemEventHandler):
    """Calls `on_change`, on a thread of its own, once changes have settled.

    A drive that is plugged in or out counts as a change. Nothing under `ignore` does.
    """

    def __init__(
        self, on_change: Callable[[], object], ignore: Path, quiet: float = QUIET_SECONDS
    ) -> None:
        self._on_change, self._quiet = on_change, quiet
        self._ignored = os.path.join(os.path.realpath(ignore), "")
        self._folders: tuple[str, ...] = ()
        self._last_event = 0.0
        self._due: float | None = None
        self._closed = threading.Event()
        self.watching: dict[str, tuple[int, int] | None] = {}
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self._thread.start()

    def watch(self, folders: Iterable[str]) -> None:
        """Watch these instead. Returns at once: setting up walks every subfolder."""
        self._folders = tuple(folders)

    def close(self) -> None:
        self._closed.set()
        self._thread.join(self._quiet)  # a dead network drive may hold it for minutes

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if not os.path.join(os.fsdecode(event.src_path), "").startswith(self._ignored):
            self._note_change()

    def _note_change(self) -> None:
        self._last_event = time.monotonic()
        self._due = self._due or self._last_event + PATIENCE_SECONDS

    def _run(self) -> None:
        observer = _new_observer()
        observer.start()
        interval, reported = math.inf, time.monotonic()
        while not self._closed.wait(self._quiet / 4):
            present = {folder: _identity(folder) for folder in self._folders}
            # A folder that is deleted ends its watch, and a new one may get the same number.
            ended = not all(emitter.is_alive() for emitter in observer.emitters)
            if ended or present != self.watching:
                if ended or any(
                    self.watching.get(path, now) != now for path, now in present.items()
                ):
                    self._note_change()
                interval = self._schedule(observer, [path for path in present if present[path]])
                self.watching = present
            now = time.monotonic()
            settled = self._due and now >= min(self._due, self._last_event + self._quiet)
            if settled or now >= reported + interval:
                self._due, reported = None, now
                self._on_change()
        observer.stop()
        observer.join()

    def _schedule(self, observer: BaseObserver, folders: list[str]) -> float:
        """Returns after how many seconds to report a change although none was seen."""
        observer.unschedule_all()
        unsure = sys.platform == "darwin" or any(map(is_remote, folders))
        interval = UNSURE_SECONDS if unsure else math.inf
        for folder in folders:
            try:
                path = os.path.realpath(folder)
                observer.schedule(self, path, recursive=True, event_filter=CHANGES)
            # Usually the system's limit on watched folders. On Windows, a refusal is a time-out.
            except (OSError, queue.Empty) as error:
                log.warning("Cannot watch %s: %s", folder, error)
                interval = UNWATCHED_SECONDS
        return interval


if sys.platform == "win32":
    from watchdog.observers import read_directory_changes, winapi

    def _new_observer() -> BaseObserver:
        """By default, a file that is only read would count as modified."""
        changes = winapi.WATCHDOG_FILE_NOTIFY_FLAGS & ~winapi.FILE_NOTIFY_CHANGE_LAST_ACCESS
        return read_directory_changes.WindowsApiObserver(notify_filter=changes)

else:
    _new_observer = Observer


def _identity(folder: str) -> tuple[int, int] | None:
    """Differs once a drive is mounted on the folder, or taken away from it."""
    try:
        status = os.stat(folder)
    except OSError:
        return None
    return status.st_dev, status.st_ino
