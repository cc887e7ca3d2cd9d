"""A strip of years beside a grid in time order. Pointing names a month, and clicking goes there."""

from bisect import bisect_right
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from photoclust.gui import wording
from photoclust.gui.grid.view import PhotoGrid
from photoclust.gui.look import theme
from photoclust.gui.widgets.drawing import LEFT, SMOOTH, draw_text, fill_rounded, stroke_rounded
from photoclust.gui.widgets.labels import Label
from photoclust.gui.widgets.notices import announce

MARGIN = 14  # above and below the scale
DOT_GAP = 7  # months closer than this share a dot


class Stop(NamedTuple):
    top: int  # in the grid
    month: str  # as 2014-07


class Scrubber(QWidget):
    """It stands in for the grid's scroll bar whenever the grid shows several months."""

    def __init__(self, grid: PhotoGrid) -> None:
        super().__init__()
        self._grid, self._bar = grid, grid.verticalScrollBar()
        self._stops: list[Stop] | None = None
        self._font = theme.font(0.85)
        self._bubble = Label(strong=True)
        self._bubble.setObjectName("toast")
        self._bubble.setParent(grid)
        self._bubble.hide()
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0000") + 24)
        self.setAccessibleName("Years and months")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.hide()
        grid.laid_out.connect(self._follow)
        self._bar.valueChanged.connect(lambda: self.update())

    @property
    def stops(self) -> list[Stop]:
        if self._stops is None:
            months = self._grid.contents.months
            tops = self._grid.places.section_tops(list(months))
            self._stops = list(map(Stop, tops, months.values()))
        return self._stops

    @property
    def month(self) -> str:
        """At the top of the view."""
        return self.stops[self._stop_at(self._grid.top)].month

    def step(self, by: int, *, years: bool = False) -> None:
        """Go to the start of the next month or year below, or above."""
        top, stops = self._grid.top, self._years() if years else self.stops
        ahead = [stop for stop in stops[::by] if (stop.top - top) * by > 0]
        if ahead:
            self._bar.setValue(ahead[0].top)
            announce(self, _named(ahead[0].month))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.stops:
            return
        line, right = self.fontMetrics().height(), self.width() - 9
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            free = 0.0
            for stop in self.stops:
                if (y := self._y_of(stop.top)) >= free:
                    fill_rounded(painter, QRectF(right - 1.5, y - 1.5, 3, 3), theme.FAINT, 1.5)
                    free = y + DOT_GAP
            free, now = 0.0, self.month[:4]
            for stop in self._years():
                if (y := self._y_of(stop.top)) >= free:
                    ink = theme.ACCENT if stop.month[:4] == now else theme.MUTED
                    place = QRectF(4, y - 2, right - 6, line)  # below the start, within its year
                    draw_text(painter, place, stop.month[:4], self._font, ink, LEFT)
                    free = y + line
            top = self._y_of(self._grid.top)
            length = max(self._y_of(self._grid.top + self._bar.pageStep()) - top, 12)
            thumb = QRectF(right - 3, top - 3, 6, length + 6)
            fill_rounded(painter, thumb, theme.ACCENT, 3)
            if self.hasFocus():
                stroke_rounded(
                    painter, QRectF(self.rect()).adjusted(1, 2, -1, -2), theme.ACCENT, 7, 1
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._bar.setValue(self._point_at(event.position()).top)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._bar.setValue(self._top_at(event.position().y()))

    def leaveEvent(self, event: QEvent) -> None:
        self._bubble.hide()

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self._bar, event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        months: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
        years: dict[int, int] = {Qt.Key.Key_PageUp: -1, Qt.Key.Key_PageDown: 1}
        if by := (months | years).get(event.key()):
            self.step(by, years=event.key() in years)
        else:
            event.ignore()

    def _follow(self) -> None:
        self._stops, useful = None, len(self._grid.contents.months) > 1
        policies = Qt.ScrollBarPolicy
        self._grid.setVerticalScrollBarPolicy(
            policies.ScrollBarAlwaysOff if useful else policies.ScrollBarAlwaysOn
        )
        self.setVisible(useful)
        self.update()

    def _years(self) -> list[Stop]:
        return sorted({stop.month[:4]: stop for stop in reversed(self.stops)}.values())

    def _point_at(self, point: QPointF) -> Stop:
        stop, bubble = self.stops[self._stop_at(self._top_at(point.y()))], self._bubble
        bubble.setText(_named(stop.month))
        bubble.adjustSize()
        y = min(max(point.y() - bubble.height() / 2, 4), self.height() - bubble.height() - 4)
        bubble.move(QPoint(self._grid.width() - bubble.width() - 4, int(y)))
        bubble.show()
        return stop

    def _stop_at(self, top: int) -> int:
        return max(bisect_right(self.stops, top, key=lambda stop: stop.top) - 1, 0)

    def _scale(self) -> float:
        return (self.height() - 2 * MARGIN) / max(self._grid.places.height, self._bar.pageStep(), 1)

    def _y_of(self, top: int) -> float:
        return MARGIN + top * self._scale()

    def _top_at(self, y: float) -> int:
        return round((y - MARGIN) / self._scale())


def _named(month: str) -> str:
    return wording.day(f"{month}-01", "MMMM yyyy")
