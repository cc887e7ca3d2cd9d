"""The burst being culled: its frames, their sharpness, and what the user has decided."""

from collections.abc import Collection, Sequence
from enum import StrEnum

from PySide6.QtCore import QObject, Signal

from photoclust.gui.jobs import Latest
from photoclust.gui.workspace import Workspace
from photoclust.library.organise import bursts
from photoclust.library.organise.bursts import Frame
from photoclust.runtime.tasks import Task


class Mark(StrEnum):
    KEEP = "Keep"
    DROP = "Drop"


class Burst(QObject):
    changed = Signal()
    measured = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._measuring = Latest(workspace.jobs)
        self.frames: Sequence[Frame] = ()
        self.marks: dict[Frame, Mark] = {}
        self.scores: dict[Frame, float] = {}
        self.shares: dict[Frame, float] = {}  # of the best score, once all are known
        self.sharpest: Frame | None = None
        self._history: list[dict[Frame, Mark]] = []
        # So that a look at something else, or second thoughts at the confirmation, cost nothing.
        self._earlier_marks: dict[Frame, Mark] = {}

    @property
    def measuring(self) -> bool:
        return self._measuring.busy

    @property
    def dropped(self) -> set[Frame]:
        return {frame for frame, mark in self.marks.items() if mark == Mark.DROP}

    def open(self, frames: Sequence[Frame]) -> None:
        if frames != self.frames:
            for frame in self.frames:
                self._earlier_marks.pop(frame, None)
            self._earlier_marks |= self.marks
            self.frames, self._history = frames, []
            self.scores, self.shares, self.sharpest = {}, {}, None
            marks = {f: self._earlier_marks[f] for f in frames if f in self._earlier_marks}
            self.marks = marks if self._keeps_one(marks) else {}
        if not self.shares:
            self._measure()
        self.changed.emit()

    def close(self) -> None:
        self._measuring.cancel()

    def mark(self, frames: Collection[Frame], mark: Mark | None) -> bool:
        """Refuses to drop the last frame."""
        marks = self.marks | dict.fromkeys(frames, mark)
        decided = {frame: own for frame, own in marks.items() if own}
        if not self._keeps_one(decided):
            return False
        if decided != self.marks:
            self._history.append(self.marks)
            self.marks = decided
            self.changed.emit()
        return True

    def drop_the_rest(self) -> bool:
        """All but those marked Keep, or if there are none, all but the sharpest."""
        kept = {frame for frame, mark in self.marks.items() if mark == Mark.KEEP}
        spared = kept or {frame for frame in self.frames if frame == self.sharpest}
        return self.mark([frame for frame in self.frames if frame not in spared], Mark.DROP)

    def undo(self) -> None:
        if self._history:
            self.marks = self._history.pop()
            self.changed.emit()

    def _keeps_one(self, marks: dict[Frame, Mark]) -> bool:
        return Mark.DROP not in marks.values() or any(
            frame.sound and marks.get(frame) != Mark.DROP for frame in self.frames
        )

    def _measure(self) -> None:
        frames, scores, workspace = self.frames, dict[Frame, float](), self._workspace
        self.scores = scores

        def note(frame: Frame, score: float) -> None:
            scores[frame] = score
            self.changed.emit()

        def work(task: Task) -> dict[Frame, float]:
            return workspace.library.organise.sharpness(
                frames, task, lambda frame, score: workspace.jobs.post(lambda: note(frame, score))
            )

        self._measuring.start(work, self._finish)

    def _finish(self, scores: dict[Frame, float]) -> None:
        self.shares, self.sharpest = bursts.shares(scores), bursts.sharpest(scores)
        self.changed.emit()
        self.measured.emit()
