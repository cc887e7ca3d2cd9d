"""Turning and toning one picture like an edit of it, so that their pixels can be compared."""

import cv2
import numpy as np

from photoclust.matching.copies.pictures import CodedPicture, as_stored


def turned_and_toned(picture: CodedPicture, like: CodedPicture) -> np.ndarray:
    """Both are of one size, but for a quarter turn. Its very pixels if it needs neither."""
    source, edit = picture.pixels, like.pixels
    ours, theirs = picture.miniature().pixels, like.miniature().pixels
    upright, sideways = source.shape == edit.shape, source.shape[1::-1] == edit.shape[:2]
    turn = max(
        (turn for turn in range(1, 9) if (upright if turn < 5 else sideways)),
        key=lambda turn: cv2.matchTemplate(as_stored(ours, turn), theirs, cv2.TM_CCOEFF).item(),
    )
    turned = as_stored(source, turn)
    if np.median(cv2.absdiff(as_stored(ours, turn), theirs)) <= 1:
        return turned
    planes = zip(cv2.split(turned), cv2.split(edit), strict=True)
    return cv2.merge([cv2.LUT(plane, _tone_curve(plane, wanted)) for plane, wanted in planes])


def _tone_curve(plane: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The rising curve that gives `plane` the histogram of `wanted`."""
    ours, theirs = (cv2.calcHist([p], [0], None, [256], [0, 256]).ravel() for p in (plane, wanted))
    return np.searchsorted(theirs.cumsum(), ours.cumsum() - ours / 2).clip(0, 255).astype(np.uint8)
