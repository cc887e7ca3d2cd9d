"""The inside of a worker process: take a job, send its outcome, and so on until the pipe closes."""

import faulthandler
import gc
import logging
import os
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from photoclust.errors import PhotoclustError
from photoclust.logs import log
from photoclust.runtime import OBJECTS_BETWEEN_COLLECTIONS

BUNDLE_ARGUMENT = "--worker"  # makes a bundle, which has no `python -c`, call `serve`
READY, QUESTION, OUTCOME, BUG, LOGGED, TURN_WANTED, TURN_OVER = range(7)
HUNG_EXIT_CODE = 1  # faulthandler's
_BROKEN_EXIT_CODE = 2
_NICENESS = 5
_PARENT_CHECK_SECONDS = 0.25
# Each is a wait in seconds and a rate in bytes a second. No hard disk reads a file as fast as the
# first, and a turn lapses after the second.
_FAST_READ, _LONGEST_TURN = (0.002, 400e6), (0.25, 20e6)

_pipes: tuple[IO[bytes], IO[bytes]]
_allowed_seconds, _timer_set = 0.0, 0.0
_disk_is_slow = True


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def ask(question: object) -> Any:
    """From a function that `Workers.map` runs: what its `answer` says to this."""
    jobs, outcomes = _pipes
    send(outcomes, (QUESTION, question))
    return pickle.load(jobs)


def keep_alive() -> None:
    """From a job that may rightly take long: it is getting on, so its time starts again."""
    if _allowed_seconds and time.monotonic() - _timer_set > _allowed_seconds / 10:
        _set_timer()


@contextmanager
def turn_at_the_disk(size: int) -> Iterator[None]:
    """For reading this many bytes. A worker whose last read was slow waits for the others'."""
    global _disk_is_slow
    if waits := _disk_is_slow and _allowed_seconds:
        faulthandler.cancel_dump_traceback_later()
        send(_pipes[1], (TURN_WANTED, _seconds_for(size, *_LONGEST_TURN)))
        pickle.load(_pipes[0])
        _set_timer()
    started = time.perf_counter()
    try:
        yield
        _disk_is_slow = time.perf_counter() - started > _seconds_for(size, *_FAST_READ)
    finally:
        if waits:
            send(_pipes[1], (TURN_OVER, None))


def _seconds_for(size: int, wait: float, rate: float) -> float:
    return wait + size / rate


def serve() -> None:
    global _pipes, _allowed_seconds
    jobs, outcomes = _pipes = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a decoder prints must not end up among the outcomes
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    log.setLevel(logging.INFO)
    log.addHandler(_ToParent())
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    if sys.platform != "win32":  # there an orphan ends after its job, at the closed pipe
        threading.Thread(target=_exit_with, args=[os.getppid()], daemon=True).start()
    try:
        send(outcomes, (READY, None))
        while True:
            _allowed_seconds, job = pickle.load(jobs)
            _set_timer()
            message = _run(job)
            faulthandler.cancel_dump_traceback_later()
            send(outcomes, message)
    finally:
        os._exit(_BROKEN_EXIT_CODE)


def _set_timer() -> None:
    global _timer_set
    _timer_set = time.monotonic()
    # This timer needs no interpreter lock, so it also ends a decoder that holds it.
    faulthandler.dump_traceback_later(_allowed_seconds, exit=True)


class _ToParent(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        send(_pipes[1], (LOGGED, record.getMessage()))


def _run(job: bytes) -> tuple[int, bytes | str]:
    try:
        function, item = pickle.loads(job)
        try:
            outcome = function(item)
        except PhotoclustError as error:
            outcome = error
        return OUTCOME, pickle.dumps(outcome, pickle.HIGHEST_PROTOCOL)
    except Exception:
        return BUG, traceback.format_exc()


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(_BROKEN_EXIT_CODE)
