"""The scan's progress, with Pause and Cancel."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar

from photoclust.gui import wording
from photoclust.gui.look import theme
from photoclust.gui.scanning import Scanner, ScanState
from photoclust.gui.widgets.boxes import column, row
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.widgets.labels import Glyph, Label
from photoclust.runtime.tasks import Activity, Progress

# A routine check for changes is usually over by then, and need not flash a panel.
ROUTINE_DELAY_MS = 1200
STARTING = Progress(Activity.LOOKING, 0, None, None)


class ScanPanel(QFrame):
    def __init__(self, scanner: Scanner) -> None:
        super().__init__()
        self._scanner, self._progress = scanner, STARTING
        self.setObjectName("card")
        self.stage = Label(strong=True, wrap=True)
        self.detail = Label(scale=0.9, muted=True, wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Scan progress")
        self.pause_button = push_button("Pause", self._pause_or_continue)
        self.cancel_button = push_button("Cancel", scanner.cancel)
        self._warning = Glyph(18, "warning-circle", theme.WARNING)
        title = row(self._warning, self.stage, spacing=6)
        parts = title, self._bar, self.detail, row(self.pause_button, self.cancel_button)
        self.setLayout(column(*parts, spacing=8, margins=(12, 12, 12, 12)))
        self._delay = QTimer(self, singleShot=True, interval=ROUTINE_DELAY_MS)
        self._delay.timeout.connect(self.show)
        self.hide()
        scanner.state_changed.connect(self._state_changed)
        scanner.progressed.connect(self._progressed)

    def _pause_or_continue(self) -> None:
        scanner = self._scanner
        steps = {ScanState.RUNNING: scanner.pause, ScanState.PAUSED: scanner.resume}
        steps.get(scanner.state, scanner.rescan)()

    def _state_changed(self) -> None:
        state = self._scanner.state
        if state in (ScanState.IDLE, ScanState.STOPPED):
            self._progress = STARTING
            self._delay.stop()
            self.setVisible(state == ScanState.STOPPED)
        elif self._scanner.asked:
            self.show()
        else:
            self._delay.start()
        self._progressed(self._progress)

    def _progressed(self, progress: Progress) -> None:
        state, problem = self._scanner.state, self._scanner.problem
        self._warning.setVisible(bool(problem))
        self._bar.setVisible(state != ScanState.STOPPED)
        self.cancel_button.setVisible(state != ScanState.STOPPED)
        if state == ScanState.STOPPED:
            self.stage.setText("The scan failed" if problem else "Scan stopped")
            self.detail.setText(
                wording.breakable(wording.printable(problem)) or "What it found so far is kept."
            )
            self.pause_button.setText("Try Again" if problem else "Continue")
            return
        self._progress, paused = progress, state == ScanState.PAUSED
        self.stage.setText("Paused" if paused else str(progress.stage))
        self.pause_button.setText("Resume" if paused else "Pause")
        self._bar.setRange(0, progress.total or int(paused))
        self._bar.setValue(progress.done)
        shown = replace(progress, seconds_left=None) if paused else progress
        self.detail.setText(wording.progress(shown))
