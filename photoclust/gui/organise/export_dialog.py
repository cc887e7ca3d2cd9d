"""Choosing what to export and how, then following it. The window stays usable meanwhile."""

import os
from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QDialog,
    QFileDialog,
    QLayout,
    QProgressBar,
    QRadioButton,
    QWidget,
)

from photoclust.errors import Cancelled, PhotoclustError
from photoclust.gui import wording
from photoclust.gui.desktop import show_in_folder
from photoclust.gui.organise.export_choices import Source
from photoclust.gui.widgets.boxes import column, frame, row
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.widgets.dialogs import button_box
from photoclust.gui.widgets.labels import Label
from photoclust.gui.widgets.notices import announce
from photoclust.gui.workspace import Workspace
from photoclust.library.organise.exporting import Exported, Format
from photoclust.runtime.tasks import Progress, Task

WIDTH = 460
MOST_FAILURES_NAMED = 8
FORMATS: dict[Format, str] = {
    "folders": "&Copies of the files, with their sidecars",
    "html": "A contact &sheet, as one web page",
    "csv": "A &list for a spreadsheet (CSV)",
}


class ExportDialog(QDialog):
    def __init__(self, workspace: Workspace, sources: Sequence[Source]) -> None:
        super().__init__(workspace.window)
        self._workspace, self._sources = workspace, sources
        self._task: Task | None = None
        self.exported: Exported | None = None
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.what = self._choices(source.text for source in sources)
        self.how = self._choices(FORMATS.values())
        if (last := workspace.settings.value("export/format")) in FORMATS:
            self.how.button(list(FORMATS).index(last)).setChecked(True)
        self._place = Label()
        self.status, self.detail = Label(strong=True, wrap=True), Label(muted=True, wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Export progress")
        self.cancel_button = push_button("Cancel", self.reject)
        self.start_button = push_button("Export", self._start, primary=True)
        self.show_button = push_button("Show in Folder", self._reveal, primary=True)
        self._build()
        documents = QStandardPaths.writableLocation(
            QStandardPaths.StandardLocation.DocumentsLocation
        )
        places = str(workspace.settings.value("export/folder", "")), documents
        self.set_folder(next(filter(os.path.isdir, places), os.path.expanduser("~")))
        self._tell("", "", self.start_button)

    def set_folder(self, folder: str) -> None:
        self._folder = folder
        self._place.setText(wording.printable(folder))
        self._place.setToolTip(wording.tooltip(folder))

    def reject(self) -> None:
        if self._task:
            self._task.cancel()
            self.status.setText("Stopping…")
        else:
            super().reject()

    def _choices(self, texts: Iterable[str]) -> QButtonGroup:
        group = QButtonGroup(self)
        for number, text in enumerate(texts):
            group.addButton(QRadioButton(text), number)
        group.button(0).setChecked(True)
        return group

    def _build(self) -> None:
        place = row(self._place, push_button("Choose…", self._ask_for_folder))
        place.setStretchFactor(self._place, 1)
        note = Label("Nothing that is there already is overwritten.", scale=0.9, muted=True)
        what = column(Label("Export", strong=True), *self.what.buttons(), spacing=6)
        how = column(Label("As", strong=True), *self.how.buttons(), spacing=6)
        where = column(Label("Into", strong=True), place, note)
        self._form = frame(column(what, how, where, spacing=18))
        self._report = frame(column(self.status, self._bar, self.detail, spacing=10))
        buttons = button_box(self.cancel_button, self.start_button, self.show_button)
        for part in self._form, self._report:
            part.setFixedWidth(WIDTH)
        layout = column(self._form, self._report, buttons, spacing=20, margins=(24, 22, 24, 18))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)

    def _tell(self, status: str, detail: str, onward: QWidget) -> None:
        """Show one step, whose next is the button `onward`."""
        self.status.setText(status)
        self.detail.setText(detail)
        self._form.setVisible(onward is self.start_button)
        self._report.setVisible(bool(status))
        self._bar.setVisible(self._task is not None)
        for button in self.start_button, self.show_button:
            button.setVisible(button is onward)
            button.setDefault(button is onward)
        onward.setFocus()
        announce(self, status)

    def _ask_for_folder(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Export Into", self._folder):
            self.set_folder(os.path.normpath(folder))

    def _start(self) -> None:
        workspace, jobs, folder = self._workspace, self._workspace.jobs, self._folder
        source, kind = self._sources[self.what.checkedId()], list(FORMATS)[self.how.checkedId()]
        workspace.settings.setValue("export/format", kind)
        workspace.settings.setValue("export/folder", folder)
        task = self._task = jobs.adopt(Task(lambda now: jobs.post(partial(self._progressed, now))))
        self._bar.setRange(0, 0)
        self._tell("Exporting…", "", self.cancel_button)
        export = workspace.library.organise.export
        jobs.start(lambda: export(source.parcel(), kind, folder, task), self._done, self._failed)

    def _progressed(self, progress: Progress) -> None:
        self._bar.setRange(0, progress.total or 0)
        self._bar.setValue(progress.done)
        self.detail.setText(wording.progress(progress))

    def _done(self, exported: Exported) -> None:
        self._task, self.exported = None, exported
        lines = [str(exported.path)]
        if failed := exported.failed:
            lines += ["", f"{wording.count(len(failed), 'file')} could not be copied:"]
            lines += [
                f"{os.path.basename(f.path)}: {f.reason}" for f in failed[:MOST_FAILURES_NAMED]
            ]
            lines += ["…"] * (len(failed) > MOST_FAILURES_NAMED)
        self.cancel_button.setText("Close")
        status = f"Exported {wording.count(exported.photos, 'photo')}"
        self._tell(status, "\n".join(map(wording.printable, lines)), self.show_button)

    def _failed(self, error: BaseException) -> None:
        self._task = None
        if isinstance(error, PhotoclustError):
            self._tell("Could not export", wording.printable(str(error)), self.start_button)
            return
        if isinstance(error, Cancelled):
            copying = list(FORMATS)[self.how.checkedId()] == "folders"
            kept = ". The copies made so far are kept" if copying else ""
            self._workspace.notice_requested.emit(f"Export stopped{kept}")
        self.reject()

    def _reveal(self) -> None:
        if self.exported:
            show_in_folder(self._workspace.jobs, str(self.exported.path))
        self.accept()
