"""One scan or clean-up at a time, across threads and processes. Reading needs no lock."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from photoclust.errors import PhotoclustError
from photoclust.runtime.tasks import Task

WAITING = "Waiting for another scan or clean-up of this library"
_POLL_SECONDS = 0.1


@contextmanager
def sole_writer(library: Path, task: Task | None = None) -> Iterator[None]:
    """Hold the library's write lock. A thread that holds it may take it again.

    With a task, say so and wait until the lock is free or the task is cancelled; without, refuse.
    The system releases the lock of a process that dies.
    """
    lock = FileLock(library / "writer.lock", is_singleton=True)
    if not _acquired(lock, 0):
        if task is None:
            raise PhotoclustError("Another scan or clean-up is writing to this library")
        task.begin(WAITING)
        while not _acquired(lock, _POLL_SECONDS):
            task.check()
    try:
        yield
    finally:
        lock.release()


def _acquired(lock: FileLock, seconds: float) -> bool:
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        return False
    except OSError as error:
        raise PhotoclustError(f"The library cannot be written to: {error.strerror}") from error
    return True
