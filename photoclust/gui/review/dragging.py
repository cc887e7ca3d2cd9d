"""Dragging photos from one group's card to another's, or out of the grid."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QApplication

from photoclust.gui import wording
from photoclust.gui.grid.tiles import fitted
from photoclust.gui.grid.view import PhotoGrid
from photoclust.gui.look import theme
from photoclust.gui.widgets.drawing import draw_pill, stroke_rounded
from photoclust.model import Photo

EDGE, SCROLL_MS = 48, 16  # the grid scrolls while the pointer is within this of its top or bottom
GHOST = 84


class Dragging(QObject):
    """Not the system's drag and drop: a file manager would take that as an offer of the files."""

    dropped = Signal(object, object)  # the photos, and one photo of the group under them
    moved = Signal(object)  # to a point of the screen; None when it is over
    dropped_outside = Signal(object, object)  # the photos, and a point of the screen

    def __init__(self, grid: PhotoGrid, between_groups: Callable[[], bool] = lambda: False) -> None:
        super().__init__(grid)
        self._grid, self._between_groups = grid, between_groups
        self._pressed: Photo | None = None
        self._start = self._pointer = QPointF()
        self._carried: list[Photo] = []
        self._scrolling = QTimer(self, interval=SCROLL_MS)
        self._scrolling.timeout.connect(self._scroll)
        grid.overlays.append(self._paint)
        grid.installEventFilter(self)
        grid.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape and self._carried:
            self._end()
            return True
        if not isinstance(event, QMouseEvent) or watched is self._grid:
            return False
        self._pointer = event.position()
        if event.type() == QEvent.Type.MouseButtonPress:
            return self._press(event)
        if self._pressed and event.type() == QEvent.Type.MouseMove:
            self._move()
        elif self._pressed and event.type() == QEvent.Type.MouseButtonRelease:
            self._release(self._pressed)
        return False

    def _press(self, event: QMouseEvent) -> bool:
        self._end()
        grid, index = self._grid, self._grid.tile_at(self._pointer)
        if index is None or event.button() != Qt.MouseButton.LeftButton or event.modifiers():
            return False
        self._pressed, self._start = grid.contents.photos[index], self._pointer
        return bool(grid.picks.selected[index])  # the grid would drop the rest of the selection

    def _move(self) -> None:
        far = (self._pointer - self._start).manhattanLength() >= QApplication.startDragDistance()
        if far and not self._carried:
            self._carried = self._grid.picks.photos()
            self._grid.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            if self._between_groups():
                self._scrolling.start()
        if self._carried:
            self.moved.emit(self._on_screen())
        self._grid.viewport().update()

    def _release(self, pressed: Photo) -> None:
        grid, carried, target = self._grid, self._carried, self._target()
        self._end()
        if target is not None:
            self.dropped.emit(carried, grid.contents.photos[grid.contents.starts[target]])
        elif carried:
            self.dropped_outside.emit(carried, self._on_screen())
        elif (index := grid.contents.find(pressed)) is not None:
            grid.picks.select(index)
            grid.publish()

    def _on_screen(self) -> QPoint:
        return self._grid.viewport().mapToGlobal(self._pointer.toPoint())

    def _end(self) -> None:
        self.moved.emit(None)
        self._pressed, self._carried = None, []
        self._scrolling.stop()
        self._grid.viewport().unsetCursor()
        self._grid.viewport().update()

    def _target(self) -> int | None:
        """The section under the pointer, unless it is the one that the drag began in."""
        grid = self._grid
        if not (self._pressed and self._carried and self._between_groups()):
            return None
        if not grid.viewport().rect().contains(self._pointer.toPoint()):
            return None
        section, origin = grid.section_at(self._pointer), grid.contents.find(self._pressed)
        return (
            None if origin is not None and section == grid.contents.section_of(origin) else section
        )

    def _scroll(self) -> None:
        y, bar = self._pointer.y(), self._grid.verticalScrollBar()
        beyond = min(y - EDGE, 0) + max(y - self._grid.viewport().height() + EDGE, 0)
        bar.setValue(bar.value() + round(beyond / 2))

    def _paint(self, painter: QPainter) -> None:
        if not (self._pressed and self._carried):
            return
        grid, photo = self._grid, self._pressed
        if (target := self._target()) is not None:
            stroke_rounded(painter, grid.places.section_rect(target), theme.ACCENT, 10, 3)
        corner = self._pointer + QPointF(12, grid.top + 12)
        corner.setX(max(corner.x(), 4))  # over the sidebar, it stays in view beside it
        ghost = fitted(photo.width, photo.height, QRectF(0, 0, GHOST, GHOST))
        ghost.moveTopLeft(corner)
        grid.tiles.paint_picture(painter, ghost, ghost, photo)
        stroke_rounded(painter, ghost, theme.WHITE, 4, 2)
        count = wording.count(len(self._carried), "photo")
        where = "another scene, or an album" if self._between_groups() else "an album"
        text = f"Drop {count} on {where}" if target is None else f"Move {count} here"
        place, font = ghost.bottomLeft() + QPointF(0, 6), grid.tiles.badge_font
        draw_pill(painter, place, 360, text, font, theme.WHITE, theme.ACCENT_FILL)
