"""A WebP file states no steps, but its usual encoder repeats itself exactly."""

import io

import cv2
import numpy as np
from PIL import Image

QUALITIES = range(50, 101)  # halving this starts at 75, the encoder's default
MAX_PIXELS = 13_000_000  # each try takes over a second at this size


def reproduces(source: np.ndarray, copy: np.ndarray) -> bool:
    """Whether saving `source` as WebP, at some quality, gives the very pixels of `copy`."""
    if source.shape[0] * source.shape[1] > MAX_PIXELS:
        return False
    loss, qualities = cv2.norm(source, copy), QUALITIES
    while qualities:
        middle, file = len(qualities) // 2, io.BytesIO()
        Image.fromarray(source).save(file, "WEBP", quality=qualities[middle])
        with Image.open(file) as saved:
            again = np.asarray(saved)
        if np.array_equal(again, copy):
            return True
        coarser = cv2.norm(source, again) > loss
        qualities = qualities[middle + 1 :] if coarser else qualities[:middle]
    return False
