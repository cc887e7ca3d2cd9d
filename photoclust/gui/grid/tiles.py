"""How a grid's tiles and headings are painted."""

import os

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QFontMetrics, QImage, QPainter, QTransform

from photoclust.gui import wording
from photoclust.gui.grid.contents import Contents, Heading
from photoclust.gui.grid.layout import Metrics
from photoclust.gui.grid.thumbnails import Thumbnails
from photoclust.gui.look import theme
from photoclust.gui.look.icons import icon
from photoclust.gui.widgets.drawing import (
    RIGHT,
    draw_pill,
    draw_play_sign,
    draw_text,
    fill_rounded,
    stroke_rounded,
)
from photoclust.gui.workspace import Workspace
from photoclust.model import Box, Flag, Member, Photo, Relation

RADIUS = 4
MOST_CROP = 2.5  # a square tile shows at least one part in this many of a photo's length
FLAG_SIZE, REJECT_VEIL = 22, 0.62
FLAG_ICONS = {Flag.FAVOURITE: ("heart-fill", theme.HEART), Flag.REJECT: ("x-bold", theme.WHITE)}
OFFLINE_OPACITY = 0.45
START, MIDDLE = Qt.TextElideMode.ElideLeft, Qt.TextElideMode.ElideMiddle
BADGES = {
    "keeper": (theme.GOOD, theme.GOOD_WASH),
    "unchecked": (theme.MUTED, theme.HOVER),
    **dict.fromkeys(("probable", "edit"), (theme.WARNING, theme.WARNING_WASH)),
}


class Tiles:
    """Squares with no captions: the most photos at a glance. Other looks derive from this."""

    veils_rejects = True

    def __init__(self, thumbnails: Thumbnails) -> None:
        self.thumbnails = thumbnails
        self.title_font = theme.font(1.15, strong=True)
        self.small_font = theme.font(0.9)
        self.badge_font = theme.font(0.85, strong=True)
        self.line = QFontMetrics(self.small_font).height() + 2
        self.metrics = Metrics()

    def paint_section(self, painter: QPainter, rect: QRectF, heading: Heading) -> None:
        line = QRectF(rect.left(), rect.top() + self.metrics.header - 34, rect.width(), 26)
        width = draw_text(painter, line, heading.title, self.title_font, theme.TEXT, elide=MIDDLE)
        line.adjust(width + 10, 1, 0, 1)
        draw_text(painter, line, heading.note, self.small_font, theme.MUTED)

    def paint_reminder(self, painter: QPainter, rect: QRectF, top: int, heading: Heading) -> None:
        """Name the section at the `top` of the view, if its heading has scrolled out of sight."""
        header = self.metrics.header
        if not self.metrics.padding and rect.top() + header < top < rect.bottom() - header:
            corner, room = QPointF(rect.left() + 8, top + 8), rect.width() - 16
            font = theme.font(strong=True)
            draw_pill(painter, corner, room, heading.title, font, theme.WHITE, theme.SCRIM)

    def paint_tile(self, painter: QPainter, rect: QRectF, contents: Contents, index: int) -> QRectF:
        """Returns the picture's frame, which the selection is drawn around."""
        photo = contents.photos[index]
        # Filling the square with a panorama would show a blurred sliver of it.
        zoom = min(max(photo.width / photo.height, photo.height / photo.width), MOST_CROP)
        extra = rect.width() * (zoom - 1) / 2
        whole = fitted(photo.width, photo.height, rect.adjusted(-extra, -extra, extra, extra))
        if zoom == MOST_CROP:
            fill_rounded(painter, rect, theme.PANEL, RADIUS)
        self.paint_picture(painter, rect & whole if zoom == MOST_CROP else rect, whole, photo)
        return rect

    def paint_flag(self, painter: QPainter, frame: QRectF, flag: Flag) -> None:
        if flag is Flag.REJECT and self.veils_rejects:
            veil = QColor(theme.CANVAS)
            veil.setAlphaF(REJECT_VEIL)
            fill_rounded(painter, frame, veil, RADIUS)
        badge = QRectF(frame.right() - FLAG_SIZE - 6, frame.top() + 6, FLAG_SIZE, FLAG_SIZE)
        fill_rounded(painter, badge, theme.SCRIM, FLAG_SIZE / 2)
        icon(*FLAG_ICONS[flag]).paint(painter, badge.adjusted(5, 5, -5, -5).toRect())

    def paint_mark(self, painter: QPainter, frame: QRectF, selected: bool, focused: bool) -> None:
        if selected:
            stroke_rounded(painter, frame.adjusted(2.5, 2.5, -2.5, -2.5), theme.CANVAS, 2, 2)
            stroke_rounded(
                painter, frame, theme.ACCENT if focused else theme.ACCENT_FILL, RADIUS, 3
            )
        elif focused:
            stroke_rounded(painter, frame.adjusted(-2, -2, 2, 2), theme.ACCENT, RADIUS, 2)

    def paint_picture(
        self,
        painter: QPainter,
        frame: QRectF,
        whole: QRectF,
        photo: Photo,
        region: Box | None = None,
    ) -> None:
        """Paint the part within `frame` of a picture that covers `whole`."""
        longest = max(whole.width(), whole.height()) * painter.device().devicePixelRatio()
        image = self.thumbnails.get(photo, longest, region)
        if image is None:
            fill_rounded(painter, frame, theme.HOVER, RADIUS)
        else:
            painter.setOpacity(OFFLINE_OPACITY if photo.offline else 1)
            _fill_with_image(painter, frame, whole, image)
            painter.setOpacity(1)
            stroke_rounded(painter, frame.adjusted(0.5, 0.5, -0.5, -0.5), theme.EDGE, RADIUS, 1)
        if trouble := wording.trouble(photo):
            corner, room = frame.topLeft() + QPointF(6, 6), frame.width() - 12
            ink = theme.WHITE if photo.offline else theme.MARKER
            draw_pill(painter, corner, room, trouble, self.badge_font, ink, theme.SCRIM)
        if motion := wording.motion(photo):
            self._paint_motion(painter, frame, motion)

    def _paint_motion(self, painter: QPainter, frame: QRectF, text: str) -> None:
        """At the bottom right: a play sign, with `text` where there is room."""
        metrics = QFontMetrics(self.badge_font)
        height, words = metrics.height() + 4, metrics.horizontalAdvance(text) + 6
        roomy = height + words + 12 <= frame.width() and frame.height() >= 3 * height
        badge, inset = QRectF(0, 0, height + words * roomy, height), 6 if roomy else 2
        badge.moveBottomRight(frame.bottomRight() - QPointF(inset, inset))
        fill_rounded(painter, badge, theme.SCRIM, height / 2)
        sign = QPointF(badge.left() + height * 0.55, badge.center().y())
        draw_play_sign(painter, sign, height * 0.45, theme.WHITE)
        if roomy:
            draw_text(
                painter, badge.adjusted(height - 1, 0, 0, 0), text, self.badge_font, theme.WHITE
            )

    def describe(self, contents: Contents, index: int) -> list[str]:
        """Lines for a tooltip or a screen reader."""
        photo, member = contents.photos[index], contents.member(index)
        facts = [
            wording.day(wording.moment(photo)),
            wording.kind(photo),
            measures(photo),
            wording.trouble(photo),
        ]
        verdict = ": ".join(filter(None, [member.label, member.reason])) if member else ""
        return [
            photo.name,
            verdict,
            wording.DOT.join(filter(None, facts)),
            os.path.dirname(photo.path),
        ]


class CardTiles(Tiles):
    """Each section on a card, with its photos uncropped, since a crop may be the difference."""

    def __init__(self, workspace: Workspace, *, captions: bool) -> None:
        super().__init__(workspace.thumbnails)
        self.title_font = theme.font(strong=True)
        caption = 4 * self.line + 14 if captions else 0
        self.metrics = Metrics(gap=12, header=42, caption=caption, shape=0.78, padding=12)

    def paint_section(self, painter: QPainter, rect: QRectF, heading: Heading) -> None:
        fill_rounded(painter, rect, theme.PANEL, 10)
        padding = self.metrics.padding
        line = QRectF(rect.left() + padding, rect.top() + 8, rect.width() - 2 * padding, 26)
        width = draw_text(painter, line, heading.title, self.title_font, theme.TEXT)
        line.adjust(width + 10, 0, 0, 0)
        draw_text(painter, line, heading.note, self.small_font, theme.MUTED, RIGHT)

    def paint_tile(self, painter: QPainter, rect: QRectF, contents: Contents, index: int) -> QRectF:
        photo, member = contents.photos[index], contents.member(index)
        area = rect.adjusted(0, 0, 0, -self.metrics.caption)
        frame = fitted(photo.width, photo.height, area)
        if self.metrics.caption and member:
            frame.moveBottomLeft(area.bottomLeft())
            ink, fill = BADGES.get(member.relation, (theme.TEXT, theme.LINE))
            corner = area.bottomLeft() + QPointF(0, 8)
            draw_pill(
                painter,
                corner,
                area.width(),
                self.relation_label(member, contents, index),
                self.badge_font,
                ink,
                fill,
            )
            line = QRectF(area.left(), area.bottom() + self.line + 14, area.width(), self.line)
            name = wording.printable(photo.name)
            draw_text(painter, line, name, self.small_font, theme.TEXT, elide=MIDDLE)
            line.translate(0, self.line)
            sizes = measures(photo)
            if painter.fontMetrics().horizontalAdvance(sizes) > line.width():
                sizes = sizes.replace(" × ", "×")
            draw_text(painter, line, sizes, self.small_font, theme.MUTED)
            # Copies often differ in nothing but where they are.
            other = (member.reference or photo).path
            folder = wording.differing_part(os.path.dirname(photo.path), os.path.dirname(other))
            line.translate(0, self.line)
            draw_text(painter, line, folder, self.small_font, theme.MUTED, elide=MIDDLE)
        self.paint_picture(painter, frame, frame, photo)
        return frame

    def relation_label(self, member: Member, contents: Contents, index: int) -> str:
        if member.relation != Relation.IDENTICAL or not member.reference:
            return member.label
        best = contents.photos[contents.starts[contents.section_of(index)]]
        name = "Best" if member.reference == best else wording.printable(member.reference.name)
        return f"Identical to {name}"


def measures(photo: Photo) -> str:
    return f"{wording.dimensions(photo)} · {wording.file_size(photo.size)}"


def fitted(width: float, height: float, area: QRectF) -> QRectF:
    """The largest rectangle of that shape in the middle of `area`, on whole pixels."""
    size = QSizeF(width, height).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio)
    size = size.expandedTo(QSizeF(2, 2))
    rect = QRectF(QPointF(), size)
    rect.moveCenter(area.center())
    return QRectF(rect.toRect())


def _fill_with_image(painter: QPainter, frame: QRectF, whole: QRectF, image: QImage) -> None:
    # A brush, because a clip path's corners are not smoothed. It repeats, so it reaches a little
    # past the frame, or the far edge would bleed in.
    whole = whole.adjusted(-0.5, -0.5, 0.5, 0.5)
    across, down = whole.width() / image.width(), whole.height() / image.height()
    brush = QBrush(image)
    brush.setTransform(QTransform(across, 0, 0, down, whole.left(), whole.top()))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(frame, RADIUS, RADIUS)
