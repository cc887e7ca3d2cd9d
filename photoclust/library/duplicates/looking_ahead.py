"""Searching for likely copies while a scan still reads photos, for a user who is watching."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from photoclust.runtime.tasks import Task
from photoclust.store.database import Store

REST_FACTOR = 9  # showing results early then takes at most a tenth of a scan


class Pacer:
    """Does work that may be put off, unless too little time has passed for what it last cost."""

    def __init__(self) -> None:
        self._due = 0.0

    def run(self, work: Callable[[], object]) -> None:
        if (started := time.monotonic()) >= self._due:
            work()
            self._due = started + (1 + REST_FACTOR) * (time.monotonic() - started)


@contextmanager
def looking_ahead(store: Store, task: Task) -> Iterator[None]:
    """Meanwhile, photos that are stored are also searched. The stage for copies has less to do."""
    changed, pacer = task.changed, Pacer()

    def search_and_tell() -> None:
        from photoclust.library.duplicates.candidates import find_candidates

        # Its progress is not the scan's, but it pauses and stops with it.
        pacer.run(lambda: find_candidates(store, Task(lambda progress: task.check())))
        changed()

    if task.in_view:
        task.changed = search_and_tell
    try:
        yield
    finally:
        task.changed = changed
