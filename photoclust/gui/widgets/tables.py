"""Tables that ask only for the rows in view, however many there are."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from photoclust.gui import wording
from photoclust.gui.widgets.drawing import LEFT

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
ROW_HEIGHT, NAME_WIDTH = 36, 170
TABLE_MARGINS = 14, 4, 14, 0  # line its text up with a page's title


class Table(QTableView):
    """Any objects as rows. `cells` gives one's text for each column."""

    def __init__(
        self, name: str, columns: Sequence[str], cells: Callable[[Any], Sequence[str]]
    ) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._model = _Model(self, columns, cells)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a path's end says the most
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(LEFT)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)

    def narrow(self, *sections: int) -> None:
        """These hold names, and leave the rest of the width to a column of sentences."""
        for section in sections:
            self.horizontalHeader().setSectionResizeMode(
                section, QHeaderView.ResizeMode.Interactive
            )
            self.setColumnWidth(section, NAME_WIDTH)

    @property
    def rows(self) -> Sequence[Any]:
        return self._model.rows

    @property
    def current(self) -> Any:
        at = self.currentIndex().row()
        return self.rows[at] if 0 <= at < len(self.rows) else None

    def show_rows(self, rows: Sequence[Any], *, keep_place: bool = False) -> None:
        at, top = self.currentIndex().row(), self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
        self.updateGeometries()
        if keep_place and at >= 0:
            self.setCurrentIndex(self._model.index(min(at, len(rows) - 1), 0))
        self.verticalScrollBar().setValue(top if keep_place else 0)


class _Model(QAbstractTableModel):
    def __init__(
        self, parent: Table, columns: Sequence[str], cells: Callable[[Any], Sequence[str]]
    ) -> None:
        super().__init__(parent)
        self._columns, self._cells = columns, cells
        self.rows: Sequence[Any] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        titled = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._columns[section] if titled else None

    def data(self, index: Index, role: int = 0) -> object:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self._cells(self.rows[index.row()])[index.column()]
        return (wording.printable if role == Qt.ItemDataRole.DisplayRole else wording.tooltip)(text)
