"""Progress, pausing and cancelling for slow work."""

import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from photoclust.errors import Cancelled

if TYPE_CHECKING:
    from photoclust.model import Photo

REPORT_SECONDS = 0.1
ESTIMATE_AFTER_SECONDS = 1.0


class Activity(StrEnum):
    """What a stage is busy with, in words for the user."""

    REBUILDING = "Rebuilding the damaged part of the cache"
    LOOKING = "Looking for photos"
    READING = "Reading photos"
    DATING = "Finding dates"
    COMPARING = "Checking copies"
    CHECKING_VIDEOS = "Checking videos"
    COMPARING_VIDEOS = "Comparing videos"
    SHRINKING = "Freeing unused space"
    DESCRIBING = "Studying details"
    INDEXING = "Building the index"
    RECOGNISING = "Looking at what photos show"
    DOWNLOADING = "Downloading the model"
    MATCHING = "Matching photos"
    GROUPING = "Grouping"
    SHARPENING = "Studying small details"


@dataclass(frozen=True, slots=True)
class Progress:
    stage: str
    done: int
    total: int | None  # None while it is unknown
    seconds_left: float | None  # in this stage


class Task:
    """Handed to slow work, which reports to it. Any thread may pause or cancel it.

    Both callbacks run on the working thread. `on_change` says that new results are stored.
    A scan with `in_view` is being watched: it stores results early, first for those pictures.
    `on_found` gets the new files that a scan is about to read, each a `Photo` that is waiting.
    """

    def __init__(
        self,
        on_progress: Callable[[Progress], None] = lambda progress: None,
        on_change: Callable[[], None] = lambda: None,
        in_view: Callable[[], Iterable[int]] | None = None,
        on_found: "Callable[[list[Photo]], None] | None" = None,
    ) -> None:
        self.changed, self.in_view, self.found = on_change, in_view, on_found
        self._on_progress = on_progress
        self._cancelled = threading.Event()
        self._running = threading.Event()
        self._running.set()
        self._stage = ""
        self._done = 0
        self._total: int | None = None
        self._started = self._reported = time.monotonic()

    def cancel(self) -> None:
        self._cancelled.set()
        self._running.set()

    def pause(self) -> None:
        if not self._cancelled.is_set():
            self._running.clear()

    def resume(self) -> None:
        self._running.set()

    def check(self) -> None:
        """Wait here while paused; raise `Cancelled` once cancelled."""
        if not self._running.is_set():
            paused = time.monotonic()
            self._running.wait()
            self._started = min(self._started + time.monotonic() - paused, time.monotonic())
        if self._cancelled.is_set():
            raise Cancelled

    def begin(self, stage: str, total: int | None = None) -> None:
        self.check()
        self._stage, self._done, self._total = stage, 0, total
        self._started = time.monotonic()
        self._report()

    def advance(self, steps: int = 1) -> None:
        self._done += steps
        if self._done == self._total or time.monotonic() - self._reported >= REPORT_SECONDS:
            self._report()
        self.check()

    def _report(self) -> None:
        self._reported = time.monotonic()
        elapsed, left = self._reported - self._started, None
        if self._total and self._done and elapsed >= ESTIMATE_AFTER_SECONDS:
            left = elapsed * max(self._total - self._done, 0) / self._done
        self._on_progress(Progress(self._stage, self._done, self._total, left))
