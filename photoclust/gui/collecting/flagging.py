"""Favourite and reject: the commands, and the viewer's buttons."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from photoclust.gui import wording
from photoclust.gui.commands import PhotoCommand
from photoclust.gui.review.editing import Editor, Step
from photoclust.gui.widgets.buttons import action_button
from photoclust.gui.window import MainWindow
from photoclust.gui.workspace import Workspace
from photoclust.model import Flag, Photo

NOTICES = {
    Flag.FAVOURITE: "Added {} to Favourites",
    Flag.REJECT: "Rejected {}",
    None: "Unflagged {}",
}


class Flagger(QObject):
    def __init__(self, workspace: Workspace, editor: Editor) -> None:
        super().__init__(workspace)
        self._library, self._feed, self.editor = workspace.library, workspace.catalog.flags, editor

    def set(self, photos: Sequence[Photo], flag: Flag | None) -> None:
        self.set_files([photo.id for photo in photos], flag)

    def set_files(self, chosen: Sequence[int], flag: Flag | None, notice: str = "") -> None:
        """It shows at once, and is stored in the background."""
        feed, save, before = self._feed, self._library.flags.save, self._feed.value
        files = [file for file in chosen if before.get(file) is not flag]

        def work() -> dict[int, Flag | None]:
            try:
                save(dict.fromkeys(files, flag))
            finally:
                feed.note_stored()
            return {file: before.get(file) for file in files}

        if files:
            feed.foresee(files, flag)
            self.editor.do(Step("the flag", work, notice, undo=save, feed=feed))


def add_flag_commands(window: MainWindow, flagger: Flagger) -> None:
    workspace, flags = window.workspace, window.workspace.catalog.flags

    def toggle(flag: Flag | None, current: list[Photo]) -> None:
        files = workspace.selection.files()  # far quicker than listing the photos
        if flag and all(flags.value.get(file) is flag for file in files):
            flag = None
        several = NOTICES[flag].format(wording.count(len(files), "photo"))
        flagger.set_files(files, flag, several if len(files) > 1 else "")
        tick()

    def tick() -> None:
        photo = workspace.selection.photo
        for flag, action in actions.items():
            action.setChecked(photo is not None and flags.value.get(photo.id) is flag)

    def add(text: str, flag: Flag | None, *keys: str) -> QAction:
        command = PhotoCommand(text, partial(toggle, flag), keys, True, lambda _: window.browsing)
        return workspace.commands.add_for_photos(command)

    actions = {
        Flag.FAVOURITE: add("Fa&vourite", Flag.FAVOURITE, "K", "."),
        Flag.REJECT: add("&Reject", Flag.REJECT, "X"),
    }
    add("Unfla&g", None, "U")
    for flag, glyph in (Flag.REJECT, "x-circle"), (Flag.FAVOURITE, "heart"):
        actions[flag].setCheckable(True)
        window.viewer.tools.insertWidget(0, action_button(glyph, actions[flag]))
    workspace.selection.changed.connect(tick)
    flags.changed.connect(tick)
