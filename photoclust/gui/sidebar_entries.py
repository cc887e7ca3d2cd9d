"""A line of the sidebar, and how it is painted."""

from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QPainter

from photoclust.gui.look import theme
from photoclust.gui.look.icons import icon
from photoclust.gui.pages.base import Page
from photoclust.gui.widgets.drawing import RIGHT, SMOOTH, draw_text, fill_rounded, stroke_rounded

Target = Page | str | int  # a page, a folder's path, or an album's id
INDENT, CARET_ROOM, MOST_INDENT = 12, 18, 6


class Entry(NamedTuple):
    title: str
    target: Target | None = None  # None for a heading
    icon: str = ""
    number: int = 0
    note: str = ""
    depth: int = 0
    unfolded: bool | None = None  # None if nothing lies below it

    @property
    def left(self) -> int:
        """Where its icon starts. Its caret lies before that."""
        return CARET_ROOM + INDENT * min(self.depth, MOST_INDENT)

    def height(self, line: int) -> int:
        return (2 if self.note else 1) * line + (13 if self.target else 18)


def paint_entry(
    painter: QPainter, place: QRect, entry: Entry, *, selected: bool, hovered: bool, outlined: bool
) -> None:
    rect = QRectF(place).adjusted(0, 1, 0, -1)
    painter.setRenderHints(SMOOTH)
    if entry.target is None:
        font = theme.font(0.85, strong=True)
        draw_text(painter, rect.adjusted(entry.left, 10, 0, 0), entry.title, font, theme.MUTED)
        return
    if selected or hovered:
        fill_rounded(painter, rect, theme.ACCENT_WASH if selected else theme.HOVER, 7)
    if outlined:
        stroke_rounded(painter, rect.adjusted(1, 1, -1, -1), theme.ACCENT, 7, 2)
    painter.setFont(theme.font())
    height, left = painter.fontMetrics().height(), place.left() + entry.left
    line = QRectF(left + 26, rect.top() + 5.5, rect.right() - left - 36, height)
    middle = int(line.center().y())
    if entry.unfolded is not None:
        caret = icon("caret-down" if entry.unfolded else "caret-right", theme.MUTED)
        caret.paint(painter, QRect(left - 14, middle - 5, 10, 10))
    glyph = icon(entry.icon, theme.ACCENT if selected else theme.MUTED)
    glyph.paint(painter, QRect(left, middle - 9, 18, 18))
    small = theme.font(0.9)
    draw_text(painter, line.translated(0, height + 1), entry.note, small, theme.MUTED)
    number = f"{entry.number:,}" if entry.number else ""
    line.setWidth(line.width() - draw_text(painter, line, number, small, theme.MUTED, RIGHT) - 8)
    draw_text(painter, line, entry.title, theme.font(strong=selected), theme.TEXT)
