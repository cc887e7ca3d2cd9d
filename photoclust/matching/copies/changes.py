"""Looking for a change: a place, a tone or a noise that the prediction does not account for.

No encoder is imitated. The error around each cell is judged against that of equally busy cells of
the same pair, which show what the encoder usually leaves. Errors are in grey levels, and each
figure is a multiple of what a copy may have.
"""

from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from photoclust.matching.copies import blocks
from photoclust.matching.copies.blocks import halved
from photoclust.matching.copies.prediction import Prediction
from photoclust.matching.copies.resampling import Axis, box, resampled

CELL = 4  # pixels a side
STRIP = 128  # rows that are worked on at once, so that they stay in the processor's cache
USUAL = 0.8  # the quantile of the errors that counts as usual
COARSEST = 6  # an encoder whose usual error is greater could hide a changed digit
ERROR, LOSS, COLOUR = 1.25, 1.6, 1.7  # times the usual error, and a floor, that a copy may have
MISFIT = 0.012  # the share of a cell's detail that the model of the resizer may miss
CLIPPED = 0.03  # of the mean step: cut off at black or white, pixels no longer keep to the steps
TINT = 1.05
NOISE = 0.32  # the novelty that saving as a JPEG can add
# A codec's calm blocks: the share of their detail that may be their own, and how far their means
# may stray, in DCT units, if they are also this novel.
OWN_SHARE, STRAY_MEANS, CODEC_NOISE = 0.28, 4, 1.7
PAPER = 8  # on a page or a screen, most cells are this near one grey, and the rest has such edges


class Changes:
    """Each figure is worked out when it is first asked for."""

    def __init__(self, prediction: Prediction) -> None:
        self._prediction, self._copy = prediction, prediction.copy
        self.expected = prediction.whole()
        strips = [self._strip(top) for top in range(0, len(self.expected), STRIP)]
        self._grey, self._shift, self._power, self._error, self._loss = np.hstack(strips)
        self._near, self._wide = _strength(self._power, 3), _strength(self._power, 5)

    def _strip(self, top: int) -> np.ndarray:
        """Five means for each cell. A block above and below is read along, and left out."""
        above = min(top, blocks.SIDE)
        rows, copy = slice(top - above, top + STRIP + blocks.SIDE), self._copy
        expected = self.expected[rows].astype(np.float32, copy=False)
        missed = cv2.subtract(copy.luma[rows], expected, dtype=cv2.CV_32F)
        if self._prediction.resized:
            missed[[0, -1]] = missed[:, [0, -1]] = 0  # each program invents what lies beyond
        if copy.jpeg:
            missed = blocks.beyond_steps(missed, copy.steps, copy.grid)
        # A stroke survives this blur and a stray pixel does not.
        smooth, detail = cv2.GaussianBlur(missed, (3, 3), 0.6), _detail(expected)
        planes = expected, missed, detail * detail, smooth * smooth, missed * detail
        return np.array([_cells(plane)[above // CELL :][: STRIP // CELL] for plane in planes])

    @cached_property
    def spots(self) -> np.ndarray:
        """For each cell, the worst of its error, its lost or gained detail, and its colour."""
        copy, resized, step = self._copy, self._prediction.resized, float(self._copy.steps.mean())
        misfit = MISFIT * resized * self._near
        floor = misfit + (1 if resized or copy.codec else min(0.4 + CLIPPED * step / 2, 1))
        if copy.jpeg and not self.printed:
            floor += self._loose() * (CLIPPED * (step + 4) + 3 * misfit)
        shift, colours = self._colours
        ringing = 0 if copy.codec else _strength(_squared(_detail(colours)), 5) / 20
        tinge = 2.25 + 2 * CLIPPED * step + ringing
        tests = (
            (_strength(self._error, 3), self._near, floor, ERROR),
            (np.abs(cv2.blur(self._loss, (5, 5))) / (self._wide + 1), self._wide, floor, LOSS),
            (_strength(_squared(shift), 2), self._near, tinge, COLOUR),
        )
        worst = np.zeros(floor.size, np.float32)
        for error, busy, least, limit in tests:
            at = np.flatnonzero(error > least)
            allowed = np.broadcast_to(least, error.shape).flat[at] + _usual(error, busy, at)
            worst[at] = np.maximum(worst[at], error.take(at) / allowed / limit)
        # Among more cells the worst is worse by chance. On a page any of them could be a digit.
        return worst if self.printed else worst / max(worst.size / 30_000, 1) ** 0.07

    def _loose(self) -> np.ndarray:
        """The cells near a clipped pixel, or in a block that the frame's edge cuts."""
        loose = cv2.bitwise_not(cv2.inRange(self._copy.pixels, (1, 1, 1), (254, 254, 254)))
        for start, lines in zip(self._copy.grid, (loose, loose.T), strict=True):
            lines[:start] = lines[len(lines) - (len(lines) - start) % blocks.SIDE :] = 255
        return cv2.dilate(_cells(loose), np.ones((5, 5))) > 0

    @cached_property
    def _colours(self) -> tuple[np.ndarray, np.ndarray]:
        """For each cell, what the copy adds to the source's Cr and Cb, and those."""
        axes = [Axis(start / 2, spacing * CELL / 2) for start, spacing in self._prediction.axes]
        cells = [np.arange(length) for length in self._power.shape]
        planes = self._prediction.source.colours
        expected = cv2.merge([resampled(plane, axes, cells, box) for plane in planes])
        found = cv2.merge([halved(plane.astype(np.float32)) for plane in self._copy.colours])
        return found - expected, expected

    @property
    def tint(self) -> float:
        """The part of the shifts that follows from tone and colour, as a filter's does."""
        shifts, values = (
            _cells(cv2.merge([luma, chroma])).reshape(-1, 3)[:: luma.size // 10**5 + 1]
            for luma, chroma in zip((self._shift, self._grey), self._colours, strict=True)
        )
        values = values / 128 - 1
        terms = np.column_stack([np.ones(len(values)), values, values[:, 0] ** 2])
        limit = 2 * np.quantile(np.abs(shifts), USUAL) + 1  # or one caption would make a tint
        weights = np.linalg.lstsq(terms, shifts.clip(-limit, limit), rcond=None)[0]
        # A coarse JPEG rounds the mean of a plain area by up to a sixteenth of its first step.
        allowed = max(TINT, float(self._copy.steps[0]) / 12)
        return blocks.rms(np.linalg.norm(terms @ weights, axis=1)) / allowed

    @cached_property
    def calm(self) -> blocks.Spectra:
        """The calmest eighth of the blocks that are not blank. They hold mostly sensor noise."""
        (top, left), side = self._copy.grid, blocks.SIDE
        rows, columns = np.subtract(self._copy.shape, (top, left)) // side
        busy = self._wide[top // CELL :: 2, left // CELL :: 2][:rows, :columns].ravel()
        marked = np.flatnonzero(busy > 0.2)[:: busy.size // 20_000 + 1]
        calmest = marked[np.argsort(busy[marked])][: len(marked) // 8 + 50]
        ys, xs = (np.add.outer(n * side, np.arange(side)) for n in np.divmod(calmest, columns or 1))
        found, expected = (
            blocks.spectra(plane[top + ys[:, :, None], left + xs[:, None]].astype(np.float32))
            for plane in (self._copy.luma, self.expected)
        )
        return blocks.Spectra(found, expected, self._copy.steps).unedited()

    @cached_property
    def noise(self) -> float:
        """What the copy holds in calm blocks that did not come from the source."""
        found, expected = (own[:, blocks.COARSE] for own in self.calm[:2])
        if not self._copy.codec:
            misfit = MISFIT * self._prediction.resized * blocks.rms(expected)
            return self.calm.novelty / float(np.hypot(NOISE, misfit))
        own = float(np.vdot(found - expected, found) / (np.vdot(found, found) + found.size + 1))
        means = blocks.rms(np.diff(self.calm.found[:, 0] - self.calm.expected[:, 0])) / 2**0.5
        means /= STRAY_MEANS * (1 if self._prediction.resized else 1.15)  # reducing halves noise
        return max(own / OWN_SHARE, min(means, self.calm.novelty / CODEC_NOISE))

    @cached_property
    def printed(self) -> bool:
        """It is a page or a screen, whose siblings are equal but for a few marks."""
        plain = np.abs(self._grey - np.median(self._grey[::CELL, ::CELL])) < PAPER
        return bool(1 / 2 < plain.mean() < 1 and (self._power[~plain] > PAPER**2).mean() > 3 / 4)


def _usual(error: np.ndarray, busy: np.ndarray, at: np.ndarray) -> np.ndarray:
    """For the cells `at`, the usual error of those about as busy. Busy cells are rare, so each bin
    takes half of a sample's cells that are left."""
    stride = error.size // 15_000 | 1
    order = np.argsort(busy.ravel()[::stride]) * stride
    errors, levels = error.take(order), busy.take(order)
    left = [len(order) >> half for half in range(1, (len(order) // 300).bit_length())]
    bins = list(pairwise([0, *(len(order) - count for count in left), len(order)]))
    middles = levels[np.sum(bins, axis=1) // 2]
    usual = [np.sort(errors[start:end])[round(USUAL * (end - start - 1))] for start, end in bins]
    beyond = np.sqrt(np.maximum(busy.take(at) / max(middles[-1], 1), 1))
    return np.minimum(np.interp(busy.take(at), middles, usual) * beyond, COARSEST)


def _detail(plane: np.ndarray) -> np.ndarray:
    return plane - cv2.blur(plane, (5, 5))


def _cells(plane: np.ndarray) -> np.ndarray:
    return halved(halved(plane))


def _strength(power: np.ndarray, side: int) -> np.ndarray:
    return np.sqrt(np.abs(cv2.blur(power, (side, side))))


def _squared(pairs: np.ndarray) -> np.ndarray:
    return pairs[..., 0] ** 2 + pairs[..., 1] ** 2
