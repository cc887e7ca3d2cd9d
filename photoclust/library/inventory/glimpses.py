"""Thumbnails of the files that wait to be read."""

import queue
from contextlib import suppress
from functools import partial

from PIL import Image

from photoclust.errors import PhotoclustError
from photoclust.files.glimpsing import glimpse
from photoclust.logs import log
from photoclust.model import Photo
from photoclust.runtime.tasks import Task
from photoclust.runtime.workers import Workers

_GLIMPSE_SECONDS = 10.0


class Glimpses:
    """For any thread. Worker processes decode, since a file that is unread may crash a decoder."""

    def __init__(self) -> None:
        self._idle: queue.SimpleQueue[Workers] = queue.SimpleQueue()

    def of(self, photo: Photo, longest: int, task: Task) -> Image.Image | None:
        try:
            workers = self._idle.get_nowait()
        except queue.Empty:
            workers = Workers(1)
        try:
            work = partial(glimpse, longest=longest)
            ((_, outcome),) = workers.map(work, [photo.path], task, seconds=_GLIMPSE_SECONDS)
        finally:
            self._idle.put(workers)
        if isinstance(outcome, PhotoclustError):
            log.info("%s cannot be shown before it is read: %s", photo.path, outcome)
            return None
        return outcome

    def rest(self) -> None:
        """End the processes that are not in use. Others start when they are needed."""
        with suppress(queue.Empty):
            while True:
                self._idle.get_nowait().close()
