"""A gather or an import: the choices, their plan, the work, and its report."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QProgressBar

from photoclust.errors import Cancelled, PhotoclustError
from photoclust.gui import wording
from photoclust.gui.cleanup.runner import Runner
from photoclust.gui.desktop import show_in_folder
from photoclust.gui.gathering.form import Form
from photoclust.gui.gathering.listing import Listing
from photoclust.gui.gathering.overview import Overview
from photoclust.gui.look import theme
from photoclust.gui.widgets.boxes import STRETCH, column, frame, row
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.widgets.dialogs import button_box, on_screen
from photoclust.gui.widgets.labels import Glyph, Label
from photoclust.gui.widgets.notices import Notice, NoticeStack, announce
from photoclust.gui.workspace import Workspace
from photoclust.library.gathering.plans import Plan, Report
from photoclust.runtime.tasks import Progress, Task

SIZE = QSize(1040, 680)
TYPING_MS = 350
GATHERING = Notice(
    "folders",
    "One tidy folder",
    "The best file of every photo, each edit and every video, filed by date. "
    "You see the plan first, and nothing is overwritten.",
    "Choose a Folder…",
)
IMPORTING = Notice(
    "download-simple",
    "Only what is new",
    "What your library has already is left, and so is what you have rejected before. "
    "You see the plan first, and nothing is overwritten.",
    "Choose a Folder…",
)


class GatherDialog(QDialog):
    imported = Signal()

    def __init__(self, workspace: Workspace, *, importing: bool) -> None:
        super().__init__(workspace.window)
        self._workspace, self.importing = workspace, importing
        self.setWindowTitle("Import What Is New" if importing else "Gather Into One Folder")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.plan: Plan | None = None
        self.report: Report | None = None
        self._task: Task | None = None
        self._applying = False
        self.form, self.listing = Form(workspace.settings, importing=importing), Listing(workspace)
        self.body = NoticeStack(self.listing)
        self.status, self.detail = Label(scale=1.15, strong=True), Label(muted=True)
        self.warning = Label()
        self._warning = frame(row(Glyph(16, "warning", theme.WARNING), self.warning, STRETCH))
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self.cancel_button = push_button("Cancel", self.reject)
        self.start_button = push_button("", self._start, primary=True)
        self.undo_button = push_button("Undo", self._undo)
        self.show_button = push_button("Show in Folder", self._reveal)
        self._typing = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._typing.timeout.connect(self._make_plan)
        self.form.changed.connect(self._outdate)
        self._build()
        self._outdate()

    @property
    def settled(self) -> bool:
        return self._task is None and not self._typing.isActive()

    def reject(self) -> None:
        if self._task:
            self._task.cancel()
        if self._applying:
            self.status.setText("Stopping…")
            return
        self._task = None
        self._typing.stop()
        super().reject()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter in the pattern or in a table must not start moving files.
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _build(self) -> None:
        onward = self.start_button, self.undo_button, self.show_button
        summary = column(self.status, self.detail, self._warning, spacing=3)
        foot = row(summary, button_box(self.cancel_button, *onward), spacing=16)
        foot.setStretch(0, 1)
        layout = column(self.form, self.body, self._bar, foot, spacing=14, margins=(22, 20, 22, 16))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.resize(on_screen(SIZE, self))

    def _outdate(self) -> None:
        """The plan in view is not that of the choices any more."""
        if self._task:
            self._task.cancel()
        self.plan = self._task = None
        if self.form.request():
            self._typing.start()
            self.body.show_notice(
                Notice("hourglass", "Making the plan…", "Nothing is changed yet.")
            )
        else:
            unchosen = self.importing and not self.form.source.folder
            field = self.form.source if unchosen else self.form.destination
            intro = IMPORTING if self.importing else GATHERING
            self.body.show_notice(intro._replace(run=field.ask))
        self._tell("")

    def _make_plan(self) -> None:
        request, gathering = self.form.request(), self._workspace.library.gathering
        assert request

        def work(task: Task) -> tuple[Plan, Overview]:
            plan = gathering.plan(
                request.destination,
                request.sources,
                move=request.move,
                pattern=request.pattern,
                probable=request.probable,
                richer=request.richer,
                task=task,
            )
            return plan, Overview(plan.request, list(plan.steps), plan.left)

        self._run(work, self._show_plan)

    def _show_plan(self, plan: Plan, overview: Overview) -> None:
        self.listing.show_files(overview, done=False)
        self.body.show_notice(None)
        needed, free = map(wording.file_size, (plan.needed, plan.free))
        if plan.needed > plan.free:
            self._tell("There is not enough room", f"It takes {needed}, and {free} are free")
        elif plan.steps:
            self.plan, facts = plan, overview.facts() + [f"{free} free"] * bool(plan.needed)
            self._tell(overview.amount, wording.DOT.join(facts), overview.warning())
        else:
            nothing = "Nothing is new" if self.importing else "There is nothing to bring"
            self._tell(nothing, warning=overview.warning())

    def _start(self) -> None:
        plan, gathering = self.plan, self._workspace.library.gathering
        assert plan

        def work(task: Task) -> tuple[Report, Overview]:
            report = gathering.apply(plan, task, rescan=False)
            return report, Overview(plan.request, list(report.brought), report.left)

        self.form.remember()
        self._applying = True
        self._run(work, self._show_report)

    def _show_report(self, report: Report, overview: Overview) -> None:
        self.report = report
        self.listing.show_files(overview, done=True)
        verb = "Imported" if self.importing else "Gathered"
        status = f"{verb} {overview.amount}" if report.brought else "Nothing was brought"
        facts = overview.facts()
        if report.stopped or report.cancelled:
            facts = [f"{report.stopped or 'Cancelled midway'}. Do it again to go on."]
        self._tell(status, wording.DOT.join(facts), overview.warning())
        self.undo_button.setVisible(bool(overview.moved))
        if self.importing and report.brought:
            self.imported.emit()

    def _run(self, work: Callable[[Task], tuple[Any, Overview]], show: Callable[..., None]) -> None:
        """Between scans. What comes of a task that was dropped meanwhile is not shown."""
        jobs = self._workspace.jobs

        def if_wanted(tell: Callable[[Any], None], outcome: Any, *, last: bool = True) -> None:
            if self._task is task:
                if last:
                    self._task, self._applying = None, False
                tell(outcome)

        progressed = partial(if_wanted, self._show_progress, last=False)
        task = self._task = jobs.adopt(Task(lambda now: jobs.post(partial(progressed, now))))
        self._bar.setRange(0, 0)
        self._tell("Getting ready")
        done = partial(if_wanted, lambda outcome: show(*outcome))
        self._workspace.scanner.interpose(
            lambda: work(task), done, partial(if_wanted, self._failed)
        )

    def _show_progress(self, progress: Progress) -> None:
        self._bar.setRange(0, progress.total or 0)
        self._bar.setValue(progress.done)
        self.status.setText(progress.stage)
        self.detail.setText(wording.progress(progress))

    def _failed(self, error: BaseException) -> None:
        self.plan = None
        if isinstance(error, Cancelled):
            self.reject()
            return
        why = str(error) if isinstance(error, PhotoclustError) else "An unexpected error stopped it"
        text = wording.printable(why)
        self.body.show_notice(
            Notice("warning", "That cannot be done", text, "Try Again", self._outdate)
        )
        self._tell("")
        announce(self, text)

    def _tell(self, status: str, detail: str = "", warning: str = "") -> None:
        self.status.setText(status)
        self.detail.setText(wording.printable(detail))
        self.warning.setText(warning)
        self._warning.setVisible(bool(warning))
        self._bar.setVisible(self._task is not None)
        done = self.report is not None
        self.form.setVisible(not done)
        self.form.setEnabled(not self._applying)
        verb = "Move" if self.form.moving.isChecked() else "Copy"
        files = wording.count(len(self.plan.steps), "File") if self.plan else "Files"
        self.start_button.setText(f"{verb} {files}")
        self.start_button.setEnabled(self.plan is not None and self._task is None)
        self.start_button.setVisible(not done)
        self.show_button.setVisible(bool(self.report and self.report.brought))
        self.undo_button.hide()
        self.cancel_button.setText("Close" if done else "Cancel")
        announce(self, status)

    def _undo(self) -> None:
        if self.report and self.report.gather:
            Runner.of(self._workspace).undo_gather(self.report.gather)
        self.accept()

    def _reveal(self) -> None:
        if self.plan:
            show_in_folder(self._workspace.jobs, self.plan.request.destination)
