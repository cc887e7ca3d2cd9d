"""The list of folders and patterns that scans leave out."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit

from photoclust.gui.widgets.boxes import STRETCH, column, row
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.widgets.labels import Label
from photoclust.gui.widgets.notices import Notice, NoticeStack
from photoclust.gui.widgets.tables import Table
from photoclust.gui.workspace import Workspace

PROMISE = (
    "photoclust neither shows nor cleans up what is listed here. No file is touched, and albums "
    "and flags are as you left them if you include it again."
)
NOTHING = Notice("prohibit", "Nothing is excluded")


class ExclusionsDialog(QDialog):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.window)
        self._workspace = workspace
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Excluded Folders and Patterns")
        self.table = Table(self.windowTitle(), ["Excluded", "Kind"], lambda cells: cells)
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(1, header.ResizeMode.Fixed)
        self._body = NoticeStack(self.table)
        self.field = QLineEdit(placeholderText="A name such as *.gif, Screenshots or WhatsApp/Sent")
        self.field.setAccessibleName("Pattern to exclude")
        self.add_button = push_button("Exclude", self._add_pattern)
        self.include_button = push_button("Include Again", self._include)
        folder, close = (
            push_button("Exclude a Folder…", self._add_folder),
            push_button("Close", self.accept),
        )
        for button in self.include_button, folder, close:
            button.setAutoDefault(False)
        self.add_button.setDefault(True)
        parts = Label(PROMISE, muted=True, wrap=True), row(self.field, self.add_button), self._body
        foot = row(folder, self.include_button, STRETCH, close)
        self.setLayout(column(*parts, foot, spacing=12, margins=(20, 18, 20, 16)))
        self.resize(620, 420)
        workspace.catalog.exclusions.changed.connect(self._list)
        self._list()
        self.field.setFocus()

    def _list(self) -> None:
        now = self._workspace.catalog.exclusions.value
        rows = [(path, "Folder") for path in now.folders] + [(p, "Pattern") for p in now.patterns]
        self.table.show_rows(rows, keep_place=True)
        if not self.table.current:
            self.table.selectRow(0)
        self.include_button.setEnabled(bool(rows))
        self._body.show_notice(None if rows else NOTHING)

    def _add_pattern(self) -> None:
        if pattern := self.field.text().strip():
            self.field.clear()
            self._workspace.scanner.change(partial(self._workspace.library.exclude, (), [pattern]))

    def _add_folder(self) -> None:
        start = next(iter(self._workspace.catalog.tree.value.roots), "")
        if folder := QFileDialog.getExistingDirectory(self, "Exclude a Folder", start):
            self._workspace.scanner.change(partial(self._workspace.library.exclude, [folder]))

    def _include(self) -> None:
        if self.table.current:
            value, kind = self.table.current
            chosen = ([value], []) if kind == "Folder" else ([], [value])
            self._workspace.scanner.change(partial(self._workspace.library.include, *chosen))
