"""The exact plan, to go through before anything moves."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QPushButton

from photoclust.gui import wording
from photoclust.gui.cleanup.plan_table import PlanTable
from photoclust.gui.cleanup.runner import Runner
from photoclust.gui.cleanup.ticks import Sheet, Ticks
from photoclust.gui.filters import filter_field
from photoclust.gui.grid.contents import Contents, starts_of
from photoclust.gui.jobs import Latest, raise_refusal
from photoclust.gui.pages.base import Page
from photoclust.gui.widgets.boxes import STRETCH, column, frame, inset, row
from photoclust.gui.widgets.buttons import Chip, push_button, segmented
from photoclust.gui.widgets.dialogs import confirm
from photoclust.gui.widgets.labels import Label
from photoclust.gui.widgets.notices import Notice, NoticeStack
from photoclust.gui.widgets.tables import TABLE_MARGINS
from photoclust.gui.workspace import Workspace
from photoclust.library.cleanup.plans import Plan, Removal
from photoclust.model import Member, Photo

DRIVES = [("Within each drive", False), ("Across drives too", True)]
SEGMENT_WIDTH = 124
LOOKING = Notice("trash-simple", "Looking for copies…", "They appear once every photo is read.")
NOTHING = Notice(
    "check-circle",
    "Nothing to clean up",
    "No photo has a spare copy. To remove an edit or a burst frame, select it under "
    "Duplicates or Scenes and press Delete.",
)
Pairs = Sequence[tuple[Photo, Photo]]


class CleanupPage(Page):
    title, icon = "Clean Up", LOOKING.icon

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._runner = Runner.of(workspace)
        self._planning, self._listing, self._adding = (Latest(workspace.jobs) for _ in range(3))
        self._own_ticks = Ticks()  # of the proposed plan, kept while picked files are shown
        self._leave: Callable[[], object] | None = None  # set while they are
        self._replace = True  # the next plan is shown whatever it holds
        self._fresh = self._viewing = False
        self._listed: set[int] = set()
        self._sum = ""  # of what is ticked
        self.table = PlanTable(workspace)
        self.table.ticks = self._own_ticks
        self.move_button = push_button("Move to Trash…", self._ask, primary=True)
        self.back_button = push_button("Cancel", self._back)
        self.update_button = push_button("Update Plan", self.reload)
        self.remove_tab, self.held_tab = QPushButton(), QPushButton()
        self.name_field = filter_field("Filter by path")
        self.drives_chip = Chip("Where a file's keeper may be", lambda: DRIVES)
        self.all_button = push_button("Tick All", partial(self._tick_listed, True))
        self.none_button = push_button("Untick All", partial(self._tick_listed, False))
        self._build()
        self._connect()

    @property
    def settled(self) -> bool:
        work = self._planning, self._listing, self._adding, self._runner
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
        tabs = segmented(self.remove_tab, self.held_tab)
        for tab in self.remove_tab, self.held_tab:
            tab.setMinimumWidth(SEGMENT_WIDTH)
        self.remove_tab.setChecked(True)
        self.drives_chip.setToolTip("A copy on another drive than its keeper may be a backup")
        choices = tabs, self.name_field, self.drives_chip
        tools = row(*choices, STRETCH, self.all_button, self.none_button)
        tools.setStretchFactor(self.name_field, 100)
        news = Label("There is more to clean up than this plan shows.", muted=True)
        self._news = frame(row(news, STRETCH, self.update_button, margins=(24, 6, 24, 6)), "bar")
        self._news.hide()
        self.body = NoticeStack(inset(self.table, TABLE_MARGINS))
        header = self.header(self.back_button, self.move_button, below=tools)
        self.setLayout(column(header, self._news, self.body))
        self.setFocusProxy(self.body)

    def _connect(self) -> None:
        self.workspace.catalog.duplicates.changed.connect(self._replan)
        self.workspace.scanner.state_changed.connect(self._explain)
        self._runner.changed.connect(self.reload)
        self.drives_chip.chosen.connect(self.reload)
        self.held_tab.toggled.connect(lambda: self._list())
        self.name_field.textChanged.connect(lambda: self._list())
        self.table.toggled.connect(self._add_up)
        self.table.activated.connect(self._open)
        self.table.selectionModel().currentChanged.connect(self._publish)
        self.table.customContextMenuRequested.connect(self._show_menu)
        self.handlers = {
            "select all": self.all_button.click,
            "select none": self.none_button.click,
            "filter": lambda: self.name_field.setFocus(Qt.FocusReason.ShortcutFocusReason),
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
        if leave:
            self.name_field.clear()
            self.remove_tab.setChecked(True)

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
        self._list(keep_place=True)
        self._add_up()

    def _list(self, *, keep_place: bool = False) -> None:
        plan, words = self.ticks.sheet.plan, self.name_field.text().casefold().split()
        every = plan.held_back if self.held_tab.isChecked() else plan.removals

        def work(task: object) -> tuple[list[Removal], set[int]]:
            rows = [r for r in every if all(word in r.photo.path.casefold() for word in words)]
            return rows, {each.photo.id for each in rows}

        def show(result: tuple[list[Removal], set[int]]) -> None:
            rows, self._listed = result
            self.table.show_rows(rows, keep_place=keep_place)
            self._publish()
            self._explain()

        self._listing.start(work, show)

    def _tick_listed(self, ticked: bool) -> None:
        (self.ticks.tick_proposed if ticked else self.ticks.untick)(self._listed)
        self._add_up()

    def _with_ticked(self, done: Callable[[Plan], object]) -> None:
        plan, files = self.ticks.sheet.plan, self.ticks.files()

        def work(task: object) -> tuple[Plan, int, int]:
            ticked = plan.only(files)
            return ticked, ticked.gain, ticked.risky  # worked out here, off the main thread

        self._adding.start(work, lambda result: done(result[0]))

    def _add_up(self) -> None:
        self.table.viewport().update()
        self._with_ticked(self._show_sum)

    def _show_sum(self, plan: Plan) -> None:
        parts = [f"{wording.count(len(plan.removals), 'photo')} ticked"]
        if plan.companions:
            parts.append(wording.count(len(plan.companions), "companion file"))
        parts.append(f"{wording.file_size(plan.gain)} to gain")
        self._sum = wording.DOT.join(parts) if plan.removals else ""
        self._explain()

    def _ask(self) -> None:
        self._with_ticked(self._confirm)

    def _confirm(self, plan: Plan) -> None:
        self._show_sum(plan)
        if not plan.removals:
            return
        files = wording.count(len(plan.removals), "photo")
        if plan.companions:
            files += f" and {wording.count(len(plan.companions), 'companion file')}"
        notes = ["Each is checked once more as it moves, and History can put them all back."]
        if self.name_field.text().strip():
            notes.insert(0, "This includes ticked photos that the filter hides.")
        if plan.risky:
            notes.insert(0, f"You picked {plan.risky:,} that photoclust would have kept.")

        def run() -> None:
            self._runner.apply(plan)
            self._back()

        confirm(self, f"Move {files} to the trash?", " ".join(notes), "Move to Trash", run)

    def _explain(self) -> None:
        plan, ready = self.ticks.sheet.plan, self._fresh and not self._runner.busy
        for tab, name, rows in (
            (self.remove_tab, "To Remove", plan.removals),
            (self.held_tab, "Held Back", plan.held_back),
        ):
            tab.setText(f"{name}  {len(rows):,}" if ready else name)
        nothing = "Nothing is ticked" if plan.removals or plan.held_back else "None so far"
        self.subheading.setText((self._sum or nothing) if ready else "")
        self.move_button.setVisible(ready and bool(self._sum))
        # A held-back file is ticked one by one, with its reason in view.
        self.all_button.setEnabled(ready and bool(self._listed) and self.remove_tab.isChecked())
        self.none_button.setEnabled(ready and bool(self._listed))
        self.body.show_notice(None if ready and self.table.rows else self._notice(plan))

    def _notice(self, plan: Plan) -> Notice:
        if self._runner.busy:
            return Notice(self.icon, "Moving files…", "You can go on browsing meanwhile.")
        if not self._fresh or self._listing.busy:
            return Notice(self.icon, "Working out the plan…")
        if self.name_field.text().strip():
            text = "No file here has that in its path."
            return Notice("funnel", "No matches", text, "Clear Filter", self.name_field.clear)
        if self.held_tab.isChecked():
            text = "A duplicate that is not safe to remove would be listed here, with the reason."
            return Notice("check-circle", "Nothing is held back", text)
        if plan.held_back:
            text = f"{wording.count(len(plan.held_back), 'file is', 'files are')} held back."
            return Notice("shield-check", "Nothing to remove", text, "See Why", self.held_tab.click)
        return self.why_empty(LOOKING, NOTHING)

    def _publish(self) -> None:
        if self.isVisible():
            photo, row = self.table.photo, self.table.current
            relation = "keeper" if row and photo == row.keeper else "copy"
            member = Member(photo, relation) if photo and not self._leave else None
            self.workspace.selection.set(photo, member)

    def _show_menu(self, point: QPoint) -> None:
        if self.table.current:
            self.workspace.commands.show_photo_menu(self.table.viewport().mapToGlobal(point))

    def _open(self) -> None:
        if row := self.table.current:
            self._viewing = True
            pair = Contents([row.photo, row.keeper], starts_of([2]))
            self.workspace.view_requested.emit(pair, int(self.table.photo == row.keeper))
