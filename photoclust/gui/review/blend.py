"""One photo laid over another in the same view: as a flicker, a wipe or a difference map."""

from enum import StrEnum

from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPen, QTransform

from photoclust.gui import wording
from photoclust.gui.jobs import Jobs, Latest
from photoclust.gui.look import theme
from photoclust.gui.look.icons import icon
from photoclust.gui.review.difference import difference_map
from photoclust.gui.viewer.image_view import ImageView
from photoclust.gui.widgets.drawing import draw_pill

FLICKER_MS = 600  # well under the three flashes a second that can cause seizures
WIPE_STEP, GRIP = 0.05, 16
DIFFERENCE_WIDTH = 1024  # at least, if the photo has that many pixels


class Mode(StrEnum):
    PAIR = "Side by Side"
    MATCHES = "Matches"
    FLICKER = "Flicker"
    WIPE = "Wipe"
    DIFFERENCE = "Difference"

    @property
    def blended(self) -> bool:
        return self not in (Mode.PAIR, Mode.MATCHES)


class Blend(QObject):
    """Paints the picture of the hidden view `above` into the view `below`."""

    def __init__(self, below: ImageView, above: ImageView, jobs: Jobs) -> None:
        super().__init__(below)
        self._below, self._above = below, above
        self.mode, self.wipe, self.flipped = Mode.PAIR, 0.5, False
        self.difference: QImage | None = None
        self._to_above, self._wiping = QTransform(), False
        self._compared: object = None
        self._comparing = Latest(jobs)
        self._timer = QTimer(self, interval=FLICKER_MS)
        self._timer.timeout.connect(lambda: self._flip(not self.flipped))
        below.overlays.append(self._paint)
        below.setMouseTracking(True)
        below.installEventFilter(self)
        for view in below, above:
            view.moved.connect(self._follow)  # which a better picture signals too

    def set(self, mode: Mode, to_above: QTransform) -> None:
        self.mode, self._to_above, self.flipped = mode, to_above, False
        if mode == Mode.FLICKER:
            self._timer.start()
        else:
            self._timer.stop()
        self._follow()

    def forget(self) -> None:
        self._comparing.cancel()
        self.difference = self._compared = None

    def nudge(self, direction: int) -> None:
        """An arrow key moves the wipe, or holds the flicker on that side's photo."""
        self._timer.stop()
        self.wipe = min(max(self.wipe + direction * WIPE_STEP * (self.mode == Mode.WIPE), 0), 1)
        self._flip(direction > 0)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self.mode != Mode.WIPE or not isinstance(event, QMouseEvent):
            return False
        x, was_wiping, seen = event.position().x(), self._wiping, self._seen()
        near = abs(x - self._divider()) <= GRIP
        if event.type() == QEvent.Type.MouseButtonPress:
            # With nothing to pan, a drag anywhere can only mean the wipe.
            self._wiping = event.button() == Qt.MouseButton.LeftButton and (
                near or self._below.fitted
            )
        elif event.type() == QEvent.Type.MouseButtonRelease:
            self._wiping = False
        if self._wiping:
            self.wipe = min(max((x - seen.left()) / max(seen.width(), 1), 0), 1)
            self._below.update()
        if near or self._wiping:
            self._below.setCursor(Qt.CursorShape.SplitHCursor)
        elif not event.buttons():
            self._below.unsetCursor()
        return self._wiping or was_wiping

    def _flip(self, flipped: bool) -> None:
        self.flipped = flipped
        self._below.update()

    def _follow(self) -> None:
        self._below.update()
        a, b = (_level(view, DIFFERENCE_WIDTH) for view in (self._below, self._above))
        if self.mode != Mode.DIFFERENCE or a is None or b is None:
            return
        inputs = a.cacheKey(), b.cacheKey(), self._to_above
        if inputs != self._compared:
            self._compared = inputs
            to_b = _to_photo(self._below, a) * self._to_above
            to_b *= _to_photo(self._above, b).inverted()[0]
            self._comparing.start(lambda task: difference_map(a, b, to_b), self._show_difference)

    def _show_difference(self, image: QImage) -> None:
        self.difference = image
        self._below.update()

    def _seen(self) -> QRectF:
        return self._below.to_view().mapRect(self._below.bounds) & QRectF(self._below.rect())

    def _divider(self) -> float:
        return self._seen().left() + self.wipe * self._seen().width()

    def _paint(self, painter: QPainter) -> None:
        seen, whole = self._seen(), QRectF(self._below.rect())
        if self.mode == Mode.DIFFERENCE and self.difference:
            painter.drawImage(self._below.to_view().mapRect(self._below.bounds), self.difference)
        elif self.mode == Mode.FLICKER:
            if self.flipped:
                self._paint_above(painter, whole)
            self._paint_name(painter, self._above if self.flipped else self._below)
        elif self.mode == Mode.WIPE:
            x = self._divider()
            self._paint_above(painter, whole.adjusted(x, 0, 0, 0))
            _paint_handle(painter, QLineF(x, seen.top(), x, seen.bottom()))
            for view in self._below, self._above:
                self._paint_name(painter, view)

    def _paint_above(self, painter: QPainter, area: QRectF) -> None:
        to_view = self._to_above.inverted()[0] * self._below.to_view()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setClipRect(area)
        painter.fillRect(area, theme.STAGE)
        if image := _level(self._above, self._below.bounds.width() * self._below.zoom):
            painter.setTransform(to_view, True)
            painter.drawImage(self._above.bounds, image)
        painter.restore()

    def _paint_name(self, painter: QPainter, view: ImageView) -> None:
        name = wording.printable(view.viewable.name) if view.viewable else ""
        painter.setFont(font := theme.font(0.95))
        room = min(painter.fontMetrics().horizontalAdvance(name) + 16, self._below.width() / 3)
        x = 12 if view is self._below else self._below.width() - 12 - room
        draw_pill(painter, QPointF(x, 12), room, name, font, theme.WHITE, theme.SCRIM)


def _level(view: ImageView, width: float) -> QImage | None:
    """The smallest of a view's images that is wide enough, or else its largest."""
    levels = view.picture.levels if view.picture else ()
    return next((im for im in reversed(levels) if im.width() >= width), next(iter(levels), None))


def _to_photo(view: ImageView, image: QImage) -> QTransform:
    bounds = view.bounds
    return QTransform.fromScale(bounds.width() / image.width(), bounds.height() / image.height())


def _paint_handle(painter: QPainter, line: QLineF) -> None:
    for colour, width in (theme.SHADE, 4), (theme.WHITE, 2):
        painter.setPen(QPen(colour, width))
        painter.drawLine(line)
    painter.setBrush(theme.SCRIM)
    painter.drawEllipse(line.center(), GRIP, GRIP)
    place = QRectF(line.center() - QPointF(9, 9), line.center() + QPointF(9, 9))
    icon("arrows-left-right", theme.WHITE).paint(painter, place.toRect())
