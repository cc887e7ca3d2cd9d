"""Decoding a photo for the screen, in steps from a quick preview to every pixel."""

import os
from collections import OrderedDict
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from photoclust.errors import PhotoclustError
from photoclust.gui.grid.thumbnails import SIZES, render
from photoclust.gui.images import to_image
from photoclust.gui.jobs import Latest
from photoclust.gui.workspace import Workspace
from photoclust.library.api import Library
from photoclust.model import Photo
from photoclust.runtime.tasks import Task

FIRST_SIDE = 2560  # or the screen's longer side, if that is more; the rest is decoded on demand
MOST_PIXELS = 64_000_000  # 340 MB with its reductions
LONGEST_SIDE = 32_000  # Qt paints no image much wider
SMALLEST_LEVEL = 512
RECENT = 3  # the photo in view, and one to either side


@dataclass(frozen=True, eq=False)
class Viewable:
    """Something to look at or search for: a photo, a file outside the library, or pasted pixels."""

    name: str
    source: str | np.ndarray
    photo: Photo | None = None

    @classmethod
    def of(cls, photo: Photo) -> "Viewable":
        return cls(photo.name, photo.path, photo)

    @classmethod
    def from_file(cls, path: str) -> "Viewable":
        return cls(os.path.basename(path), path)


@dataclass(frozen=True, eq=False)
class Picture:
    size: tuple[int, int]  # of the full photo, which all coordinates refer to
    levels: tuple[QImage, ...] = ()  # the largest first, each half the one before


def decode(library: Library, viewable: Viewable, longest: int, task: Task) -> Picture:

    if isinstance(viewable.source, str):
        decoded = library.decode(viewable.source, longest)
        pixels, size, profile = decoded.pixels, decoded.size, decoded.profile
    else:
        pixels, profile = viewable.source, None
        size = pixels.shape[1], pixels.shape[0]
    levels: list[QImage] = []
    while True:
        task.check()
        levels.append(to_image(pixels, profile))
        height, width = pixels.shape[:2]
        if max(height, width) < 2 * SMALLEST_LEVEL or min(height, width) < 2:
            return Picture(size, tuple(levels))
        pixels = cv2.resize(pixels, (width // 2, height // 2), interpolation=cv2.INTER_AREA)


def finest_side(size: tuple[int, int]) -> int:
    """The longer side at which a photo of this size is shown when zoomed in."""
    longer, shorter = max(size), min(size)
    # By halves, which a JPEG decodes to without ever holding the full size.
    while longer * shorter > MOST_PIXELS or longer > LONGEST_SIDE:
        longer, shorter = longer // 2, shorter // 2
    return longer


class PictureLoader(QObject):
    """Fetches ever better pictures of one viewable at a time."""

    improved = Signal(object)  # Picture
    status_changed = Signal(str)  # what the user is waiting for or missing; empty if nothing

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._library = workspace.library
        self._previewing, self._decoding = Latest(workspace.jobs), Latest(workspace.jobs)
        self._recent: OrderedDict[Photo, Picture] = OrderedDict()
        self._viewable: Viewable | None = None
        self._upcoming: Photo | None = None
        self._finer: int | None = None  # the side to decode at next, if the view wants more

    @property
    def busy(self) -> bool:
        return self._previewing.busy or self._decoding.busy

    def load(self, viewable: Viewable | None, upcoming: Photo | None, screen_side: int) -> None:
        """`upcoming` is decoded afterwards, in case it is asked for next."""
        self._side = max(FIRST_SIDE, screen_side)
        self._viewable, self._upcoming, self._finer = viewable, upcoming, None
        self._previewing.cancel()
        self._decoding.cancel()
        if viewable is None:
            self._recent.clear()
            return
        photo = viewable.photo
        self.status_changed.emit("" if photo else "Opening…")
        if photo and photo in self._recent:
            self._decoded(self._recent[photo])
            return
        if photo:
            self._previewing.start(partial(self._preview, photo), self.improved.emit)
        work = partial(decode, self._library, viewable, self._side)
        self._decoding.start(work, self._decoded, self._failed)

    def sharpen(self) -> None:
        if self._viewable and self._finer:
            work = partial(decode, self._library, self._viewable, self._finer)
            self._finer = None
            self.status_changed.emit("Loading full detail…")
            self._decoding.start(work, self._deliver, self._failed)

    def _preview(self, photo: Photo, task: Task) -> Picture:
        image = render(self._library, photo, SIZES[-1])
        return Picture((photo.width, photo.height), () if image is None else (image,))

    def _decoded(self, picture: Picture) -> None:
        self._previewing.cancel()
        if self._viewable and self._viewable.photo:
            self._remember(self._viewable.photo, picture)
        held, finest = picture.levels[0], finest_side(picture.size)
        self._finer = finest if finest > max(held.width(), held.height()) else None
        if (photo := self._upcoming) and photo not in self._recent:
            work = partial(decode, self._library, Viewable.of(photo), self._side)
            # If it cannot be read, that is said when it is opened.
            self._decoding.start(work, partial(self._remember, photo), lambda error: None)
        self._deliver(picture)

    def _deliver(self, picture: Picture) -> None:
        self.status_changed.emit("")
        self.improved.emit(picture)

    def _remember(self, photo: Photo, picture: Picture) -> None:
        self._recent[photo] = picture
        self._recent.move_to_end(photo)
        if len(self._recent) > RECENT:
            self._recent.popitem(last=False)

    def _failed(self, error: BaseException) -> None:
        photo = self._viewable and self._viewable.photo
        reason = str(error) if isinstance(error, PhotoclustError) else "an unexpected error"
        if photo and photo.offline:
            self.status_changed.emit("Showing a preview: this photo’s drive is not connected")
        else:
            self.status_changed.emit(f"{'Showing a preview' if photo else 'Cannot open'}: {reason}")
