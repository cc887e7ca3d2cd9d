"""Notices that the library's folders have changed, so that they can be scanned again."""

import os
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from photoclust.logs import log

QUIET_SECONDS = 2.0  # an import from a card is one change, not hundreds
PATIENCE_SECONDS = 60.0  # but a folder that never goes quiet is still reported
UNWATCHED_SECONDS = 300.0  # how often to report a folder that the system refuses to watch
# Not opening or closing: a scan does that itself.
CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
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
        observer = Observer()
        observer.start()
        complete, reported = True, time.monotonic()
        while not self._closed.wait(self._quiet / 4):
            present = {folder: _identity(folder) for folder in self._folders}
            if present != self.watching:
                if any(self.watching.get(folder, now) != now for folder, now in present.items()):
                    self._note_change()
                complete = self._schedule(observer, [path for path in present if present[path]])
                self.watching = present
            now = time.monotonic()
            settled = self._due and now >= min(self._due, self._last_event + self._quiet)
            if settled or (not complete and now >= reported + UNWATCHED_SECONDS):
                self._due, reported = None, now
                self._on_change()
        observer.stop()
        observer.join()

    def _schedule(self, observer: BaseObserver, folders: list[str]) -> bool:
        observer.unschedule_all()
        complete = True
        for folder in folders:
            try:
                path = os.path.realpath(folder)
                observer.schedule(self, path, recursive=True, event_filter=CHANGES)
            except OSError as error:  # usually the system's limit on watched folders
                log.warning("Cannot watch %s: %s", folder, error)
                complete = False
        return complete


def _identity(folder: str) -> tuple[int, int] | None:
    """Differs once a drive is mounted on the folder, or taken away from it."""
    try:
        status = os.stat(folder)
    except OSError:
        return None
    return status.st_dev, status.st_ino
