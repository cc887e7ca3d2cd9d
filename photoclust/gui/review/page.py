"""The Review page: one suggested pair at a time, and one key a verdict."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from photoclust.errors import PhotoclustError
from photoclust.gui import wording
from photoclust.gui.pages.base import Page
from photoclust.gui.review.blend import Mode
from photoclust.gui.review.editing import Editor, Step
from photoclust.gui.review.facts import PairFacts
from photoclust.gui.review.modes import MODE_KEYS, mode_button
from photoclust.gui.review.pair_view import PairView
from photoclust.gui.review.questions import Questions
from photoclust.gui.viewer.image_view import ImageView
from photoclust.gui.viewer.zoom_bar import zoom_handlers
from photoclust.gui.widgets.boxes import STRETCH, column, frame, row
from photoclust.gui.widgets.buttons import action_button, push_button, segmented
from photoclust.gui.widgets.dialogs import confirm
from photoclust.gui.widgets.labels import Label
from photoclust.gui.widgets.notices import Notice, NoticeStack, announce
from photoclust.gui.workspace import Workspace
from photoclust.library.review.amending import Amendment, Contradiction
from photoclust.model import Suggestion

Key = Qt.Key
SHORTCUTS = {"Same": "1 or Y", "Different": "0 or N", "Skip": "S"}
SHORTCUTS |= {mode.value: key for mode, key in MODE_KEYS.items()}
SHORTCUTS |= {"Move the wipe, hold the flicker": "← →"}
LOOKING = Notice("scales", "Looking for pairs…", "They appear at the end of the scan.")
NOTHING = Notice(
    "check-circle",
    "Nothing to review",
    "When photoclust is unsure whether two photos show one subject, it asks here.",
)


class ReviewPage(Page):
    title, icon = "Review", LOOKING.icon

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.editor = Editor(workspace)
        self.questions = Questions(workspace, self.editor)
        self.pair: Suggestion | None = None
        # While the user looks at one, the other is loaded with the next pair.
        self.pair_view, self.next_view = PairView(workspace), PairView(workspace)
        self._views = QStackedWidget()
        self.facts = PairFacts(workspace.catalog.short_path)
        self.reason = Label(muted=True, wrap=True)
        self.mode_buttons = {mode: mode_button(mode, self.set_mode) for mode in Mode}
        self._build()
        self._connect()
        saved = workspace.settings.value("review/mode")
        self.set_mode(next((mode for mode in Mode if mode == saved), Mode.PAIR))

    def enter(self) -> None:
        super().enter()
        self._ask(self.questions.first())

    def decide(self, same: bool) -> None:
        if pair := self.pair:
            self._record(pair, same, overrule=False)
            self._ask(self.questions.first())

    def skip(self) -> None:
        if pair := self.pair:
            self.questions.skip(pair)
            self.editor.do(Step("the skip", Amendment, pair=pair))
            self._ask(self.questions.first(after=pair) or self.questions.first())

    def set_mode(self, mode: Mode) -> None:
        self.mode_buttons[mode].setChecked(True)
        self.workspace.settings.setValue("review/mode", mode.value)
        for pair_view in self.pair_view, self.next_view:
            pair_view.set_mode(mode)

    def start_over(self) -> None:
        """Show the most useful pair again, the skipped ones included."""
        self.questions.ask_again()
        self._ask(self.questions.first() if self.questions.fresh else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = event.key(), event.modifiers()
        if modifiers & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier):
            event.ignore()
        elif key in self._keys:
            if not event.isAutoRepeat():  # a held key would judge pairs unseen
                self._keys[key]()
        elif key in (Key.Key_Left, Key.Key_Right) and not modifiers & modifiers.ShiftModifier:
            self.pair_view.blend.nudge(1 if key == Key.Key_Right else -1)
        else:
            self._view().keyPressEvent(event)

    def _build(self) -> None:
        self._modes = segmented(*self.mode_buttons.values())
        undo = action_button("arrow-counter-clockwise", self.workspace.commands.named["undo"])
        for pair_view in self.pair_view, self.next_view:
            self._views.addWidget(pair_view)
        self.buttons = {
            "Skip": push_button("Skip  (S)", self.skip),
            "Different": push_button("Different  (N)", partial(self.decide, False)),
            "Same": push_button("Same  (Y)", partial(self.decide, True)),
        }
        for name, button in self.buttons.items():
            button.setProperty("kind", name.lower())
            button.setAccessibleName(name)
            button.setToolTip(f"{name} ({SHORTCUTS[name]})")
        title = Label("Do these show the same subject?", strong=True)
        question = frame(column(STRETCH, title, 2, self.reason, STRETCH))
        # Fixed, so that a longer reason does not move the photos.
        question.setFixedHeight(3 * self.reason.fontMetrics().lineSpacing() + 6)
        answers = row(question, 12, *self.buttons.values(), margins=(24, 7, 24, 7))
        answers.setStretch(0, 1)
        content = QWidget()
        content.setLayout(layout := column(self._views, self.facts, frame(answers, "foot")))
        layout.setStretch(0, 1)
        self.body = NoticeStack(content)
        page = column(self.header(column(STRETCH, self._modes, STRETCH), undo), self.body)
        page.setStretchFactor(self.body, 1)
        self.setLayout(page)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def _connect(self) -> None:
        self.questions.feed.changed.connect(self._refreshed)
        self.workspace.scanner.state_changed.connect(self._explain)
        self.editor.undone.connect(self._undone)
        same, different = partial(self.decide, True), partial(self.decide, False)
        self._keys: dict[int, Callable[[], object]] = {Key.Key_S: self.skip}
        self._keys |= {Key.Key_1: same, Key.Key_Y: same, Key.Key_0: different, Key.Key_N: different}
        self._keys |= {ord(key): partial(self.set_mode, mode) for mode, key in MODE_KEYS.items()}
        self.handlers = {"undo": self.editor.undo, **zoom_handlers(self._view)}
        self.workspace.commands.other_keys["In Review"] = SHORTCUTS

    def _view(self) -> ImageView:
        return self.pair_view.views[0]

    def _record(self, pair: Suggestion, same: bool, overrule: bool) -> None:
        def refused(error: PhotoclustError) -> None:
            if isinstance(error, Contradiction):
                again = partial(self._record, pair, same, True)
                confirm(self, "Overrule an earlier verdict?", f"{error}.", "Overrule", again)
            else:
                self.editor.explain(error)

        work = partial(
            self.workspace.library.review.decide, pair.a, pair.b, same, overrule=overrule
        )
        self.editor.do(Step("“Same”" if same else "“Different”", work, "", pair, refused))
        self.questions.answered(pair)

    def _undone(self, step: Step) -> None:
        if step.pair:
            self.questions.ask_again(step.pair)
        self._ask(step.pair)

    def _refreshed(self) -> None:
        """The pair in view stays, or a key on its way would judge another."""
        self._ask(self.pair or self.questions.first())

    def _ask(self, pair: Suggestion | None) -> None:
        previous, self.pair = self.pair, pair if self.isVisible() else None
        if self.pair:
            if self.next_view.holds(self.pair):
                self.pair_view, self.next_view = self.next_view, self.pair_view
                self._views.setCurrentWidget(self.pair_view)
            self.pair_view.load(self.pair)
            self.facts.show_photos(self.pair.a, self.pair.b)
            self.reason.setText(self.pair.reason)
            if self.pair is not previous:
                self.workspace.selection.set(None)
                announce(self, f"{self.facts.accessibleDescription()}. {self.pair.reason}")
        else:
            self.pair_view.load(None)
        self._explain()
        self.workspace.jobs.post(self._prepare_next)  # once this pair is on its way to the screen

    def _prepare_next(self) -> None:
        self.next_view.load(self.questions.first(after=self.pair) if self.pair else None)

    def _explain(self) -> None:
        left, skipped = self.questions.left, self.questions.skipped
        self.summarise(left)
        parts = [
            f"{wording.count(left, 'pair')}, the most useful first" if left else "None waiting"
        ]
        self.subheading.setText(wording.DOT.join(parts + [f"{skipped:,} skipped"] * bool(skipped)))
        notice: Notice | None
        if self.pair:
            notice = None
        elif not self.questions.fresh:
            notice = Notice(self.icon, "Finding the next pair…")
        elif skipped:
            title = f"{wording.count(skipped, 'skipped pair')} left"
            notice = Notice(self.icon, title, "", "Ask Again", self.start_over)
        else:
            notice = self.why_empty(LOOKING, NOTHING)
        self.body.show_notice(notice)
        self._modes.setEnabled(notice is None)
