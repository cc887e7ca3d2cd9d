"""A box drawn on a photo, and moved or resized by its handles."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPen, QPolygonF

from photoclust.gui.look import theme
from photoclust.gui.viewer.image_view import ARROWS, ImageView
from photoclust.gui.widgets.drawing import draw_outline
from photoclust.model import Box

# All in the view's pixels.
REACH = 9  # of a handle
HANDLE = 4.5
SMALLEST = 6  # anything less was a click
KEY_STEP = 16

# Which edges a drag moves, across and down: -1 the first, 1 the second, 0 neither.
Grip = tuple[int, int]
WHOLE: Grip = 0, 0
HANDLES: list[Grip] = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


class RubberBand(QObject):
    """Dragging draws. With Space held, or while `panning`, the view gets the drag instead."""

    drawn = Signal(object)  # Box
    adjusted = Signal(object)  # Box

    def __init__(self, view: ImageView) -> None:
        super().__init__(view)
        self._view = view
        self._rect: QRectF | None = None  # in the photo
        self.panning = self._space = False
        self._grip: Grip | None = None
        self._fresh = False
        self._pressed, self._start = QPointF(), QRectF()
        self._before: QRectF | None = None
        view.overlays.append(self._paint)
        view.setMouseTracking(True)
        view.installEventFilter(self)

    @property
    def box(self) -> Box | None:
        rect = self._rect
        return None if rect is None else (rect.left(), rect.top(), rect.right(), rect.bottom())

    @property
    def dragging(self) -> bool:
        return self._grip is not None

    def set_box(self, box: Box | None) -> None:
        self._rect = QRectF(QPointF(*box[:2]), QPointF(*box[2:])) if box else None
        self._grip = None
        self._view.update()

    def abandon_drag(self) -> None:
        self._rect, self._grip = self._before, None
        self._view.update()

    def draw_in_middle(self) -> None:
        """For the keyboard: a box over the middle third of what is in view."""
        if self._view.picture:
            seen = self._view.to_photo().mapRect(QRectF(self._view.rect())) & self._view.bounds
            across, down = seen.width() / 3, seen.height() / 3
            self._rect = seen.adjusted(across, down, -across, -down)
            self._view.setFocus()
            self.drawn.emit(self.box)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.FocusOut:
            self._space = False
        if isinstance(event, QKeyEvent) and kind != QEvent.Type.ShortcutOverride:
            return self._key(event)
        if not isinstance(event, QMouseEvent) or not self._view.picture:
            return False
        point, left = event.position(), event.button() == Qt.MouseButton.LeftButton
        if self.dragging and kind == QEvent.Type.MouseMove:
            self._drag(point - self._view.to_view().map(self._pressed))
        elif self.dragging and left and kind == QEvent.Type.MouseButtonRelease:
            self._drag(point - self._view.to_view().map(self._pressed))
            self._release()
        elif left and kind == QEvent.Type.MouseButtonPress and not (self.panning or self._space):
            self._press(point)
        else:
            if not event.buttons():
                self._view.setCursor(self._cursor(point))
            return False
        return True

    def _key(self, event: QKeyEvent) -> bool:
        pressed, modifiers = event.type() == QEvent.Type.KeyPress, event.modifiers()
        if event.key() == Qt.Key.Key_Space:
            self._space = pressed or event.isAutoRepeat()
            self._view.setCursor(self._cursor(QPointF(-REACH, -REACH) * 2))
            return True
        steering = event.key() in ARROWS and modifiers & Qt.KeyboardModifier.ControlModifier
        if not (pressed and steering) or self._rect is None:
            return False
        self._grip = (1, 1) if modifiers & Qt.KeyboardModifier.ShiftModifier else WHOLE
        self._fresh, self._start, self._before = False, self._rect, self._rect
        self._drag(ARROWS[event.key()] * KEY_STEP)
        self._release()
        return True

    def _press(self, point: QPointF) -> None:
        grip, self._before = self._grip_at(point), self._rect
        self._pressed = self._view.to_photo().map(point)
        self._fresh = grip is None
        self._grip = grip or (1, 1)
        self._start = self._rect if grip and self._rect else QRectF(self._pressed, self._pressed)

    def _drag(self, by: QPointF) -> None:
        assert self._grip
        start, bounds = self._start, self._view.bounds
        dx, dy = by.x() / self._view.scale, by.y() / self._view.scale
        if self._grip == WHOLE:
            dx = min(max(dx, -start.left()), bounds.right() - start.right())
            dy = min(max(dy, -start.top()), bounds.bottom() - start.bottom())
            self._rect = start.translated(dx, dy)
        else:
            x, y = self._grip
            moved = start.adjusted(dx * (x < 0), dy * (y < 0), dx * (x > 0), dy * (y > 0))
            self._rect = moved.normalized() & bounds
        self._view.update()

    def _release(self) -> None:
        assert self._rect is not None
        self._grip = None
        side = min(self._rect.width(), self._rect.height()) * self._view.scale
        if side < SMALLEST or self._rect == self._before:
            self.abandon_drag()
        else:
            (self.drawn if self._fresh else self.adjusted).emit(self.box)

    def _grip_at(self, point: QPointF) -> Grip | None:
        if self._rect is None:
            return None
        rect = self._view.to_view().mapRect(self._rect)
        if not rect.adjusted(-REACH, -REACH, REACH, REACH).contains(point):
            return None
        return (
            _edge(point.x(), rect.left(), rect.right()),
            _edge(point.y(), rect.top(), rect.bottom()),
        )

    def _cursor(self, point: QPointF) -> Qt.CursorShape:
        shape, grip = Qt.CursorShape, self._grip_at(point)
        if self.panning or self._space:
            return shape.OpenHandCursor
        if grip is None:
            return shape.CrossCursor
        x, y = grip
        if x and y:
            return shape.SizeFDiagCursor if x == y else shape.SizeBDiagCursor
        return shape.SizeHorCursor if x else shape.SizeVerCursor if y else shape.SizeAllCursor

    def _paint(self, painter: QPainter) -> None:
        if self._rect is None or self._rect.isEmpty():
            return
        to_view = self._view.to_view()
        rect = to_view.mapRect(self._rect)
        outside = QPainterPath()
        outside.addRect(to_view.mapRect(self._view.bounds))
        outside.addRect(rect)
        painter.fillPath(outside, theme.SHADE)
        draw_outline(painter, QPolygonF(rect))
        painter.setPen(QPen(theme.SHADE, 1))
        painter.setBrush(theme.WHITE)
        for x, y in HANDLES:
            spot = rect.center() + QPointF(x * rect.width() / 2, y * rect.height() / 2)
            painter.drawEllipse(spot, HANDLE, HANDLE)


def _edge(position: float, first: float, second: float) -> int:
    # A small box keeps a middle to move it by.
    inside = min(REACH, (second - first) / 4)
    return -1 if position < first + inside else 1 if position > second - inside else 0
