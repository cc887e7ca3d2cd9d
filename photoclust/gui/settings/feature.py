"""The Settings command."""

from functools import partial

from PySide6.QtGui import QAction, QKeySequence

from photoclust.gui.jobs import Latest
from photoclust.gui.settings.dialog import SettingsDialog
from photoclust.gui.window import MainWindow
from photoclust.model import Settings


def add_to(window: MainWindow) -> None:
    workspace = window.workspace
    library, commands, reading = workspace.library, workspace.commands, Latest(workspace.jobs)
    measuring = Latest(workspace.jobs)

    def save(changes: dict[str, str]) -> None:
        workspace.scanner.change(partial(library.configure, **changes))

    def show(current: Settings) -> None:
        dialog = SettingsDialog(window, current)
        dialog.saved.connect(save)
        dialog.finished.connect(measuring.cancel)
        items = len(workspace.catalog.photos.value.items)
        measuring.start(lambda task: library.size(), lambda size: dialog.show_size(size, items))
        dialog.open()

    def ask() -> None:
        reading.start(lambda task: library.settings(), show)

    commands.separate("Edit")
    keys = "Ctrl+,", QKeySequence.StandardKey.Preferences
    action = commands.named["settings"] = commands.add("Edit", "&Settings…", ask, *keys)
    action.setMenuRole(QAction.MenuRole.PreferencesRole)
