"""The user's changes to groups and photos: made in order, off the main thread, with undo."""

import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from photoclust.errors import PhotoclustError
from photoclust.gui import wording
from photoclust.gui.catalog import Feed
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
    feed: Feed[Any] | None = None  # if that is all that it changes


class Editor(QObject):
    undone = Signal(object)  # Step

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.asked = self.stored = 0  # how many undos, and steps without a feed, there were
        self._waiting: deque[tuple[Callable[[], object], bool]] = deque()
        self._history: list[tuple[Step, Any]] = []  # only the worker changes it
        self._working = threading.Lock()
        self._photos_changed = False  # since the catalog was last refreshed

    @property
    def depth(self) -> int:
        """How many steps could be undone."""
        return len(self._history)

    def do(self, step: Step) -> None:
        self._submit(partial(self._do, step), step.feed)

    def undo(self) -> None:
        self._submit(self._undo)

    def _submit(self, work: Callable[[], object], feed: Feed[Any] | None = None) -> None:
        self.asked += feed is None
        self._waiting.append((work, feed is None))
        self._workspace.jobs.start(self._work_off, lambda _: self._refresh(feed))

    def _work_off(self) -> None:
        """All that waits, so that closing the window loses no answer."""
        with self._working:
            while self._waiting:
                work, counted = self._waiting.popleft()
                try:
                    work()
                finally:
                    self.stored += counted

    def _do(self, step: Step) -> None:
        try:
            change = step.work()
        except PhotoclustError as error:
            self._workspace.jobs.post(partial(step.refused or self.explain, error))
            return
        self._history.append((step, change))
        self._photos_changed |= bool(step.undo and not step.feed)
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
        self._photos_changed |= bool(step.undo and not step.feed)
        self._history.pop()
        self._workspace.notice_requested.emit(f"Undid {step.name}")
        self.undone.emit(step)

    def _refresh(self, feed: Feed[Any] | None) -> None:
        if feed:
            self._workspace.catalog.refresh_one(feed)
            return
        changed, self._photos_changed = self._photos_changed, False
        self._workspace.catalog.refresh(groups_only=not changed)

    def explain(self, error: PhotoclustError) -> None:
        message(self._workspace.window, "Nothing was changed", f"{error}.").open()
