"""The main window: it holds the sidebar, the inspector and one page at a time."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget

from photoclust.gui import menus
from photoclust.gui.focus import next_stop, ring_the_focus
from photoclust.gui.folder_tree import above
from photoclust.gui.grid.contents import Contents
from photoclust.gui.inspector import Inspector
from photoclust.gui.look.icons import app_icon
from photoclust.gui.pages.albums import AlbumPage, AlbumsPage
from photoclust.gui.pages.base import Page
from photoclust.gui.pages.grid_page import GridPage
from photoclust.gui.pages.photos import FolderPage
from photoclust.gui.pages.welcome import WelcomePage
from photoclust.gui.sidebar import Sidebar
from photoclust.gui.sidebar_entries import Target
from photoclust.gui.tabs import Tabs
from photoclust.gui.viewer.page import Viewer
from photoclust.gui.widgets.boxes import column, frame
from photoclust.gui.widgets.dialogs import on_screen
from photoclust.gui.widgets.notices import Toast
from photoclust.gui.workspace import Workspace
from photoclust.library.api import Library

P = TypeVar("P", bound=Page)
FIRST_SIZE = QSize(1280, 800)
SIDEBAR_WIDTH = 232
Line = type[Page] | tuple[type[Page], type[Page]]  # of the sidebar: a page, or two behind tabs


class MainWindow(QMainWindow):
    page_changed = Signal()

    def __init__(self, library: Library, pages: Mapping[str, Iterable[Line]]) -> None:
        super().__init__()
        self.setWindowTitle("photoclust")
        self.setWindowIcon(app_icon())
        self.setMinimumSize(960, 560)
        self.workspace = workspace = Workspace(library, self)
        menus.add_commands(workspace)
        ring_the_focus(self)
        self.sidebar, self.inspector = Sidebar(workspace), Inspector(workspace)
        self.toast = Toast(self)
        self._stack = QStackedWidget()
        self._panes = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._middle = column(self._stack)
        self.tabs: list[Tabs] = []
        self._numbers = iter("123456789")
        for pane in self.sidebar, frame(self._middle), self.inspector:
            self._panes.addWidget(pane)
        self._panes.setStretchFactor(1, 1)
        self.setCentralWidget(self._panes)
        for section, lines in pages.items():
            for line in lines:
                kinds = line if isinstance(line, tuple) else [line]
                self._add_to_sidebar([kind(workspace) for kind in kinds], section)
            workspace.commands.separate("Go")
        menus.add_time_steps(workspace)
        self.folder_page, self.album_page = FolderPage(workspace), AlbumPage(workspace)
        self.welcome, self.viewer = WelcomePage(workspace), Viewer(workspace)
        self.page: Page = Page(workspace)  # blank, until it is known what the library holds
        for page in (
            *self.sidebar.pages,
            self.folder_page,
            self.album_page,
            self.welcome,
            self.viewer,
        ):
            self._stack.addWidget(page)
        self._beneath: Page | None = None  # the page that a full-window one covers
        self._restore()
        self._show(self.page, alone=True)

        self.sidebar.chosen.connect(self.go_to)
        self.viewer.closed.connect(self.uncover)
        workspace.view_requested.connect(self._view)
        workspace.notice_requested.connect(self.toast.say)
        workspace.catalog.folders.changed.connect(self._folders_changed)
        workspace.catalog.tree.changed.connect(self._leave_if_gone)
        workspace.catalog.albums.changed.connect(self._leave_if_gone)
        workspace.commands.named["info"].toggled.connect(self._show_inspector)

    @property
    def origin(self) -> Page:
        """The page in view, or the one that it covers."""
        return self._beneath or self.page

    @property
    def browsing(self) -> bool:
        """A grid or the viewer is in view, and no page that has its own use for the letter keys."""
        return isinstance(self.page, GridPage | Viewer)

    def find_page(self, kind: type[P]) -> P:
        return next(page for page in self.sidebar.pages if isinstance(page, kind))

    def go_to(self, target: Target) -> None:
        if not self.workspace.catalog.folders.value:
            return
        self._beneath = None
        self.sidebar.mark(target)
        if isinstance(target, str):
            self.folder_page.show_folder(target)
            target = self.folder_page
        elif isinstance(target, int):
            self.album_page.show_album(target)
            target = self.album_page
        self._show(target)

    def cover(self, page: Page) -> None:
        """Give the whole window to a page, until `uncover`."""
        self._beneath = self._beneath or self.page
        self.viewer.set_origin(self._beneath.title)
        self._show(page, alone=True)

    def uncover(self) -> None:
        if page := self._beneath:
            contents, index, self._beneath = self.viewer.contents, self.viewer.index, None
            self._show(page, alone=page is self.welcome)
            if contents:
                page.reveal(contents.photos[index])

    def focusNextPrevChild(self, forwards: bool) -> bool:
        if stop := next_stop(self, forwards):
            self.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
            reasons = Qt.FocusReason
            stop.setFocus(reasons.TabFocusReason if forwards else reasons.BacktabFocusReason)
        return stop is not None

    def closeEvent(self, event: QCloseEvent) -> None:
        settings = self.workspace.settings
        settings.setValue("geometry", self.saveGeometry())
        settings.setValue("panes", self._panes.saveState())
        if isinstance(self.sidebar.target, Page):
            settings.setValue("page", self.sidebar.target.title)
        self.workspace.jobs.stop()

    def _add_to_sidebar(self, pages: Sequence[Page], section: str) -> None:
        self.sidebar.add_pages(pages, section)
        number = "" if pages[0].key else next(self._numbers, "")
        for page, modifier in zip(pages, ["Ctrl", "Alt"], strict=False):
            key = page.key or (number and f"{modifier}+{number}")
            self.workspace.commands.add("Go", page.title, partial(self.go_to, page), key)
        if len(pages) > 1:
            self.tabs.append(Tabs(pages, self.go_to))
            self._middle.insertWidget(0, self.tabs[-1])

    def _restore(self) -> None:
        geometry, panes = map(self.workspace.settings.value, ["geometry", "panes"])
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(on_screen(FIRST_SIZE, self))
        if not (isinstance(panes, QByteArray) and self._panes.restoreState(panes)):
            self._panes.setSizes([SIDEBAR_WIDTH, 1, 1])

    def _show(self, page: Page, *, alone: bool = False) -> None:
        # Asked first: hiding what has the focus hands it to the sidebar.
        self.page, in_sidebar = page, self.sidebar.list.hasFocus()
        if self._stack.indexOf(page) < 0:
            self._stack.addWidget(page)
        self.sidebar.setVisible(not alone)
        for tabs in self.tabs:
            tabs.follow(page)
        self._stack.setCurrentWidget(page)
        self._show_inspector()
        self.workspace.commands.use_handlers(page.handlers)
        page.enter()
        if alone or not in_sidebar:
            page.setFocus()
        self.page_changed.emit()

    def _show_inspector(self) -> None:
        wanted = self.workspace.commands.named["info"].isChecked()
        self.inspector.setVisible(wanted and self.page.has_photos)

    def _view(self, contents: Contents, index: int) -> None:
        self.cover(self.viewer)
        self.viewer.browse(contents, index)

    def _folders_changed(self) -> None:
        folders = [folder.path for folder in self.workspace.catalog.folders.value]
        target, pages = self.sidebar.target, self.sidebar.pages
        if not folders:
            self._beneath = self.sidebar.target = None
            self._show(self.welcome, alone=True)
        elif target is None and self.page is not self.welcome:
            last = self.workspace.settings.value("page")
            self.go_to(next((page for page in pages if page.title == last), pages[0]))
        elif target is None:
            self.go_to(pages[0])

    def _leave_if_gone(self) -> None:
        target, catalog = self.sidebar.target, self.workspace.catalog
        if isinstance(target, str) and target not in (folders := catalog.tree.value.counts):
            nearest = next((folder for folder in above(target) if folder in folders), None)
            self.go_to(nearest or self.sidebar.pages[0])
        elif isinstance(target, int) and all(album.id != target for album in catalog.albums.value):
            self.go_to(self.find_page(AlbumsPage))
