"""Lines of print along the edges of a photo, such as a date stamp, where one stroke matters."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from photoclust.matching.copies import blocks

SIDE = 1200  # pixels at most, at which print is sought
STROKE = 7  # pixels: ink is thinner than this
FAINT = 6  # grey levels by which ink stands out at least
# Times that ink is stronger than the marks above and below its line. Fine colour is rarer.
ALONE, ALONE_IN_COLOUR = 5, 3
MARGIN = 0.15  # the share of the frame, along each edge, in which stamps are put


class Line(NamedTuple):
    corner: np.ndarray  # top and left, in shares of the frame
    size: np.ndarray  # height and width, likewise
    ink: np.ndarray  # 1 on the strokes

    def covers(self, other: "Line") -> bool:
        ends = np.minimum(self.corner + self.size, other.corner + other.size)
        shared = (ends - np.maximum(self.corner, other.corner)).clip(0)
        return bool(shared.prod() > 0.75 * other.size.prod())

    def blurring(self, found: np.ndarray, expected: np.ndarray) -> float:
        """The worst error of luma on the line, as a share of the ink's contrast in luma.

        It is high if a stroke differs, and also if the copy is too small or coarse to show one.
        Colour is stored too coarsely to vouch for a stroke.
        """
        ends = np.multiply([self.corner, self.corner + self.size], found.shape)
        place = tuple(map(slice, np.floor(ends[0]).astype(int), np.ceil(ends[1]).astype(int)))
        found, expected = found[place], expected[place]
        ink = cv2.resize(self.ink, found.shape[::-1], interpolation=cv2.INTER_AREA)
        ink -= ink.mean()
        contrast = 2 * abs((ink * expected).mean()) / (ink.std() + 0.01)
        error = cv2.GaussianBlur(found - expected, (0, 0), max(0.6, min(found.shape) / 16))
        return float(np.abs(error).max() / (contrast + 1))


def lines_of_print(pixels: np.ndarray) -> list[Line]:
    """In light, dark or warm ink. They may run down the frame, as on a photo that was turned."""
    factor = 1 / -(-max(pixels.shape) // SIDE)
    if min(pixels.shape[:2]) * factor < STROKE:
        return []
    small = cv2.resize(pixels, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
    grey, red, blue = cv2.split(cv2.cvtColor(small, cv2.COLOR_RGB2YCrCb))
    planes = grey, cv2.bitwise_not(grey), red, cv2.bitwise_not(blue)
    found: list[tuple[tuple[int, int], np.ndarray]] = []
    for plane, alone in zip(planes, [ALONE] * 2 + [ALONE_IN_COLOUR] * 2, strict=True):
        marks = cv2.morphologyEx(plane, cv2.MORPH_TOPHAT, np.ones((STROKE, STROKE)))
        strongest = cv2.dilate(marks, np.ones((3 * STROKE, 3 * STROKE)))
        ink = (marks > np.maximum(strongest // 2, FAINT)).view(np.uint8)
        found += _rows(ink, marks, alone)
        found += [(at[::-1], own.T) for at, own in _rows(cv2.transpose(ink), marks.T, alone)]
    return [
        Line(np.divide(corner, grey.shape), np.divide(own.shape, grey.shape), own.astype("f4"))
        for corner, own in found
    ]


def _rows(
    ink: np.ndarray, marks: np.ndarray, alone: float
) -> Iterator[tuple[tuple[int, int], np.ndarray]]:
    """Bars of several tall, separate strokes, with an even top and bottom, that stand alone."""
    joined = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, 5 * STROKE)))
    bars = cv2.morphologyEx(joined, cv2.MORPH_OPEN, np.ones((5, 3 * STROKE)))
    for outline in cv2.findContours(bars, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        inside = MARGIN < (top + height / 2) / len(ink) < 1 - MARGIN
        if inside or not STROKE < height <= min(width / 3, 7 * STROKE):
            continue
        columns, bottom = slice(left, left + width), top + height
        own = ink[top:bottom, columns]
        strokes = (own[:, 1:] > own[:, :-1]).sum() / height
        tall = (own.sum(axis=0) >= height / 2).sum()
        if strokes < 3.5 or tall < 7 or own.mean() < 0.12 or bars[top:bottom, columns].mean() < 0.6:
            continue
        above = marks[max(top - height, 0) : max(top - 1, 0), columns]
        around = np.concatenate([above, marks[bottom + 1 : bottom + height, columns]])
        if marks[top:bottom, columns][own > 0].mean() > alone * (blocks.rms(around * 1.0) + 1):
            yield (top, left), own
