"""The list of pages and folders."""

from typing import NamedTuple

from PySide6.QtCore import (
    QPoint,
    QRect,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from photoclust.gui import wording
from photoclust.gui.look import theme
from photoclust.gui.look.icons import icon
from photoclust.gui.pages.base import Page
from photoclust.gui.scan_panel import ScanPanel
from photoclust.gui.widgets.boxes import STRETCH, column, row
from photoclust.gui.widgets.buttons import action_button
from photoclust.gui.widgets.drawing import RIGHT, SMOOTH, draw_text, fill_rounded, stroke_rounded
from photoclust.gui.widgets.tables import Index
from photoclust.gui.workspace import Workspace

Target = Page | str  # a page, or a folder's path
ROLE_MARKS = {
    "normal": ("folder-simple", ""),
    "preferred": ("star", "Preferred"),
    "protected": ("lock-simple", "Protected"),
}


class Entry(NamedTuple):
    title: str
    target: Target | None = None  # None for a heading
    icon: str = ""
    number: int = 0
    note: str = ""


class Sidebar(QFrame):
    chosen = Signal(object)  # Target

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.pages: list[Page] = []
        self._headings: dict[Page, str] = {}  # of the section that a page is the first of
        self.entries: list[Entry] = []
        self.target: Target | None = None
        self.setObjectName("sidebar")
        self.setMinimumWidth(200)
        self.setMaximumWidth(400)
        self.list = QListWidget()
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setAccessibleName("Pages and folders")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setItemDelegate(_EntryPainter(self))
        self.list.setMouseTracking(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._show_menu)
        self.list.currentRowChanged.connect(lambda at: self.chosen.emit(self.entries[at].target))
        self.scan_panel = ScanPanel(workspace.scanner)
        add = action_button("plus", workspace.commands.named["add folder"], labelled=True)
        parts = self.list, self.scan_panel, row(add, STRETCH)
        self.setLayout(column(*parts, spacing=8, margins=(10, 4, 10, 10)))
        workspace.catalog.folders.changed.connect(self._update)

    def add_page(self, page: Page, section: str) -> None:
        if section not in self._headings.values():
            self._headings[page] = section
        self.pages.append(page)
        page.summary_changed.connect(self._update)
        self._update()

    def mark(self, target: Target) -> None:
        self.target = target
        self._update()

    def _update(self) -> None:
        self.entries = []
        for page in self.pages:
            if page in self._headings:
                self.entries.append(Entry(self._headings[page]))
            self.entries.append(Entry(page.title, page, page.icon, page.count, page.note))
        self.entries.append(Entry("Folders"))
        for folder in self._workspace.catalog.folders.value:
            glyph, note = ("cloud-slash", "Offline") if folder.offline else ROLE_MARKS[folder.role]
            name = wording.folder_name(folder.path)
            self.entries.append(
                Entry(name, folder.path, glyph, folder.photos + folder.videos, note)
            )
        self.list.blockSignals(True)
        while self.list.count() > len(self.entries):
            self.list.takeItem(self.list.count() - 1)
        self.list.addItems([""] * (len(self.entries) - self.list.count()))
        usable = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        for position, entry in enumerate(self.entries):
            item = self.list.item(position)
            spoken = entry.title, str(entry.number or ""), entry.note
            item.setText(", ".join(filter(None, spoken)))
            item.setFlags(usable if entry.target else Qt.ItemFlag.NoItemFlags)
            item.setToolTip(wording.tooltip(entry.target) if isinstance(entry.target, str) else "")
            lines = 2 if entry.note else 1
            padding = 13 if entry.target else 18
            item.setSizeHint(QSize(0, lines * self.fontMetrics().height() + padding))
            if entry.target and entry.target == self.target and position != self.list.currentRow():
                self.list.setCurrentRow(position)
        self.list.blockSignals(False)

    def _show_menu(self, point: QPoint) -> None:
        position = self.list.indexAt(point).row()
        if position >= 0 and isinstance(self.entries[position].target, str):
            self.list.setCurrentRow(position)
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addActions(self._workspace.commands.folder_actions)
            menu.popup(self.list.viewport().mapToGlobal(point))


class _EntryPainter(QStyledItemDelegate):
    def __init__(self, sidebar: Sidebar) -> None:
        super().__init__(sidebar)
        self._sidebar = sidebar

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry = self._sidebar.entries[index.row()]
        rect = QRectF(option.rect).adjusted(0, 1, 0, -1)
        painter.setRenderHints(SMOOTH)
        if entry.target is None:
            font = theme.font(0.85, strong=True)
            draw_text(painter, rect.adjusted(10, 10, 0, 0), entry.title, font, theme.MUTED)
            return
        selected = entry.target == self._sidebar.target
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            fill_rounded(painter, rect, theme.ACCENT_WASH if selected else theme.HOVER, 7)
        if selected and self._sidebar.list.hasFocus():
            stroke_rounded(painter, rect.adjusted(0.5, 0.5, -0.5, -0.5), theme.ACCENT, 7, 1)
        height = option.fontMetrics.height()
        line = QRectF(rect.left() + 38, rect.top() + 5.5, rect.width() - 48, height)
        place = QRect(int(rect.left()) + 10, int(line.center().y()) - 9, 18, 18)
        icon(entry.icon, theme.ACCENT if selected else theme.MUTED).paint(painter, place)
        small = theme.font(0.9)
        draw_text(painter, line.translated(0, height + 1), entry.note, small, theme.MUTED)
        number = f"{entry.number:,}" if entry.number else ""
        line.setWidth(
            line.width() - draw_text(painter, line, number, small, theme.MUTED, RIGHT) - 8
        )
        draw_text(painter, line, entry.title, theme.font(strong=selected), theme.TEXT)
