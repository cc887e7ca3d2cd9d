"""The grid widget. Qt's list view asks Python about every row, so this one does its own layout."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from photoclust.gui import wording
from photoclust.gui.grid.contents import Contents
from photoclust.gui.grid.layout import GridLayout
from photoclust.gui.grid.picks import Picks
from photoclust.gui.grid.tiles import Tiles
from photoclust.gui.selection import Selection
from photoclust.gui.widgets.drawing import SMOOTH
from photoclust.gui.widgets.notices import announce
from photoclust.gui.workspace import Workspace
from photoclust.model import Flag, Photo

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
TABS = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
SCROLL_STEP = 40
FLAG_NAMES = {Flag.FAVOURITE: "Favourite", Flag.REJECT: "Rejected", None: ""}


class PhotoGrid(QAbstractScrollArea):
    activated = Signal(int)  # by a double click or Enter
    picked = Signal(int)  # by a plain click or an arrow key
    heading_activated = Signal(int)  # a section's, by a double click
    zoomed = Signal(int)  # by Ctrl and the wheel, in eighths of a degree
    laid_out = Signal()

    def __init__(
        self,
        workspace: Workspace,
        tiles: Tiles,
        name: str,
        tile_size: int,
        *,
        for_show: bool = False,
    ) -> None:
        """`for_show` keeps the commands for photos from acting on what is selected here."""
        super().__init__()
        self._for_show = for_show
        self.menu_actions: list[QAction] = []  # on a tile's menu, in place of those commands
        self._workspace, self.tiles, self._tile_size = workspace, tiles, tile_size
        self._selection = Selection(self) if for_show else workspace.selection
        self.contents = Contents()
        self.overlays: list[Callable[[QPainter], None]] = []  # painted last, as scrolled
        self.picks = Picks(self.contents)
        self.places = GridLayout(self.contents.starts, 0, tile_size, tiles.metrics)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(SCROLL_STEP)
        workspace.thumbnails.arrived.connect(self.viewport().update)
        workspace.catalog.flags.changed.connect(self.viewport().update)

    @property
    def top(self) -> int:
        return self.verticalScrollBar().value()

    def set_contents(self, contents: Contents, *, keep_place: bool = True) -> None:
        """Show new contents, with the same photos selected and, if wanted, in view."""
        landmarks = self._landmarks() if keep_place else []
        if not keep_place:
            self.verticalScrollBar().setValue(0)
        old, self.contents, self.picks = self.picks, contents, self.picks.carried_to(contents)
        # After a deletion, the keyboard goes on from where it was.
        if (
            keep_place
            and self.picks.leading is None
            and (at := old.successor_in(contents)) is not None
        ):
            self.picks.select(at)
        self._lay_out(landmarks)

    def set_tile_size(self, size: int) -> None:
        self._tile_size = size
        self._lay_out(self._landmarks())

    def tile_rect(self, index: int) -> QRectF:
        """In the viewport."""
        return self.places.tile_rect(index).translated(0, -self.top)

    def tile_at(self, point: QPoint | QPointF) -> int | None:
        return self.places.tile_at(QPointF(point) + QPointF(0, self.top))

    def section_at(self, point: QPointF) -> int | None:
        point = point + QPointF(0, self.top)
        band = self.places.sections_between(point.y(), point.y())
        return next((at for at in band if self.places.section_rect(at).contains(point)), None)

    def select(self, index: int) -> None:
        self.picks.select(index)
        self._reveal(index)
        self.publish()

    def select_all(self) -> None:
        self.picks.select_all()
        self.publish()

    def select_none(self) -> None:
        self.picks.selected[:] = False
        self.publish()

    def publish(self) -> None:
        """Make this grid's selection the one that the menus and the inspector follow."""
        self.viewport().update()
        index, selection = self.picks.leading, self._selection
        if index is None:
            selection.set(None)
            return
        photo, member = self.contents.photos[index], self.contents.member(index)
        selection.set(photo, member, self.picks.photos, self.picks.files)
        lines = filter(None, self._describe(index))
        description = wording.printable(". ".join(lines))
        if description != self.accessibleDescription():
            self.setAccessibleDescription(description)
            announce(self, description)

    def paintEvent(self, event: QPaintEvent) -> None:
        top, bottom = self.top, self.top + self.viewport().height()
        with QPainter(self.viewport()) as painter:
            painter.setRenderHints(SMOOTH)
            painter.translate(0, -top)
            for section in self.places.sections_between(top, bottom):
                heading = self.contents.heading(section)
                self.tiles.paint_section(painter, self.places.section_rect(section), heading)
            current = self.picks.current if self.hasFocus() else None
            for index, rect in self.places.tiles_between(top, bottom):
                frame = self.tiles.paint_tile(painter, rect, self.contents, index)
                if flag := self._flag(index):
                    self.tiles.paint_flag(painter, frame, flag)
                self.tiles.paint_mark(painter, frame, self.picks.selected[index], index == current)
            for section in self.places.sections_between(top, top):
                rect = self.places.section_rect(section)
                self.tiles.paint_reminder(painter, rect, top, self.contents.heading(section))
            for overlay in self.overlays:
                overlay(painter)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._workspace.thumbnails.forget_requests()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out(self._landmarks())

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.picks.current is None and event.reason() in TABS:
            self.picks.current = next((index for index, _ in self._in_view()), None)
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & CONTROL:
            self.zoomed.emit(event.angleDelta().y())
        else:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.tile_at(event.position())
        if index is None:
            self.select_none()
        elif event.button() == Qt.MouseButton.LeftButton and event.modifiers() & CONTROL:
            self.picks.toggle(index)
            self.publish()
        elif event.button() == Qt.MouseButton.LeftButton:
            self._go_to(index, event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self.tile_at(event.position())
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if index is not None:
            self.activated.emit(index)
        elif (section := self.section_at(event.position())) is not None:
            depth = event.position().y() + self.top - self.places.section_rect(section).top()
            if depth < self.tiles.metrics.header:
                self.heading_activated.emit(section)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        index = self.tile_at(event.pos()) if by_mouse else self.picks.leading
        if index is None:
            return
        if not self.picks.selected[index]:
            self.picks.select(index)
        self.picks.current = index
        self.publish()
        spot = event.pos() if by_mouse else self.tile_rect(index).center().toPoint()
        commands, spot = self._workspace.commands, self.viewport().mapToGlobal(spot)
        if self.menu_actions:
            commands.show_menu(self.menu_actions, spot)
        elif not self._for_show:
            commands.show_photo_menu(spot)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, current = event.key(), self.picks.current
        if (target := self._target_of(key)) is not None:
            self._go_to(target, event.modifiers())
            self._reveal(target)
        elif current is not None and key == Qt.Key.Key_Space and event.modifiers() & CONTROL:
            self.picks.toggle(current)
            self.publish()
        elif current is not None and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.activated.emit(current)
        else:
            event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            if (index := self.tile_at(event.pos())) is not None:
                text = wording.tooltip(*self._describe(index))
                area = self.tile_rect(index).toRect()
                QToolTip.showText(event.globalPos(), text, self.viewport(), area)
            return True
        return super().viewportEvent(event)

    def _flag(self, index: int) -> Flag | None:
        return self._workspace.catalog.flags.value.get(self.contents.photos[index].id)

    def _describe(self, index: int) -> list[str]:
        return [*self.tiles.describe(self.contents, index), FLAG_NAMES[self._flag(index)]]

    def _target_of(self, key: int) -> int | None:
        if not self.contents:
            return None
        last, here = len(self.contents) - 1, self.picks.current
        page = max(1, self.viewport().height() // self.places.row_height)
        ends: dict[int, int] = {Qt.Key.Key_Home: 0, Qt.Key.Key_End: last}
        steps: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
        rows: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
        rows |= {Qt.Key.Key_PageUp: -page, Qt.Key.Key_PageDown: page}
        if key not in steps | rows:
            return ends.get(key)
        if here is None:
            return next((index for index, _ in self._in_view()), 0)
        if key in steps:
            return min(max(here + steps[key], 0), last)
        return self.places.neighbour(here, rows[key])

    def _go_to(self, index: int, modifiers: Qt.KeyboardModifier) -> None:
        if modifiers & SHIFT:
            self.picks.extend(index)
        elif modifiers & CONTROL:
            self.picks.current = index
        else:
            self.picks.select(index)
            self.picked.emit(index)
        self.publish()

    def _reveal(self, index: int) -> None:
        rect, metrics = self.places.tile_rect(index), self.tiles.metrics
        lowest = rect.bottom() + metrics.margin - self.viewport().height()
        highest = rect.top() - metrics.header - metrics.margin
        self.verticalScrollBar().setValue(int(min(max(self.top, lowest), highest)))

    def _in_view(self) -> list[tuple[int, QRectF]]:
        return list(self.places.tiles_between(self.top, self.top + self.viewport().height()))

    def _landmarks(self) -> list[tuple[Photo, float]]:
        """Photos in view and their heights in the viewport, the one to hold still first."""
        if self.top == 0:
            return []
        tiles = sorted(self._in_view(), key=lambda tile: tile[0] != self.picks.current)
        return [(self.contents.photos[index], rect.top() - self.top) for index, rect in tiles]

    def _lay_out(self, landmarks: list[tuple[Photo, float]]) -> None:
        size, bar = self.viewport().size(), self.verticalScrollBar()
        starts = self.contents.starts
        self.places = GridLayout(starts, size.width(), self._tile_size, self.tiles.metrics)
        bar.setRange(0, max(0, self.places.height - size.height()))
        bar.setPageStep(size.height())
        for photo, height in landmarks:
            if (index := self.contents.find(photo)) is not None:
                bar.setValue(round(self.places.tile_rect(index).top() - height))
                break
        self.viewport().update()
        self.laid_out.emit()
