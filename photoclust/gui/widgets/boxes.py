"""Rows and columns in one call."""

from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QWidget

STRETCH = None
Part = QWidget | QLayout | int | None  # an int is a gap of that many pixels
Margins = tuple[int, int, int, int]  # left, top, right, bottom
FLUSH = (0, 0, 0, 0)


def row(*parts: Part, spacing: int = 8, margins: Margins = FLUSH) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, spacing, margins)


def column(*parts: Part, spacing: int = 0, margins: Margins = FLUSH) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, spacing, margins)


def frame(layout: QLayout, name: str = "") -> QFrame:
    """A widget around a layout. The style sheet knows it by `name`."""
    widget = QFrame()
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget


def inset(content: QWidget, margins: Margins) -> QFrame:
    """Room around a widget, which still takes the focus."""
    widget = frame(column(content, margins=margins))
    widget.setFocusProxy(content)
    return widget


def _box(
    direction: QBoxLayout.Direction, parts: tuple[Part, ...], spacing: int, margins: Margins
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(spacing)
    box.setContentsMargins(*margins)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box
