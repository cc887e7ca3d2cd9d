"""Looking for a change: a place, a tone or a noise that the prediction does not account for.

No encoder is imitated. The error of each cell is judged against the errors of equally busy cells
of the same pair, which show what the encoder usually leaves. Errors are in grey levels.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from photoclust.matching.copies import blocks
from photoclust.matching.copies.prediction import Prediction
from photoclust.matching.copies.resampling import Axis, box, resampled

CELL = 4  # pixels a side
SAMPLE = 30_000  # cells, which are enough to tell what is usual
LEAST_BIN = 400  # among fewer cells, one spot would set what is usual
USUAL = 0.8  # the quantile of the errors that counts as usual
# A cell may have between so many times the usual error: more where much of the frame has nearly
# as much. The frame is cut into parts, so many a side, and as many of the worst are set aside.
LIMITS, STANDS_OUT, PARTS = (1.9, 3.6), 1.8, 8
# Errors that are never unusual. The first two hold for JPEG, and are doubled for a codec.
PEAK_FLOOR, PATCH_FLOOR, COLOUR_FLOOR = 1.5, 0.5, 1.5
MISFIT = 0.012  # the share of a cell's detail that the model of the resizer may miss
RINGING = 0.12  # the same for colour, for which no kernel is fitted
CLIPPED = 0.04  # of the mean step: cut off at black or white, pixels no longer keep to the steps
BLANK = 0.2  # a cell with less detail is one colour, and shows no noise
CALM = 0.12  # the share of the frame in which noise is measured
# The novelty that saving can add, in a JPEG and in a codec, and the share of a codec's detail.
NOISE, CODEC_NOISE, CODEC_SHARE = 0.32, 4.5, 0.36
PAPER = 8  # on a page or a screen, most cells are this near one grey, and the rest has such edges


class Changes:
    """Each figure is worked out when it is first asked for."""

    def __init__(self, prediction: Prediction) -> None:
        self._prediction, self._copy = prediction, prediction.copy
        copy, self._expected = prediction.copy, prediction.whole()
        missed = cv2.subtract(copy.luma, self._expected, dtype=cv2.CV_32F)
        if prediction.resized:
            missed[[0, -1]] = missed[:, [0, -1]] = 0  # each program invents what lies beyond
        self._detail = _detail(self._expected)
        self._power = _cells(self._detail**2)
        self._leeway = MISFIT * prediction.resized * _strength(self._power, 3)
        if copy.jpeg:
            missed = blocks.beyond_steps(missed, copy.steps, copy.grid)
        if copy.jpeg and not self.printed:
            # The steps also fail in the blocks that the frame's edge cuts.
            loose = cv2.bitwise_not(cv2.inRange(copy.pixels, (1, 1, 1), (254, 254, 254)))
            for start, lines in zip(copy.grid, (loose, loose.T), strict=True):
                lines[:start] = lines[len(lines) - (len(lines) - start) % blocks.SIDE :] = 1
            clipped = _worst(loose, 4 * CELL) > 0
            self._leeway += clipped * np.float32(CLIPPED * copy.steps.mean())
        self._missed, self._shift = missed, _cells(missed)

    @cached_property
    def peak(self) -> np.ndarray:
        """Each cell's worst pixel, after a blur that a stroke survives and a stray pixel not."""
        return _worst(np.abs(cv2.GaussianBlur(self._missed, (3, 3), 0.6)), CELL)

    @cached_property
    def spots(self) -> np.ndarray:
        """For each cell, its worst error as a multiple of what a copy may have.

        An encoder's rare errors lie all over the frame, and a change lies in one place. So the
        limit follows the worst errors of the other parts, within bounds.
        """
        worst = np.zeros_like(self._power)
        for error, busy, floor in self._errors():
            times = error / (floor + _usual(error, busy))
            cuts = [np.arange(PARTS) * length // PARTS for length in times.shape]
            parts = np.maximum.reduceat(np.maximum.reduceat(times, cuts[1], 1), cuts[0])
            limit = np.clip(STANDS_OUT * np.sort(parts, axis=None)[-PARTS], *LIMITS)
            np.maximum(worst, times / (LIMITS[0] if self.printed else limit), out=worst)
        return worst

    def _errors(self) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray | float]]:
        """Each kind of error, with how busy the cells are for it, and its floor."""
        near, wide = _strength(self._power, 3), _strength(self._power, 5)
        times = 2 if self._copy.codec else 1.7 if self._prediction.resized else 1
        floor = (2 if self._copy.codec else times**0.5) * PEAK_FLOOR + 2 * self._leeway
        if self._copy.codec:  # which drops lone specks altogether
            kept = _strength(_cells(_detail(self._copy.luma.astype(np.float32)) ** 2), 3)
            floor += np.clip(2 * (near - kept) - PEAK_FLOOR, 0, 2 * floor)
        yield self.peak, near, floor
        floor = times * PATCH_FLOOR + self._leeway / 2
        yield np.abs(_around(self._shift, 3)), near, floor
        # A blur or a sharpening is an error that follows the detail.
        along = _around(_cells(self._missed * self._detail), 5)
        yield np.abs(along) / (wide + 1), wide, floor * 0.7
        shift, colours = self._colours
        busy = _strength(_squared(_detail(colours)), 5)
        least = COLOUR_FLOOR + CLIPPED * float(self._copy.steps.mean())
        ringing = RINGING * self._prediction.resized * busy
        yield np.sqrt(_squared(_around(shift, 3))), busy, least + ringing
        yield np.sqrt(_squared(shift)), busy, 2.5 * least + 2 * ringing

    @property
    def colour_peak(self) -> float:
        """The worst error of colour where luma shows nothing, as in an orange stamp on grey."""
        return float((np.sqrt(_squared(self._colours[0])) - _strength(self._power, 3)).max())

    @cached_property
    def _colours(self) -> tuple[np.ndarray, np.ndarray]:
        """For each cell, what the copy adds to the source's Cr and Cb, and those."""
        axes = [Axis(start / 2, spacing * CELL / 2) for start, spacing in self._prediction.axes]
        cells = [np.arange(length) for length in self._power.shape]
        planes = self._prediction.source.colours
        expected = cv2.merge([resampled(plane, axes, cells, box) for plane in planes])
        found = cv2.merge([_cells(p.astype(np.float32), CELL // 2) for p in self._copy.colours])
        return found - expected, expected

    @cached_property
    def _grey(self) -> np.ndarray:
        return _cells(self._expected)

    @cached_property
    def tint(self) -> float:
        """The part of the shifts that follows from tone and colour, as a filter's does."""
        shifts, values = (
            np.column_stack([_cells(plane, 4).ravel() for plane in (luma, *cv2.split(chroma))])
            for luma, chroma in zip((self._shift, self._grey), self._colours, strict=True)
        )
        values = values / 128 - 1
        terms = np.column_stack([np.ones(len(values)), values, values[:, 0] ** 2])
        limit = 2 * np.quantile(np.abs(shifts), USUAL) + 1  # or one caption would make a tint
        weights = np.linalg.lstsq(terms, shifts.clip(-limit, limit), rcond=None)[0]
        return blocks.rms(np.linalg.norm(terms @ weights, axis=1))

    @cached_property
    def calm(self) -> blocks.Spectra:
        """The calmest blocks that are not blank. What they hold is mostly the sensor's noise."""
        (top, left), side = self._copy.grid, blocks.SIDE
        rows, columns = np.subtract(self._copy.shape, (top, left)) // side
        busy = _strength(self._power, 5)[top // CELL :: 2, left // CELL :: 2][:rows, :columns]
        marked = np.flatnonzero(busy > BLANK)
        calmest = marked[np.argsort(busy.ravel()[marked])][: int(CALM * len(marked)) + 50]
        row, column = np.divmod(calmest[:: len(calmest) // 1500 + 1], max(columns, 1))
        ys, xs = (np.add.outer(n * side, np.arange(side)) for n in (row, column))
        found, expected = (
            blocks.spectra(plane[top + ys[:, :, None], left + xs[:, None]].astype(np.float32))
            for plane in (self._copy.luma, self._expected)
        )
        return blocks.Spectra(found, expected, self._copy.steps).unedited()

    @cached_property
    def noise(self) -> float:
        """The copy's own noise, as a multiple of what saving can add."""
        found, expected = self.calm.found[:, blocks.COARSE], self.calm.expected[:, blocks.COARSE]
        if self._copy.codec:
            own = np.vdot(found - expected, found) / (np.vdot(found, found) + found.size + 1)
            return max(float(own) / CODEC_SHARE, self.calm.novelty / CODEC_NOISE)
        misfit = MISFIT * self._prediction.resized * blocks.rms(expected)
        return self.calm.novelty / float(np.hypot(NOISE, misfit))

    @property
    def foreign_grain(self) -> float:
        """A codec's finest detail in calm blocks that does not follow the source's, as a share of
        that. A codec drops grain or keeps it, but does not replace it."""
        found, expected = (own[:, blocks.DETAIL & ~blocks.COARSE] for own in self.calm[:2])
        if not self._copy.codec or blocks.rms(expected) < 0.8:  # no grain: it adds only its blocks
            return 0
        shared = np.vdot(found, expected) / (found.size * blocks.rms(found) + 1)
        return float((blocks.rms(found) - shared) / (blocks.rms(expected) + 0.5))

    @property
    def blurring(self) -> float:
        """Of the source's lines of print, the worst. One that was found several times, as by the
        gaps between its strokes, counts by its clearest reading."""
        lines = self._prediction.source.lines
        read = [(line, line.blurring(self._copy.luma, self._expected)) for line in lines]
        return max((min(n for own, n in read if own.covers(line)) for line in lines), default=0)

    @cached_property
    def printed(self) -> bool:
        """It is a page or a screen, whose siblings are equal but for a few marks."""
        plain = np.abs(self._grey - np.median(self._grey)) < PAPER
        marks = np.sqrt(self._power[~plain])
        return bool(0 < marks.size < plain.size / 2 and np.quantile(marks, 0.25) > PAPER)


def _usual(error: np.ndarray, busy: np.ndarray) -> np.ndarray:
    """For each cell, the usual error of those about as busy. Busy cells are rare, so each bin
    takes half of the cells that are left."""
    stride = error.size // SAMPLE | 1
    order = np.argsort(busy.ravel()[::stride]) * stride
    errors, levels = error.ravel()[order], busy.ravel()[order]
    left = [len(order) >> half for half in range(1, 20) if len(order) >> half >= LEAST_BIN]
    bins = list(pairwise([0, *(len(order) - count for count in left), len(order)]))
    middles = [levels[(start + end) // 2] for start, end in bins]
    usual = [np.sort(errors[start:end])[round(USUAL * (end - start - 1))] for start, end in bins]
    beyond = np.sqrt(np.maximum(busy / max(middles[-1], 1), 1))
    return np.interp(busy, middles, usual).astype(np.float32) * beyond


def _detail(plane: np.ndarray) -> np.ndarray:
    return plane - cv2.blur(plane, (5, 5))


def _cells(plane: np.ndarray, side: int = CELL) -> np.ndarray:
    whole = blocks.padded(plane, side=side)
    return cv2.resize(whole, None, fx=1 / side, fy=1 / side, interpolation=cv2.INTER_AREA)


def _worst(plane: np.ndarray, side: int) -> np.ndarray:
    """For each cell, the maximum of the square of `side` pixels around it."""
    corner = (side - CELL) // 2
    return cv2.dilate(plane, np.ones((side, side)), anchor=(corner, corner))[::CELL, ::CELL].copy()


def _around(cells: np.ndarray, side: int) -> np.ndarray:
    return cv2.blur(cells, (side, side))


def _strength(power: np.ndarray, side: int) -> np.ndarray:
    return np.sqrt(np.abs(_around(power, side)))


def _squared(pairs: np.ndarray) -> np.ndarray:
    return pairs[..., 0] ** 2 + pairs[..., 1] ** 2
