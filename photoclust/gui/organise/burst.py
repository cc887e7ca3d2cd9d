"""The burst being culled: its frames, their sharpness, and their flags."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QObject, Signal

from photoclust.gui.collecting.flagging import Flagger
from photoclust.gui.jobs import Latest
from photoclust.gui.workspace import Workspace
from photoclust.library.organise import bursts
from photoclust.library.organise.bursts import Frame
from photoclust.model import Flag
from photoclust.runtime.tasks import Task


class Burst(QObject):
    changed = Signal()
    measured = Signal()

    def __init__(self, workspace: Workspace, flagger: Flagger, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace, self._flagger, self._flags = workspace, flagger, workspace.catalog.flags
        self._measuring = Latest(workspace.jobs)
        self.frames: Sequence[Frame] = ()
        self.scores: dict[Frame, float] = {}
        self.shares: dict[Frame, float] = {}  # of the best score, once all are known
        self.sharpest: Frame | None = None
        self._flags.changed.connect(self.changed)

    @property
    def measuring(self) -> bool:
        return self._measuring.busy

    def flag_of(self, frame: Frame) -> Flag | None:
        return self._flags.value.get(frame.photo.id)

    def flagged(self, flag: Flag) -> set[Frame]:
        return {frame for frame in self.frames if self.flag_of(frame) is flag}

    def open(self, frames: Sequence[Frame]) -> None:
        if frames != self.frames:
            self.frames, self.scores, self.shares, self.sharpest = frames, {}, {}, None
        if not self.shares:
            self._measure()
        self.changed.emit()

    def close(self) -> None:
        self._measuring.cancel()

    def flag(self, frames: Collection[Frame], flag: Flag | None) -> bool:
        """Refuses to reject the last frame."""
        if flag is Flag.REJECT:
            rejected = self.flagged(flag).union(frames)
            if not any(frame.sound and frame not in rejected for frame in self.frames):
                return False
        self._flagger.set([file for frame in frames for file in frame.files], flag)
        return True

    def reject_the_rest(self) -> bool:
        """All but the favourites, or if there are none, all but the sharpest."""
        spared = self.flagged(Flag.FAVOURITE) or {f for f in self.frames if f == self.sharpest}
        return self.flag([frame for frame in self.frames if frame not in spared], Flag.REJECT)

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
