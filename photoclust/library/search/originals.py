"""The pixels that a doubtful hit is checked on."""

import os

import numpy as np

from photoclust.errors import Unreadable
from photoclust.features.fine import LEAST_SIDE
from photoclust.files.decoding import decode
from photoclust.files.facts import PREVIEW_SIDE
from photoclust.library.inventory.previews import preview
from photoclust.library.inventory.read_job import SHARED_PIXELS
from photoclust.logs import tolerating
from photoclust.model import Photo
from photoclust.store import catalog
from photoclust.store.database import Store

LARGEST_SIDE = 2800
ENOUGH = 0.7  # of the side that was asked for


def original(store: Store, picture: int, side: float) -> np.ndarray:
    """RGB with about this longer side. The preview serves if it will do, or if no file does."""
    least = ENOUGH * min(side, LARGEST_SIDE)
    if least > PREVIEW_SIDE:
        for photo in filter(
            _is_worth_reading, catalog.photos_of(store, [picture]).get(picture, ())
        ):
            with tolerating(f"Checking a hit on {photo.path}", Unreadable, OSError):
                if _is_as_scanned(photo):
                    return decode(photo.path, _halved(max(photo.width, photo.height), least)).pixels
    return preview(store, picture)


def _is_worth_reading(photo: Photo) -> bool:
    large = max(photo.width, photo.height) >= LEAST_SIDE
    return large and not photo.offline and photo.width * photo.height <= SHARED_PIXELS


def _is_as_scanned(photo: Photo) -> bool:
    status = os.stat(photo.path)
    return status.st_size == photo.size and abs(status.st_mtime - photo.modified) <= 2


def _halved(side: int, least: float) -> int:
    """A JPEG decodes quickest to a half, a quarter or an eighth."""
    while side >= 2 * least:
        side = -(-side // 2)
    return side
