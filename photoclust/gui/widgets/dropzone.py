"""An invitation to drop something, with buttons for those who would rather not."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QWidget

from photoclust.gui.widgets.boxes import STRETCH, column, frame, row
from photoclust.gui.widgets.labels import Glyph, Label

WIDTH, HEIGHT = 640, 440


def drop_zone(glyph: Glyph, title: str, text: str, footnote: str, *buttons: QWidget) -> QBoxLayout:
    """A layout that keeps the zone in its middle."""
    labels = [
        Label(title, scale=1.9, strong=True, wrap=True),
        Label(text, scale=1.1, muted=True, wrap=True),
        Label(footnote, scale=0.95, muted=True, wrap=True),
    ]
    for label in labels:
        label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
    upper = row(STRETCH, glyph, STRETCH), 18, labels[0], 10, labels[1]
    lower = row(STRETCH, *buttons, STRETCH), 26, labels[2]
    zone = frame(column(STRETCH, *upper, 26, *lower, STRETCH, margins=(56, 20, 56, 20)), "dropzone")
    zone.setMaximumSize(WIDTH, HEIGHT)
    across = row(STRETCH, zone, STRETCH)
    across.setStretchFactor(zone, 100)
    down = column(STRETCH, across, STRETCH, margins=(24, 24, 24, 24))
    down.setStretchFactor(across, 100)
    return down
