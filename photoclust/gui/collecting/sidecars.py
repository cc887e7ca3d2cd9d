"""The command that writes XMP sidecars."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QProgressBar, QProgressDialog

from photoclust.gui import wording
from photoclust.gui.cleanup.runner import failures_dialog
from photoclust.gui.jobs import Latest, raise_refusal
from photoclust.gui.widgets.dialogs import confirm
from photoclust.gui.workspace import Workspace
from photoclust.library.sidecars.api import WRITING, SidecarReport
from photoclust.runtime.tasks import Progress, Task

WHAT = (
    "Flags, albums, names and corrected dates go into a small file beside each photo, which "
    "digiKam and darktable read. The photos themselves are not touched, and what other programs "
    "wrote in a sidecar stays. A reject takes the place of its stars there."
)


class SidecarCommand(QObject):
    _progressed = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._counting = workspace, Latest(workspace.jobs)
        self._dialog: QProgressDialog | None = None
        menu = workspace.commands.menus["File"]
        quit_section = menu.actions()[-2]
        action = workspace.commands.add("File", "&Write XMP Sidecars…", self._count)
        menu.insertAction(quit_section, action)
        self._progressed.connect(self._show_progress)

    def _count(self) -> None:
        if self._dialog is None:
            self._counting.start(
                lambda task: len(self._workspace.library.sidecars.due()), self._ask
            )

    def _ask(self, count: int) -> None:
        if count:
            title = f"Write {wording.count(count, 'XMP sidecar')}?"
            confirm(self._workspace.window, title, WHAT, "Write", self._write)
        else:
            self._workspace.notice_requested.emit("There is nothing new to write to sidecars")

    def _write(self) -> None:
        workspace = self._workspace
        task = workspace.jobs.adopt(Task(self._progressed.emit))
        self._dialog = QProgressDialog(WRITING, "Stop", 0, 0, workspace.window)
        self._dialog.setBar(QProgressBar(textVisible=False, maximum=0))
        self._dialog.setWindowTitle(WRITING)
        self._dialog.setWindowModality(Qt.WindowModality.NonModal)
        self._dialog.setMinimumDuration(500)
        self._dialog.canceled.connect(task.cancel)
        workspace.scanner.interpose(
            lambda: workspace.library.sidecars.write(task), self._done, self._failed
        )

    def _show_progress(self, progress: Progress) -> None:
        if self._dialog and not self._dialog.wasCanceled():
            self._dialog.setMaximum(progress.total or 0)
            self._dialog.setValue(progress.done)
            self._dialog.setLabelText(f"{progress.stage}: {wording.progress(progress)}")

    def _done(self, report: SidecarReport) -> None:
        self._close()
        self._workspace.notice_requested.emit(
            f"Wrote {wording.count(len(report.written), 'sidecar')}"
        )
        if report.failed:
            listing = failures_dialog(self._workspace, self._workspace.window, report.failed)
            listing.setWindowTitle("Sidecars That Were Not Written")
            listing.open()

    def _failed(self, error: BaseException) -> None:
        self._close()
        raise_refusal(error)

    def _close(self) -> None:
        if self._dialog:
            self._dialog.deleteLater()
            self._dialog = None
