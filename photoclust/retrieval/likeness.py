"""Finding what looks like a thing, by the model's patch codes. It proves nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from photoclust.features.appearance import BITS, Appearances, projected, unit
from photoclust.features.compiled import compiled, popcount
from photoclust.matching.homography import corners
from photoclust.matching.middle import middle_weights
from photoclust.vocabulary.words import Run

# Directions in which the library's patches vary much say little about one thing.
WHITENING, SAMPLE_PICTURES, PRIOR_PATCHES = 0.35, 100, 2000
FINALISTS = 2000  # nearest by the query's signs, which are then scored by its exact values
BEST_PATCHES = 3  # a picture's score is their mean: one alone is often a fluke
SETTING_WEIGHT = 0.12  # of the whole pictures' likeness
# Likeness ends at this cosine of the plain codes, or at this share of the best scores.
LEAST_COSINE, LEAST_SHARE = 0.42, 0.55
OTHER_VIEW_SCORE = 0.8  # the most that a thing scores from another standpoint
# An outline takes in patches down to a share of the best one's score: less where that is faint.
OUTLINE_SHARES = (0.45, 0.65), (0.45, 0.68)
EXPANSIONS, SURE_SCORE = 6, 0.58
WRONG_WEIGHT = 0.5
_ZOOM = 4  # outlines are placed to this fraction of a patch
_BLOCK = 8192  # pictures for a thread at a time
_SIGNS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1) * np.float32(2) - 1


class Look(NamedTuple):
    """What is searched for."""

    whole: np.ndarray  # (WIDTH,) of length 1
    alone: np.ndarray  # the same, of the box cut out
    thing: np.ndarray  # (BITS,) from -1 to 1: the mean code of the thing's patches


class Alike(NamedTuple):
    picture: int
    score: float  # from 0 to about 1
    outline: np.ndarray  # (4, 2) in fractions of the picture's width and height


def mean_code(grids: Sequence[np.ndarray], outline: np.ndarray) -> np.ndarray:
    """From patch tokens at some scales, and an outline in fractions of their width and height."""
    soft_signs = (np.tanh(1.5 * BITS**0.5 * unit(projected(grid))) for grid in grids)
    return np.mean([_mean_within(each, outline) for each in soft_signs], axis=0)


@dataclass(frozen=True, eq=False)
class Looks:
    """The appearances of a library's pictures."""

    stored: Appearances
    live: np.ndarray  # by row: whether it may be found

    def among(self, pictures: np.ndarray) -> "Looks | None":
        """What is ordinary is still told by the whole library."""
        narrowed = Looks(self.stored, self.live & np.isin(self.stored.pictures, pictures))
        vars(narrowed)["_statistics"] = self._statistics
        return narrowed if narrowed.live.any() else None

    def of_wholes(self, whole: np.ndarray) -> np.ndarray:
        """Each row's cosine with a class token of length 1."""
        return _cosines(self.stored.wholes, whole) * self.live

    def row_of(self, picture: int) -> int | None:
        row = int(np.searchsorted(self.stored.pictures, picture))
        return row if self.stored.pictures[row : row + 1].tolist() == [picture] else None

    def thing_in(self, row: int, look: Look, outline: np.ndarray | None) -> np.ndarray:
        """The mean code within an outline, or else where the picture is most like `look`."""
        if outline is None:
            outline = _outline(self._heat(row, self._direction(look.thing, [], [])))
        return _mean_within(_signs(self.stored.grid(row)), outline)

    def alike(
        self,
        look: Look,
        right: Sequence[np.ndarray],
        wrong: Sequence[np.ndarray],
        top: int,
        run: Run,
    ) -> list[Alike]:
        """Best first, as far as likeness goes. `right` and `wrong` are from `thing_in`."""
        direction = self._direction(look.thing, right, wrong)
        rows, scores = self._ranked(self._finalists(direction, run), direction, look)
        if not len(wrong):  # the surest hits show the thing from other sides
            sure = rows[:EXPANSIONS][scores[:EXPANSIONS] >= SURE_SCORE]
            right = [*right, *(self.thing_in(row, look, None) for row in sure)]
            direction = self._direction(look.thing, right, wrong)
            rows, scores = self._ranked(rows, direction, look)
        rows, scores = rows[:top], scores[:top]
        # Unlike the scores, these do not depend on what else the library holds.
        plain = [_table(unit(thing) / BITS**0.5) for thing in (look.thing, *right)]
        cosines = np.max(
            [_best_patches(self._bytes, self.stored.counts, rows, t) for t in plain], 0
        )
        # The very best is often the query itself, and may be followed by its next frames.
        least = LEAST_SHARE * scores[:2].min(initial=OTHER_VIEW_SCORE)
        kept = (cosines >= LEAST_COSINE) & (scores >= max(least, 0))
        return [
            Alike(
                int(self.stored.pictures[row]), float(score), _outline(self._heat(row, direction))
            )
            for row, score in zip(rows[kept], scores[kept], strict=True)
        ]

    def _ranked(
        self, rows: np.ndarray, direction: np.ndarray, look: Look
    ) -> tuple[np.ndarray, np.ndarray]:
        scores = _best_patches(self._bytes, self.stored.counts, rows, _table(direction))
        scores -= direction @ self._statistics[0]
        scores += SETTING_WEIGHT * _cosines(self.stored.wholes[rows], look.whole)
        order = np.argsort(-scores, kind="stable")
        return rows[order], scores[order] / (1 + SETTING_WEIGHT)

    def _direction(
        self, thing: np.ndarray, right: Sequence[np.ndarray], wrong: Sequence[np.ndarray]
    ) -> np.ndarray:
        """Its product with a centred code is their cosine after whitening (and Rocchio's rule)."""
        mean, whitening = self._statistics
        wanted = unit(unit((np.array([thing, *right]) - mean) @ whitening).mean(axis=0))
        if len(wrong):
            unwanted = unit((np.array(wrong) - mean) @ whitening).mean(axis=0)
            wanted = unit(wanted - WRONG_WEIGHT * unwanted)
        return whitening @ wanted

    def _finalists(self, direction: np.ndarray, run: Run) -> np.ndarray:
        rows = np.flatnonzero(self.live)
        if len(rows) <= FINALISTS:
            return rows
        low, high = np.packbits(direction > 0).view(np.uint64)
        blocks = np.split(rows, range(_BLOCK, len(rows), _BLOCK))
        found = run(lambda block: _nearest(self.stored.codes, block, low, high), blocks)
        return np.sort(rows[np.argpartition(np.concatenate(list(found)), FINALISTS)[:FINALISTS]])

    def _heat(self, row: int, direction: np.ndarray) -> np.ndarray:
        """Each patch's score, against the library's mean patch."""
        return (_signs(self.stored.grid(row)) - self._statistics[0]) @ direction

    @cached_property
    def _bytes(self) -> np.ndarray:
        return self.stored.codes.view(np.uint8)

    @cached_property
    def _statistics(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean code, and the map that partly whitens centred ones to a length of about 1."""
        rows = np.flatnonzero(self.live)[:SAMPLE_PICTURES]  # ids are hashes, so the first are fair
        sample = _signs(self.stored.codes[rows]).reshape(-1, BITS)
        count = len(sample) + PRIOR_PATCHES
        mean = sample.sum(axis=0) / count
        moments = (sample.T @ sample + PRIOR_PATCHES * np.eye(BITS, dtype=np.float32)) / count
        variances, axes = np.linalg.eigh(moments - np.outer(mean, mean))
        gains = variances**-WHITENING
        return mean, (axes * gains / np.sqrt(variances @ gains**2)) @ axes.T


def _signs(codes: np.ndarray) -> np.ndarray:
    return np.unpackbits(codes.view(np.uint8), axis=-1) * np.float32(2) - 1


def _table(direction: np.ndarray) -> np.ndarray:
    """(bytes of a code, 256): what each value of each byte adds to a product with `direction`."""
    return (direction.reshape(-1, 8) @ _SIGNS.T).astype(np.float32)


def _mean_within(values: np.ndarray, outline: np.ndarray) -> np.ndarray:
    rows, columns = values.shape[:2]
    centres = (np.indices((columns, rows)).T.reshape(-1, 2) + 0.5) / (columns, rows)
    reach = np.maximum(np.ptp(outline, axis=0), (1 / columns, 1 / rows))
    box = corners(reach) + outline.mean(axis=0).clip(0, 1) - reach / 2
    weights = middle_weights(box, centres)
    return (weights @ values.reshape(len(centres), -1) / weights.sum()).astype(np.float32)


def _outline(heat: np.ndarray) -> np.ndarray:
    """Round the patches that join the best spot and are nearly as good."""
    smooth = cv2.resize(heat, None, fx=_ZOOM, fy=_ZOOM)
    spot = cv2.GaussianBlur(smooth, (0, 0), 0.6 * _ZOOM).argmax()
    best = smooth.flat[spot]
    near = smooth >= best - (1 - np.interp(best, *OUTLINE_SHARES)) * abs(best)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(near.astype(np.uint8))
    left, top, width, height, _ = boxes[labels.flat[spot]]
    return (corners((width, height)) + np.array([left, top])) / smooth.shape[::-1]


@compiled
def _nearest(codes: np.ndarray, rows: np.ndarray, low: np.uint64, high: np.uint64) -> np.ndarray:
    """The fewest bits by which a patch of each row differs from a code."""
    nearest = np.empty(len(rows), np.int64)
    for place in range(len(rows)):
        words, least = codes[rows[place]].ravel(), BITS
        for patch in range(len(words) // 2):
            least = min(
                least, popcount(words[2 * patch] ^ low) + popcount(words[2 * patch + 1] ^ high)
            )
        nearest[place] = least
    return nearest


@compiled
def _best_patches(
    codes: np.ndarray, counts: np.ndarray, rows: np.ndarray, table: np.ndarray
) -> np.ndarray:
    scores, best = np.empty(len(rows), np.float32), np.empty(BEST_PATCHES, np.float32)
    for place, row in enumerate(rows):
        best[:] = -np.inf
        for patch in range(counts[row]):
            score = np.float32(0)
            for byte in range(BITS // 8):
                score += table[byte, codes[row, patch, byte]]
            if score > best[0]:
                best[0] = score
                best.sort()
        scores[place] = best.mean()
    return scores


@compiled
def _cosines(wholes: np.ndarray, whole: np.ndarray) -> np.ndarray:
    levels = np.rint(whole * np.float32(10_000)).astype(np.int16)  # integer sums use vector units
    cosines = np.empty(len(wholes), np.float32)
    for row in range(len(wholes)):
        product, square = np.int32(0), np.int32(0)
        for column in range(len(levels)):
            value = np.int32(wholes[row, column])
            product = np.int32(product + np.int32(value * np.int32(levels[column])))
            square = np.int32(square + np.int32(value * value))
        cosines[row] = product / (10_000 * np.sqrt(square))
    return cosines
