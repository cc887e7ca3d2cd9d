"""Letting workers use a slow disk one at a time, since two readers make its head jump."""

import threading
import time


class Turns:
    """For the threads that serve the workers. A turn lapses, so one stalled file stops no other."""

    def __init__(self) -> None:
        self._line, self._over = threading.Lock(), threading.Condition()
        self._holder: object = None
        self._lapses = 0.0

    def take(self, holder: object, seconds: float) -> None:
        with self._line, self._over:
            self._over.wait_for(lambda: self._holder is None, self._lapses - time.monotonic())
            self._holder, self._lapses = holder, time.monotonic() + seconds

    def give_up(self, holder: object) -> None:
        with self._over:
            if self._holder is holder:
                self._holder = None
                self._over.notify()
