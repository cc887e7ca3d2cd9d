"""The folders whose photos all exist in another folder."""

from PySide6.QtCore import (
    QAbstractListModel,
    QObject,
    QPointF,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QFrame, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from photoclust.gui import wording
from photoclust.gui.desktop import show_in_folder
from photoclust.gui.grid.contents import Contents, starts_of
from photoclust.gui.grid.tiles import START, Tiles
from photoclust.gui.jobs import Latest
from photoclust.gui.look import theme
from photoclust.gui.pages.base import Page
from photoclust.gui.widgets.boxes import column, inset
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.widgets.drawing import (
    RIGHT,
    SMOOTH,
    draw_pill,
    draw_text,
    fill_rounded,
    stroke_rounded,
)
from photoclust.gui.widgets.notices import Notice, NoticeStack
from photoclust.gui.widgets.tables import ROOT, Index
from photoclust.gui.workspace import Workspace
from photoclust.library.organise.repeats import RepeatedFolder

SAMPLES, PADDING, GAP = 3, 14, 10
ICON = "folders"
LOOKING = Notice(ICON, "Comparing folders…")
NONE_FOUND = Notice(
    "check-circle",
    "No repeated folders",
    "A folder is listed here when every photo in it also exists in another folder, at least as "
    "good: a forgotten backup, or a memory card imported twice.",
)


class RepeatsModel(QAbstractListModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._short_path = workspace.catalog.short_path
        self.folders: list[RepeatedFolder] = []

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.folders)

    def data(self, index: Index, role: int = 0) -> object:
        folder = self.folders[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return ". ".join(filter(None, [*self.lines(folder), folder.likeness]))
        if role == Qt.ItemDataRole.ToolTipRole:
            return wording.tooltip(folder.path, folder.holder and f"is repeated in {folder.holder}")
        return None

    def lines(self, folder: RepeatedFolder) -> tuple[str, str, str]:
        """Its name, where else its photos are, and what else it holds."""
        holder, one = wording.printable(self._short_path(folder.holder)), len(folder.pairs) == 1
        also = "Its photo is also" if one else "All its photos are also"
        if folder.mutual:
            where = f"Holds the same {'photo' if one else 'photos'} as {holder}"
        elif folder.holder:
            where = f"{also} {'elsewhere ' * folder.lies_in_holder}in {holder}"
        else:
            where = f"{also} in your other folders"
        others = wording.count(folder.other_files, "other file")
        caution = f"Also holds {others}, not compared" if folder.other_files else ""
        return wording.printable(self._short_path(folder.path)), where, caution


class _CardPainter(QStyledItemDelegate):
    def __init__(self, workspace: Workspace, model: RepeatsModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model, self._tiles = model, Tiles(workspace.thumbnails)
        self._line = QFontMetrics(theme.font()).height() + 6

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 3 * self._line + 2 * PADDING + GAP)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        folder, tiles = self._model.folders[index.row()], self._tiles
        card = QRectF(option.rect).adjusted(1, 1, -1, 1 - GAP)
        painter.setRenderHints(SMOOTH)
        fill_rounded(painter, card, theme.PANEL, 10)
        if option.state & QStyle.StateFlag.State_Selected:
            stroke_rounded(painter, card, theme.ACCENT, 10, 2)
        inner = card.adjusted(PADDING, PADDING, -PADDING, -PADDING)
        side, step = inner.height(), max(len(folder.pairs) // SAMPLES, 1)
        samples = Contents([photo for photo, _ in folder.pairs[: SAMPLES * step : step]])
        for at in range(len(samples)):
            square = QRectF(inner.left() + at * (side + 4), inner.top(), side, side)
            tiles.paint_tile(painter, square, samples, at)
        name, where, caution = self._model.lines(folder)
        line = inner.adjusted(SAMPLES * (side + 4) + PADDING, 0, 0, self._line - side)
        amount = f"{wording.count(len(folder.pairs), 'photo')} · {wording.file_size(folder.size)}"
        taken = draw_text(painter, line, amount, tiles.small_font, theme.MUTED, RIGHT)
        title = line.adjusted(0, 0, -taken - PADDING, 0)
        draw_text(painter, title, name, theme.font(strong=True), theme.TEXT, elide=START)
        line.translate(0, self._line)
        draw_text(
            painter, line, where, theme.font(), theme.TEXT, elide=Qt.TextElideMode.ElideMiddle
        )
        line.translate(0, self._line)
        corner, font = line.topLeft() + QPointF(0, 2), tiles.badge_font
        draw_pill(painter, corner, line.width(), folder.likeness, font, theme.TEXT, theme.LINE)
        line.adjust(QFontMetrics(font).horizontalAdvance(folder.likeness) + 26, 0, 0, 0)
        draw_text(painter, line, caution, tiles.small_font, theme.WARNING)


class RepeatsPage(Page):
    title, icon = "Repeated Folders", ICON
    removal_requested = Signal(object)  # pairs of a photo to remove and one that stays

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._finding, self._stale = Latest(workspace.jobs), True
        self.model = RepeatsModel(workspace)
        self.list = QListView(uniformItemSizes=True)
        self.list.setModel(self.model)
        self.list.setItemDelegate(_CardPainter(workspace, self.model, self))
        self.list.setAccessibleName(self.title)
        self.list.setFrameShape(QFrame.Shape.NoFrame)
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.activated.connect(self._view)
        self.body = NoticeStack(inset(self.list, (23, 15, 23, 0)))
        self.buttons = [
            push_button("View Photos", self._view),
            push_button("Show in Folder", lambda: show_in_folder(workspace.jobs, self.chosen.path)),
            push_button(
                "Clean Up…", lambda: self.removal_requested.emit(self.chosen.pairs), primary=True
            ),
        ]
        self.setLayout(column(self.header(*self.buttons), self.body))
        self.setFocusProxy(self.body)
        self._explain()
        workspace.thumbnails.arrived.connect(self.list.viewport().update)
        workspace.catalog.photos.changed.connect(self._library_changed)
        workspace.catalog.duplicates.changed.connect(self._library_changed)
        workspace.scanner.state_changed.connect(self._library_changed)

    @property
    def settled(self) -> bool:
        return not (self._stale or self._finding.busy)

    @property
    def chosen(self) -> RepeatedFolder:
        return self.model.folders[self.list.currentIndex().row()]

    def enter(self) -> None:
        super().enter()
        self._find()

    def _library_changed(self) -> None:
        self._stale = True
        self._find()

    def _find(self) -> None:
        """Only while in view, since it reads the whole catalog."""
        if self._stale and self.isVisible() and not self._finding.busy:
            self._stale = False
            self._finding.start(self.workspace.library.organise.repeated_folders, self._show)

    def _show(self, folders: list[RepeatedFolder]) -> None:
        paths, top = [folder.path for folder in folders], self.list.verticalScrollBar().value()
        current = self.chosen.path if self.model.folders else None
        self.model.beginResetModel()
        self.model.folders = folders
        self.model.endResetModel()
        self.list.setCurrentIndex(self.model.index(paths.index(current) if current in paths else 0))
        self.list.verticalScrollBar().setValue(top)
        self._find()
        self._explain()

    def _explain(self) -> None:
        folders = self.model.folders
        size = wording.file_size(sum(folder.size for folder in folders))
        summary = f"{wording.count(len(folders), 'folder')}{wording.DOT}{size} of photos"
        self.subheading.setText(summary if folders else "0 folders")
        for button in self.buttons:
            button.setVisible(bool(folders))
        notice = self.why_empty(LOOKING, NONE_FOUND) if self.settled else LOOKING
        self.body.show_notice(None if folders else notice)

    def _view(self) -> None:
        photos = [photo for photo, _ in self.chosen.pairs]
        self.workspace.view_requested.emit(Contents(photos, starts_of([len(photos)])), 0)
