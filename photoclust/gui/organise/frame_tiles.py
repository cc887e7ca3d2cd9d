"""The small pictures of all frames."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from photoclust.gui.grid.contents import Contents, Heading
from photoclust.gui.grid.layout import Metrics
from photoclust.gui.grid.thumbnails import Thumbnails
from photoclust.gui.grid.tiles import Tiles
from photoclust.gui.look import theme
from photoclust.gui.organise.burst import Burst
from photoclust.gui.widgets.drawing import draw_pill
from photoclust.library.organise.bursts import Frame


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
        if frame == self._burst.sharpest:
            corner, room = rect.bottomLeft() + QPointF(6, -self.line - 7), rect.width() - 12
            draw_pill(painter, corner, room, "Sharpest", self.badge_font, theme.MARKER, theme.SCRIM)
        return rect

    def describe(self, contents: Contents, index: int) -> list[str]:
        name, _, *facts = super().describe(contents, index)
        frame = contents.details[index]
        return [name, sharpness_of(self._burst, frame), *facts]
