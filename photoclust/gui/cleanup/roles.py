"""Preferred and protected folders: offered when one is added, and on its page and menu."""

import os
from collections.abc import Iterable
from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu

from photoclust.gui import wording
from photoclust.gui.cleanup.strip import Strip
from photoclust.gui.widgets.buttons import Chip, push_button, tool_button
from photoclust.gui.window import MainWindow
from photoclust.gui.workspace import Workspace
from photoclust.model import Role

ROLES: dict[Role, str] = {
    "normal": "Normal folder",
    "preferred": "Preferred: keep its files first",
    "protected": "Protected: remove nothing",
}


def set_role(workspace: Workspace, folders: Iterable[str], role: Role) -> None:
    def done(result: None) -> None:
        workspace.choices_changed.emit()
        workspace.catalog.refresh()

    for folder in folders:
        workspace.jobs.start(partial(workspace.library.cleanup.set_role, folder, role), done)


def add_role_menus(menu: QMenu, workspace: Workspace, folders: Iterable[str]) -> None:
    """A submenu of roles for each of the folders, and for those around them in the library."""
    roles = {folder.path: folder.role for folder in workspace.catalog.folders.value}
    roots = tuple(os.path.join(path, "") for path in roles)
    listed = set()
    for folder in folders:
        while folder not in listed and os.path.join(folder, "").startswith(roots):
            listed.add(folder)
            folder = os.path.dirname(folder)
    for folder in sorted(listed):
        own = menu.addMenu(wording.menu_text(workspace.catalog.short_path(folder)))
        for role, text in ROLES.items():
            action = own.addAction(text, partial(set_role, workspace, [folder], role))
            action.setCheckable(True)
            action.setChecked(role == roles.get(folder, "normal"))
            action.setEnabled(not action.isChecked())


class RoleOffer(Strip):
    """It does not hold up the scan, and ignoring it leaves the folder normal."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.window, "Folder role")
        self._workspace = workspace
        self._folders: list[str] = []
        self.prefer_button = push_button("Prefer", partial(self._answer, "preferred"))
        self.protect_button = push_button("Protect", partial(self._answer, "protected"))
        dismiss = tool_button("x", "Neither", self.dismiss)
        self.build(self.prefer_button, self.protect_button, dismiss)
        workspace.scanner.folder_added.connect(self._offer)
        workspace.scanner.folder_removed.connect(self.dismiss)

    def dismiss(self) -> None:
        self._folders = []
        self.hide()

    def _offer(self, folder: str) -> None:
        self._folders.append(folder)
        names = ", ".join(f"“{wording.folder_name(path)}”" for path in self._folders)
        self.say(
            f"Should a clean-up spare {names}?",
            "A preferred folder's files are kept first. Nothing in a protected one is removed.",
        )

    def _answer(self, role: Role) -> None:
        set_role(self._workspace, self._folders, role)
        self.dismiss()


def add_role_choices(window: MainWindow) -> None:
    """A drop-down on a folder's page, and a submenu in the File menu and on the folder."""
    workspace, page = window.workspace, window.folder_page

    def choose(role: Role) -> None:
        set_role(workspace, [page.folder], role)

    chip = Chip("What a clean-up may do in this folder", lambda: [(t, r) for r, t in ROLES.items()])
    chip.chosen.connect(lambda: choose(chip.value))
    page.tools.insertWidget(0, chip)
    menu = QMenu("In a &Clean-Up", window)
    group = QActionGroup(menu)
    actions = {role: menu.addAction(text, partial(choose, role)) for role, text in ROLES.items()}
    for action in actions.values():
        action.setCheckable(True)
        group.addAction(action)
    commands = workspace.commands
    commands.menus["File"].insertMenu(commands.named["remove folder"], menu)
    commands.folder_actions.insert(1, menu.menuAction())

    def follow() -> None:
        menu.setEnabled(window.page is page)
        roles = (f.role for f in workspace.catalog.folders.value if f.path == page.folder)
        role: Role = next(roles, "normal")
        actions[role].setChecked(True)
        chip.blockSignals(True)
        chip.choose(ROLES[role], role)
        chip.blockSignals(False)

    window.page_changed.connect(follow)
    workspace.catalog.folders.changed.connect(follow)
