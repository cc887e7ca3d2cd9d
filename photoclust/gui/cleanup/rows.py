"""Rows with a tick box, a picture and lines of text, for the summary and the list of files."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from photoclust.gui.grid.tiles import Tiles, fitted
from photoclust.gui.look import theme
from photoclust.gui.look.icons import icon
from photoclust.gui.widgets.drawing import SMOOTH, fill_rounded, stroke_rounded
from photoclust.gui.widgets.tables import Index, Table
from photoclust.gui.workspace import Workspace
from photoclust.model import Photo

TICK_ROOM, TICK_SIDE = 38, 18
PADDING = 10
THUMBNAIL_SHAPE = 4 / 3
Check = Qt.CheckState


class TickTable(Table):
    toggled = Signal()

    def __init__(
        self,
        workspace: Workspace,
        name: str,
        columns: Sequence[str],
        cells: Callable[[Any], Sequence[str]],
    ) -> None:
        super().__init__(name, columns, cells)
        self.tiles = Tiles(workspace.thumbnails)
        self.line = QFontMetrics(theme.font()).height() + 1
        self._on_control = False
        self.setItemDelegate(_Painter(self))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.verticalScrollBar().valueChanged.connect(workspace.thumbnails.forget_requests)
        workspace.thumbnails.arrived.connect(self.viewport().update)

    def toggle(self, row: Any) -> None:
        raise NotImplementedError

    def paint_cell(self, painter: QPainter, rect: QRectF, row: Any, column: int) -> None:
        raise NotImplementedError

    def click_at(self, row: Any, point: QPointF) -> bool:
        """Whether a control of the row took the click."""
        if on_tick := point.x() < TICK_ROOM:
            self.toggle(row)
        return on_tick

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        at = self.indexAt(event.position().toPoint()).row()
        left = at >= 0 and event.button() == Qt.MouseButton.LeftButton
        self._on_control = left and self.click_at(self.rows[at], event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.position().x() < TICK_ROOM:
            self.mousePressEvent(event)
        elif not self._on_control:
            super().mouseDoubleClickEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.current:
            self.toggle(self.current)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's would describe every row, on the main thread."""

    def paint_tick(self, painter: QPainter, rect: QRectF, state: Check | None) -> QRectF:
        """A lock if `state` is None. Returns the room that is left."""
        box = QRectF(rect.left(), round(rect.center().y() - TICK_SIDE / 2), TICK_SIDE, TICK_SIDE)
        if state is None:
            icon("lock-simple", theme.MUTED).paint(painter, box.toRect())
        elif state == Check.Unchecked:
            stroke_rounded(painter, box.adjusted(0.75, 0.75, -0.75, -0.75), theme.MUTED, 4, 1.5)
        else:
            fill_rounded(painter, box, theme.ACCENT_FILL, 4)
            mark = icon("check-bold" if state == Check.Checked else "minus-bold", theme.WHITE)
            mark.paint(painter, box.adjusted(3, 3, -3, -3).toRect())
        return rect.adjusted(TICK_ROOM - PADDING, 0, 0, 0)

    def paint_thumbnail(self, painter: QPainter, rect: QRectF, photo: Photo) -> QRectF:
        """Returns the place of the first line of text beside it."""
        area = QRectF(rect.left(), rect.top(), rect.height() * THUMBNAIL_SHAPE, rect.height())
        frame = fitted(photo.width, photo.height, area)
        self.tiles.paint_picture(painter, frame, frame, photo)
        line = QRectF(area.right() + PADDING, rect.top() + 2, 0, self.line)
        line.setRight(rect.right())
        return line


class _Painter(QStyledItemDelegate):
    def __init__(self, table: TickTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        rect = QRectF(option.rect)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, theme.ACCENT_WASH)
        painter.fillRect(QRectF(rect.left(), rect.bottom() - 1, rect.width(), 1), theme.HOVER)
        painter.setRenderHints(SMOOTH)
        rect.adjust(PADDING, PADDING, -PADDING, -PADDING)
        self._table.paint_cell(painter, rect, self._table.rows[index.row()], index.column())
        painter.restore()
