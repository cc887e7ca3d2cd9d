"""The files that are brought, and those that stay behind."""

import os
from collections.abc import Iterator, Sequence

from PySide6.QtWidgets import QFrame, QHeaderView, QStackedWidget

from photoclust.gui import wording
from photoclust.gui.desktop import show_in_folder
from photoclust.gui.gathering.overview import Overview
from photoclust.gui.widgets.boxes import STRETCH, column, row
from photoclust.gui.widgets.buttons import Chip, Choice, push_button, segmented
from photoclust.gui.widgets.labels import Label
from photoclust.gui.widgets.tables import Table
from photoclust.gui.workspace import Workspace
from photoclust.library.gathering.plans import Left, Request, Step

NAME_WIDTH, FOLDER_WIDTH, TAB_WIDTH = 200, 220, 160


class Listing(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._overview = workspace, Overview(Request(""), [], ())
        self._done = False
        self.brought = Table("To bring", ["File", "From", "To", "Note"], self._step_cells)
        self.left = Table("Staying behind", ["File", "In", "Why"], self._left_cells)
        self._stack = QStackedWidget()
        self.brought_tab = push_button("", self._show_tab)
        self.left_tab = push_button("", self._show_tab)
        tabs = segmented(self.brought_tab, self.left_tab)
        self.reasons = Chip("Reason", self._reason_choices)
        self.notes = Chip("Notes", self._note_choices)
        self.sentence = Label(muted=True, wrap=True)  # of the current row, which may cut it short
        for button in self.brought_tab, self.left_tab, self.reasons, self.notes:
            button.setMinimumWidth(TAB_WIDTH)
        self.reasons.setMaximumWidth(3 * TAB_WIDTH)
        for table in self.brought, self.left:
            self._stack.addWidget(table)
            for section, width in enumerate([NAME_WIDTH, FOLDER_WIDTH]):
                header = table.horizontalHeader()
                header.setSectionResizeMode(section, QHeaderView.ResizeMode.Interactive)
                table.setColumnWidth(section, width)
            table.activated.connect(self._reveal)
            table.selectionModel().currentRowChanged.connect(self._spell_out)
        self.brought.horizontalHeader().setSectionResizeMode(2, QHeaderView.ResizeMode.Interactive)
        self.brought.setColumnWidth(2, NAME_WIDTH)
        self.brought_tab.setChecked(True)
        self.reasons.chosen.connect(self._list_left)
        self.notes.chosen.connect(self._list_brought)
        top = row(tabs, STRETCH, self.reasons, self.notes)
        self.setLayout(column(top, self._stack, self.sentence, spacing=6))

    def show_files(self, overview: Overview, *, done: bool) -> None:
        old, self._overview, self._done = self._overview, overview, done
        self.brought_tab.setText(f"{'Brought' if done else 'To bring'}  {len(overview.steps):,}")
        self.left_tab.setText(f"Staying behind  {len(overview.left):,}")
        self.notes.reset()
        self.reasons.reset()
        if not overview.steps or (done and overview.doubtful):
            self.left_tab.setChecked(True)
        elif done or not overview.left:
            self.brought_tab.setChecked(True)
        self._show_tab()
        self._workspace.jobs.start(old.release)

    def _show_tab(self) -> None:
        self._stack.setCurrentWidget(self.left if self.left_tab.isChecked() else self.brought)
        self.reasons.setVisible(self.left_tab.isChecked())
        self.notes.setVisible(self.brought_tab.isChecked() and bool(self._overview.noted))
        self._spell_out()

    def _spell_out(self) -> None:
        file = self._current()
        text = "" if file is None else file.note if isinstance(file, Step) else file.reason
        self.sentence.setText(wording.printable(self._short(text)))
        self.sentence.setVisible(bool(text))

    def _current(self) -> Step | Left | None:
        return self.left.current if self.left_tab.isChecked() else self.brought.current

    def _note_choices(self) -> list[Choice]:
        return [("All files", False), (f"With a note ({len(self._overview.noted):,})", True)]

    def _list_brought(self) -> None:
        self.brought.show_rows(self._overview.noted if self.notes.value else self._overview.steps)

    def _reason_choices(self) -> Iterator[Choice]:
        yield "For any reason", None
        yield from ((f"{why} ({len(own):,})", why) for why, own in self._overview.by_why.items())

    def _list_left(self) -> None:
        self.left.show_rows(self._overview.by_why.get(self.reasons.value, self._overview.left))

    def _step_cells(self, step: Step) -> Sequence[str]:
        folder, name = os.path.split(step.path)
        there = os.path.relpath(step.to, self._overview.request.destination)
        there = os.path.dirname(there) if os.path.basename(there) == name else there
        return name, self._short(folder), there, self._short(step.note)

    def _left_cells(self, left: Left) -> Sequence[str]:
        folder, name = os.path.split(left.path)
        return name, self._short(folder), self._short(left.reason)

    def _short(self, text: str) -> str:
        """Each path in it starts at the name of a folder that the user chose."""
        request = self._overview.request
        ours = (folder.path for folder in self._workspace.catalog.folders.value)
        for root in sorted({*ours, *request.sources, request.destination}, key=len):
            text = text.replace(root, os.path.basename(root) or root)
        return text

    def _reveal(self) -> None:
        if file := self._current():
            path = file.to if self._done and isinstance(file, Step) else file.path
            show_in_folder(self._workspace.jobs, path)
