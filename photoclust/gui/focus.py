"""Where Tab leads, and the ring that shows it."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QLayout,
    QLineEdit,
    QScrollArea,
    QSlider,
    QTableView,
    QWidget,
)

from photoclust.gui.look import theme
from photoclust.gui.widgets.drawing import SMOOTH, stroke_rounded

# Grids, lists and pictures mark the focus themselves.
RINGED = QAbstractButton, QLineEdit, QScrollArea, QSlider, QTableView
RADIUS = 7


def next_stop(window: QWidget, forwards: bool) -> QWidget | None:
    """In reading order. Qt's own is that of creation, and leaps wherever a focus proxy points."""
    current = window.focusWidget()
    stops = [widget for widget in _as_read(window) if widget is current or _is_stop(widget)]
    if current not in stops:
        return next(iter(stops), None)
    return stops[(stops.index(current) + (1 if forwards else -1)) % len(stops)]


def _is_stop(widget: QWidget) -> bool:
    takes_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
    return bool(takes_tab) and widget.isEnabled() and not widget.focusProxy()


def _as_read(parent: QWidget) -> Iterator[QWidget]:
    children = [each for each in parent.children() if isinstance(each, QWidget)]
    layout = parent.layout()
    for child in dict.fromkeys([*(_laid_out(layout, children) if layout else ()), *children]):
        if child.isVisible() and not child.isWindow():
            yield child
            yield from _as_read(child)


def _laid_out(layout: QLayout, widgets: list[QWidget]) -> Iterator[QWidget]:
    # Not by `itemAt`: Python would keep wrappers of items that Qt later deletes unannounced.
    inner = [each for each in layout.children() if isinstance(each, QLayout)]
    parts: dict[int, Iterable[QWidget]] = {layout.indexOf(each): [each] for each in widgets}
    parts |= {layout.indexOf(each): _laid_out(each, widgets) for each in inner}
    for place in range(layout.count()):
        yield from parts.get(place, ())


def ring_the_focus(owner: QObject) -> None:
    """In every window and dialog, once the keyboard has moved the focus there."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    app.focusChanged.connect(_Ringer(owner).follow)


class _Ringer(QObject):
    def follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if isinstance(new, RINGED) and not QApplication.mouseButtons():
            by_keys = new.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
            if by_keys and not any(isinstance(child, FocusRing) for child in new.children()):
                FocusRing(new)


class FocusRing(QWidget):
    """Lies on a widget, and shows while that has the focus."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setGeometry(widget.rect())
        widget.installEventFilter(self)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        elif event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.setVisible(event.type() == QEvent.Type.FocusIn and not QApplication.mouseButtons())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        rect = QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            # The inner line sets it off from a button that has the accent's colour.
            stroke_rounded(
                painter, rect.adjusted(2.5, 2.5, -2.5, -2.5), theme.CANVAS, RADIUS - 2, 2
            )
            stroke_rounded(painter, rect.adjusted(1, 1, -1, -1), theme.ACCENT, RADIUS, 2)
