"""Past clean-ups and gathers, with a way to undo them, and the quarantine folders."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QHeaderView

from photoclust.errors import PhotoclustError
from photoclust.files.trash import QUARANTINE
from photoclust.gui import wording
from photoclust.gui.catalog import Feed
from photoclust.gui.cleanup.runner import Runner
from photoclust.gui.desktop import show_in_folder
from photoclust.gui.gathering.history_rows import entry_cells, gather_cells
from photoclust.gui.jobs import Latest
from photoclust.gui.pages.base import Page
from photoclust.gui.widgets.boxes import column, frame, row
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.widgets.labels import Glyph, Label
from photoclust.gui.widgets.notices import Notice, NoticeStack
from photoclust.gui.widgets.tables import ROW_HEIGHT, TABLE_MARGINS, Table
from photoclust.gui.workspace import Workspace
from photoclust.library.cleanup.api import Move, Run
from photoclust.library.cleanup.plans import Quarantine
from photoclust.library.gathering.api import Entry, Gather

MOST_RUNS_IN_VIEW = 4
PLACES = {"restored": "Put back", "gone": "No longer in the trash"}
EMPTY = Notice(
    "clock-counter-clockwise",
    "Nothing has been moved yet",
    "Clean-ups, gathers and imports are listed here. A clean-up can be undone until you empty the "
    "trash, and a move at any time.",
)


class HistoryPage(Page):
    title, icon = "History", EMPTY.icon

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._cleanup, self._runner = workspace.library.cleanup, Runner.of(workspace)
        self._gathering = workspace.library.gathering
        self._reading, self._measuring = Latest(workspace.jobs), Latest(workspace.jobs)
        # Reading the history also settles whatever a crash left open.
        self._feed: Feed[list[Run | Gather]] = workspace.catalog.feed(self._read, [])
        self.runs = Table("History", ["When", "What", "Files", "Size", "Now"], _run_cells)
        for section in 2, 3:
            self.runs.horizontalHeader().setSectionResizeMode(section, QHeaderView.ResizeMode.Fixed)
        self.files = Table("Its files", ["File", "Folder", "Stays as", "Now"], self._file_cells)
        self.undo_button = push_button("Undo This Clean-Up", self._undo)
        self.quarantines = frame(column(spacing=8))
        heading = row(Label("Its files", strong=True), margins=(10, 18, 0, 0))
        parts = self.quarantines, self.runs, heading, self.files
        inset = frame(column(*parts, margins=TABLE_MARGINS))
        inset.setFocusProxy(self.runs)
        self.body = NoticeStack(inset)
        self.body.show_notice(EMPTY)
        self.setLayout(column(self.header(self.undo_button), self.body))
        self.setFocusProxy(self.body)
        self.handlers = {"undo": self.undo_button.click}
        self._feed.changed.connect(self._show_runs)
        self._runner.changed.connect(self._enable)
        self.runs.selectionModel().currentRowChanged.connect(self._list_files)
        self.files.activated.connect(self._reveal)

    @property
    def settled(self) -> bool:
        return not (self._reading.busy or self._measuring.busy or self._runner.busy)

    def enter(self) -> None:
        super().enter()
        self._show_runs()

    def _read(self, old: list[Run | Gather]) -> list[Run | Gather]:
        runs: list[Run | Gather] = [*self._cleanup.history(), *self._gathering.history()]
        runs.sort(key=lambda run: run.started.timestamp(), reverse=True)
        return old if runs == old else runs

    def _show_runs(self) -> None:
        if not self.isVisible():
            return
        runs, current = self._feed.value, self.runs.current
        same = current and len(runs) == len(self.runs.rows)
        self.runs.show_rows(runs, keep_place=bool(same))
        if not same:
            self.runs.selectRow(0)
        rows = min(len(runs), MOST_RUNS_IN_VIEW)
        self.runs.setFixedHeight(
            self.runs.horizontalHeader().sizeHint().height() + rows * ROW_HEIGHT
        )
        kinds = Counter(map(_kind, runs))
        counts = (wording.count(number, kind.lower()) for kind, number in kinds.items())
        self.subheading.setText(wording.DOT.join(counts) or "None so far")
        self.undo_button.setVisible(bool(runs))
        self.body.show_notice(None if runs else EMPTY)
        self._measuring.start(lambda task: self._cleanup.quarantines(), self._show_quarantines)

    def _list_files(self) -> None:
        if run := self.runs.current:
            read = self._gathering.entries if isinstance(run, Gather) else self._cleanup.moves
            self._reading.start(lambda task: read(run.id), self.files.show_rows)
            self.undo_button.setText(f"Undo This {_kind(run)}")
        self._enable()

    def _enable(self) -> None:
        run = self.runs.current
        possible = run and run.restored < (run.moved if isinstance(run, Gather) else run.files)
        self.undo_button.setEnabled(bool(possible) and not self._runner.busy)

    def _undo(self) -> None:
        if run := self.runs.current:
            (self._runner.undo_gather if isinstance(run, Gather) else self._runner.undo)(run.id)

    def _show_quarantines(self, quarantines: list[Quarantine]) -> None:
        layout = self.quarantines.layout()
        assert layout is not None
        while (item := layout.takeAt(0)) and (card := item.widget()):
            card.deleteLater()
        for folder, files, size in quarantines:
            title = f"Quarantine: {wording.count(files, 'file')}, {wording.file_size(size)}"
            where = wording.printable(os.path.dirname(folder))
            note = f"What had no trash to go to waits in a hidden folder in {where}"
            text = column(Label(title, strong=True), Label(note, scale=0.9, muted=True), spacing=2)
            button = push_button("Open", partial(_open_folder, folder))
            content = row(Glyph(22, "archive"), text, button, spacing=12, margins=(14, 8, 10, 8))
            content.setStretch(1, 1)
            layout.addWidget(frame(content, "card"))
        layout.setContentsMargins(*((10, 10, 10, 8) if quarantines else (0, 0, 0, 0)))

    def _file_cells(self, move: Move | Entry) -> Sequence[str]:
        if isinstance(move, Entry):
            return entry_cells(move, self.workspace.catalog.short_path)
        short_path, (folder, name) = self.workspace.catalog.short_path, os.path.split(move.path)
        away = "In quarantine" if QUARANTINE in move.place else "In the trash"
        return name, short_path(folder), short_path(move.keeper), PLACES.get(move.state, away)

    def _reveal(self) -> None:
        move = self.files.current
        if isinstance(move, Entry):
            path = move.source if move.state == "undone" else move.target
        else:
            path = move.path if move.state == "restored" else move.place
        show_in_folder(self.workspace.jobs, path)


def _open_folder(folder: str) -> None:
    """Not `show_in_folder`: file managers do not select what is hidden."""
    if not QDesktopServices.openUrl(QUrl.fromEncoded(Path(folder).as_uri().encode())):
        raise PhotoclustError(f"No file manager could be opened. The folder is {folder}")


def _kind(run: Run | Gather) -> str:
    return ("Import" if run.imported else "Gather") if isinstance(run, Gather) else "Clean-Up"


def _run_cells(run: Run | Gather) -> Sequence[str]:
    if isinstance(run, Gather):
        return gather_cells(run)
    counts = {"can be put back": run.away, "put back": run.restored, "gone": run.gone}
    when = wording.day_and_time(run.started.isoformat())
    return when, "Clean-up", f"{run.files:,}", wording.file_size(run.size), wording.shares(counts)
