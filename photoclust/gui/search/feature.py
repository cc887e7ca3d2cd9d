"""Search's page, menu commands and buttons."""

from functools import partial

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QFileDialog

from photoclust.gui import dropping
from photoclust.gui.commands import PhotoCommand
from photoclust.gui.look import theme
from photoclust.gui.pages.base import Page
from photoclust.gui.search.model_offer import ModelOffer
from photoclust.gui.search.session import Session
from photoclust.gui.viewer.pictures import Viewable
from photoclust.gui.widgets.boxes import column
from photoclust.gui.widgets.buttons import action_button, push_button
from photoclust.gui.widgets.dropzone import drop_zone
from photoclust.gui.widgets.labels import Glyph
from photoclust.gui.window import MainWindow
from photoclust.gui.workspace import Workspace

Standard = QKeySequence.StandardKey


class SearchPage(Page):
    title, icon = "Search by Picture", "selection-plus"
    key = "Ctrl+Shift+P"
    listed = False  # the search field leads here

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        choose = push_button("Choose a Photo…", lambda: _ask_for_photo(workspace), primary=True)
        choose.setAutoDefault(True)
        self.setFocusProxy(choose)
        self._offer = ModelOffer(workspace)
        zone = drop_zone(
            Glyph(64, "selection-plus", theme.ACCENT),
            "Drop or paste a picture",
            "photoclust finds the same object or place in your photos. "
            "The picture is not added to your library.",
            "Or open any of your photos, and drag a box around what you are looking for.",
            choose,
        )
        self.setLayout(column(self._offer, zone))

    def enter(self) -> None:
        super().enter()
        self._offer.download.check()


def add_search(window: MainWindow) -> None:
    workspace, viewer, commands = window.workspace, window.viewer, window.workspace.commands
    session = Session(viewer)

    def search(viewable: Viewable) -> None:
        if not workspace.catalog.folders.value:
            workspace.notice_requested.emit(
                "Add a folder first, so that there is something to search"
            )
            return
        window.cover(viewer)
        session.search(viewable)

    workspace.search_requested.connect(search)
    commands.separate("Edit")
    commands.add("Edit", "Search for &Pasted Image", lambda: _paste(workspace), Standard.Paste)
    commands.add(
        "Edit", "Search for a Photo Fi&le…", lambda: _ask_for_photo(workspace), "Ctrl+Shift+F"
    )
    commands.separate("Photo")
    similar = commands.add_for_photos(
        PhotoCommand("Find &Similar", lambda photos: search(Viewable.of(photos[0])), ["F"])
    )
    commands.add_for_pages("box", "Photo", "Draw a Bo&x", "B")
    hand = commands.add_for_pages("hand", "Photo", "&Drag to Move Around", "H")
    hand.setCheckable(True)
    commands.other_keys["Searching"] = {
        "Move the box": "Ctrl+Arrows",
        "Resize the box": "Ctrl+Shift+Arrows",
        "Clear the box": "Esc",
    }
    viewer.handlers["box"] = session.draw_box
    viewer.handlers["hand"] = lambda: session.set_panning(hand.isChecked())
    viewer.tools.addWidget(action_button("hand", hand))
    viewer.tools.addWidget(action_button("magnifying-glass", similar, labelled=True))
    _add_history(window, session)
    _add_marks(window, session)


def _add_marks(window: MainWindow, session: Session) -> None:
    for text, right, key, icon in ("Right", True, "Y", "check"), ("Wrong", False, "N", "x"):
        mark = partial(session.mark, right=right)
        command = PhotoCommand(f"Mark as {text}", mark, [key], False, session.is_listed)
        action = window.workspace.commands.add_for_photos(command)
        action.setIconText(text)
        session.results.marking.addWidget(action_button(icon, action, labelled=True))


def _add_history(window: MainWindow, session: Session) -> None:
    commands = window.workspace.commands
    commands.separate("Go")
    back = commands.add("Go", "&Back", lambda: session.move(-1), Standard.Back)
    forward = commands.add("Go", "&Forward", lambda: session.move(1), Standard.Forward)
    buttons = [action_button("arrow-u-up-left", back), action_button("arrow-u-up-right", forward)]
    for position, button in enumerate(buttons):
        window.viewer.tools.insertWidget(position, button)

    def enable() -> None:
        back.setEnabled(session.history.can_move(-1))
        forward.setEnabled(session.history.can_move(1))

    session.changed.connect(enable)
    enable()


def _paste(workspace: Workspace) -> None:
    data = QGuiApplication.clipboard().mimeData()
    if data and dropping.usable(data):
        dropping.receive(workspace, data)
    else:
        workspace.notice_requested.emit("There is no picture on the clipboard")


def _ask_for_photo(workspace: Workspace) -> None:
    if path := QFileDialog.getOpenFileName(workspace.window, "Search for a Photo")[0]:
        workspace.search_requested.emit(Viewable.from_file(path))
