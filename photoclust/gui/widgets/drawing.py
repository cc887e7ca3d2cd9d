"""Strokes that the custom-painted widgets share."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen, QPolygonF

from photoclust.gui.look import theme

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform


def fill_rounded(painter: QPainter, rect: QRectF, colour: QColor, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(rect, radius, radius)


def stroke_rounded(
    painter: QPainter, rect: QRectF, colour: QColor, radius: float, width: float
) -> None:
    painter.setPen(QPen(colour, width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(rect, radius, radius)


def draw_text(
    painter: QPainter,
    rect: QRectF,
    text: str,
    font: QFont,
    colour: QColor,
    align: Qt.AlignmentFlag = LEFT,
    elide: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> int:
    """One line, shortened to fit. Returns its width."""
    painter.setFont(font)
    painter.setPen(colour)
    metrics = painter.fontMetrics()
    text = metrics.elidedText(text, elide, int(rect.width()))
    painter.drawText(rect, align, text)
    return metrics.horizontalAdvance(text)


def draw_pill(
    painter: QPainter,
    corner: QPointF,
    room: float,
    text: str,
    font: QFont,
    ink: QColor,
    fill: QColor,
) -> None:
    """A badge with its top left at `corner`, no wider than `room`."""
    painter.setFont(font)
    metrics = painter.fontMetrics()
    width = min(metrics.horizontalAdvance(text) + 16, room)
    rect = QRectF(corner.x(), corner.y(), width, metrics.height() + 4)
    fill_rounded(painter, rect, fill, rect.height() / 2)
    draw_text(painter, rect.adjusted(6, 0, -6, 0), text, font, ink, CENTRE)


def draw_play_sign(painter: QPainter, centre: QPointF, height: float, colour: QColor) -> None:
    corners = (-0.43, -0.5), (-0.43, 0.5), (0.43, 0)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF([centre + QPointF(*corner) * height for corner in corners]))


def draw_outline(painter: QPainter, outline: QPolygonF) -> None:
    """A bright line on a dark one, which shows on any photo."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in (theme.SHADE, 4), (theme.MARKER, 2):
        pen = QPen(colour, width)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        painter.drawPolygon(outline)
