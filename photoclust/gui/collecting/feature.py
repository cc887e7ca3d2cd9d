"""Adds flags, albums and Delete to the window."""

from PySide6.QtCore import QPoint

from photoclust.gui.collecting.album_commands import AlbumCommands
from photoclust.gui.collecting.deleting import Deleter
from photoclust.gui.collecting.flagging import Flagger, add_flag_commands
from photoclust.gui.collecting.sidecars import SidecarCommand
from photoclust.gui.pages.albums import AlbumsPage
from photoclust.gui.pages.flagged import FlaggedPage
from photoclust.gui.pages.grid_page import GridPage
from photoclust.gui.review.dragging import Dragging
from photoclust.gui.review.page import ReviewPage
from photoclust.gui.sidebar_entries import Target
from photoclust.gui.window import MainWindow
from photoclust.model import Photo


def add_to(window: MainWindow) -> None:
    editor = window.find_page(ReviewPage).editor
    window.workspace.commands.separate("Photo")
    flagger = Flagger(window.workspace, editor)
    add_flag_commands(window, flagger)
    albums, deleter = AlbumCommands(window, editor), Deleter(window, editor)
    for page in *window.findChildren(GridPage), window.viewer:
        page.handlers["undo"] = deleter.undo
    _add_dropping(window, flagger, albums)
    SidecarCommand(window.workspace)


def _add_dropping(window: MainWindow, flagger: Flagger, albums: AlbumCommands) -> None:
    """Photos can be dragged onto an album, Albums, Favourites or Rejected."""
    sidebar, viewport = window.sidebar, window.sidebar.list.viewport()

    def target_at(spot: QPoint | None) -> Target | None:
        if spot is None or not viewport.rect().contains(point := viewport.mapFromGlobal(spot)):
            return None
        target = entry.target if (entry := sidebar.entry_at(point)) else None
        return target if isinstance(target, int | FlaggedPage | AlbumsPage) else None

    def hover(spot: QPoint | None) -> None:
        sidebar.drop_target = target_at(spot)
        viewport.update()

    def drop(photos: list[Photo], spot: QPoint) -> None:
        target = target_at(spot)
        if isinstance(target, FlaggedPage):
            flagger.set(photos, target.flag)
        elif isinstance(target, AlbumsPage):
            albums.pick(photos)
        for album in window.workspace.catalog.albums.value:
            if album.id == target:
                albums.add(photos.copy, album)

    for page in window.findChildren(GridPage):
        dragging = page.grid.findChild(Dragging) or Dragging(page.grid)
        dragging.moved.connect(hover)
        dragging.dropped_outside.connect(drop)
