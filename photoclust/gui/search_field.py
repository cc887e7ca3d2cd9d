"""What joins the pages' search fields: searching all photos, and searching by a picture."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QLineEdit

from photoclust.gui.look import theme
from photoclust.gui.look.icons import icon
from photoclust.gui.pages.grid_page import GridPage
from photoclust.gui.pages.photos import PhotosPage
from photoclust.gui.search.feature import SearchPage
from photoclust.gui.window import MainWindow
from photoclust.gui.workspace import Workspace


def add_search_field(window: MainWindow) -> None:
    everything, by_picture = window.find_page(PhotosPage), window.find_page(SearchPage)
    everything.has_everything = True

    def find(text: str) -> None:
        window.go_to(everything)
        if text:
            everything.clear_filters()
            everything.name_field.setText(text)
        everything.handlers["filter"]()

    window.workspace.words_requested.connect(find)
    indexer = _Indexer(window.workspace)
    for page in window.findChildren(GridPage):
        glyph = icon(by_picture.icon, theme.MUTED)
        action = page.name_field.addAction(glyph, QLineEdit.ActionPosition.TrailingPosition)
        action.setText(by_picture.title)
        action.triggered.connect(lambda: window.go_to(by_picture))
        page.name_field.installEventFilter(indexer)


class _Indexer(QObject):
    """Starts on the words as soon as a field has the focus, ahead of the typing."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self._workspace.jobs.start(self._workspace.finder.index)
        return False
