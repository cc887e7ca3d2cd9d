"""Search hits in a grid, each with the box's outline."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPolygonF, QTransform

from photoclust.gui import wording
from photoclust.gui.grid.contents import Contents, Heading, starts_of
from photoclust.gui.grid.layout import Metrics
from photoclust.gui.grid.thumbnails import Thumbnails
from photoclust.gui.grid.tiles import MIDDLE, RADIUS, Tiles, fitted
from photoclust.gui.look import theme
from photoclust.gui.widgets.drawing import draw_outline, draw_pill, draw_text, fill_rounded
from photoclust.model import Box, Hit, Quad

CONTEXT = 0.15  # of a region's size, shown around it
MARKS = {
    True: ("Right", theme.GOOD, theme.GOOD_WASH),
    False: ("Wrong", theme.WARNING, theme.WARNING_WASH),
}


def hit_contents(hits: Sequence[Hit], wrong: Sequence[Hit] = ()) -> Contents:
    verified = [hit for hit in hits if hit.verified]
    others = [hit for hit in hits if not hit.verified]
    sections = [(Heading("Matches", wording.count(len(verified), "photo")), verified)]
    sections.append((Heading("Looks like it", wording.count(len(others), "photo")), others))
    sections.append((Heading("Marked wrong"), list(wrong)))
    sections = [section for section in sections if section[1]]
    starts = starts_of([len(members) for _, members in sections])
    hits = [*verified, *others, *wrong]
    return Contents([hit.photo for hit in hits], starts, lambda at: sections[at][0], hits)


def outline_of(quad: Quad) -> QPolygonF:
    return QPolygonF([QPointF(*corner) for corner in quad])


def region_of(hit: Hit) -> Box | None:
    """The part of a hit's photo that holds its outline."""
    if not hit.quad:
        return None
    rect = outline_of(hit.quad).boundingRect()
    extra = CONTEXT * max(rect.width(), rect.height())
    rect = rect.adjusted(-extra, -extra, extra, extra) & QRectF(
        0, 0, hit.photo.width, hit.photo.height
    )
    return None if rect.isEmpty() else (rect.left(), rect.top(), rect.right(), rect.bottom())


class HitTiles(Tiles):
    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__(thumbnails)
        self.regions = False  # show the matched region, as opposed to the whole photo
        self.marks: Mapping[int, bool] = {}  # right or wrong, by file
        self.title_font = theme.font(strong=True)
        self.metrics = Metrics(gap=10, margin=16, header=42, caption=self.line + 4, shape=0.8)

    def paint_tile(self, painter: QPainter, rect: QRectF, contents: Contents, index: int) -> QRectF:
        hit: Hit = contents.details[index]
        area = rect.adjusted(0, 0, 0, -self.metrics.caption)
        region = region_of(hit) if self.regions else None
        x0, y0, x1, y1 = region or (0, 0, hit.photo.width, hit.photo.height)
        frame = fitted(x1 - x0, y1 - y0, area)
        fill_rounded(painter, area, theme.PANEL, RADIUS)
        self.paint_picture(painter, frame, frame, hit.photo, region)
        if hit.quad:
            to_frame = QTransform().translate(frame.left(), frame.top())
            to_frame.scale(frame.width() / (x1 - x0), frame.height() / (y1 - y0)).translate(
                -x0, -y0
            )
            painter.setClipRect(frame)
            draw_outline(painter, to_frame.map(outline_of(hit.quad)))
            painter.setClipping(False)
        if (right := self.marks.get(hit.photo.id)) is not None:
            text, ink, fill = MARKS[right]
            corner = area.bottomLeft() + QPointF(6, -self.line - 8)
            draw_pill(painter, corner, area.width() - 12, text, self.badge_font, ink, fill)
        line = QRectF(area.left(), area.bottom() + 4, area.width(), self.line)
        colour = theme.TEXT if hit.verified else theme.MUTED
        name = wording.printable(hit.photo.name)
        draw_text(painter, line, name, self.small_font, colour, elide=MIDDLE)
        return area

    def describe(self, contents: Contents, index: int) -> list[str]:
        name, _, *facts = super().describe(contents, index)
        hit: Hit = contents.details[index]
        right = self.marks.get(hit.photo.id)
        mark = "" if right is None else f", marked {MARKS[right][0].lower()}"
        return [name, ("Match" if hit.verified else "Looks like it") + mark, *facts]
