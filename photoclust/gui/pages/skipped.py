"""The files that could not be read, each with its reason."""

import os

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from photoclust.gui import wording
from photoclust.gui.desktop import show_in_folder
from photoclust.gui.pages.base import Page
from photoclust.gui.widgets.boxes import column, frame
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.widgets.drawing import LEFT
from photoclust.gui.widgets.notices import Notice, NoticeStack
from photoclust.gui.workspace import Workspace
from photoclust.store.records import Skipped

COLUMNS = "File", "Why it was skipped", "Folder"
Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


class SkippedModel(QAbstractTableModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._catalog = workspace.catalog
        self.files: list[Skipped] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.files)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        titled = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return COLUMNS[section] if titled else None

    def data(self, index: Index, role: int = 0) -> object:
        file = self.files[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            folder, name = os.path.split(file.path)
            reason = file.reason[:1].upper() + file.reason[1:]
            return wording.printable(
                (name, reason, self._catalog.short_path(folder))[index.column()]
            )
        if role == Qt.ItemDataRole.ToolTipRole:
            return wording.tooltip(file.path, file.reason)
        return None


class SkippedPage(Page):
    title, icon = "Skipped", "warning-circle"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.model = SkippedModel(workspace)
        self.table = table = QTableView(showGrid=False, wordWrap=False)
        table.setTabKeyNavigation(False)
        table.setModel(self.model)
        table.setAccessibleName("Skipped files")
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(36)
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().setDefaultAlignment(LEFT)
        table.horizontalHeader().setHighlightSections(False)
        table.activated.connect(self._show_in_folder)
        self._button = push_button("Show in Folder", self._show_in_folder)
        inset = frame(column(table, margins=(14, 4, 14, 0)))
        inset.setFocusProxy(table)
        self.body = NoticeStack(inset)
        self.setLayout(column(self.header(self._button), self.body))
        self.setFocusProxy(self.body)
        workspace.catalog.skipped.changed.connect(self._update)
        workspace.catalog.videos.changed.connect(self._update)

    def _update(self) -> None:
        files, videos = self.workspace.catalog.skipped.value, self.workspace.catalog.videos.value
        row, top = self.table.currentIndex().row(), self.table.verticalScrollBar().value()
        current = self.model.files[row] if row >= 0 else None
        self.model.beginResetModel()
        self.model.files = files
        self.model.endResetModel()
        self.table.selectRow(files.index(current) if current in files else 0)
        self.table.verticalScrollBar().setValue(top)
        self._button.setVisible(bool(files))
        self.summarise(len(files))
        parts = [f"{wording.count(len(files), 'file')} could not be read"]
        if videos:
            parts.append(f"{wording.count(videos, 'video')} not scanned")
        self.subheading.setText(wording.DOT.join(parts))
        text = "A photo that cannot be read would be listed here, with the reason."
        self.body.show_notice(None if files else Notice("check-circle", "No photos skipped", text))

    def _show_in_folder(self) -> None:
        if (row := self.table.currentIndex().row()) >= 0:
            show_in_folder(self.workspace.jobs, self.model.files[row].path)
