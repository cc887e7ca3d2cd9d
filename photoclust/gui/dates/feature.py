"""The command that corrects the dates of the selected photos."""

from datetime import timedelta
from functools import partial

from photoclust.gui import wording
from photoclust.gui.commands import PhotoCommand
from photoclust.gui.dates.dialog import DateDialog
from photoclust.gui.review.editing import Step
from photoclust.gui.review.page import ReviewPage
from photoclust.gui.window import MainWindow
from photoclust.library.dating.api import Redating
from photoclust.model import Photo


def add_to(window: MainWindow) -> None:
    workspace, editor = window.workspace, window.find_page(ReviewPage).editor
    dates = workspace.library.dates

    def ask(photos: list[Photo]) -> None:
        if photos:
            dialog = DateDialog(window, photos, workspace.selection.photo or photos[0])
            dialog.chosen.connect(partial(change, photos))
            dialog.open()

    def change(photos: list[Photo], choice: str | timedelta | None) -> None:
        def work() -> Redating:
            if choice is None:
                return dates.clear(photos)
            return (
                dates.set(photos, choice)
                if isinstance(choice, str)
                else dates.shift(photos, choice)
            )

        notice = f"Changed the date of {wording.count(len(photos), 'photo')}"
        editor.do(Step("the change of date", work, notice, undo=dates.undo))

    command = PhotoCommand("Change Dat&e…", ask, ["Shift+D"], single=False)
    action = workspace.commands.add_for_photos(command)
    window.inspector.add_button("Change Date…", action)
