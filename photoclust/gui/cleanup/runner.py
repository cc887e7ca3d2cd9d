"""Runs a clean-up or an undo in the background, and says how it goes and how it went."""

import os
from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QWidget

from photoclust.errors import Cancelled
from photoclust.gui import wording
from photoclust.gui.cleanup.strip import Strip
from photoclust.gui.desktop import show_in_folder
from photoclust.gui.jobs import raise_refusal
from photoclust.gui.widgets.boxes import column
from photoclust.gui.widgets.buttons import push_button, tool_button
from photoclust.gui.widgets.tables import Table
from photoclust.gui.workspace import Workspace
from photoclust.library.cleanup.plans import Plan, Report
from photoclust.model import Skipped
from photoclust.runtime.tasks import Progress, Task

BAR_WIDTH = 220


class Runner(Strip):
    changed = Signal()  # it has become busy, or idle
    _progressed = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.window, "Clean-up status")
        self._workspace, self._cleanup = workspace, workspace.library.cleanup
        self._task: Task | None = None
        self.report = Report()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedWidth(BAR_WIDTH)
        self._bar.setAccessibleName("Clean-up progress")
        self.cancel_button = push_button("Cancel", self._cancel)
        self.failures_button = push_button("Show Which…", self._list_failures)
        self.undo_button = push_button("Undo", self.undo_last)
        self._close = tool_button("x", "Dismiss", self.hide)
        buttons = self.cancel_button, self.failures_button, self.undo_button, self._close
        self.build(self._bar, *buttons)
        self._progressed.connect(self._show_progress)

    @classmethod
    def of(cls, workspace: Workspace) -> "Runner":
        return workspace.window.findChild(cls) or cls(workspace)

    @property
    def busy(self) -> bool:
        return self._task is not None

    def apply(self, plan: Plan) -> None:
        self._start(lambda task: self._cleanup.apply(plan, task, rescan=False), self._applied)

    def undo(self, run: int | None) -> None:
        self._start(lambda task: self._cleanup.undo(run, task, rescan=False), self._undone)

    def undo_gather(self, gather: int) -> None:
        gathering = self._workspace.library.gathering
        self._start(lambda task: gathering.undo(gather, task, rescan=False), self._undone)

    def undo_last(self) -> None:
        """Only while this bar offers it."""
        if self.undo_button.isVisible():
            self.undo(self.report.run)

    def _cancel(self) -> None:
        if self._task:
            self._task.cancel()

    def _start(self, work: Callable[[Task], Report], tell: Callable[[Report], None]) -> None:
        if self.busy:
            return
        task = self._task = self._workspace.jobs.adopt(Task(self._progressed.emit))

        def done(report: Report) -> None:
            self._task, self.report = None, report
            self._arrange()
            tell(report)

        self.report = Report()
        self._arrange()
        self._show_progress(Progress("Getting ready", 0, None, None))
        self._workspace.scanner.interpose(lambda: work(task), done, self._failed)

    def _failed(self, error: BaseException) -> None:
        self._task = None
        self._arrange()
        if isinstance(error, Cancelled):
            self.hide()
        else:
            self.say("Stopped by an error", "History shows what had been moved by then.")
            raise_refusal(error)

    def _arrange(self) -> None:
        self._bar.setVisible(self.busy)
        self.cancel_button.setVisible(self.busy)
        self.failures_button.setVisible(bool(self.report.failed))
        self.undo_button.hide()
        self._close.setVisible(not self.busy)
        self.changed.emit()

    def _show_progress(self, progress: Progress) -> None:
        if not self.busy:
            return
        self._bar.setRange(0, progress.total or 0)
        self._bar.setValue(progress.done)
        self.say(progress.stage, wording.progress(progress))

    def _applied(self, report: Report) -> None:
        files, notes = wording.count(len(report.paths), "file"), []
        if not report.paths:
            title = "Nothing was moved"
        elif report.quarantined:
            title = f"Moved {files}"
            notes.append(f"{report.quarantined:,} had no trash to go to: see Quarantine in History")
        else:
            title = f"Moved {files} to the trash"
            notes.append(f"Emptying it frees {wording.file_size(report.size)}")
        if report.folders:
            notes.append(f"{wording.count(len(report.folders), 'empty folder')} removed")
        self.undo_button.setVisible(bool(report.paths))
        self._conclude(title, "not moved", notes)

    def _undone(self, report: Report) -> None:
        files = wording.count(len(report.paths), "file")
        notes = ["With their names and dates, where they were"] if report.paths else []
        self._conclude(f"Put back {files}" if notes else "Nothing was put back", "not", notes)

    def _conclude(self, title: str, failure: str, notes: list[str]) -> None:
        if failed := len(self.report.failed):
            title += f"; {failed:,} {'was' if failed == 1 else 'were'} {failure}"
        self.say(title, wording.DOT.join(["Cancelled midway"] * self.report.cancelled + notes))

    def _list_failures(self) -> None:
        failures_dialog(self._workspace, self, self.report.failed).open()


def failures_dialog(workspace: Workspace, parent: QWidget, failed: Sequence[Skipped]) -> QDialog:
    def cells(file: Skipped) -> Sequence[str]:
        folder, name = os.path.split(file.path)
        return name, workspace.catalog.short_path(folder), file.reason

    dialog = QDialog(parent.window())
    dialog.setWindowTitle("Files That Stayed Where They Were")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    table = Table(dialog.windowTitle(), ["File", "Folder", "Why"], cells)
    table.narrow(0, 1)
    table.show_rows(failed)
    table.activated.connect(lambda: show_in_folder(workspace.jobs, table.current.path))
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    dialog.setLayout(column(table, buttons, spacing=12, margins=(14, 8, 14, 14)))
    dialog.resize(900, 400)
    return dialog
