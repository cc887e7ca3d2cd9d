"""The plan's rows: a tick, the file that goes, the file that stays, and why."""

import os
from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView

from photoclust.gui import wording
from photoclust.gui.cleanup.rows import PADDING, Check, TickTable
from photoclust.gui.cleanup.ticks import Ticks
from photoclust.gui.grid.tiles import MIDDLE, measures
from photoclust.gui.look import theme
from photoclust.gui.widgets.drawing import LEFT, draw_text
from photoclust.gui.widgets.notices import announce
from photoclust.gui.workspace import Workspace
from photoclust.library.cleanup.plans import Removal
from photoclust.model import Photo

GOES, STAYS, WHY = range(3)
WHY_SHARE = 0.32  # of the width; its text wraps, and the names cannot


class PlanTable(TickTable):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Clean-up plan", ["Remove", "Keep", "Why"], self._describe)
        self.ticks = Ticks()
        self.verticalHeader().setDefaultSectionSize(3 * self.line + 2 * PADDING + 4)
        self.horizontalHeader().setSectionResizeMode(WHY, QHeaderView.ResizeMode.Fixed)

    @property
    def photo(self) -> Photo | None:
        """The one under the cursor."""
        row = self.current
        return row and (
            self.ticks.keeper(row) if self.currentIndex().column() == STAYS else row.photo
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setColumnWidth(WHY, round(event.size().width() * WHY_SHARE))
        super().resizeEvent(event)

    def toggle(self, row: Removal) -> None:
        self.ticks.toggle(row)
        announce(self, "Ticked" if row.photo.id in self.ticks else "Not ticked")
        self.toggled.emit()

    def paint_cell(self, painter: QPainter, rect: QRectF, row: Removal, column: int) -> None:
        ticked, keeper = row.photo.id in self.ticks, self.ticks.keeper(row)
        if column == GOES:
            state = None if row.barred else Check.Checked if ticked else Check.Unchecked
            self._paint_file(painter, self.paint_tick(painter, rect, state), row.photo, keeper)
        elif column == STAYS:
            self._paint_file(painter, rect, keeper, row.photo)
        else:
            painter.setFont(self.tiles.small_font)
            painter.setPen(
                theme.WARNING if ticked and row.risky and not row.carried else theme.MUTED
            )
            room = rect.adjusted(0, -PADDING + 2, 0, PADDING - 2)
            flags, text = LEFT.value | Qt.TextFlag.TextWordWrap.value, "\n".join(explanation(row))
            if painter.boundingRect(room, flags, text).height() > room.height():
                # Its beginning stays in view; the tooltip has all of it.
                flags = Qt.AlignmentFlag.AlignTop.value | Qt.TextFlag.TextWordWrap.value
                room.setHeight(room.height() - room.height() % painter.fontMetrics().lineSpacing())
            painter.drawText(room, flags, text)

    def _paint_file(self, painter: QPainter, rect: QRectF, photo: Photo, other: Photo) -> None:
        line, small = self.paint_thumbnail(painter, rect, photo), self.tiles.small_font
        draw_text(
            painter, line, wording.printable(photo.name), theme.font(), theme.TEXT, elide=MIDDLE
        )
        line.translate(0, self.line)
        draw_text(painter, line, measures(photo), small, theme.MUTED)
        line.translate(0, self.line)
        folder = wording.differing_part(os.path.dirname(photo.path), os.path.dirname(other.path))
        draw_text(painter, line, folder, small, theme.MUTED, elide=MIDDLE)

    def _describe(self, row: Removal) -> Sequence[str]:
        """For tooltips and screen readers."""
        fate = "Goes" if row.photo.id in self.ticks else "Not ticked"
        stays = self.ticks.keeper(row).path
        return f"{fate}: {row.photo.path}", f"Stays: {stays}", " ".join(explanation(row))


def explanation(row: Removal) -> list[str]:
    def listed(shared: bool) -> str:
        paths = (c.path for c in row.companions if (len(c.owners) > 1) == shared)
        return ", ".join(map(os.path.basename, paths))

    own, shared = listed(False), listed(True)
    lines = [
        row.reason,
        "If you tick it, that goes into a sidecar beside the best file." if row.carried else "",
        own and f"Goes with it: {own}",
        shared and f"Goes too, unless another photo needs it: {shared}",
    ]
    return [wording.printable(line) for line in lines if line]
