"""A plan's tabs: the summary, the files that go, and those that are held back."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QStackedWidget

from photoclust.gui.cleanup.plan_table import PlanTable
from photoclust.gui.cleanup.roles import add_role_menus
from photoclust.gui.cleanup.summary import Summary
from photoclust.gui.cleanup.ticks import Lot
from photoclust.gui.filters import filter_field
from photoclust.gui.jobs import Latest
from photoclust.gui.widgets.boxes import STRETCH, frame, row
from photoclust.gui.widgets.buttons import Chip, segmented
from photoclust.gui.workspace import Workspace
from photoclust.library.cleanup.by_folder import FolderPair
from photoclust.library.cleanup.plans import Removal
from photoclust.model import Member

SEGMENT_WIDTH = 116
ANY_REASON, ANY_FOLDER = ("Any reason", ""), ("Any folder", "")
LISTED_FOLDERS = 40


class PlanLists(QStackedWidget):
    """Its page places `tabs` and `filters`."""

    listed = Signal()
    compare_requested = Signal()  # of the table's current row

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._listing, self._swapping = Latest(workspace.jobs), Latest(workspace.jobs)
        self.files: set[int] = set()  # that are listed
        self._folders: list[str] = []  # of the files on this tab, the fullest first
        self._picked = False  # the files are the user's pick, and not the proposed plan
        self.summary, self.table = Summary(workspace), PlanTable(workspace)
        self.summary_tab = QPushButton("Summary")
        self.remove_tab, self.held_tab = QPushButton(), QPushButton()
        self.reason_chip = Chip("Filter by reason", self._reason_choices)
        self.folder_chip = Chip("Filter by folder", self._folder_choices)
        self.name_field = filter_field("Filter by path")
        self._tabs = self.summary_tab, self.remove_tab, self.held_tab
        self.tabs = segmented(*self._tabs)
        for tab in self._tabs:
            tab.setMinimumWidth(SEGMENT_WIDTH)
        self.summary_tab.setChecked(True)
        filters = row(self.name_field, self.reason_chip, self.folder_chip, STRETCH)
        filters.setStretchFactor(self.name_field, 100)
        self.filters = frame(filters)
        for table in self.summary, self.table:
            self.addWidget(table)
        self._connect()

    @property
    def busy(self) -> bool:
        return self._listing.busy or self._swapping.busy

    @property
    def filtered(self) -> bool:
        chosen = self.name_field.text().strip() or self.reason_chip.value or self.folder_chip.value
        return bool(chosen) and not self.summary_tab.isChecked()

    def start_over(self, *, picked: bool) -> None:
        self._picked = picked
        self.summary_tab.setVisible(not picked)
        self.clear_filters()
        (self.remove_tab if picked else self.summary_tab).setChecked(True)

    def _connect(self) -> None:
        for tab in self._tabs:
            tab.toggled.connect(lambda on: self.list_rows() if on else None)
            tab.clicked.connect(self._clear_chips)
        for chip in self.reason_chip, self.folder_chip:
            chip.chosen.connect(self.list_rows)
        self.summary.swap_requested.connect(self._swap)
        self.summary.activated.connect(self.open)
        self.summary.customContextMenuRequested.connect(self._show_pair_menu)
        self.name_field.textChanged.connect(lambda: self.list_rows())
        self.table.activated.connect(self.open)
        self.table.selectionModel().currentChanged.connect(self.publish)
        self.table.customContextMenuRequested.connect(self._show_menu)

    def list_rows(self, *, keep_place: bool = False) -> None:
        sheet, words = self.table.ticks.sheet, self.name_field.text().casefold().split()
        every: Sequence[Removal] = sheet.plan.removals
        if self.held_tab.isChecked():
            reason = self.reason_chip.value
            every = sheet.held.get(reason, []) if reason else sheet.plan.held_back
        within, summing = self.folder_chip.value, self.summary_tab.isChecked()

        def work(task: object) -> tuple[Sequence[Removal], set[int], list[str]]:
            rows = every if summing else [row for row in every if _matches(row, within, words)]
            folders = Counter(os.path.dirname(row.photo.path) for row in every)
            fullest = [folder for folder, _ in folders.most_common(LISTED_FOLDERS)]
            return rows, {row.photo.id for row in rows}, fullest

        def show(result: tuple[Sequence[Removal], set[int], list[str]]) -> None:
            rows, self.files, self._folders = result
            self.table.show_rows(rows, keep_place=keep_place)
            self.publish()
            self.listed.emit()

        self._listing.start(work, show)
        had_focus = self.summary.hasFocus() or self.table.hasFocus()
        self.setCurrentWidget(shown := self.summary if summing else self.table)
        self.setFocusProxy(shown)
        if had_focus:
            shown.setFocus()
        self.filters.setVisible(not summing)
        self.reason_chip.setVisible(self.held_tab.isChecked())

    def _reason_choices(self) -> list[tuple[str, str]]:
        return [ANY_REASON, *((reason, reason) for reason in sorted(self.table.ticks.sheet.held))]

    def _folder_choices(self) -> list[tuple[str, str]]:
        short = self.workspace.catalog.short_path
        return [ANY_FOLDER, *((short(folder), folder) for folder in sorted(self._folders))]

    def _clear_chips(self) -> None:
        for chip in self.reason_chip, self.folder_chip:
            if chip.value:
                chip.reset()

    def clear_filters(self) -> None:
        self.name_field.clear()
        self._clear_chips()

    def focus_filter(self) -> None:
        if self.summary_tab.isChecked():
            self.remove_tab.setChecked(True)
        self.name_field.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _swap(self, pair: FolderPair) -> None:
        def done(result: None) -> None:
            self.workspace.choices_changed.emit()
            self.workspace.catalog.refresh(groups_only=True)

        swap = partial(self.workspace.library.cleanup.swap, pair.loses, pair.keeps)
        self._swapping.start(lambda task: swap(), done)

    def publish(self) -> None:
        if self.isVisible():
            row = None if self.summary_tab.isChecked() else self.table.current
            photo = self.table.photo if row else None
            relation = "keeper" if row and photo == row.keeper else "copy"
            member = Member(photo, relation) if photo and not self._picked else None
            self.workspace.selection.set(photo, member)

    def _show_menu(self, point: QPoint) -> None:
        if photo := self.table.photo:
            menu = self.workspace.commands.show_photo_menu(self.table.viewport().mapToGlobal(point))
            menu.addSeparator()
            add_role_menus(menu, self.workspace, [os.path.dirname(photo.path)])

    def _show_pair_menu(self, point: QPoint) -> None:
        if lot := self.summary.current:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Show the Files", self.open)
            if lot.swappable:
                menu.addAction("Swap", partial(self._swap, lot.pair))
            if lot.pair:
                menu.addSeparator()
                add_role_menus(menu, self.workspace, [lot.pair.loses, lot.pair.keeps])
            menu.popup(self.summary.viewport().mapToGlobal(point))

    def open(self) -> None:
        if self.summary_tab.isChecked():
            if lot := self.summary.current:
                self._show_files(lot)
        elif self.table.current:
            self.compare_requested.emit()

    def _show_files(self, lot: Lot) -> None:
        self.clear_filters()
        if lot.pair:
            self.folder_chip.choose(
                self.workspace.catalog.short_path(lot.pair.loses), lot.pair.loses
            )
        else:
            self.reason_chip.choose(lot.reason, lot.reason)
        (self.remove_tab if lot.pair else self.held_tab).setChecked(True)


def _matches(row: Removal, folder: str, words: list[str]) -> bool:
    path = row.photo.path
    return path.startswith(os.path.join(folder, "")) and all(w in path.casefold() for w in words)
