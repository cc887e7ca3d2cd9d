"""Slow work on other threads, with its answer delivered on the main one."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QObject, Qt, Signal

from photoclust.errors import Cancelled, PhotoclustError
from photoclust.runtime.tasks import Task

T = TypeVar("T")
Failed = Callable[[BaseException], object]
# Enough that a scan, a search and a slow drive never make a quick job wait for a thread.
THREADS = 12


class Jobs(QObject):
    _delivered = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(THREADS, "window")
        self._tasks: WeakSet[Task] = WeakSet()
        self._closed = False
        self._delivered.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        work: Callable[[], T],
        done: Callable[[T], object] = lambda result: None,
        failed: Failed | None = None,
    ) -> None:
        """Run `work`, then `done` or `failed` on the main thread.

        `failed` hears of every failure, cancelling included, and answers for a `PhotoclustError`.
        Anything else is a bug, and is raised on the main thread as well.
        """

        def finish(future: Future[T]) -> None:
            error = future.exception()
            if error is None:
                done(future.result())
                return
            if failed:
                failed(error)
            if not isinstance(error, (Cancelled, PhotoclustError) if failed else Cancelled):
                raise error

        if not self._closed:
            self._pool.submit(work).add_done_callback(lambda f: self.post(lambda: finish(f)))

    def post(self, call: Callable[[], object]) -> None:
        """From any thread: make a call on the main thread."""
        self._delivered.emit(call)

    def adopt(self, task: Task) -> Task:
        """Have `task` cancelled when the window closes."""
        self._tasks.add(task)
        return task

    def stop(self) -> None:
        """Cancel everything and deliver nothing more. Returns at once."""
        self._closed = True
        for task in self._tasks:
            task.cancel()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def wait(self) -> None:
        self._pool.shutdown()

    def _call(self, call: Callable[[], object]) -> None:
        if not self._closed:
            call()


class Latest:
    """Work of which only the newest request matters. Each request cancels the one before."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._running: Task | None = None
        self._wanted: Task | None = None
        self._waiting: tuple[Callable[[Task], Any], Callable[[Any], object], Failed | None] | None
        self._waiting = None

    @property
    def busy(self) -> bool:
        return self._wanted is not None or self._waiting is not None

    def start(
        self, work: Callable[[Task], T], done: Callable[[T], object], failed: Failed | None = None
    ) -> None:
        self.cancel()
        self._waiting = work, done, failed
        self._advance()

    def post(self, task: Task, call: Callable[[], object]) -> None:
        """From the work that got `task`: make a call on the main thread, if it is still wanted."""
        self._jobs.post(lambda: self._wanted is task and call())

    def cancel(self) -> None:
        if self._running:
            self._running.cancel()
        self._wanted = self._waiting = None

    def _advance(self) -> None:
        if self._running or not self._waiting:
            return
        (work, done, failed), self._waiting = self._waiting, None
        task = self._running = self._wanted = self._jobs.adopt(Task())

        def finish(tell: Callable[[Any], object], outcome: object) -> None:
            wanted, self._running, self._wanted = self._wanted is task, None, None
            self._advance()
            if wanted:
                tell(outcome)

        self._jobs.start(
            lambda: work(task),
            lambda result: finish(done, result),
            lambda error: finish(failed or raise_refusal, error),
        )


def raise_refusal(error: BaseException) -> None:
    """For a `failed` that has no place of its own to show a `PhotoclustError`."""
    if isinstance(error, PhotoclustError):
        raise error
