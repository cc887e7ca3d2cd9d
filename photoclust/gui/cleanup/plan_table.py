"""The plan's rows: a tick, the file that goes, the file that stays, and why."""

import os
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from photoclust.gui import wording
from photoclust.gui.cleanup.ticks import Ticks
from photoclust.gui.grid.tiles import MIDDLE, START, Tiles, fitted, measures
from photoclust.gui.look import theme
from photoclust.gui.look.icons import icon
from photoclust.gui.widgets.drawing import LEFT, SMOOTH, draw_text, fill_rounded, stroke_rounded
from photoclust.gui.widgets.notices import announce
from photoclust.gui.widgets.tables import Index, Table
from photoclust.gui.workspace import Workspace
from photoclust.library.cleanup.plans import Removal
from photoclust.model import Photo

GOES, STAYS, WHY = range(3)
TICK_ROOM, TICK_SIDE = 38, 18
PADDING = 10
WHY_SHARE = 0.27  # of the width; its text wraps, and the names cannot
THUMBNAIL_SHAPE = 4 / 3


class PlanTable(Table):
    toggled = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Clean-up plan", ["Remove", "Keep", "Why"], self._describe)
        self.ticks = Ticks()
        painter = _RowPainter(self, workspace)
        self.setItemDelegate(painter)
        self.verticalHeader().setDefaultSectionSize(3 * painter.line + 2 * PADDING + 4)
        self.horizontalHeader().setSectionResizeMode(WHY, QHeaderView.ResizeMode.Fixed)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.verticalScrollBar().valueChanged.connect(workspace.thumbnails.forget_requests)
        workspace.thumbnails.arrived.connect(self.viewport().update)

    @property
    def photo(self) -> Photo | None:
        """The one under the cursor."""
        row = self.current
        return row and (row.keeper if self.currentIndex().column() == STAYS else row.photo)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setColumnWidth(WHY, round(event.size().width() * WHY_SHARE))
        super().resizeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        at = self.indexAt(event.position().toPoint()).row()
        if at >= 0 and event.button() == Qt.MouseButton.LeftButton and _on_tick(event):
            self._toggle(self.rows[at])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        (self.mousePressEvent if _on_tick(event) else super().mouseDoubleClickEvent)(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.current:
            self._toggle(self.current)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's would describe every row, on the main thread."""

    def _toggle(self, row: Removal) -> None:
        self.ticks.toggle(row)
        announce(self, "Ticked" if row.photo.id in self.ticks else "Not ticked")
        self.toggled.emit()

    def _describe(self, row: Removal) -> Sequence[str]:
        """For tooltips and screen readers."""
        fate = "Goes" if row.photo.id in self.ticks else "Not ticked"
        return f"{fate}: {row.photo.path}", f"Stays: {row.keeper.path}", " ".join(explanation(row))


def explanation(row: Removal) -> list[str]:
    def listed(shared: bool) -> str:
        paths = (c.path for c in row.companions if (len(c.owners) > 1) == shared)
        return ", ".join(map(os.path.basename, paths))

    own, shared = listed(False), listed(True)
    notes = own and f"With it: {own}", shared and f"If no photo of that name stays: {shared}"
    return [wording.printable(line) for line in (row.reason, *notes) if line]


def _on_tick(event: QMouseEvent) -> bool:
    return event.position().x() < TICK_ROOM


class _RowPainter(QStyledItemDelegate):
    def __init__(self, table: PlanTable, workspace: Workspace) -> None:
        super().__init__(table)
        self._table, self._short_path = table, workspace.catalog.short_path
        self._tiles = Tiles(workspace.thumbnails)
        self.line = QFontMetrics(theme.font()).height() + 1

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, rect = self._table.rows[index.row()], QRectF(option.rect)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, theme.ACCENT_WASH)
        painter.fillRect(QRectF(rect.left(), rect.bottom() - 1, rect.width(), 1), theme.HOVER)
        painter.setRenderHints(SMOOTH)
        rect.adjust(PADDING, PADDING, -PADDING, -PADDING)
        if index.column() == GOES:
            self._paint_tick(painter, QPointF(rect.left(), rect.center().y()), row)
            self._paint_file(painter, rect.adjusted(TICK_ROOM - PADDING, 0, 0, 0), row.photo)
        elif index.column() == STAYS:
            self._paint_file(painter, rect, row.keeper)
        else:
            risky = row.photo.id in self._table.ticks and row.risky
            painter.setFont(self._tiles.small_font)
            painter.setPen(theme.WARNING if risky else theme.MUTED)
            flags = LEFT.value | Qt.TextFlag.TextWordWrap.value
            room = rect.adjusted(0, -PADDING + 2, 0, PADDING - 2)
            painter.drawText(room, flags, "\n".join(explanation(row)))
        painter.restore()

    def _paint_tick(self, painter: QPainter, left: QPointF, row: Removal) -> None:
        box = QRectF(left.x(), round(left.y() - TICK_SIDE / 2), TICK_SIDE, TICK_SIDE)
        if row.barred:
            icon("lock-simple", theme.MUTED).paint(painter, box.toRect())
        elif row.photo.id in self._table.ticks:
            fill_rounded(painter, box, theme.ACCENT_FILL, 4)
            icon("check-bold", theme.WHITE).paint(painter, box.adjusted(3, 3, -3, -3).toRect())
        else:
            stroke_rounded(painter, box.adjusted(0.75, 0.75, -0.75, -0.75), theme.MUTED, 4, 1.5)

    def _paint_file(self, painter: QPainter, rect: QRectF, photo: Photo) -> None:
        area = QRectF(rect.left(), rect.top(), rect.height() * THUMBNAIL_SHAPE, rect.height())
        frame, small = fitted(photo.width, photo.height, area), self._tiles.small_font
        self._tiles.paint_picture(painter, frame, frame, photo)
        line = QRectF(area.right() + PADDING, rect.top() + 2, 0, self.line)
        line.setRight(rect.right())
        name = wording.printable(photo.name)
        draw_text(painter, line, name, theme.font(), theme.TEXT, elide=MIDDLE)
        line.translate(0, self.line)
        draw_text(painter, line, measures(photo), small, theme.MUTED)
        line.translate(0, self.line)
        folder = wording.printable(self._short_path(os.path.dirname(photo.path)))
        draw_text(painter, line, folder, small, theme.MUTED, elide=START)
