"""Delete, on any photo: one confirmation, then the clean-up's runner and its undo."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject

from photoclust.gui.cleanup.feature import confirm_removals, with_keepers
from photoclust.gui.cleanup.runner import Runner
from photoclust.gui.collecting.delete_dialog import DeleteDialog, Deletion, why_kept
from photoclust.gui.commands import PhotoCommand
from photoclust.gui.jobs import Latest
from photoclust.gui.pages.duplicates import DuplicatesPage
from photoclust.gui.pages.flagged import RejectedPage
from photoclust.gui.review.editing import Editor
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.widgets.dialogs import message
from photoclust.gui.window import MainWindow
from photoclust.model import Photo, Relation

MANY = 500  # planning for more takes a moment


class Deleter(QObject):
    def __init__(self, window: MainWindow, editor: Editor) -> None:
        super().__init__(window)
        self._window, self._workspace, self._editor = window, window.workspace, editor
        self._runner, self._planning = Runner.of(window.workspace), Latest(window.workspace.jobs)
        self._steps_before = 0  # how many of the editor's there were when files last moved
        self._runner.changed.connect(self._note_run)
        window.page_changed.connect(self._planning.cancel)
        keys = ["Delete", "Ctrl+Backspace"]
        self._workspace.commands.add_for_photos(
            PhotoCommand("Move to &Trash…", self._delete, keys, False, lambda _: window.browsing)
        )
        grid = (page := window.find_page(RejectedPage)).grid
        button = push_button("Delete All…", lambda: self.ask(grid.contents.photos), primary=True)
        grid.laid_out.connect(lambda: button.setVisible(bool(grid.contents)))
        page.tools.addWidget(button)

    def ask(
        self, photos: Sequence[Photo], lead: str = "", then: Callable[[], object] = lambda: None
    ) -> None:
        """Culling gives a `lead` that says what stays. `then` is called if the user agrees."""
        workspace, catalog = self._workspace, self._workspace.catalog
        flags, albums, cleanup = (
            catalog.flags.value,
            catalog.albums.value,
            workspace.library.cleanup,
        )
        if len(photos) > MANY:
            workspace.notice_requested.emit("Checking the files…")
        self._planning.start(
            lambda task: Deletion.of(cleanup.plan_deletion(photos), flags, albums, lead),
            partial(self._confirm, then),
        )

    def undo(self) -> None:
        """Whichever came last: moving files, or any other change."""
        if self._runner.undo_button.isVisible() and self._editor.depth <= self._steps_before:
            self._runner.undo_last()
        elif not self._runner.busy:
            self._editor.undo()

    def _note_run(self) -> None:
        self._steps_before = self._editor.depth

    def _delete(self, photos: list[Photo]) -> None:
        workspace = self._workspace
        if not isinstance(self._window.page, DuplicatesPage):
            self.ask(photos)
            return
        page = self._window.page
        members = page.grid.contents.details
        selected = page.grid.picks.selected.nonzero()[0].tolist()
        if any(members[index].relation == Relation.UNCHECKED for index in selected):
            workspace.notice_requested.emit("Likely copies can be removed once they are checked")
            return
        # Here one file of each group stays, and is compared with those that go.
        pair = partial(with_keepers, photos, workspace.catalog.duplicates.value.items)
        workspace.jobs.start(pair, partial(confirm_removals, workspace))

    def _confirm(self, then: Callable[[], object], deletion: Deletion) -> None:
        if not deletion.plan.removals:
            message(self._window, "Nothing was deleted", *why_kept(deletion.plan)).open()
            return
        dialog = DeleteDialog(self._workspace, deletion)
        dialog.accepted.connect(partial(self._apply, deletion, then))
        dialog.open()

    def _apply(self, deletion: Deletion, then: Callable[[], object]) -> None:
        if self._runner.busy:
            text = "Other files are still being moved. Try again once that is done."
            message(self._window, "Nothing was deleted", text).open()
            return
        self._runner.apply(deletion.plan)
        if self._window.page is self._window.viewer:
            self._window.viewer.leave_out(deletion.contents.photos)
        then()
