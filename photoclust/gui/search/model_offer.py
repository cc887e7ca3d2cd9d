"""Saying that search lacks the model, and downloading it when asked."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFrame, QProgressBar

from photoclust.errors import Cancelled
from photoclust.gui.widgets.boxes import STRETCH, column, row
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.widgets.labels import Label
from photoclust.gui.workspace import Workspace
from photoclust.model import Lack
from photoclust.runtime.tasks import Progress, Task

OFFER = (
    "To find a pet, a car or a mug from any side, search needs a model from Hugging Face. "
    "Your photos stay on this computer."
)
WAITING = "Things are found from any side once a scan has looked at your photos."


class ModelDownload(QObject):
    """One for the window, however many offers show it."""

    changed = Signal()
    progressed = Signal(object)  # Progress

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.lacks: Lack | None = None
        self.task: Task | None = None
        self.problem = ""
        workspace.scanner.finished.connect(self._scanned)

    @classmethod
    def of(cls, workspace: Workspace) -> "ModelDownload":
        return workspace.findChild(cls) or cls(workspace)

    def check(self) -> None:
        def learn(installed: bool) -> None:
            if installed == (self.lacks is Lack.MODEL):
                self.note(Lack.SCAN if installed else Lack.MODEL)

        self._workspace.jobs.start(self._workspace.library.model.is_installed, learn)

    def note(self, lacks: Lack | None) -> None:
        self.lacks = lacks
        self.changed.emit()

    def start_or_cancel(self) -> None:
        if self.task:
            self.task.cancel()
            return
        jobs, model = self._workspace.jobs, self._workspace.library.model
        task = self.task = jobs.adopt(Task(self.progressed.emit))
        self.problem = ""
        jobs.start(lambda: model.fetch(task), self._installed, self._failed)
        self.changed.emit()

    def _installed(self, _: None) -> None:
        self.task = None
        self.note(Lack.SCAN)
        self._workspace.scanner.rescan()

    def _failed(self, error: BaseException) -> None:
        self.task, self.problem = None, "" if isinstance(error, Cancelled) else f"{error}."
        self.changed.emit()

    def _scanned(self) -> None:
        if self.lacks is Lack.SCAN:
            self.note(None)


class ModelOffer(QFrame):
    """Hidden while search lacks nothing."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.download = ModelDownload.of(workspace)
        self.setObjectName("bar")
        self.text = Label(scale=0.9, muted=True, wrap=True)
        self.button = push_button("", self.download.start_or_cancel)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Downloading the model")
        parts = self.text, self._bar, row(self.button, STRETCH)
        self.setLayout(column(*parts, spacing=8, margins=(16, 10, 12, 10)))
        self.download.changed.connect(self._refresh)
        self.download.progressed.connect(self._show_progress)
        self._refresh()

    def _refresh(self) -> None:
        download, busy = self.download, self.download.task is not None
        if download.lacks is Lack.SCAN:
            self.text.setText(WAITING)
        else:
            self.text.setText("Downloading the model…" if busy else download.problem or OFFER)
        idle = "Try Again" if download.problem else "Download (88 MB)"
        self.button.setText("Cancel" if busy else idle)
        self.button.setVisible(download.lacks is Lack.MODEL)
        self._bar.setVisible(busy)
        if not busy:
            self._bar.setRange(0, 0)
        self.setVisible(download.lacks is not None)

    def _show_progress(self, progress: Progress) -> None:
        self._bar.setRange(0, progress.total or 0)
        self._bar.setValue(progress.done)
