"""The commands and buttons for gathering and importing."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from photoclust.gui.gathering.dialog import GatherDialog
from photoclust.gui.gathering.last_import import LastImportPage
from photoclust.gui.pages.photos import PhotosPage
from photoclust.gui.widgets.buttons import action_button
from photoclust.gui.window import MainWindow


def add_to(window: MainWindow) -> None:
    workspace, last = window.workspace, window.find_page(LastImportPage)
    commands, folders = workspace.commands, workspace.catalog.folders

    def show_last_import() -> None:
        if folders.value:
            window.go_to(last)
        else:  # it was the library's first folder, which is yet to be listed
            folders.changed.connect(show_last_import, Qt.ConnectionType.SingleShotConnection)

    def show(*, importing: bool) -> None:
        shown = [each for each in window.findChildren(GatherDialog) if each.isVisible()]
        dialog = next((each for each in shown if each.importing == importing), None)
        if dialog is None:
            dialog = GatherDialog(workspace, importing=importing)
            dialog.imported.connect(show_last_import)
        dialog.show()
        dialog.activateWindow()

    menu = commands.menus["File"]
    for name, text, glyph, keys in (
        ("import", "&Import…", "download-simple", "Ctrl+Shift+I"),
        ("gather", "&Gather…", "folders", "Ctrl+Shift+T"),
    ):
        run = partial(show, importing=name == "import")
        action = commands.named[name] = commands.add("File", text, run, keys)
        menu.insertAction(next(filter(QAction.isSeparator, menu.actions())), action)
        window.find_page(PhotosPage).tools.addWidget(action_button(glyph, action, labelled=True))
