"""Adds cleaning up to the window."""

from collections.abc import Iterable, Sequence

from photoclust.gui.cleanup.comparing import ComparePage
from photoclust.gui.cleanup.keepers import add_keeper_commands
from photoclust.gui.cleanup.page import CleanupPage
from photoclust.gui.cleanup.roles import RoleOffer, add_role_choices
from photoclust.gui.pages.duplicates import DuplicatesPage
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.window import MainWindow
from photoclust.gui.workspace import Workspace
from photoclust.model import Group, Photo


def add_to(window: MainWindow) -> None:
    workspace, page = window.workspace, window.find_page(CleanupPage)
    duplicates = workspace.catalog.duplicates
    button = push_button("Clean Up…", lambda: window.go_to(page), primary=True)
    window.find_page(DuplicatesPage).tools.addWidget(button)
    duplicates.changed.connect(lambda: button.setVisible(bool(duplicates.value.items)))

    add_keeper_commands(window)
    workspace.commands.other_keys["In Clean Up"] = {
        "Tick or untick": "Space",
        "Swap two folders": "S",
        "Show the files, or compare": "Enter",
    }
    compare = ComparePage(workspace, page.table)
    compare.closed.connect(window.uncover)
    page.compare_requested.connect(lambda: window.cover(compare))
    add_role_choices(window)
    RoleOffer(workspace)


def confirm_removals(workspace: Workspace, pairs: Iterable[tuple[Photo, Photo]]) -> None:
    """Ask whether to remove the first photo of each pair. The second stays."""
    window = workspace.window
    assert isinstance(window, MainWindow)
    page = window.find_page(CleanupPage)
    origin = window.sidebar.target or page
    window.go_to(page)
    page.show_picked(list(pairs), lambda: window.go_to(origin))


def with_keepers(photos: list[Photo], groups: Sequence[Group]) -> list[tuple[Photo, Photo]]:
    """Each photo with the likest of its group that stays. Of a whole group, the best stays."""
    picked, pairs = {photo.id for photo in photos}, []
    for group in groups:
        every = [member.photo for member in group.members]
        staying = [photo for photo in every if photo.id not in picked] or every[:1]
        same = {photo.picture: photo for photo in reversed(staying)}
        pairs += [
            (photo, same.get(photo.picture, staying[0]))
            for photo in every
            if photo.id in picked and photo is not staying[0]
        ]
    return pairs
