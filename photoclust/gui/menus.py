"""The commands that the window always has."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QFileDialog

from photoclust import __version__
from photoclust.gui import wording
from photoclust.gui.commands import PhotoCommand
from photoclust.gui.desktop import copy_files, show_in_folder
from photoclust.gui.excluding import ExclusionsDialog
from photoclust.gui.shortcuts import show_shortcuts
from photoclust.gui.widgets.dialogs import message
from photoclust.gui.workspace import Workspace
from photoclust.model import Photo

Standard = QKeySequence.StandardKey
APPEARANCES = {"system": "Follow the &System", "light": "&Light", "dark": "&Dark"}


def add_commands(workspace: Workspace) -> None:
    for add in _file, _edit, _view, _photo, _help:
        add(workspace)


def _file(workspace: Workspace) -> None:
    commands = workspace.commands

    def ask_for_folder() -> None:
        if folder := QFileDialog.getExistingDirectory(workspace.window, "Add a Folder of Photos"):
            workspace.scanner.add_folders([folder])

    commands.named["add folder"] = commands.add(
        "File", "&Add Folder…", ask_for_folder, Standard.Open
    )
    commands.add("File", "&Scan Again", workspace.scanner.rescan, "Ctrl+R", Standard.Refresh)
    commands.separate("File")
    commands.folder_actions += [
        commands.add_for_pages("reveal folder", "File", "Show Folder in File &Manager"),
        commands.add_for_pages("remove folder", "File", "&Remove Folder from Library…"),
        commands.add_for_pages("exclude folder", "File", "Exclude This &Folder…"),
    ]
    commands.add(
        "File", "Excluded Folders and &Patterns…", lambda: ExclusionsDialog(workspace).open()
    )
    commands.separate("File")
    close = commands.add("File", "&Quit", workspace.window.close, "Ctrl+Q", Standard.Close)
    close.setMenuRole(QAction.MenuRole.QuitRole)


def _edit(workspace: Workspace) -> None:
    commands = workspace.commands
    commands.add_for_pages("undo", "Edit", "&Undo", Standard.Undo)
    commands.separate("Edit")
    commands.add_for_pages("select all", "Edit", "Select &All", Standard.SelectAll)
    commands.add_for_pages("select none", "Edit", "Select &None", "Ctrl+Shift+A")
    commands.separate("Edit")

    def find() -> None:
        commands.handlers.get("filter", partial(workspace.words_requested.emit, ""))()

    commands.add("Edit", "&Find", find, Standard.Find, "/")
    commands.other_keys["In a grid"] = {
        "Move": "Arrows",
        "Select several": "Shift+Arrows",
        "Open": "Enter",
    }


def _view(workspace: Workspace) -> None:
    commands, settings, window = workspace.commands, workspace.settings, workspace.window
    commands.add_for_pages("zoom in", "View", "Zoom &In", Standard.ZoomIn, "Ctrl+=", "+", "=")
    commands.add_for_pages("zoom out", "View", "Zoom &Out", Standard.ZoomOut, "-")
    commands.add_for_pages("fit", "View", "&Fit to Window", "Ctrl+0")
    commands.add_for_pages("actual size", "View", "Actual Si&ze", "Z")
    commands.separate("View")
    info = commands.named["info"] = commands.add(
        "View", "Photo I&nfo", lambda: settings.setValue("info", info.isChecked()), "Ctrl+I", "I"
    )
    info.setCheckable(True)
    info.setChecked(bool(settings.value("info", False, bool)))

    def toggle_full_screen() -> None:
        window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen)

    commands.add("View", "Full &Screen", toggle_full_screen, "F11", Standard.FullScreen)
    commands.separate("View")

    def choose(appearance: str) -> None:
        settings.setValue("appearance", appearance)
        workspace.theme.choose(appearance)

    menu, group = commands.menus["View"].addMenu("&Appearance"), QActionGroup(window)
    for appearance, text in APPEARANCES.items():
        action = commands.named[appearance] = menu.addAction(text, partial(choose, appearance))
        action.setCheckable(True)
        action.setChecked(appearance == workspace.theme.choice)
        group.addAction(action)


def _photo(workspace: Workspace) -> None:
    commands = workspace.commands

    def copy(photos: list[Photo]) -> None:
        copy_files([photo.path for photo in photos])
        workspace.notice_requested.emit(f"Copied {wording.count(len(photos), 'photo')}")

    def reveal(photos: list[Photo]) -> None:
        show_in_folder(workspace.jobs, photos[0].path)

    for command in (
        PhotoCommand(
            "&Open",
            lambda photos: commands.handlers["open"](),
            applies=lambda photo: "open" in commands.handlers,
        ),
        PhotoCommand(
            "Show in &Folder", reveal, ["Ctrl+E"], applies=lambda photo: not photo.offline
        ),
        PhotoCommand("&Copy", copy, [Standard.Copy], single=False),
    ):
        commands.add_for_photos(command)


def add_time_steps(workspace: Workspace) -> None:
    for unit, keys in ("month", "[]"), ("year", "{}"):
        for side, key in zip(["above", "below"], keys, strict=True):
            name = f"{unit} {side}"
            workspace.commands.add_for_pages(name, "Go", name.title(), key)


def _help(workspace: Workspace) -> None:
    commands, window = workspace.commands, workspace.window

    def about() -> None:
        message(
            window,
            f"photoclust {__version__}",
            "Finds duplicate photos, scenes and objects, without going online.",
            f"This library is stored in {workspace.library.path}.",
            "Town names from GeoNames (geonames.org), CC BY 4.0",
        ).open()

    commands.add("Help", "&Keyboard Shortcuts", lambda: show_shortcuts(workspace), "F1", "?")
    commands.add("Help", "&About photoclust", about).setMenuRole(QAction.MenuRole.AboutRole)
