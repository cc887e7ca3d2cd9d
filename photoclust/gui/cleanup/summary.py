"""The plan at a glance: a row for each pair of folders, and one for each reason to hold back."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView

from photoclust.gui import wording
from photoclust.gui.cleanup.rows import PADDING, Check, TickTable
from photoclust.gui.cleanup.ticks import CARRIABLE, Lot
from photoclust.gui.grid.tiles import MIDDLE
from photoclust.gui.look import theme
from photoclust.gui.look.icons import icon
from photoclust.gui.widgets.drawing import CENTRE, draw_text, fill_rounded, stroke_rounded
from photoclust.gui.widgets.notices import announce
from photoclust.gui.workspace import Workspace

LOSES, SWAP, KEEPS, MORE = range(4)
BUTTON_WIDTHS, BUTTON_HEIGHT = {SWAP: 112, MORE: 56}, 30


class Summary(TickTable):
    tick_requested = Signal(object, bool)  # a Lot, and whether to tick it
    swap_requested = Signal(object)  # a FolderPair

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Clean-up summary", ["Loses", "", "Keeps", ""], self._describe)
        self.ticked: Mapping[frozenset[int], int] = {}  # how many of each lot's files
        self.verticalHeader().setDefaultSectionSize(2 * self.line + 2 * PADDING + 8)
        self.horizontalHeader().hide()
        for column, width in BUTTON_WIDTHS.items():
            self.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
            self.setColumnWidth(column, width)

    def show_lots(self, lots: Sequence[Lot]) -> None:
        self.clearSpans()
        self.show_rows(lots, keep_place=True)
        for at in reversed(range(len(lots))):
            if lots[at].pair:
                break
            self.setSpan(at, LOSES, 1, MORE + 1)

    def toggle(self, row: Lot) -> None:
        ticking = self._state(row) != Check.Checked
        announce(self, "Ticked" if ticking else "Not ticked")
        self.tick_requested.emit(row, ticking)

    def click_at(self, row: Lot, point: QPointF) -> bool:
        column = self.columnAt(round(point.x())) if row.pair else LOSES
        if column == SWAP and row.swappable:
            self.swap_requested.emit(row.pair)
        elif column == MORE:
            self.customContextMenuRequested.emit(QPoint(point.toPoint()))
        else:
            return super().click_at(row, point)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_S and self.current and self.current.swappable:
            self.swap_requested.emit(self.current.pair)
        else:
            super().keyPressEvent(event)

    def paint_cell(self, painter: QPainter, rect: QRectF, row: Lot, column: int) -> None:
        if column == LOSES:
            room = self.paint_tick(painter, rect, self._state(row))
            self._paint_lines(
                painter, self.paint_thumbnail(painter, room, row.sample), *_loses(row)
            )
        elif column == KEEPS:
            line = QRectF(rect.left() + PADDING, rect.top() + 2, rect.width() - PADDING, self.line)
            self._paint_lines(painter, line, *_keeps(row))
        elif column == MORE:
            icon("dots-three-bold", theme.MUTED).paint(painter, _button(rect).toRect())
        elif row.swappable:
            fill_rounded(painter, button := _button(rect), theme.RAISED, 7)
            stroke_rounded(painter, button.adjusted(0.5, 0.5, -0.5, -0.5), theme.LINE, 7, 1)
            glyph = QRectF(button.left() + 12, button.center().y() - 8, 16, 16)
            icon("arrows-left-right", theme.TEXT).paint(painter, glyph.toRect())
            draw_text(
                painter, button.adjusted(24, 0, 0, 0), "Swap", theme.font(), theme.TEXT, CENTRE
            )

    def _paint_lines(self, painter: QPainter, line: QRectF, title: str, note: str) -> None:
        line = line.translated(0, 2)
        draw_text(painter, line, title, theme.font(strong=True), theme.TEXT, elide=MIDDLE)
        draw_text(painter, line.translated(0, self.line), note, self.tiles.small_font, theme.MUTED)

    def _state(self, row: Lot) -> Check | None:
        if not row.files:
            return None
        ticked = self.ticked.get(row.files, len(row.files) if row.pair else 0)
        if ticked == len(row.files):
            return Check.Checked
        return Check.PartiallyChecked if ticked else Check.Unchecked

    def _describe(self, row: Lot) -> Sequence[str]:
        """For tooltips and screen readers."""
        if not row.pair:
            return ": ".join(_loses(row)), "", "", ""
        swap = "Keep these files, and remove the other folder's (S)" if row.swappable else ""
        loses, keeps = f"{row.pair.loses} {_loses(row)[1]}", f"{row.pair.keeps} {_keeps(row)[1]}"
        return loses, swap, keeps, "Prefer or protect these folders"


def _loses(lot: Lot) -> tuple[str, str]:
    amount = f"{wording.count(lot.total, 'file')} · {wording.file_size(lot.size)}"
    if lot.pair:
        return wording.differing_part(lot.pair.loses, lot.pair.keeps), f"loses {amount}"
    if lot.reason == CARRIABLE:
        return (
            lot.reason,
            f"{amount} held back. Tick to keep that in sidecars, and remove the files",
        )
    return lot.reason, f"{amount} held back"


def _keeps(lot: Lot) -> tuple[str, str]:
    if not lot.pair:
        return "", ""
    name = wording.differing_part(lot.pair.keeps, lot.pair.loses)
    if lot.pair.keeping_folders > 1:
        return f"{lot.pair.keeping_folders:,} folders in {name}", "keep the better files"
    if lot.pair.keeps == lot.pair.loses:
        return name, "keeps the best of each"
    if lot.swappable:
        return name, "keeps them" if lot.total > 1 else "keeps it"
    return name, "keeps the better files" if lot.total > 1 else "keeps the better file"


def _button(cell: QRectF) -> QRectF:
    return QRectF(
        cell.left(), round(cell.center().y() - BUTTON_HEIGHT / 2), cell.width(), BUTTON_HEIGHT
    )
