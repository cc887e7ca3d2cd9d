"""Thumbnails, decoded on workers and kept in a cache of bounded size."""

import io
from collections import OrderedDict
from functools import partial
from typing import NamedTuple

import numpy as np
from PIL import Image
from PySide6.QtCore import QObject, QRect, QTimer, Signal
from PySide6.QtGui import QImage

from photoclust.errors import PhotoclustError
from photoclust.gui.images import to_image
from photoclust.gui.jobs import Jobs
from photoclust.library.api import Library
from photoclust.library.inventory.glimpses import Glimpses
from photoclust.library.inventory.waiting import waiting_id
from photoclust.logs import tolerating
from photoclust.model import Box, Photo
from photoclust.runtime.tasks import Task

CACHE_BYTES = 192_000_000
# Longer sides. Neighbours are close enough that painting one scaled down stays crisp.
SIZES = (120, 160, 220, 320, 440, 640)
WORKERS = 2
BATCH = 4  # few, so that what scrolled out of view is soon dropped
USUAL_SHAPE = 4 / 3  # of a photo that is waiting, which is shown as a square
REST_MS = 5000  # after which the processes that glimpse such photos end
Key = tuple[int, Box | None]


class Request(NamedTuple):
    photo: Photo
    size: int
    region: Box | None


class Thumbnails(QObject):
    arrived = Signal()

    def __init__(
        self, library: Library, jobs: Jobs, parent: QObject, limit: int = CACHE_BYTES
    ) -> None:
        super().__init__(parent)
        self._library, self._jobs, self._limit = library, jobs, limit
        self._cache: OrderedDict[Key, tuple[int, QImage]] = OrderedDict()
        self.bytes = 0
        self._waiting: OrderedDict[Key, Request] = OrderedDict()
        self._loading: set[Key] = set()
        self._missing: set[Key] = set()
        self._workers = 0
        self._glimpses, self._glimpsing = Glimpses(), jobs.adopt(Task())
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(lambda: jobs.start(self._glimpses.rest))

    def close(self) -> None:
        """Once the jobs have ended."""
        self._glimpses.rest()

    @property
    def busy(self) -> bool:
        return self._workers > 0

    def get(self, photo: Photo, longest: float, region: Box | None = None) -> QImage | None:
        """The best at hand, while one of about `longest` device pixels is fetched if need be."""
        key = photo.picture, region
        if photo.is_waiting:
            longest *= USUAL_SHAPE
        size = next((size for size in SIZES if size >= longest), SIZES[-1])
        held, image = self._cache.get(key, (0, None))
        if image is not None:
            self._cache.move_to_end(key)
        suits = size <= held < 2 * size
        if not suits and key not in self._loading and key not in self._missing:
            self._waiting[key] = Request(photo, size, region)
            self._dispatch()
        if photo.is_waiting:
            return None if image is None else _square(image)
        if image is None:  # it may have been read just now, and must not blink
            return self._cache.get((waiting_id(photo.path), region), (0, None))[1]
        return image

    def forget_requests(self) -> None:
        """For a grid that has scrolled: whatever is still in view will be asked for again."""
        self._waiting.clear()

    def retry_missing(self) -> None:
        self._missing = {key for key in self._missing if key[0] < 0}  # a glimpse would fail again

    def _dispatch(self) -> None:
        while self._waiting and self._workers < WORKERS:
            batch = dict(
                self._waiting.popitem(False) for _ in range(min(BATCH, len(self._waiting)))
            )
            self._loading.update(batch)
            self._workers += 1
            self._jobs.start(
                partial(self._render_all, batch),
                partial(self._store, batch),
                partial(self._fail, batch),
            )

    def _render_all(self, batch: dict[Key, Request]) -> list[QImage | None]:
        return [self._render(request) for request in batch.values()]

    def _render(self, request: Request) -> QImage | None:
        if not request.photo.is_waiting:
            return render(self._library, *request)
        picture = self._glimpses.of(request.photo, request.size, self._glimpsing)
        return None if picture is None else to_image(np.asarray(picture))

    def _fail(self, batch: dict[Key, Request], error: BaseException) -> None:
        self._store(batch, [None] * len(batch))

    def _store(self, batch: dict[Key, Request], images: list[QImage | None]) -> None:
        self._workers -= 1
        self._loading.difference_update(batch)
        for (key, request), image in zip(batch.items(), images, strict=True):
            if request.photo.is_waiting:
                self._rest.start()
            if image is None:
                self._missing.add(key)
                continue
            if key in self._cache:
                self.bytes -= self._cache.pop(key)[1].sizeInBytes()
            self._cache[key] = request.size, image
            self.bytes += image.sizeInBytes()
        while self.bytes > self._limit:
            self.bytes -= self._cache.popitem(False)[1][1].sizeInBytes()
        self._dispatch()
        self.arrived.emit()


def _square(image: QImage) -> QImage:
    side = min(image.width(), image.height())
    return image.copy(QRect((image.width() - side) // 2, (image.height() - side) // 2, side, side))


def render(library: Library, photo: Photo, size: int, region: Box | None = None) -> QImage | None:
    """A photo, or a region of it, with a longer side of at most `size`."""

    preview = library.preview(photo)
    if preview is None:
        return None
    picture: Image.Image = Image.open(io.BytesIO(preview))
    profile = None
    if region:
        x0, y0, x1, y1 = region
        needed = round(max(photo.width, photo.height) * size / max(x1 - x0, y1 - y0, size))
        if needed > max(picture.size):
            with tolerating(
                "Decoding a tile", PhotoclustError
            ):  # the preview will do for a file that is away
                decoded = library.decode(photo.path, needed)
                picture, profile = Image.fromarray(decoded.pixels), decoded.profile
        scale = picture.width / photo.width
        picture = picture.crop((x0 * scale, y0 * scale, x1 * scale + 1, y1 * scale + 1))
    picture.thumbnail((size, size), reducing_gap=1.0)
    return to_image(np.asarray(picture.convert("RGB")), profile)
