"""Cheap looks at previews, which spare most lookalikes a full decode."""

import cv2
import numpy as np

LOOK_SIDE = 64
CELL = 4  # preview pixels a side: enough to average away compression and resampling
# Grey levels. Cells of previews of two sizes do not quite coincide, which shows at hard edges.
VISIBLE, VISIBLE_RESIZED = 20, 45


def preview_vector(preview: np.ndarray) -> np.ndarray:
    """A grey preview as a vector that tells apart pictures whose tiny thumbnails are equal."""
    size = LOOK_SIDE, LOOK_SIDE
    return cv2.resize(preview.astype(np.float32), size, interpolation=cv2.INTER_AREA).ravel()


def changed_share(first: np.ndarray, second: np.ndarray) -> float:
    """The share of the frame in which two grey previews plainly differ."""
    height, width = min(first.shape, second.shape)
    size = max(width // CELL, 1), max(height // CELL, 1)
    cells = [cv2.resize(preview, size, interpolation=cv2.INTER_AREA) for preview in (first, second)]
    visible = VISIBLE if first.shape == second.shape else VISIBLE_RESIZED
    return float((cv2.absdiff(*cells) > visible).mean())
