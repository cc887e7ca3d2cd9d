"""The list of pages, albums and folders."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from photoclust.gui import wording
from photoclust.gui.folder_tree import above
from photoclust.gui.pages.albums import AlbumsPage
from photoclust.gui.pages.base import Page
from photoclust.gui.scan_panel import ScanPanel
from photoclust.gui.sidebar_entries import Entry, Target, paint_entry
from photoclust.gui.widgets.boxes import STRETCH, column, row
from photoclust.gui.widgets.buttons import action_button
from photoclust.gui.widgets.tables import Index
from photoclust.gui.workspace import Workspace

ROLE_MARKS = {
    "normal": ("folder-simple", ""),
    "preferred": ("star", "Preferred"),
    "protected": ("lock-simple", "Protected"),
}
FEW_ALBUMS = 6  # more start folded, since they would push all else out of sight
USABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
PRESSES = QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick


class Sidebar(QFrame):
    chosen = Signal(object)  # Target

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._catalog = workspace, workspace.catalog
        self.pages: list[Page] = []
        self._lines: dict[Page, Page] = {}  # the page whose line each page shares
        self._sections: dict[str, list[Page]] = {}
        self._unfolded: dict[Target, bool] = {}
        self.entries: list[Entry] = []
        self.target: Target | None = None
        self.drop_target: Target | None = None  # that photos are being dragged over
        self.setObjectName("sidebar")
        self.setMinimumWidth(200)
        self.setMaximumWidth(400)
        self.list = QListWidget()
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setAccessibleName("Pages, albums and folders")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setItemDelegate(_EntryPainter(self))
        self.list.setMouseTracking(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.currentRowChanged.connect(lambda at: self.chosen.emit(self.entries[at].target))
        for watched in self.list, self.list.viewport():
            watched.installEventFilter(self)
        self.scan_panel = ScanPanel(workspace.scanner)
        add = action_button("plus", workspace.commands.named["add folder"], labelled=True)
        parts = self.list, self.scan_panel, row(add, STRETCH)
        self.setLayout(column(*parts, spacing=8, margins=(8, 4, 8, 10)))
        self._catalog.tree.changed.connect(self._update)
        self._catalog.albums.changed.connect(self._update)

    @property
    def marked(self) -> Target | None:
        """The line that stands for `target`."""
        if isinstance(self.target, Page) and self.target in self._lines:
            return self._lines[self.target]
        return self.target

    def add_pages(self, pages: Sequence[Page], section: str) -> None:
        """They share one line, which has the first's name."""
        self._sections.setdefault(section, []).append(pages[0])
        self.pages += pages
        self._lines |= dict.fromkeys(pages, pages[0])
        pages[0].summary_changed.connect(self._update)
        self._update()

    def mark(self, target: Target) -> None:
        self.target = target
        if isinstance(target, str):
            self._unfolded |= dict.fromkeys(above(target), True)
        self._update()

    def entry_at(self, point: QPoint) -> Entry | None:
        """`point` is in the list's viewport."""
        at = self.list.indexAt(point).row()
        return self.entries[at] if at >= 0 else None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self._fold_by_key(event.key())
        if isinstance(event, QContextMenuEvent):
            self._show_menu(event)
            return True
        if isinstance(event, QMouseEvent) and event.type() in PRESSES:
            return self._fold_by_click(event)
        if isinstance(event, QHelpEvent) and (entry := self.entry_at(event.pos())):
            if not isinstance(entry.target, Page | None):
                text = entry.target if isinstance(entry.target, str) else entry.title
                QToolTip.showText(event.globalPos(), wording.tooltip(text), self.list)
            return True
        return False

    def _listed(self) -> Iterator[Entry]:
        for section, pages in self._sections.items():
            yield Entry(section)
            for page in pages:
                entry = Entry(page.title, page, page.icon, page.count, page.note)
                if isinstance(page, AlbumsPage):
                    yield from self._with_albums(entry, page)
                elif page.listed or page is self.marked:
                    yield entry
        yield Entry("Folders")
        for root in self._catalog.tree.value.roots:
            yield from self._folders(root, 0)

    def _with_albums(self, entry: Entry, page: Page) -> Iterator[Entry]:
        albums = self._catalog.albums.value
        unfolded = self._unfolded.get(page, len(albums) <= FEW_ALBUMS)
        yield entry._replace(unfolded=unfolded if albums else None)
        for album in albums:
            if unfolded or album.id == self.target:
                name = wording.printable(album.name)
                yield Entry(name, album.id, "bookmark-simple", len(album.files), depth=1)

    def _folders(self, path: str, depth: int) -> Iterator[Entry]:
        tree = self._catalog.tree.value
        added, children = tree.added.get(path), tree.children.get(path, [])
        glyph, note = ROLE_MARKS[added.role if added else "normal"]
        if added and added.offline:
            glyph, note = "cloud-slash", "Offline"
        unfolded = self._unfolded.get(path, False) if children else None
        yield Entry(
            wording.folder_name(path), path, glyph, tree.counts[path], note, depth, unfolded
        )
        for child in children if unfolded else ():
            yield from self._folders(child, depth + 1)

    def _update(self) -> None:
        old, self.entries = self.entries, list(self._listed())
        line, marked = self.fontMetrics().height(), self.marked
        self.list.blockSignals(True)
        self.list.model().removeRows(len(self.entries), len(old) - len(self.entries))
        self.list.addItems([""] * (len(self.entries) - len(old)))
        for at, (entry, before) in enumerate(zip_longest(self.entries, old[: len(self.entries)])):
            if entry != before:
                item = self.list.item(at)
                fold = {True: "unfolded", False: "folded", None: ""}[entry.unfolded]
                spoken = entry.title, str(entry.number or ""), entry.note, fold
                item.setText(", ".join(filter(None, spoken)))
                item.setSizeHint(QSize(0, entry.height(line)))
                if not (entry.target and (before is None or before.target)):
                    item.setFlags(USABLE if entry.target else Qt.ItemFlag.NoItemFlags)
            if entry.target and entry.target == marked and at != self.list.currentRow():
                self.list.setCurrentRow(at)
        self.list.blockSignals(False)
        self.list.viewport().update()

    def _fold(self, entry: Entry) -> None:
        assert entry.target
        self._unfolded[entry.target] = not entry.unfolded
        if isinstance(self.target, str) and entry.target in above(self.target):
            self.chosen.emit(entry.target)
        self._update()

    def _fold_by_click(self, event: QMouseEvent) -> bool:
        point = event.position().toPoint()
        entry, twice = self.entry_at(point), event.type() == QEvent.Type.MouseButtonDblClick
        if entry is None or entry.unfolded is None or event.button() != Qt.MouseButton.LeftButton:
            return False
        if folds := twice or point.x() < entry.left:
            self._fold(entry)
        return folds

    def _fold_by_key(self, key: int) -> bool:
        at = self.list.currentRow()
        if key not in (Qt.Key.Key_Left, Qt.Key.Key_Right) or at < 0:
            return False
        entry, inwards = self.entries[at], key == Qt.Key.Key_Right
        if entry.unfolded is (not inwards):
            self._fold(entry)
        elif inwards and entry.unfolded:
            self.list.setCurrentRow(at + 1)
        elif not inwards and entry.depth:
            self.list.setCurrentRow(
                max(i for i in range(at) if self.entries[i].depth < entry.depth)
            )
        return True

    def _show_menu(self, event: QContextMenuEvent) -> None:
        viewport, commands = self.list.viewport(), self._workspace.commands
        point = viewport.mapFromGlobal(event.globalPos())
        if event.reason() != QContextMenuEvent.Reason.Mouse:
            point = self.list.visualRect(self.list.currentIndex()).center()
        entry = self.entry_at(point)
        if entry and isinstance(entry.target, str | int | AlbumsPage):
            self.list.setCurrentIndex(self.list.indexAt(point))
            is_folder = isinstance(entry.target, str)
            actions = commands.folder_actions if is_folder else commands.album_actions
            commands.show_menu(actions, viewport.mapToGlobal(point))


class _EntryPainter(QStyledItemDelegate):
    def __init__(self, sidebar: Sidebar) -> None:
        super().__init__(sidebar)
        self._sidebar = sidebar

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        sidebar = self._sidebar
        entry = sidebar.entries[index.row()]
        selected, dropping = entry.target == sidebar.marked, entry.target == sidebar.drop_target
        hovered = dropping or bool(option.state & QStyle.StateFlag.State_MouseOver)
        outlined = dropping or (selected and sidebar.list.hasFocus())
        paint_entry(
            painter, option.rect, entry, selected=selected, hovered=hovered, outlined=outlined
        )
