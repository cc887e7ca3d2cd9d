"""Runs scans, one at a time, and fits changes to the library's folders between them."""

from collections import deque
from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from photoclust.errors import Cancelled, PhotoclustError
from photoclust.gui.catalog import Catalog
from photoclust.gui.jobs import Failed, Jobs, raise_refusal
from photoclust.library.api import Library
from photoclust.model import Photo, ScanReport
from photoclust.runtime.tasks import Task

T = TypeVar("T")


class ScanState(Enum):
    IDLE = auto()
    RUNNING = auto()
    PAUSED = auto()
    STOPPED = auto()  # by the user or by a failure, with work left to do


class Scanner(QObject):
    state_changed = Signal()
    progressed = Signal(object)  # Progress
    finished = Signal(object, bool)  # ScanReport, and whether the user asked for the scan
    folder_added = Signal(str)  # its real path, if the library had others and not this one
    folder_removed = Signal()

    def __init__(self, library: Library, jobs: Jobs, catalog: Catalog, parent: QObject) -> None:
        super().__init__(parent)
        self._library, self._jobs, self._catalog = library, jobs, catalog
        self.state = ScanState.IDLE
        self.problem = ""  # why the last scan failed
        self.asked = False  # by the user, as opposed to a routine check for changes
        self.in_view: tuple[int, ...] = ()  # pictures whose copies are checked first
        self.found: list[Photo] = []  # the new files that this scan reads, as they were found
        self._changes: deque[Callable[[], None]] = deque()  # each starts one job
        self._task: Task | None = None
        self._working = self._scan_due = False

    def add_folders(self, folders: Iterable[str]) -> None:
        self.change(*(partial(self._add_folder, folder) for folder in folders))

    def remove_folder(self, *folders: str) -> None:
        self.change(*(partial(self._library.remove_folder, folder) for folder in folders))
        self.folder_removed.emit()

    def change(self, *changes: Callable[[], object]) -> None:
        """Make changes that cannot overlap a scan, then scan. An interrupted scan loses nothing."""
        for change in changes:
            self.interpose(change, lambda result: None, raise_refusal)
        self.rescan()

    def interpose(self, work: Callable[[], T], done: Callable[[T], object], failed: Failed) -> None:
        """Do one such change as `Jobs.start` would, then check for changes."""

        def finish(tell: Callable[..., object], outcome: object) -> None:
            self._carry_on()
            tell(outcome)

        self._changes.append(
            lambda: self._jobs.start(work, partial(finish, done), partial(finish, failed))
        )
        if self.state == ScanState.PAUSED:
            self.cancel()  # it holds the library, and must not carry on by itself afterwards
        elif self._task and self.state == ScanState.RUNNING:
            self._task.cancel()
            self._enter(ScanState.IDLE)
        self.check_for_changes()
        self._advance()

    def rescan(self) -> None:
        self.asked = self._scan_due = True
        self.resume()
        self._advance()

    def check_for_changes(self) -> None:
        """Rescan once the present scan is over, unless the user has stopped scanning."""
        if self.state != ScanState.STOPPED or self.problem:
            self._scan_due = True
            self._advance()

    def pause(self) -> None:
        if self._task and self.state == ScanState.RUNNING:
            self._task.pause()
            self._enter(ScanState.PAUSED)

    def resume(self) -> None:
        if self._task:
            self._task.resume()
        self._enter(ScanState.RUNNING)

    def cancel(self) -> None:
        self._scan_due = False
        if self._task:
            self._task.cancel()
        self._enter(ScanState.STOPPED)

    def _add_folder(self, folder: str) -> None:
        known = {each.path for each in self._library.folders()}
        self._library.add_folder(folder)
        for each in self._library.folders():
            if known and each.path not in known:
                self.folder_added.emit(each.path)

    def _enter(self, state: ScanState, problem: str = "") -> None:
        self.state, self.problem = state, problem
        self.state_changed.emit()

    def _advance(self) -> None:
        if self._working:
            return
        if self._changes:
            self._working = True
            self._changes.popleft()()
        elif self._scan_due:
            self._working, self._scan_due = True, False
            task = Task(self.progressed.emit, self._stored, lambda: self.in_view, self._found)
            self._task = self._jobs.adopt(task)
            self._enter(ScanState.RUNNING)
            self._jobs.start(lambda: self._library.scan(task=task), self._done, self._scan_failed)

    def _found(self, photos: list[Photo]) -> None:
        self.found = self.found + photos
        self._jobs.post(self._catalog.refresh)

    def _stored(self) -> None:
        self._jobs.post(self._catalog.refresh_soon)

    def _carry_on(self) -> None:
        self._working, self._task, self.found = False, None, []
        self._catalog.refresh()
        self._advance()

    def _done(self, report: ScanReport) -> None:
        self._carry_on()
        if not self._working:
            asked, self.asked = self.asked, False
            self._enter(ScanState.IDLE)
            self.finished.emit(report, asked)

    def _scan_failed(self, error: BaseException) -> None:
        if not isinstance(error, Cancelled):
            known = isinstance(error, PhotoclustError)
            self._enter(
                ScanState.STOPPED, str(error) if known else "An unexpected error stopped it."
            )
        self._carry_on()
