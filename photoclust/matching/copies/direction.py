"""Which of two near-identical pictures was made from the other, by the traces that it left."""

import io
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from PIL import Image

from photoclust.matching.copies import blocks
from photoclust.matching.copies.changes import NOISE, Changes
from photoclust.matching.copies.pictures import CodedPicture, as_stored
from photoclust.matching.copies.prediction import Prediction

COARSE_STEP = 3  # finer steps drown in the rounding of pixels
# Rounding spreads the errors evenly over a step, so half of them lie in its outer half, and a
# quarter in its middle quarter. No bell-shaped error puts more than 0.32 in the outer half.
TELLING, DRAWN = 0.37, 0.6
STRAY = 0.025  # the share of the coefficients that may exceed the steps by accident
FEW = 30  # coefficients that tell nothing are counted in, so that a handful cannot decide
# Detail too fine for the smaller picture, as a share of the finest that fits. An enlargement has
# less than the first; a photo seldom has less than the second.
CLIFF, SLOPE = 0.125, 0.22
# How many times more the smaller picture misses of the larger than the larger of the smaller.
EVEN, UNEVEN = 1.3, 1.55


@dataclass(frozen=True, eq=False)
class Claim:
    """That `copy` was made from `source`. Each figure is worked out when it is first asked for."""

    source: CodedPicture
    copy: CodedPicture

    @cached_property
    def prediction(self) -> Prediction:
        return Prediction(self.source, self.copy)

    @cached_property
    def changes(self) -> Changes:
        return Changes(self.prediction)

    @cached_property
    def _offsets(self) -> np.ndarray:
        """In steps, how much stronger than predicted a JPEG's coefficients are."""
        found, expected, steps = self.prediction.sample
        coded = (np.abs(found) > steps / 2) & (steps >= COARSE_STEP) & blocks.DETAIL
        return ((found - expected) * np.sign(found) / np.maximum(steps, 1))[coded]

    def share(self, low: float, high: float) -> float:
        """Of a JPEG's coefficients, those that the prediction misses by so many steps."""
        off = np.abs(self._offsets)
        return float(((low <= off) & (off <= high)).sum() / (off.size + FEW))

    @property
    def rounded(self) -> bool:
        """The copy is the prediction rounded to its steps, up and down, so it came second."""
        both_ways = bool(self._offsets.size and np.quantile(self._offsets, 0.08) < -1 / 4)
        return self.share(1 / 4, 0.51) > TELLING and both_ways

    @property
    def inherited(self) -> bool:
        """The prediction already lies on the copy's steps, so the copy came first."""
        return self.share(0, 1 / 8) > TELLING

    @property
    def drawn(self) -> bool:
        """A weak form of `inherited`: the errors gather at zero, yet some exceed the steps."""
        near, outer = self.share(0, 1 / 8), max(self.share(1 / 4, 0.51), 1 / 4)
        return near > (DRAWN if self.share(0.6, np.inf) > STRAY else 1) * outer

    @property
    def misfit(self) -> float:
        return float(self.prediction.sample.excess.mean())

    @property
    def novelty(self) -> float:
        return self.prediction.sample.novelty


def likelier(onward: Claim, back: Claim) -> tuple[Claim, bool]:
    """The true one of two opposite claims, and whether that is certain.

    The source of `onward` is the one that can hold more, and wins if nothing tells.
    """
    large, small = onward.source, onward.copy
    if abs(large.shape[0] - small.shape[0]) <= 2:
        return _of_one_size(onward, back)
    claim, certain = _of_two_sizes(onward, back)
    # The smaller has the size that its EXIF gives. The larger gives that size too, or is a
    # conversion that gives none. Tags can be wrong, so they alone prove nothing.
    stale = large.exposed == small.area or (large.codec and not large.exposed)
    if small.exposed == small.area and stale:
        return back, certain and claim is back
    return claim, certain


def _of_two_sizes(down: Claim, up: Claim) -> tuple[Claim, bool]:
    if down.inherited:
        return up, True
    if down.rounded and down.changes.noise <= 1:
        return down, True
    if up.rounded or up.inherited:
        return down if up.inherited else up, True
    # The steps do not tell. Does the larger picture have detail of its own?
    finest = np.clip(blocks.SIDE * up.prediction.axes[0].spacing, 2, blocks.SIDE - 1)
    octave = (finest / 2 <= blocks.FREQUENCY) & (finest > blocks.FREQUENCY)
    above = (finest <= blocks.FREQUENCY) & (1.5 * finest + 1 > blocks.FREQUENCY)
    (large, enlarged, _), (small, reduced, _) = up.prediction.sample, down.prediction.sample
    fitting = blocks.rms(large[:, octave])
    if fitting < NOISE:
        return down, False  # a blank picture tells nothing
    fall = blocks.rms((large - enlarged)[:, above]) / fitting
    uneven = blocks.rms(large - enlarged) / (blocks.rms(small - reduced) + 0.01)
    far_beyond_steps = 3 * up.share(0, 0.51) < up.share(0.51, np.inf)
    if fall > CLIFF and far_beyond_steps:
        return down, True
    within_steps = up.share(0, np.inf) > 1 / 2 and not far_beyond_steps
    if within_steps and down.drawn and down.prediction.gain < 1.15:  # sharpening draws too
        return up, fall < 2 * CLIFF and uneven < EVEN
    if fall > SLOPE and up.copy.jpeg:  # as an enlargement, it would have been `rounded`
        return down, not down.drawn and (down.copy.codec or not within_steps)
    if fall < CLIFF:
        return up, not far_beyond_steps
    if down.drawn and not up.copy.jpeg and uneven < 2 * EVEN:
        return up, fall < 2 * CLIFF and uneven < EVEN
    if uneven > UNEVEN:
        return down, not within_steps
    if down.copy.codec:
        return down, fall > SLOPE and uneven > EVEN
    if down.changes.noise > 1:  # the smaller one holds something that the larger has lost
        return (up, fall < 2 * CLIFF) if uneven < EVEN or fall < SLOPE else (down, False)
    return down, fall > SLOPE and not within_steps


def _of_one_size(onward: Claim, back: Claim) -> tuple[Claim, bool]:
    if onward.copy.codec and onward.source.codec:
        # Compression drops weak detail.
        found, expected, _ = onward.changes.calm
        kept = (blocks.rms(found[:, 1:]) + 0.1) / (blocks.rms(expected[:, 1:]) + 0.1)
        return onward if kept <= 1 else back, not 0.9 < kept < 1 / 0.9
    if onward.copy.codec:
        if back.inherited or back.novelty > NOISE:
            return onward, True
        # No codec comes within the steps of a given file by chance.
        if back.rounded or blocks.rms(back.prediction.sample.excess) < NOISE / 2:
            return back, True
        return onward, back.drawn or onward.source.lossless
    if onward.source.lossless:
        return back if onward.inherited else onward, not onward.copy.lossless
    if not onward.prediction.resized:
        ours, theirs = _left_by_saving(onward), _left_by_saving(back)
        if max(ours, theirs) > 5 * min(ours, theirs):
            return onward if ours < theirs else back, True
    claim, other = sorted((onward, back), key=lambda claim: claim.misfit)
    stray, novelty = claim.share(0.6, np.inf), other.novelty
    if other.misfit > 2 * claim.misfit + STRAY or novelty > 2 * claim.novelty + NOISE / 2:
        # The source holds more than the copy: detail, or else grain that was added later.
        finer = 2 * claim.source.steps.sum() < claim.copy.steps.sum()
        grain = stray > (STRAY if finer else 4 * STRAY) or claim.share(0, 1 / 8) > DRAWN
        if grain and claim.drawn:
            return other, False
        return claim, stray <= STRAY or novelty > NOISE / 2
    if onward.inherited != back.inherited:
        return back if onward.inherited else onward, True
    if onward.prediction.resized:
        return onward, True
    claim = back if back.rounded and not onward.rounded else onward
    return claim, onward.rounded != back.rounded and claim.share(0.6, np.inf) < STRAY


def _left_by_saving(claim: Claim) -> float:
    """How far the middle of a JPEG is from that of its source saved with the same tables."""
    coding, buffer = claim.copy.jpeg, io.BytesIO()
    assert coding
    source, copy = (as_stored(p.pixels, claim.copy.orientation) for p in (claim.source, claim.copy))
    top, left = (max(length - 768, 0) // 32 * 16 for length in copy.shape[:2])
    middle = np.s_[top : top + 768, left : left + 768]
    options = {"qtables": list(map(list, coding.tables[:3])), "subsampling": coding.subsampling}
    Image.fromarray(source[middle]).save(buffer, "JPEG", **options)
    return cv2.norm(np.asarray(Image.open(buffer, formats=["JPEG"])), copy[middle], cv2.NORM_L1)
