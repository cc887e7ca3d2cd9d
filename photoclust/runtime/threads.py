"""Numerical work on every core. NumPy, OpenCV and the compiled loops release the GIL."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

import cv2
from threadpoolctl import threadpool_limits

from photoclust.runtime.tasks import Task
from photoclust.runtime.workers import worker_count

Item = TypeVar("Item")
Result = TypeVar("Result")

_QUEUED_PER_THREAD = 4


class Threads:
    def __init__(self, executor: ThreadPoolExecutor, task: Task) -> None:
        self._executor, self.task = executor, task

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """In order, working only a little ahead, so that a pause or a cancel takes hold at once."""
        ahead = _QUEUED_PER_THREAD * worker_count()
        queued: deque[Future[Result]] = deque()
        for item in items:
            self.task.check()
            queued.append(self._executor.submit(function, item))
            if len(queued) >= ahead:
                yield queued.popleft().result()
        while queued:
            yield queued.popleft().result()


@contextmanager
def on_all_cores(task: Task) -> Iterator[Threads]:
    _one_thread_each()
    executor = ThreadPoolExecutor(worker_count())
    try:
        yield Threads(executor, task)
    finally:
        executor.shutdown(cancel_futures=True)


@cache
def _one_thread_each() -> None:
    """Pools inside the pool would only fight over the cores."""
    cv2.setNumThreads(1)
    threadpool_limits(1, user_api="blas")
