"""The exact plan, to go through before anything moves."""

import os
from collections import Counter
from collections.abc import Callable, Sequence, Set
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QStackedWidget

from photoclust.gui import wording
from photoclust.gui.cleanup.confirming import confirm_plan
from photoclust.gui.cleanup.plan_table import PlanTable
from photoclust.gui.cleanup.roles import add_role_menus
from photoclust.gui.cleanup.runner import Runner
from photoclust.gui.cleanup.summary import Summary
from photoclust.gui.cleanup.ticks import Lot, Sheet, Ticks
from photoclust.gui.filters import filter_field
from photoclust.gui.jobs import Latest, raise_refusal
from photoclust.gui.pages.base import Page
from photoclust.gui.widgets.boxes import STRETCH, column, frame, inset, row
from photoclust.gui.widgets.buttons import Chip, push_button, segmented
from photoclust.gui.widgets.labels import Label
from photoclust.gui.widgets.notices import Notice, NoticeStack
from photoclust.gui.widgets.tables import TABLE_MARGINS
from photoclust.gui.workspace import Workspace
from photoclust.library.cleanup.by_folder import FolderPair
from photoclust.library.cleanup.plans import Plan, Removal
from photoclust.model import Member, Photo

DRIVES = [("Within each drive", False), ("Across drives too", True)]
SEGMENT_WIDTH = 116
ANY_REASON, ANY_FOLDER = ("Any reason", ""), ("Any folder", "")
LISTED_FOLDERS = 40
LOOKING = Notice("trash-simple", "Looking for copies…", "They appear once every photo is read.")
NOTHING = Notice(
    "check-circle",
    "Nothing to clean up",
    "No photo has a spare copy. To remove any other photo, select it and press Delete.",
)
Pairs = Sequence[tuple[Photo, Photo]]


class CleanupPage(Page):
    title, icon = "Clean Up", LOOKING.icon

    compare_requested = Signal()  # of the table's current row

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._runner = Runner.of(workspace)
        self._planning, self._listing, self._adding, self._swapping = (
            Latest(workspace.jobs) for _ in range(4)
        )
        self._own_ticks = Ticks()  # of the proposed plan, kept while picked files are shown
        self._leave: Callable[[], object] | None = None  # set while they are
        self._replace = True  # the next plan is shown whatever it holds
        self._fresh = self._viewing = False
        self._listed: set[int] = set()
        self._sum = ""  # of what is ticked
        self._folders: list[str] = []  # of the files on this tab, the fullest first

        self.summary, self.table = Summary(workspace), PlanTable(workspace)
        self.table.ticks = self._own_ticks
        self.move_button = push_button("Move to Trash…", self._ask, primary=True)
        self.back_button = push_button("Cancel", self._back)
        self.update_button = push_button("Update Plan", self.reload)
        self.summary_tab = QPushButton("Summary")
        self.remove_tab, self.held_tab = QPushButton(), QPushButton()
        self.reason_chip = Chip("Filter by reason", self._reason_choices)
        self.folder_chip = Chip("Filter by folder", self._folder_choices)
        self.name_field = filter_field("Filter by path")
        self.drives_chip = Chip("Where a file's keeper may be", lambda: DRIVES)
        self.all_button = push_button("Tick All", partial(self._tick_listed, True))
        self.none_button = push_button("Untick All", partial(self._tick_listed, False))
        self._build()
        self._connect()

    @property
    def settled(self) -> bool:
        work = self._planning, self._listing, self._adding, self._swapping, self._runner
        return not any(each.busy for each in work)

    @property
    def ticks(self) -> Ticks:
        return self.table.ticks

    @property
    def _filtered(self) -> bool:
        chosen = self.name_field.text().strip() or self.reason_chip.value or self.folder_chip.value
        return bool(chosen) and not self.summary_tab.isChecked()

    def enter(self) -> None:
        if not self._viewing:
            self._set_mode(None)
            self._fresh = False  # what it last showed may have been overtaken
            self.reload()
        self._viewing = False
        self._publish()

    def reload(self) -> None:
        self._replace = True
        self._replan()

    def show_picked(self, pairs: Pairs, leave: Callable[[], object]) -> None:
        """Show these instead of the proposed plan, and `leave` once they are dealt with."""
        self._set_mode(leave)
        self._fresh = False
        cleanup = self.workspace.library.cleanup

        def failed(error: BaseException) -> None:
            leave()
            raise_refusal(error)

        self._planning.start(lambda task: Sheet(cleanup.plan_picked(pairs)), self._show, failed)
        self._explain()

    def _build(self) -> None:
        self._tabs = self.summary_tab, self.remove_tab, self.held_tab
        tabs = segmented(*self._tabs)
        for tab in self._tabs:
            tab.setMinimumWidth(SEGMENT_WIDTH)
        self.summary_tab.setChecked(True)
        self.drives_chip.setToolTip("A copy on another drive than its keeper may be a backup")
        filters = row(self.name_field, self.reason_chip, self.folder_chip, STRETCH)
        filters.setStretchFactor(self.name_field, 100)
        self._filters = frame(filters)
        ticking = row(tabs, self.drives_chip, STRETCH, self.all_button, self.none_button)
        tools = column(ticking, self._filters, spacing=8)
        self._lists = QStackedWidget()
        for table in self.summary, self.table:
            self._lists.addWidget(table)
        news = Label("There is more to clean up than this plan shows.", muted=True)
        self._news = frame(row(news, STRETCH, self.update_button, margins=(24, 6, 24, 6)), "bar")
        self._news.hide()
        self.body = NoticeStack(inset(self._lists, TABLE_MARGINS))
        header = self.header(self.back_button, self.move_button, below=tools)
        self.setLayout(column(header, self._news, self.body))
        self.setFocusProxy(self.body)

    def _connect(self) -> None:
        self.workspace.catalog.duplicates.changed.connect(self._replan)
        self.workspace.scanner.state_changed.connect(self._explain)
        self._runner.changed.connect(self.reload)
        self.drives_chip.chosen.connect(self.reload)
        self.workspace.choices_changed.connect(self.reload)
        for tab in self._tabs:
            tab.toggled.connect(lambda on: self._list() if on else None)
            tab.clicked.connect(self._clear_chips)
        for chip in self.reason_chip, self.folder_chip:
            chip.chosen.connect(self._list)
        self.summary.tick_requested.connect(lambda lot, on: self._tick(lot.files, on))
        self.summary.swap_requested.connect(self._swap)
        self.summary.activated.connect(self._open)
        self.summary.customContextMenuRequested.connect(self._show_pair_menu)
        self.name_field.textChanged.connect(lambda: self._list())
        self.table.toggled.connect(self._add_up)
        self.table.activated.connect(self._open)
        self.table.selectionModel().currentChanged.connect(self._publish)
        self.table.customContextMenuRequested.connect(self._show_menu)
        self.handlers = {
            "select all": self.all_button.click,
            "select none": self.none_button.click,
            "filter": self._focus_filter,
            "open": self._open,
            "undo": self._runner.undo_last,
        }

    def _set_mode(self, leave: Callable[[], object] | None) -> None:
        if leave or self._leave:
            self.table.show_rows(())
        self._leave, self.table.ticks = leave, Ticks() if leave else self._own_ticks
        self.heading.setText("Remove the Photos You Picked" if leave else self.title)
        self.back_button.setVisible(bool(leave))
        self.drives_chip.setVisible(not leave)
        self.summary_tab.setVisible(not leave)
        self._clear_filters()
        (self.remove_tab if leave else self.summary_tab).setChecked(True)

    def _back(self) -> None:
        if self._leave:
            self._leave()

    def _replan(self) -> None:
        if self.isVisible() and not self._leave and not self._runner.busy:
            cleanup, across = self.workspace.library.cleanup, self.drives_chip.value
            shown = self.ticks.sheet

            def work(task: object) -> tuple[Sheet, bool]:
                sheet = Sheet(cleanup.plan(other_volumes=across))
                return sheet, bool(shown.rows) and sheet.proposes_more_than(shown)

            self._planning.start(work, lambda result: self._offer(*result))
        elif self._runner.busy:
            self._fresh = False
        self._explain()

    def _offer(self, sheet: Sheet, grown: bool) -> None:
        """Files never join the plan unasked while the user is going through it."""
        if grown and not self._replace:
            self._news.show()
        else:
            self._show(sheet)

    def _show(self, sheet: Sheet) -> None:
        self._replace, self._fresh = False, True
        self._news.hide()
        self.ticks.use(sheet)
        self.summary.show_lots(sheet.lots)
        self._list(keep_place=True)
        self._add_up()

    def _list(self, *, keep_place: bool = False) -> None:
        sheet, words = self.ticks.sheet, self.name_field.text().casefold().split()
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
            rows, self._listed, self._folders = result
            self.table.show_rows(rows, keep_place=keep_place)
            self._publish()
            self._explain()

        self._listing.start(work, show)
        had_focus = self.summary.hasFocus() or self.table.hasFocus()
        self._lists.setCurrentWidget(shown := self.summary if summing else self.table)
        self._lists.setFocusProxy(shown)
        if had_focus:
            shown.setFocus()
        self._filters.setVisible(not summing)
        self.reason_chip.setVisible(self.held_tab.isChecked())

    def _reason_choices(self) -> list[tuple[str, str]]:
        return [ANY_REASON, *((reason, reason) for reason in sorted(self.ticks.sheet.held))]

    def _folder_choices(self) -> list[tuple[str, str]]:
        short = self.workspace.catalog.short_path
        return [ANY_FOLDER, *((short(folder), folder) for folder in sorted(self._folders))]

    def _clear_chips(self) -> None:
        for chip in self.reason_chip, self.folder_chip:
            if chip.value:
                chip.reset()

    def _clear_filters(self) -> None:
        self.name_field.clear()
        self._clear_chips()

    def _focus_filter(self) -> None:
        if self.summary_tab.isChecked():
            self.remove_tab.setChecked(True)
        self.name_field.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _tick_listed(self, ticked: bool) -> None:
        everything = self.summary_tab.isChecked() and not ticked
        self._tick(self.ticks.sheet.rows.keys() if everything else self._listed, ticked)

    def _tick(self, files: Set[int], ticked: bool) -> None:
        self.ticks.tick(files, ticked)
        self._add_up()

    def _swap(self, pair: FolderPair) -> None:
        def done(result: None) -> None:
            self.reload()
            self.workspace.catalog.refresh(groups_only=True)

        swap = partial(self.workspace.library.cleanup.swap, pair.loses, pair.keeps)
        self._swapping.start(lambda task: swap(), done)

    def _add_up(self) -> None:
        sheet, files = self.ticks.sheet, self.ticks.files()

        def work(task: object) -> tuple[Plan, dict[frozenset[int], int]]:
            return _ticked(sheet.plan, files), {
                lot.files: len(lot.files & files) for lot in sheet.lots
            }

        def show(result: tuple[Plan, dict[frozenset[int], int]]) -> None:
            plan, self.summary.ticked = result
            self.summary.viewport().update()
            self._show_sum(plan)

        self.table.viewport().update()
        self._adding.start(work, show)

    def _show_sum(self, plan: Plan) -> None:
        parts = [f"{wording.tally([removal.photo for removal in plan.removals])} ticked"]
        if plan.companions:
            parts.append(wording.count(len(plan.companions), "companion file"))
        parts.append(f"{wording.file_size(plan.gain)} to gain")
        self._sum = wording.DOT.join(parts) if plan.removals else ""
        self._explain()

    def _ask(self) -> None:
        cleanup, whole, files = (
            self.workspace.library.cleanup,
            self.ticks.sheet.plan,
            self.ticks.files(),
        )

        def work(task: object) -> tuple[Plan, list[str]]:
            return (plan := _ticked(whole, files)), cleanup.emptied(plan)

        self._adding.start(work, lambda result: self._confirm(*result))

    def _confirm(self, plan: Plan, emptied: list[str]) -> None:
        def run(confirmed: Plan) -> None:
            self._runner.apply(confirmed)
            self._back()

        self._show_sum(plan)
        if plan.removals:
            notes = ["This includes ticked photos that the filter hides."] * self._filtered
            confirm_plan(self, plan, emptied, notes, run)

    def _explain(self) -> None:
        plan, ready = self.ticks.sheet.plan, self._fresh and not self._runner.busy
        for tab, name, rows in (
            (self.remove_tab, "To Remove", plan.removals),
            (self.held_tab, "Held Back", plan.held_back),
        ):
            tab.setText(f"{name}  {len(rows):,}" if ready else name)
        nothing = "Nothing is ticked" if plan.removals or plan.held_back else "No spare copies"
        self.subheading.setText((self._sum or nothing) if ready else "")
        self.move_button.setVisible(ready and bool(self._sum))
        self.all_button.setEnabled(ready and bool(self._listed))
        self.none_button.setEnabled(ready and bool(self._listed or self._sum))
        shown = self.summary if self.summary_tab.isChecked() else self.table
        self.body.show_notice(None if ready and shown.rows else self._notice(plan))

    def _notice(self, plan: Plan) -> Notice:
        if self._runner.busy:
            return Notice(self.icon, "Moving files…", "You can go on browsing meanwhile.")
        if not self._fresh or self._listing.busy:
            return Notice(self.icon, "Working out the plan…")
        if self._filtered:
            text = "No file on this tab passes the filter."
            return Notice("funnel", "No matches", text, "Clear Filter", self._clear_filters)
        if self.held_tab.isChecked():
            text = "A duplicate that is not safe to remove would be listed here, with the reason."
            return Notice("check-circle", "Nothing is held back", text)
        if plan.held_back:
            text = f"{wording.count(len(plan.held_back), 'file is', 'files are')} held back."
            return Notice("shield-check", "Nothing to remove", text, "See Why", self.held_tab.click)
        return self.why_empty(LOOKING, NOTHING)

    def _publish(self) -> None:
        if self.isVisible():
            row = None if self.summary_tab.isChecked() else self.table.current
            photo = self.table.photo if row else None
            relation = "keeper" if row and photo == row.keeper else "copy"
            member = Member(photo, relation) if photo and not self._leave else None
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
            menu.addAction("Show the Files", self._open)
            if lot.swappable:
                menu.addAction("Swap", partial(self._swap, lot.pair))
            if lot.pair:
                menu.addSeparator()
                add_role_menus(menu, self.workspace, [lot.pair.loses, lot.pair.keeps])
            menu.popup(self.summary.viewport().mapToGlobal(point))

    def _open(self) -> None:
        if self.summary_tab.isChecked():
            if lot := self.summary.current:
                self._show_files(lot)
        elif self.table.current:
            self._viewing = True
            self.compare_requested.emit()

    def _show_files(self, lot: Lot) -> None:
        self._clear_filters()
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


def _ticked(plan: Plan, files: Set[int]) -> Plan:
    ticked = plan.only(files, carry=True)
    _ = ticked.gain, ticked.risky, ticked.carried  # worked out here, off the main thread
    return ticked
