"""Cheap looks at previews, which spare most lookalikes a full decode."""

import cv2
import numpy as np

LOOK_SIDE = 64
CELL = 4  # preview pixels a side: enough to average away compression and resampling
VISIBLE = 20  # grey levels


def closer_look(preview: np.ndarray) -> np.ndarray:
    """A grey preview as a vector that tells apart pictures whose tiny thumbnails are equal."""
    size = LOOK_SIDE, LOOK_SIDE
    return cv2.resize(preview.astype(np.float32), size, interpolation=cv2.INTER_AREA).ravel()


def changed_share(first: np.ndarray, second: np.ndarray) -> float:
    """The share of the frame in which two grey previews plainly differ."""
    height, width = min(first.shape, second.shape)
    size = max(width // CELL, 1), max(height // CELL, 1)
    cells = [cv2.resize(preview, size, interpolation=cv2.INTER_AREA) for preview in (first, second)]
    return float((cv2.absdiff(*cells) > VISIBLE).mean())
