"""The exact plan, to go through before anything moves."""

from collections.abc import Callable, Sequence, Set
from functools import partial

from PySide6.QtCore import Signal

from photoclust.gui import wording
from photoclust.gui.cleanup.confirming import confirm_plan
from photoclust.gui.cleanup.lists import PlanLists
from photoclust.gui.cleanup.runner import Runner
from photoclust.gui.cleanup.ticks import Sheet, Ticks
from photoclust.gui.jobs import Latest, raise_refusal
from photoclust.gui.pages.base import Page
from photoclust.gui.widgets.boxes import STRETCH, column, frame, inset, row
from photoclust.gui.widgets.buttons import Chip, push_button
from photoclust.gui.widgets.labels import Label
from photoclust.gui.widgets.notices import Notice, NoticeStack
from photoclust.gui.widgets.tables import TABLE_MARGINS
from photoclust.gui.workspace import Workspace
from photoclust.library.cleanup.plans import Plan
from photoclust.model import Photo

DRIVES = [("Within each drive", False), ("Across drives too", True)]
LOOKING = Notice("trash-simple", "Looking for copies…", "They are listed once they are proved.")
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
        self._planning, self._adding = Latest(workspace.jobs), Latest(workspace.jobs)
        self._asking = Latest(workspace.jobs)  # its own, so that a new plan does not drop a click
        self._own_ticks = Ticks()  # of the proposed plan, kept while picked files are shown
        self._leave: Callable[[], object] | None = None  # set while they are
        self._replace = True  # the next plan is shown whatever it holds
        self._fresh = self._viewing = False
        self._sum = ""  # of what is ticked

        self.lists = PlanLists(workspace)
        self.summary, self.table = self.lists.summary, self.lists.table
        self.table.ticks = self._own_ticks
        self.move_button = push_button("Move to Trash…", self._ask, primary=True)
        self.back_button = push_button("Cancel", self._back)
        self.update_button = push_button("Update Plan", self.reload)
        self.drives_chip = Chip("Where a file's keeper may be", lambda: DRIVES)
        self.all_button = push_button("Tick All", partial(self._tick_listed, True))
        self.none_button = push_button("Untick All", partial(self._tick_listed, False))
        self._build()
        self._connect()

    @property
    def settled(self) -> bool:
        work = self._planning, self.lists, self._adding, self._asking, self._runner
        return not any(each.busy for each in work)

    @property
    def ticks(self) -> Ticks:
        return self.table.ticks

    def enter(self) -> None:
        if not self._viewing:
            self._set_mode(None)
            self._fresh = False  # what it last showed may have been overtaken
            self.reload()
        self._viewing = False
        self.lists.publish()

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
        self.drives_chip.setToolTip("A copy on another drive than its keeper may be a backup")
        lists = self.lists
        ticking = row(lists.tabs, self.drives_chip, STRETCH, self.all_button, self.none_button)
        tools = column(ticking, lists.filters, spacing=8)
        news = Label("There is more to clean up than this plan shows.", muted=True)
        self._news = frame(row(news, STRETCH, self.update_button, margins=(24, 6, 24, 6)), "bar")
        self._news.hide()
        self.body = NoticeStack(inset(self.lists, TABLE_MARGINS))
        header = self.header(self.back_button, self.move_button, below=tools)
        self.setLayout(column(header, self._news, self.body))
        self.setFocusProxy(self.body)

    def _connect(self) -> None:
        self.workspace.catalog.duplicates.changed.connect(self._replan)
        self.workspace.scanner.state_changed.connect(self._explain)
        self._runner.changed.connect(self.reload)
        self.drives_chip.chosen.connect(self.reload)
        self.workspace.choices_changed.connect(self.reload)
        self.lists.listed.connect(self._explain)
        self.lists.compare_requested.connect(self._compare)
        self.summary.tick_requested.connect(lambda lot, on: self._tick(lot.files, on))
        self.table.toggled.connect(self._add_up)
        self.table.toggled.connect(self._asking.cancel)
        self.handlers = {
            "select all": self.all_button.click,
            "select none": self.none_button.click,
            "filter": self.lists.focus_filter,
            "open": self.lists.open,
            "undo": self._runner.undo_last,
        }

    def _set_mode(self, leave: Callable[[], object] | None) -> None:
        if leave or self._leave:
            self.table.show_rows(())
        self._leave, self.table.ticks = leave, Ticks() if leave else self._own_ticks
        self.heading.setText("Remove the Photos You Picked" if leave else self.title)
        self.back_button.setVisible(bool(leave))
        self.drives_chip.setVisible(not leave)
        self.lists.start_over(picked=bool(leave))

    def _compare(self) -> None:
        self._viewing = True
        self.compare_requested.emit()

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
        self.lists.list_rows(keep_place=True)
        self._add_up()

    def _tick_listed(self, ticked: bool) -> None:
        everything = self.lists.summary_tab.isChecked() and not ticked
        self._tick(self.ticks.sheet.rows.keys() if everything else self.lists.files, ticked)

    def _tick(self, files: Set[int], ticked: bool) -> None:
        self._asking.cancel()
        self.ticks.tick(files, ticked)
        self._add_up()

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

        self._asking.start(work, lambda result: self._confirm(*result))

    def _confirm(self, plan: Plan, emptied: list[str]) -> None:
        def run(confirmed: Plan) -> None:
            self._runner.apply(confirmed)
            self._back()

        self._show_sum(plan)
        if plan.removals:
            notes = ["This includes ticked photos that the filter hides."] * self.lists.filtered
            confirm_plan(self, plan, emptied, notes, run)

    def _explain(self) -> None:
        plan, ready = self.ticks.sheet.plan, self._fresh and not self._runner.busy
        for tab, name, rows in (
            (self.lists.remove_tab, "To Remove", plan.removals),
            (self.lists.held_tab, "Held Back", plan.held_back),
        ):
            tab.setText(f"{name}  {len(rows):,}" if ready else name)
        nothing = "Nothing is ticked" if plan.removals or plan.held_back else "No spare copies"
        parts = [self._sum or nothing]
        if not self._leave and (waiting := self.workspace.catalog.duplicates.value.unchecked):
            parts.append(f"{wording.count(waiting, 'group')} not checked yet")
        self.subheading.setText(wording.DOT.join(parts) if ready else "")
        self.move_button.setVisible(ready and bool(self._sum))
        self.all_button.setEnabled(ready and bool(self.lists.files))
        self.none_button.setEnabled(ready and bool(self.lists.files or self._sum))
        shown = self.summary if self.lists.summary_tab.isChecked() else self.table
        self.body.show_notice(None if ready and shown.rows else self._notice(plan))

    def _notice(self, plan: Plan) -> Notice:
        if self._runner.busy:
            return Notice(self.icon, "Moving files…", "You can go on browsing meanwhile.")
        if not self._fresh or self.lists.busy:
            return Notice(self.icon, "Working out the plan…")
        if self.lists.filtered:
            text = "No file on this tab passes the filter."
            return Notice("funnel", "No matches", text, "Clear Filter", self.lists.clear_filters)
        if self.lists.held_tab.isChecked():
            text = "A duplicate that is not safe to remove would be listed here, with the reason."
            return Notice("check-circle", "Nothing is held back", text)
        if plan.held_back:
            text = f"{wording.count(len(plan.held_back), 'file is', 'files are')} held back."
            return Notice(
                "shield-check", "Nothing to remove", text, "See Why", self.lists.held_tab.click
            )
        return self.why_empty(LOOKING, NOTHING)


def _ticked(plan: Plan, files: Set[int]) -> Plan:
    ticked = plan.only(files, carry=True)
    _ = ticked.gain, ticked.risky, ticked.carried  # worked out here, off the main thread
    return ticked
