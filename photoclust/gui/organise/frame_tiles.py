"""The small pictures of all frames, each with its mark."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from photoclust.gui.grid.contents import Contents, Heading
from photoclust.gui.grid.layout import Metrics
from photoclust.gui.grid.thumbnails import Thumbnails
from photoclust.gui.grid.tiles import RADIUS, Tiles
from photoclust.gui.look import theme
from photoclust.gui.look.icons import icon
from photoclust.gui.organise.burst import Burst, Mark
from photoclust.gui.widgets.drawing import draw_pill, fill_rounded
from photoclust.library.organise.bursts import Frame

BADGE = 22
MARKS = {
    Mark.KEEP: ("check", theme.GOOD, theme.GOOD_WASH),
    Mark.DROP: ("trash", theme.WARNING, theme.WARNING_WASH),
}


def sharpness_of(burst: Burst, frame: Frame) -> str:
    if frame == burst.sharpest:
        return "Sharpest"
    return f"{burst.shares[frame]:.0%} as sharp" if frame in burst.shares else frame.repeats


class FrameTiles(Tiles):
    def __init__(self, thumbnails: Thumbnails, burst: Burst) -> None:
        super().__init__(thumbnails)
        self._burst = burst
        self.metrics = Metrics(gap=6, margin=10, header=10)

    def paint_section(self, painter: QPainter, rect: QRectF, heading: Heading) -> None:
        """There is only one."""

    def paint_reminder(self, painter: QPainter, rect: QRectF, top: int, heading: Heading) -> None:
        """There is only one section."""

    def paint_tile(self, painter: QPainter, rect: QRectF, contents: Contents, index: int) -> QRectF:
        super().paint_tile(painter, rect, contents, index)
        frame = contents.details[index]
        mark = self._burst.marks.get(frame)
        if mark == Mark.DROP:
            veil = QColor(theme.CANVAS)
            veil.setAlphaF(0.65)
            fill_rounded(painter, rect, veil, RADIUS)
        if mark:
            name, ink, fill = MARKS[mark]
            badge = QRectF(rect.right() - BADGE - 6, rect.top() + 6, BADGE, BADGE)
            fill_rounded(painter, badge, fill, BADGE / 2)
            icon(name, ink).paint(painter, badge.adjusted(4, 4, -4, -4).toRect())
        if frame == self._burst.sharpest:
            corner, room = rect.bottomLeft() + QPointF(6, -self.line - 7), rect.width() - 12
            draw_pill(painter, corner, room, "Sharpest", self.badge_font, theme.MARKER, theme.SCRIM)
        return rect

    def describe(self, contents: Contents, index: int) -> list[str]:
        name, _, *facts = super().describe(contents, index)
        frame = contents.details[index]
        return [name, self._burst.marks.get(frame, ""), sharpness_of(self._burst, frame), *facts]
