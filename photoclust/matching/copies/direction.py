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

# Log odds for each unit of each trace, by logistic regression on copies of known descent
WEIGHTS = np.array([29.5, -5.9, -3.8, 5.8, -1.9, -3.8, -7.2])
CERTAIN = 2  # log odds
SLACK, ASTRAY = 0.12, 0.4  # shares of the coefficients: that may mislead, and that cannot
COARSE_STEP = 3  # finer steps drown in the rounding of pixels
FEW = 30  # coefficients that tell nothing are counted in, so that a handful cannot decide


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
    def misfit(self) -> float:
        return float(self.prediction.sample.excess.mean())

    @cached_property
    def _coded(self) -> np.ndarray:
        """For each coefficient that a JPEG keeps: its strength, its error and its step."""
        found, expected, steps = self.prediction.sample
        kept = (np.abs(found) > steps / 2) & (steps > 0) & blocks.DETAIL
        return np.abs([found[kept], (found - expected)[kept], np.tile(steps, (len(kept), 1))[kept]])

    @cached_property
    def stray(self) -> float:
        _, missed, steps = self._coded
        return float((missed > np.maximum(0.6 * steps, COARSE_STEP / 2)).sum() / (steps.size + FEW))

    @property
    def could_be_grain(self) -> bool:
        """The source holds more than rounding loses. That was added later, unless the copy went
        through coarser steps before, which leaves few coefficients of one step."""
        strengths, _, steps = self._coded
        combed = np.bincount(np.rint(strengths / steps).astype(int), minlength=1).argmax() > 1
        slack = SLACK if self.rounded > 0 else SLACK / 3  # a source on the steps is suspect
        return not (
            self.prediction.resized or self.stray < slack or (combed and self.stray > ASTRAY)
        )

    @cached_property
    def rounded(self) -> float:
        """Rounding spreads the errors evenly over a step. If the prediction already lies on the
        steps, they gather in its middle instead, and this is negative: the copy came first."""
        _, missed, steps = self._coded
        off = (missed / steps)[steps >= COARSE_STEP]
        return (((off >= 1 / 4) & (off <= 0.51)).sum() - (off <= 1 / 8).sum()) / (off.size + FEW)

    @property
    def is_plain(self) -> bool:
        """A reduced JPEG that came second beyond doubt, however the source is coded."""
        return self.copy.area < self.source.area and self.stray < SLACK < self.rounded / 1.4

    def traces(self) -> np.ndarray:
        copy, novelty = self.copy, self.prediction.sample.novelty
        # A codec has no steps to stray from, and is always novel: this makes up for that. Where it
        # is exact after all, it came first, as does a lossless file that is not.
        loose = float(copy.codec)
        if not (copy.jpeg or self.prediction.resized):
            loose = 2 * min(loose * novelty / NOISE, 1) - 1
        novel = np.log(novelty + 0.1)
        twins = copy.jpeg and self.source.jpeg and not self.prediction.resized
        again = (self._resaved(), np.log(self.misfit + 0.01)) if twins else (0, 0)
        return np.array([self.rounded, self.stray, novel, loose, self._finer(), *again])

    def _finer(self) -> float:
        """The detail that is too fine for the source, against the finest that fits. An enlargement
        has less than a fifth, and a photo seldom has."""
        if self.copy.shape[0] <= self.source.shape[0] + 2:
            return 0
        found, expected, _ = self.prediction.sample
        ends = blocks.FREQUENCY / np.clip(blocks.SIDE * self.prediction.axes[0].spacing, 2, 7)
        beyond = blocks.rms((found - expected)[:, (ends >= 1) & (ends < 1.8)])
        fitting = blocks.rms(found[:, (ends >= 1 / 2) & (ends < 1)])
        return float(np.log(5 * (beyond + 0.02) / (fitting + 0.1) + 0.05))

    def _resaved(self) -> float:
        """How far the middle of a JPEG is from that of a JPEG source saved with the same tables."""
        coding, buffer = self.copy.jpeg, io.BytesIO()
        assert coding
        # As much is cut from each side, in whole blocks, so the grid stays however it is turned.
        top, left = (max(length - 512, 0) // 32 * 16 for length in self.copy.shape)
        middle, turn = np.s_[top : -top or None, left : -left or None], self.copy.orientation
        source, copy = (as_stored(p.pixels[middle], turn) for p in (self.source, self.copy))
        options = {"qtables": list(map(list, coding.tables[:3])), "subsampling": coding.subsampling}
        Image.fromarray(source).save(buffer, "JPEG", **options)
        missed = cv2.absdiff(np.asarray(Image.open(buffer, formats=["JPEG"])), copy)
        parts = cv2.resize(missed.astype(np.float32), (5, 5), interpolation=cv2.INTER_AREA)
        return float(np.log(np.median(parts) + 0.002))  # an edit of one part does not count


def likelier(onward: Claim, back: Claim) -> tuple[Claim, bool]:
    """The true one of two opposite claims, and whether that is certain.

    The source of `onward` is the one that can hold more, and wins if nothing tells.
    """
    large, small = onward.source, onward.copy
    if onward.is_plain:
        return onward, True
    odds = float(WEIGHTS @ (onward.traces() - back.traces()))
    # The smaller has the size that its EXIF gives. The larger gives that size too, or is a
    # conversion that gives none. Tags can be wrong, so they alone prove nothing.
    stale = large.exposed == small.area or (large.codec and not large.exposed)
    if small.exposed == small.area < large.area and stale:
        return back, odds < -CERTAIN
    if odds < 0 and back.stray > ASTRAY:  # no JPEG is that far from what it was saved from
        return onward, False
    claim = back if odds < -CERTAIN else onward
    return claim, abs(odds) > CERTAIN and not claim.could_be_grain
