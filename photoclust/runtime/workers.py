"""Running a function over many items in worker processes, where a crash or hang costs one item.

Workers are fresh interpreters on pipes. Unlike those of `multiprocessing` they neither fork a
process that has threads nor import the main script again.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable
from itertools import islice
from typing import Any, Self, TypeVar

from photoclust.errors import Cancelled, PhotoclustError, Problem, Unreadable
from photoclust.logs import log, tolerating
from photoclust.runtime import worker_process
from photoclust.runtime.tasks import Task
from photoclust.runtime.turns import Turns

Item = TypeVar("Item")
Result = TypeVar("Result")

HANG_SECONDS = 120.0  # several times what the largest photo takes
_POLL_SECONDS = 0.05
_QUEUED_PER_WORKER = 4  # keeps workers busy while the caller stores results
_ENVIRONMENT = {
    # There is already a process on each core.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    # glibc then reuses one photo's buffers for the next, instead of faulting in new pages.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
}
if sys.platform == "win32":
    # With a hidden console of its own, a worker opens no window and gets no Ctrl+C.
    _CREATION_FLAGS = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
else:
    _CREATION_FLAGS = 0


class Crashed(Unreadable):
    """A worker died or hung on an item."""


class Killed(Crashed):
    """A worker was ended from outside, so the item may not be at fault."""


def worker_count() -> int:
    if chosen := os.environ.get("PHOTOCLUST_WORKERS"):
        if not chosen.isdecimal() or int(chosen) < 1:
            raise PhotoclustError(f"PHOTOCLUST_WORKERS must be 1 or more, not {chosen!r}")
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """A pool for one `map` at a time. Processes start when first needed and last until `close`."""

    def __init__(self, count: int | None = None) -> None:
        turns = Turns()
        self._workers = [_Worker(turns) for _ in range(count or worker_count())]
        self._stopping = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._stopping.set()
        for worker in self._workers:
            worker.retire()

    def map(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        task: Task,
        *,
        seconds: float = HANG_SECONDS,
        serial: bool = False,
        answer: Callable[[Item, Any], object] = lambda item, question: None,
    ) -> Generator[tuple[Item, Result | PhotoclustError], None, None]:
        """Yield each item with its result, in the order in which they finish.

        `function` must be importable by name. If it raises a `PhotoclustError`, crashes or takes
        more than `seconds`, the result is that error or `Crashed`; other exceptions are bugs and
        are raised here. It may call `worker_process.ask`, which `answer` serves on another thread.
        The task can pause and cancel the work; advancing it is left to the caller.
        `serial` runs one item at a time, for those that take much memory.
        """
        jobs: queue.SimpleQueue[tuple[Item] | None] = queue.SimpleQueue()
        finished: queue.SimpleQueue[tuple[Item, Any] | BaseException] = queue.SimpleQueue()
        stopping = self._stopping = threading.Event()
        workers = self._workers[:1] if serial else self._workers

        def feed(worker: _Worker) -> None:
            try:
                while (job := jobs.get()) and not stopping.is_set():
                    finished.put((job[0], worker.run(function, job[0], seconds, answer)))
            except BaseException as error:
                finished.put(error)

        threads = [threading.Thread(target=feed, args=[w], daemon=True) for w in workers]
        for thread in threads:
            thread.start()
        remaining, unfinished = iter(items), 0
        try:
            while True:
                task.check()
                if stopping.is_set():  # the pool was closed
                    raise Cancelled
                for item in islice(remaining, _QUEUED_PER_WORKER * len(threads) - unfinished):
                    jobs.put((item,))
                    unfinished += 1
                if not unfinished:
                    return
                try:
                    done = finished.get(timeout=_POLL_SECONDS)
                except queue.Empty:
                    continue
                if isinstance(done, BaseException):
                    raise done
                unfinished -= 1
                yield done
        finally:
            stopping.set()
            for _ in threads:
                jobs.put(None)
            for worker, thread in zip(workers, threads, strict=True):
                while thread.is_alive():
                    worker.interrupt()
                    thread.join(_POLL_SECONDS)


def in_a_worker(function: Callable[[Item], Result], item: Item) -> Result:
    """One job in a process of its own. Raises what it raises, or `Crashed`."""
    with Workers(1) as workers:
        ((_, outcome),) = workers.map(function, [item], Task())
    if isinstance(outcome, PhotoclustError):
        raise outcome
    return outcome


class _Worker:
    """One process, replaced when it dies."""

    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self._process: subprocess.Popen[bytes] | None = None
        self._busy = False

    def run(
        self,
        function: Callable[[Item], Any],
        item: Item,
        seconds: float,
        answer: Callable[[Item, Any], object],
    ) -> Any:
        job = pickle.dumps((function, item), pickle.HIGHEST_PROTOCOL)
        self._busy, started = True, time.monotonic()
        try:
            if self._process is None or self._process.poll() is not None:
                self._start()
            kind, content = self._exchange((seconds, job))
            while kind == worker_process.QUESTION:
                kind, content = self._exchange(answer(item, content))
        except _Died:
            cause = _cause_of_death(self.retire(), seconds, time.monotonic() - started)
            log.info("A worker ended on %.300r: %s", item, cause)
            return cause
        except BaseException:
            self.retire()
            raise
        finally:
            self._busy = False
            self._turns.give_up(self)
        if kind == worker_process.BUG:
            raise RuntimeError(f"A worker failed on {item!r:.300}\n{content}")
        return pickle.loads(content)

    def interrupt(self) -> None:
        if self._busy and (process := self._process):
            process.kill()
            process.wait()

    def retire(self) -> int | None:
        """End the process, and return its exit code."""
        process, self._process = self._process, None
        if process is None:
            return None
        with tolerating("Closing a worker's pipes", OSError), process:  # closes its pipes and waits
            process.kill()
        return process.wait()

    def _start(self) -> None:
        self.retire()
        try:
            self._process = subprocess.Popen(
                _command(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(sys.path)},
                process_group=0,  # Ctrl+C is for the parent to handle
                creationflags=_CREATION_FLAGS,
            )
            assert self._process.stdout
            pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise PhotoclustError(f"A worker process could not be started: {error}") from error

    def _exchange(self, message: object) -> tuple[int, Any]:
        process = self._process
        if not (process and process.stdin and process.stdout):
            raise _Died
        try:
            worker_process.send(process.stdin, message)
            while True:
                match kind_and_content := pickle.load(process.stdout):
                    case worker_process.LOGGED, line:
                        log.info("%s", line)
                    case worker_process.TURN_WANTED, seconds:
                        self._turns.take(self, seconds)
                        worker_process.send(process.stdin, None)
                    case worker_process.TURN_OVER, _:
                        self._turns.give_up(self)
                    case _:
                        return kind_and_content
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise _Died from error


class _Died(Exception):
    pass


def _command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable, worker_process.BUNDLE_ARGUMENT]
    return [sys.executable, "-P", "-c", f"from {worker_process.__name__} import serve; serve()"]


def _cause_of_death(exit_code: int | None, seconds: float, elapsed: float) -> Crashed:
    # Windows gives the same code to a process that is ended from outside.
    if exit_code == worker_process.HUNG_EXIT_CODE and elapsed >= seconds:
        return Crashed(Problem.TOO_SLOW, f"{seconds:g}")
    if sys.platform != "win32" and exit_code in (-signal.SIGKILL, -signal.SIGTERM):
        return Killed(Problem.KILLED)
    return Crashed(Problem.CRASHED)
