"""Lines of print along the edges of a photo, such as a date stamp, where one stroke matters."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from photoclust.matching.copies import blocks

SIDE = 1400  # pixels at most, at which print is sought
STROKE = 7  # pixels: ink is thinner than this
ALONE = 5, 5, 3, 3  # for each ink, times that it is stronger than the marks above and below it
MARGIN = 0.18  # the share of the frame, along each edge, in which stamps are put


class Line(NamedTuple):
    turns: int  # quarter turns that bring its edge to the top
    corners: np.ndarray  # top and left, and bottom and right, in shares of the turned frame
    ink: np.ndarray  # 1 on the strokes

    def covers(self, other: "Line") -> bool:
        ours, theirs = self.corners, other.corners
        shared = (np.minimum(ours[1], theirs[1]) - np.maximum(ours[0], theirs[0])).clip(0).prod()
        return self.turns == other.turns and bool(shared > 0.75 * np.diff(theirs, axis=0).prod())

    def height_in(self, picture: np.ndarray) -> float:
        return float(np.ptp(self.corners[:, 0]) * picture.shape[self.turns % 2])

    def blurring(self, found: np.ndarray, expected: np.ndarray) -> float:
        ends = self.corners * np.rot90(found, self.turns).shape
        place = tuple(map(slice, np.floor(ends[0]).astype(int), np.ceil(ends[1]).astype(int)))
        found, expected = (np.rot90(p, self.turns)[place].astype("f4") for p in (found, expected))
        ink = cv2.resize(self.ink, found.shape[::-1], interpolation=cv2.INTER_AREA)
        ink -= ink.mean()
        contrast = 2 * abs((ink * expected).mean()) / (ink.std() + 0.01)
        error = cv2.GaussianBlur(found - expected, (0, 0), max(0.6, min(found.shape) / 16))
        return float(np.abs(error).max() / (contrast + 1))


def blurring(lines: list[Line], found: np.ndarray, expected: np.ndarray) -> float:
    """The worst error of luma on a line, as a share of its ink's contrast in luma.

    It is high if a stroke differs, and also if the copy is too small or coarse to show one. Colour
    is stored too coarsely to vouch for a stroke. A line that was found several times, as by the
    gaps between its strokes, counts by its clearest reading.
    """
    read = [(line, line.blurring(found, expected)) for line in lines]
    return max((min(n for own, n in read if own.covers(line)) for line in lines), default=0)


def lines_of_print(pixels: np.ndarray) -> list[Line]:
    """In light, dark, red or yellow ink."""
    while max(pixels.shape) > SIDE:
        pixels = blocks.halved(pixels)
    lines = []
    for turns in range(4 if min(pixels.shape[:2]) * MARGIN > STROKE else 0):
        turned = np.rot90(pixels, turns)
        edge = turned[: round(len(turned) * MARGIN)]
        grey, red, blue = cv2.split(cv2.cvtColor(edge, cv2.COLOR_RGB2YCrCb))
        for plane, alone in zip((grey, 255 - grey, red, 255 - blue), ALONE, strict=True):
            for corner, ink in _rows(plane, alone):
                corners = np.array([corner, np.add(corner, ink.shape)]) / turned.shape[:2]
                lines.append(Line(turns, corners, ink.astype(np.float32)))
    return lines


def _rows(plane: np.ndarray, alone: float) -> Iterator[tuple[tuple[int, int], np.ndarray]]:
    """Bars of several tall, separate strokes, with an even top and bottom, that stand alone."""
    marks = cv2.morphologyEx(plane, cv2.MORPH_TOPHAT, np.ones((STROKE, STROKE)))
    strongest = cv2.dilate(marks, np.ones((3 * STROKE, 3 * STROKE)))
    ink = (marks > np.maximum(strongest // 2, 10)).view(np.uint8)
    joined = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, 5 * STROKE)))
    bars = cv2.morphologyEx(joined, cv2.MORPH_OPEN, np.ones((5, 3 * STROKE)))
    for outline in cv2.findContours(bars, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        if top + height == len(plane) or not STROKE < height <= min(width / 3, 7 * STROKE):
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
