"""Where each section and tile of a grid lies, worked out in arrays."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

CARD_COLUMNS = 2  # at least, so that a heading has room


@dataclass(frozen=True)
class Metrics:
    gap: int = 4  # between tiles, and between cards
    margin: int = 24  # at the left and right of the grid
    header: int = 50
    caption: int = 0  # below each picture
    shape: float = 1.0  # a picture area's height over its width
    padding: int = 0  # if not 0, sections are cards, and small ones sit side by side


class GridLayout:
    def __init__(self, starts: np.ndarray, width: int, tile_size: int, metrics: Metrics) -> None:
        self._starts, self._metrics = starts, metrics
        gap, padding = metrics.gap, metrics.padding
        room = max(width - 2 * metrics.margin, tile_size // 2) + gap
        self._columns = max(CARD_COLUMNS if padding else 1, round(room / (tile_size + gap)))
        self._pitch = room / self._columns
        self._tile_width = int(self._pitch - gap - padding)
        self._tile_height = int(self._tile_width * metrics.shape) + metrics.caption
        self.row_height = self._tile_height + gap

        sizes = np.diff(starts)
        self._spans = np.clip(sizes, CARD_COLUMNS if padding else self._columns, self._columns)
        self._heights = metrics.header + -(-sizes // self._columns) * self.row_height
        before = np.cumsum(self._spans) - self._spans
        self._bands = _first_of_each_band(before, self._spans, self._columns)
        band_of = np.repeat(np.arange(len(self._bands) - 1), np.diff(self._bands))
        self._first_columns = before - before[self._bands[band_of]]
        # Only a section alone in its band has several rows, so the first gives the band's height.
        band_heights = self._heights[self._bands[:-1]] + padding
        self._band_tops = np.concatenate([[0], np.cumsum(band_heights)]) + (16 if padding else 0)
        self._tops = self._band_tops[band_of]
        self.height = int(self._band_tops[-1]) + metrics.margin

    def section_rect(self, section: int) -> QRectF:
        left = self._metrics.margin + self._first_columns[section] * self._pitch
        width = self._spans[section] * self._pitch - self._metrics.gap
        return QRectF(
            round(left), int(self._tops[section]), round(width), int(self._heights[section])
        )

    def section_tops(self, sections: list[int]) -> list[int]:
        return self._tops[sections].tolist()

    def tile_rect(self, index: int) -> QRectF:
        section = int(self._starts.searchsorted(index, "right")) - 1
        return next(self._tiles(section, index, index + 1))[1]

    def sections_between(self, top: float, bottom: float) -> range:
        first, last = self._band_tops.searchsorted([top, bottom], "right")
        return range(self._bands[max(first - 1, 0)], self._bands[min(last, len(self._bands) - 1)])

    def tiles_between(self, top: float, bottom: float) -> Iterator[tuple[int, QRectF]]:
        for section in self.sections_between(top, bottom):
            start, end = map(int, self._starts[section : section + 2])
            origin = int(self._tops[section]) + self._metrics.header
            first_row = max(0, int((top - origin) // self.row_height))
            last_row = int((bottom - origin) // self.row_height)
            stop = min(end, start + (last_row + 1) * self._columns)
            yield from self._tiles(section, start + first_row * self._columns, stop)

    def tile_at(self, point: QPointF) -> int | None:
        row = self.tiles_between(point.y(), point.y())
        return next((index for index, rect in row if rect.contains(point)), None)

    def neighbour(self, index: int, rows: int) -> int:
        """The tile about that many rows below (or above) another."""
        origin = self.tile_rect(index).center()
        target = origin.y() + rows * self.row_height
        target = min(max(target, 0), self.height)
        reach = 2 * (self.row_height + self._metrics.header)
        beyond = [
            (abs(rect.center().y() - origin.y()), rect.center(), other)
            for other, rect in self.tiles_between(target - reach, target + reach)
            if (rect.center().y() - origin.y()) * rows > 0
        ]
        if not beyond:
            return index
        return min(
            beyond, key=lambda it: (abs(it[1].y() - target), it[0], abs(it[1].x() - origin.x()))
        )[2]

    def _tiles(self, section: int, start: int, stop: int) -> Iterator[tuple[int, QRectF]]:
        card, padding = self.section_rect(section), self._metrics.padding
        left, top = card.left() + padding, card.top() + self._metrics.header
        free = card.width() - 2 * padding - self._tile_width
        step = free / max(int(self._spans[section]) - 1, 1)
        first = int(self._starts[section])
        for index in range(start, stop):
            row, column = divmod(index - first, self._columns)
            x, y = round(left + column * step), top + row * self.row_height
            yield index, QRectF(x, y, self._tile_width, self._tile_height)


def _first_of_each_band(before: np.ndarray, spans: np.ndarray, columns: int) -> np.ndarray:
    """Fill each band with as many sections as fit. The number of sections closes the list."""
    following = (before + spans).searchsorted(before + columns, "right").tolist()
    firsts, count = [0], len(following)
    while firsts[-1] < count:
        firsts.append(following[firsts[-1]])
    return np.array(firsts)
