"""Lines between the matching details of two photos that are in view side by side."""

from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from photoclust.gui.look import theme
from photoclust.gui.viewer.image_view import ImageView
from photoclust.gui.widgets.drawing import SMOOTH
from photoclust.model import Point

MOST_LINES = 40  # more only hide the photos
LINE = QColor(90, 225, 255, 190)


def match_lines(views: Sequence[ImageView], matches: Iterable[tuple[Point, Point]]) -> list[QLineF]:
    """In the views' parent, for the matches that are in view on both sides."""
    maps, lines = [view.to_view() for view in views], []
    for match in matches:
        ends = [to_view.map(QPointF(*point)) for to_view, point in zip(maps, match, strict=True)]
        if all(QRectF(view.rect()).contains(end) for view, end in zip(views, ends, strict=True)):
            lines.append(QLineF(ends[0] + views[0].pos(), ends[1] + views[1].pos()))
    spread = np.linspace(0, len(lines) - 1, min(len(lines), MOST_LINES), dtype=int)
    return [lines[index] for index in spread]


def draw_matches(painter: QPainter, lines: list[QLineF]) -> None:
    painter.setRenderHints(SMOOTH)
    painter.setPen(QPen(LINE, 1))
    painter.drawLines(lines)
    painter.setPen(QPen(theme.SHADE, 1))
    painter.setBrush(LINE)
    for line in lines:
        painter.drawEllipse(line.p1(), 2.5, 2.5)
        painter.drawEllipse(line.p2(), 2.5, 2.5)
