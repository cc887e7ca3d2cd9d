"""A photo that can be zoomed and panned."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QInputDevice,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from photoclust.gui import wording
from photoclust.gui.look import theme
from photoclust.gui.viewer.pictures import Picture, PictureLoader, Viewable
from photoclust.gui.widgets.drawing import SMOOTH, draw_pill
from photoclust.gui.workspace import Workspace
from photoclust.model import Photo

ZOOM_STEP = 1.4
MOST_ZOOM = 16.0
MOST_FIT = 3.0  # a tiny picture is not blown up further than this to fill the view
MARGIN = 12
KEY_PAN = 80
ARROWS: dict[int, QPointF] = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


class ImageView(QWidget):
    """Photo coordinates are pixels of the full-size, upright photo, whatever is decoded so far.

    To link two views, answer one's `moved` with the other's `look_at`. To draw on the photo, add
    to `overlays`; to take the mouse first, install an event filter.
    """

    moved = Signal()
    focused = Signal()

    def __init__(self, workspace: Workspace, name: str) -> None:
        super().__init__()
        self.viewable: Viewable | None = None
        self.picture: Picture | None = None
        self.overlays: list[Callable[[QPainter], None]] = []
        self.status = self.hint = ""
        self.scale, self.centre, self.fitted = 1.0, QPointF(), True
        self._grip: QPointF | None = None
        self._loader = PictureLoader(workspace, self)
        self._loader.improved.connect(self._improve)
        self._loader.status_changed.connect(self._set_status)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(160, 120)

    def show_subject(self, viewable: Viewable | None, upcoming: Photo | None = None) -> None:
        photo = viewable.photo if viewable else None
        self.viewable, self.picture = (
            viewable,
            Picture((photo.width, photo.height)) if photo else None,
        )
        self.setAccessibleDescription(wording.printable(viewable.name) if viewable else "")
        self.fit()
        screen = self.screen().size() * self.devicePixelRatio()
        self._loader.load(viewable, upcoming, max(screen.width(), screen.height()))

    @property
    def loading(self) -> bool:
        return self._loader.busy

    @property
    def bounds(self) -> QRectF:
        return QRectF(0, 0, *self.picture.size) if self.picture else QRectF(0, 0, 1, 1)

    @property
    def zoom(self) -> float:
        """Screen pixels for each of the photo's."""
        return self.scale * self.devicePixelRatio()

    def to_view(self) -> QTransform:
        offset = QRectF(self.rect()).center() - self.centre * self.scale
        return QTransform(self.scale, 0, 0, self.scale, round(offset.x()), round(offset.y()))

    def to_photo(self) -> QTransform:
        return self.to_view().inverted()[0]

    def look_at(self, centre: QPointF, scale: float) -> None:
        """Zoom and pan, as far as keeps the photo in view."""
        least = self._fit_scale()
        self.scale = min(max(scale, min(least, 1 / self.devicePixelRatio())), MOST_ZOOM)
        self.fitted = self.scale == least
        reach, bounds = QSizeF(self.size()) / (2 * self.scale), self.bounds
        self.centre = QPointF(
            _within(centre.x(), reach.width(), bounds.width()),
            _within(centre.y(), reach.height(), bounds.height()),
        )
        self._want_detail()
        self.update()
        self.moved.emit()

    def fit(self) -> None:
        self.look_at(self.bounds.center(), self._fit_scale())

    def actual_size(self, around: QPointF | None = None) -> None:
        self.zoom_by(1 / self.zoom, around)

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        """The photo's point under `around`, a point of the view, stays where it is."""
        scale, fit = min(self.scale * factor, MOST_ZOOM), self._fit_scale()
        if scale < fit < self.scale:
            scale = fit
        arm = QPointF() if around is None else around - QRectF(self.rect()).center()
        self.look_at(self.centre + arm / self.scale - arm / scale, scale)

    def toggle_zoom(self, around: QPointF | None = None) -> None:
        if self.fitted:
            self.zoom_by(max(1 / self.zoom, 2), around)
        else:
            self.fit()

    def pan_by(self, pixels: QPointF) -> None:
        self.look_at(self.centre - pixels / self.scale, self.scale)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.STAGE)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self._paint_picture(painter)
            painter.setRenderHints(SMOOTH)
            for overlay in self.overlays:
                overlay(painter)
            if text := wording.printable(self.status or self.hint):
                painter.setFont(font := theme.font(0.95))
                width = min(painter.fontMetrics().horizontalAdvance(text) + 16, self.width() - 24)
                corner = QPointF((self.width() - width) / 2, self.height() - 44)
                draw_pill(painter, corner, width, text, font, theme.WHITE, theme.SCRIM)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._keep_view()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.focused.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        touchpad = event.device().type() == QInputDevice.DeviceType.TouchPad
        if touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            pixels = event.pixelDelta()
            self.pan_by(QPointF(event.angleDelta() / 2 if pixels.isNull() else pixels))
        else:
            self.zoom_by(ZOOM_STEP ** (event.angleDelta().y() / 180), event.position())

    def event(self, event: QEvent) -> bool:
        pinch = Qt.NativeGestureType.ZoomNativeGesture
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == pinch:
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._grip = event.position()
            self.setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None:
            self.pan_by(event.position() - self._grip)
            self._grip = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None
        self.unsetCursor()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.toggle_zoom(event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.pan_by(ARROWS[event.key()] * -KEY_PAN)
        else:
            event.ignore()

    def _paint_picture(self, painter: QPainter) -> None:
        if not self.picture or not self.picture.levels:
            return
        levels, bounds = self.picture.levels, self.bounds
        needed = bounds.width() * self.zoom
        image = next((level for level in reversed(levels) if level.width() >= needed), levels[0])
        seen = self.to_photo().mapRect(QRectF(self.rect())) & bounds
        to_image = QTransform.fromScale(
            image.width() / bounds.width(), image.height() / bounds.height()
        )
        painter.drawImage(self.to_view().mapRect(seen), image, to_image.mapRect(seen))

    def _fit_scale(self) -> float:
        across = (self.width() - 2 * MARGIN) / self.bounds.width()
        return min(across, (self.height() - 2 * MARGIN) / self.bounds.height(), MOST_FIT)

    def _keep_view(self) -> None:
        self.look_at(self.centre, self._fit_scale() if self.fitted else self.scale)

    def _want_detail(self) -> None:
        levels = self.picture.levels if self.picture else ()
        if levels and levels[0].width() < self.bounds.width() * self.zoom:
            self._loader.sharpen()

    def _improve(self, picture: Picture) -> None:
        self.picture = picture
        self._keep_view()

    def _set_status(self, status: str) -> None:
        self.status = status
        self.update()


def _within(centre: float, reach: float, length: float) -> float:
    return length / 2 if 2 * reach >= length else min(max(centre, reach), length - reach)
