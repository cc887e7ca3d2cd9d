"""Making another file the best of its group."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QPushButton

from photoclust.gui import wording
from photoclust.gui.commands import PhotoCommand
from photoclust.gui.grid.view import PhotoGrid
from photoclust.gui.look import theme
from photoclust.gui.pages.duplicates import DuplicatesPage
from photoclust.gui.window import MainWindow
from photoclust.model import Photo

DUPLICATE_RELATIONS = "identical", "copy", "probable", "edit"


def add_keeper_commands(window: MainWindow) -> None:
    workspace, selection = window.workspace, window.workspace.selection

    def choose(photo: Photo, chosen: bool = True) -> None:
        def done(result: None) -> None:
            workspace.catalog.refresh()
            workspace.choices_changed.emit()
            news = f"{wording.printable(photo.name)} is now the best of its group"
            workspace.notice_requested.emit(news if chosen else "Your choice is taken back")

        cleanup = workspace.library.cleanup
        workspace.jobs.start(lambda: cleanup.choose_keeper(photo, chosen=chosen), done)

    for command in (
        PhotoCommand(
            "Make &Best",
            lambda photos: choose(photos[0]),
            ["Shift+B"],
            applies=lambda _: getattr(selection.member, "relation", "") in DUPLICATE_RELATIONS,
        ),
        PhotoCommand(
            "Choose the Best Automaticall&y",
            lambda photos: choose(photos[0], False),
            applies=lambda _: getattr(selection.member, "chosen", False),
        ),
    ):
        workspace.commands.add_for_photos(command)
    BestButton(window.find_page(DuplicatesPage).grid, choose)


class BestButton(QPushButton):
    """Appears on the duplicate under the pointer. The keyboard has the menu's command."""

    def __init__(self, grid: PhotoGrid, choose: Callable[[Photo], None]) -> None:
        super().__init__("Make Best", grid.viewport())
        self._grid = grid
        self._photo: Photo | None = None
        self.setFont(theme.font(0.85, strong=True))
        self.setStyleSheet("padding: 3px 9px;")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hide()
        self.clicked.connect(lambda: self._photo and choose(self._photo))
        self.clicked.connect(self.hide)
        grid.verticalScrollBar().valueChanged.connect(self.hide)
        grid.viewport().setMouseTracking(True)
        grid.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseMove:
            self._follow(event.position())
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.Hide, QEvent.Type.Resize):
            self.hide()
        return False

    def _follow(self, point: QPointF) -> None:
        grid = self._grid
        index = grid.places.tile_at(point + QPointF(0, grid.top))
        member = None if index is None else grid.contents.member(index)
        if index is None or member is None or member.relation not in DUPLICATE_RELATIONS:
            self.hide()
            return
        self._photo, tile = member.photo, grid.tile_rect(index)
        self.adjustSize()
        bottom = tile.bottom() - grid.tiles.metrics.caption
        self.move(round(tile.left()) + 4, round(bottom) - self.height() - 4)
        self.show()
