"""How places and their views are painted."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from photoclust.gui import wording
from photoclust.gui.grid.contents import Contents, Heading
from photoclust.gui.grid.tiles import CardTiles, Tiles
from photoclust.gui.look import theme
from photoclust.gui.look.icons import icon
from photoclust.gui.places.arranging import Cover
from photoclust.gui.widgets.drawing import draw_pill, draw_text, fill_rounded
from photoclust.gui.workspace import Workspace

INSET = 6
CARET = 12


class ViewTiles(CardTiles):
    """Squares on cards, with a badge on reference photos and on inferred ones."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, captions=False)
        self.metrics = replace(self.metrics, shape=1.0)

    def paint_tile(self, painter: QPainter, rect: QRectF, contents: Contents, index: int) -> QRectF:
        frame = Tiles.paint_tile(self, painter, rect, contents, index)
        if text := self.badge(contents, index):
            corner = frame.bottomLeft() + QPointF(INSET, -INSET - self.line - 2)
            room = frame.width() - 2 * INSET
            draw_pill(painter, corner, room, text, self.badge_font, theme.WHITE, theme.SCRIM)
        return frame

    def badge(self, contents: Contents, index: int) -> str:
        return contents.details[index].label


class CoverTiles(ViewTiles):
    """Each card's heading leads to its place, and has two lines since a name can be long."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.metrics = replace(self.metrics, header=2 * self.line + 26)

    def paint_section(self, painter: QPainter, rect: QRectF, heading: Heading) -> None:
        fill_rounded(painter, rect, theme.PANEL, 10)
        padding = self.metrics.padding
        line = QRectF(rect.left() + padding, rect.top() + 10, rect.width() - 2 * padding, self.line)
        title = line.adjusted(0, -2, -CARET - 4, 2)
        width = draw_text(painter, title, heading.title, self.title_font, theme.TEXT)
        caret = QRectF(line.left() + width + 4, line.center().y() - CARET / 2 + 1, CARET, CARET)
        icon("caret-right", theme.MUTED).paint(painter, caret.toRect())
        line.translate(0, self.line + 3)
        draw_text(painter, line, heading.note, self.small_font, theme.MUTED)

    def badge(self, contents: Contents, index: int) -> str:
        cover: Cover = contents.details[index]
        return wording.count(cover.photos, "photo") if cover.photos > 1 else cover.label

    def describe(self, contents: Contents, index: int) -> list[str]:
        place = contents.heading(contents.section_of(index)).title
        return [place, self.badge(contents, index), contents.photos[index].name]
