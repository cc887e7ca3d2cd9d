"""One row of the plan over the whole window: the file that goes, against the one that stays."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox

from photoclust.gui.cleanup.plan_table import PlanTable, explanation
from photoclust.gui.pages.base import Page
from photoclust.gui.review.blend import Mode
from photoclust.gui.review.facts import PairFacts
from photoclust.gui.review.modes import MODE_KEYS, mode_button
from photoclust.gui.review.pair_view import PairView
from photoclust.gui.viewer.zoom_bar import zoom_handlers
from photoclust.gui.widgets.boxes import STRETCH, column, frame, row
from photoclust.gui.widgets.buttons import segmented, tool_button
from photoclust.gui.widgets.labels import Label
from photoclust.gui.workspace import Workspace
from photoclust.model import Pair, Relation

Key = Qt.Key
MODES = Mode.PAIR, Mode.FLICKER, Mode.WIPE, Mode.DIFFERENCE
STEPS = {Key.Key_Up: -1, Key.Key_PageUp: -1, Key.Key_Down: 1, Key.Key_PageDown: 1}


class ComparePage(Page):
    title = "Compare"
    closed = Signal()

    def __init__(self, workspace: Workspace, table: PlanTable) -> None:
        super().__init__(workspace)
        self._table = table
        self.pair_view, self.facts = PairView(workspace), PairFacts(workspace.catalog.short_path)
        self.mode_buttons = {mode: mode_button(mode, self.set_mode) for mode in MODES}
        self.reason = Label(muted=True, wrap=True)
        self.reason.setFixedHeight(2 * self.reason.fontMetrics().lineSpacing() + 6)
        self.tick = QCheckBox("Remove the left one  (Space)")
        self.tick.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tick.clicked.connect(self._toggle)
        self.position = Label(muted=True)
        top = row(
            tool_button("arrow-left", "Clean Up", self.closed.emit, labelled=True),
            STRETCH,
            segmented(*self.mode_buttons.values()),
            STRETCH,
            self.position,
            tool_button("caret-up", "Previous (↑)", lambda: self._step(-1)),
            tool_button("caret-down", "Next (↓)", lambda: self._step(1)),
            margins=(10, 6, 10, 6),
        )
        self.fate, stays = Label(scale=0.9, muted=True), Label("Stays", scale=0.9, muted=True)
        sides = row(self.fate, stays, spacing=48, margins=(24, 8, 24, 0))
        for side in range(2):
            sides.setStretch(side, 1)
        foot = row(self.reason, 12, self.tick, margins=(24, 7, 24, 7))
        foot.setStretch(0, 1)
        self.setLayout(
            layout := column(
                frame(top, "bar"), self.pair_view, sides, self.facts, frame(foot, "foot")
            )
        )
        layout.setStretch(1, 1)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.handlers = zoom_handlers(lambda: self.pair_view.views[0])
        self.set_mode(Mode.PAIR)

    def set_mode(self, mode: Mode) -> None:
        self.mode_buttons[mode].setChecked(True)
        self.pair_view.set_mode(mode)

    def enter(self) -> None:
        super().enter()
        self.show_row()

    def show_row(self) -> None:
        """The table's current one."""
        table, removal = self._table, self._table.current
        if removal is None:
            self.closed.emit()
            return
        photos = removal.photo, table.ticks.keeper(removal)
        self.pair_view.load(Pair(*photos, 1, Relation.COPY))
        self.facts.show_photos(*photos)
        self.reason.setText(" ".join(explanation(removal)))
        self.tick.setChecked(removal.photo.id in table.ticks)
        self.fate.setText("Goes" if self.tick.isChecked() else "Not ticked, so it stays too")
        self.tick.setEnabled(not removal.barred)
        self.position.setText(f"{table.currentIndex().row() + 1:,} of {len(table.rows):,}")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        modes = {ord(MODE_KEYS[mode]): mode for mode in MODES}
        if key in (Key.Key_Escape, Key.Key_Return, Key.Key_Enter):
            self.closed.emit()
        elif key == Key.Key_Space:
            self._toggle()
        elif key in modes:
            self.set_mode(modes[key])
        elif key in STEPS:
            self._step(STEPS[Key(key)])
        elif key in (Key.Key_Left, Key.Key_Right) and self.pair_view.mode.blended:
            self.pair_view.blend.nudge(1 if key == Key.Key_Right else -1)
        else:
            self.pair_view.views[0].keyPressEvent(event)

    def _toggle(self) -> None:
        self._table.toggle(self._table.current)
        self.show_row()

    def _step(self, rows: int) -> None:
        at = self._table.currentIndex().row() + rows
        if 0 <= at < len(self._table.rows):
            self._table.selectRow(at)
            self.show_row()
