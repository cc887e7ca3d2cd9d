"""What is known of two files, each under its photo, with the differences marked."""

import os
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from photoclust.gui import wording
from photoclust.gui.look import theme
from photoclust.gui.widgets.drawing import SMOOTH, draw_pill, draw_text
from photoclust.model import Photo

MARGIN, GAP, PADDING = 24, 6, 16
Fact = tuple[str, bool]  # and whether the other photo's differs


class PairFacts(QWidget):
    def __init__(self, short_path: Callable[[str], str]) -> None:
        super().__init__()
        self._short_path, self._font = short_path, theme.font(0.9)
        self._line = QFontMetrics(self._font).height() + 9
        self._photos: tuple[Photo, ...] = ()
        self.setFixedHeight(3 * self._line + 14)
        self.setAccessibleName("File facts")

    def show_photos(self, a: Photo, b: Photo) -> None:
        self._photos = a, b
        spoken = [
            ", ".join([photo.name, *(text for line in self.lines(side) for text, _ in line)])
            for side, photo in enumerate(self._photos)
        ]
        self.setAccessibleDescription(wording.printable(". ".join(spoken)))
        self.setToolTip(wording.tooltip(a.path, b.path, "Marked facts differ between the two"))
        self.update()

    def lines(self, side: int) -> list[list[Fact]]:
        own, other = self._facts(self._photos[side]), self._facts(self._photos[1 - side])
        return [
            [(ours, ours != theirs) for ours, theirs in zip(*line, strict=True) if ours]
            for line in zip(own, other, strict=True)
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        half = self.width() / 2
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            for side, photo in enumerate(self._photos):
                line = QRectF(side * half + MARGIN, 8, half - 2 * MARGIN, self._line)
                name, strong = wording.printable(photo.name), theme.font(strong=True)
                draw_text(painter, line, name, strong, theme.TEXT)
                for facts in self.lines(side):
                    line.translate(0, self._line)
                    self._paint_line(painter, line, facts)

    def _facts(self, photo: Photo) -> list[list[str]]:
        taken = wording.day_and_time(photo.taken) if photo.taken else "No capture date"
        folder = self._short_path(os.path.dirname(photo.path))
        size = wording.file_size(photo.size)
        return [
            [wording.trouble(photo), taken, wording.printable(photo.camera or "")],
            [wording.dimensions(photo), size, photo.format, wording.printable(folder)],
        ]

    def _paint_line(self, painter: QPainter, line: QRectF, facts: list[Fact]) -> None:
        x = line.left()
        for text, differs in facts:
            if (room := line.right() - x) > 2 * PADDING:
                ink = theme.WARNING if differs else theme.MUTED
                fill = theme.WARNING_WASH if differs else theme.PANEL
                draw_pill(painter, QPointF(x, line.top() + 2), room, text, self._font, ink, fill)
                x += painter.fontMetrics().horizontalAdvance(text) + PADDING + GAP
