"""The half of `first_duplicates` that looks at the window, and closes it when all is checked."""

import json
import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from photoclust.gui import app
from photoclust.gui.pages.duplicates import DuplicatesPage
from photoclust.gui.window import MainWindow
from photoclust.model import SPARE
from photoclust.store import milestones


def watch_next_window() -> None:
    open_window = app.open_window

    def open_and_watch(*arguments: object) -> MainWindow:
        window = open_window(*arguments)
        Watcher(window)
        return window

    app.open_window = open_and_watch


class Watcher(QTimer):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, interval=20)
        self._window, self._page = window, window.find_page(DuplicatesPage)
        self._moments = {"window": time.time()}
        self._shown: list[tuple[float, dict[int, int]]] = []  # each file's card, as it changed
        self._proved = False
        self._page.grid.laid_out.connect(self._note_cards)
        self.timeout.connect(self._look)
        self.start()

    def _note_cards(self) -> None:
        groups = self._page.grid.contents.groups
        cards = {m.photo.id: card for card, group in enumerate(groups) for m in group.members}
        self._shown.append((time.time(), cards))

    def _look(self) -> None:
        window, page, workspace = self._window, self._page, self._window.workspace
        if window.page is not page:
            window.go_to(page)
        elif not self._proved:
            self._proved = "copies" in milestones.reached(workspace.library._store)
        elif page.settled and page.feed.value.shown == workspace.library.groups("duplicates"):
            self._finish()

    def _finish(self) -> None:
        self.stop()
        moments = self._moments | {"all checked": time.time()}
        pairs = [
            (member.photo.id, member.reference.id)
            for group in self._page.feed.value.items
            for member in group.members
            if member.relation in SPARE
        ]
        moments["all groups"] = moments["all checked"]
        if pairs:
            moments["first group"] = next(at for at, cards in self._shown if cards)
            moments["all groups"] = next(
                at
                for at, cards in self._shown
                if all(a in cards and cards[a] == cards.get(b) for a, b in pairs)
            )
        print(json.dumps(moments))
        QApplication.quit()
