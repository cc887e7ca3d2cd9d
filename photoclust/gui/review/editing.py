"""The user's changes to verdicts and groups: made in order, off the main thread, with undo."""

import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from photoclust.errors import PhotoclustError
from photoclust.gui import wording
from photoclust.gui.widgets.dialogs import message
from photoclust.gui.workspace import Workspace
from photoclust.library.review.amending import Amendment
from photoclust.model import Suggestion


class Step(NamedTuple):
    name: str  # after "Undid"
    work: Callable[[], Any]  # gives an `Amendment`, unless there is an `undo`
    notice: str = ""  # to show once it is done
    pair: Suggestion | None = None  # that it answers
    refused: Callable[[PhotoclustError], object] | None = None
    undo: Callable[[Any], object] | None = None  # given what `work` gave; for a change to photos


class Editor(QObject):
    undone = Signal(object)  # Step

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.asked = self.stored = 0  # how many steps and undos there were
        self._waiting: deque[Callable[[], object]] = deque()
        self._history: list[tuple[Step, Any]] = []  # only the worker touches it
        self._working = threading.Lock()
        self._photos_changed = False  # since the catalog was last refreshed

    def do(self, step: Step) -> None:
        self._submit(partial(self._do, step))

    def undo(self) -> None:
        self._submit(self._undo)

    def _submit(self, work: Callable[[], object]) -> None:
        self.asked += 1
        self._waiting.append(work)
        self._workspace.jobs.start(self._work_off, lambda _: self._refresh())

    def _work_off(self) -> None:
        """All that waits, so that closing the window loses no answer."""
        with self._working:
            while self._waiting:
                try:
                    self._waiting.popleft()()
                finally:
                    self.stored += 1

    def _do(self, step: Step) -> None:
        try:
            change = step.work()
        except PhotoclustError as error:
            self._workspace.jobs.post(partial(step.refused or self.explain, error))
            return
        self._history.append((step, change))
        self._photos_changed |= bool(step.undo)
        if notice := step.notice:
            if isinstance(change, Amendment) and change.overruled:
                notice += f", in place of {wording.count(change.overruled, 'earlier verdict')}"
            self._workspace.notice_requested.emit(notice)

    def _undo(self) -> None:
        if not self._history:
            self._workspace.notice_requested.emit("There is nothing to undo")
            return
        step, change = self._history[-1]
        (step.undo or self._workspace.library.review.undo)(change)
        self._photos_changed |= bool(step.undo)
        self._history.pop()
        self._workspace.notice_requested.emit(f"Undid {step.name}")
        self.undone.emit(step)

    def _refresh(self) -> None:
        changed, self._photos_changed = self._photos_changed, False
        self._workspace.catalog.refresh(groups_only=not changed)

    def explain(self, error: PhotoclustError) -> None:
        message(self._workspace.window, "Nothing was changed", f"{error}.").open()
