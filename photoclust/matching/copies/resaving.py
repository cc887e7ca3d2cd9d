"""Saving one picture the way another was saved: same size, same filter, same JPEG tables.

The way is worked out on a few tiles and then holds for the whole frame. Nothing is fitted
locally, so no local change can be absorbed.
"""

import io
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from photoclust.files.decoding import JpegCoding
from photoclust.matching.copies import blocks
from photoclust.matching.copies.resampling import (
    ADJUSTMENT_LIMITS,
    FILTERS,
    SHARPENINGS,
    Box,
    adjustments,
    gather,
)

TILE = 48  # whole JPEG blocks, whatever the chroma subsampling
TILES = 12
CLOSE_ENOUGH = 0.08  # grey levels: about what rounding leaves
# No other filter is tried once one leaves little in grey, and gives nearly all pixels in colour.
CLOSE_FILTER, SAME_PIXELS = 0.3, 0.99
# A picture is no enlargement if enlarging leaves this many grey levels of its tiles unexplained.
OWN_DETAIL = 2.5
LEAST_ADJUSTED = 80 * 80  # pixels: in a smaller picture, a fitted filter could absorb a spot
EARLIER_QUALITIES = range(40, 99)
# An earlier save is believed only if it explains nearly all that was left unexplained.
EARLIER_SAVE_LEAVES = 0.25
# Encoders such as MozJPEG often round towards zero, by up to about a whole step, to save bits.
THRIFTY_STEPS = 1.9

# The pixels of each EXIF orientation, turned back to how the file stores them.
_AS_STORED: dict[int, Callable[[np.ndarray], np.ndarray]] = {
    2: lambda pixels: cv2.flip(pixels, 1),
    3: lambda pixels: cv2.flip(pixels, -1),
    4: lambda pixels: cv2.flip(pixels, 0),
    5: cv2.transpose,
    6: lambda pixels: cv2.rotate(pixels, cv2.ROTATE_90_COUNTERCLOCKWISE),
    7: lambda pixels: cv2.flip(cv2.transpose(pixels), -1),
    8: lambda pixels: cv2.rotate(pixels, cv2.ROTATE_90_CLOCKWISE),
}


@dataclass(frozen=True, slots=True, eq=False)
class CodedPicture:
    """A picture at full size, and how its file codes it."""

    pixels: np.ndarray  # uint8, height × width × 3, upright
    format: str
    jpeg: JpegCoding | None = None
    lossless: bool = False
    orientation: int = 1

    @property
    def area(self) -> int:
        return self.pixels.shape[0] * self.pixels.shape[1]

    @property
    def codec(self) -> bool:
        """It is lossy, but not in steps that can be read from the file: WebP, AVIF, HEIC..."""
        return not (self.jpeg or self.lossless)

    @property
    def steps(self) -> np.ndarray:
        """The 64 luma quantiser steps; zeros unless it is a JPEG."""
        return np.array(self.jpeg.tables[0] if self.jpeg else [0] * 64, np.float32)


def as_stored(pixels: np.ndarray, orientation: int) -> np.ndarray:
    turn = _AS_STORED.get(orientation)
    return turn(pixels) if turn else pixels


def through_jpeg(pixels: np.ndarray, **options: object) -> np.ndarray:
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "JPEG", **options)
    return np.asarray(Image.open(buffer, formats=["JPEG"]))


def resaved(pixels: np.ndarray, coding: JpegCoding) -> np.ndarray:
    tables = [list(table) for table in coding.tables[:3]]
    return through_jpeg(pixels, qtables=tables, subsampling=coding.subsampling)


def beyond_steps(difference: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """What rounding each coefficient to its step cannot account for."""
    return np.maximum(np.abs(difference) - steps / 2, 0)


def imitate(source: np.ndarray, copy: CodedPicture) -> tuple[np.ndarray, np.ndarray] | None:
    """What the encoder of `copy` was given, if it came from `source`, and the steps it kept to.

    None if `copy` plainly has more detail than `source`.
    """
    sample, guess = _Sample(copy), source
    resized = source.shape != copy.pixels.shape
    if resized:
        size = copy.pixels.shape[1], copy.pixels.shape[0]
        grey = cv2.cvtColor(source, cv2.COLOR_RGB2GRAY)
        misfits = {}
        for resize in FILTERS:
            misfits[resize] = sample.misfit(resize(grey, size, sample.boxes))
            if source.size < copy.pixels.size and min(misfits.values()) > 3 * OWN_DETAIL:
                return None
            close = misfits[resize] < CLOSE_FILTER
            if close and sample.reproduced_by(resize(source, size, sample.boxes)):
                break
        else:
            resize = min(misfits, key=misfits.__getitem__)
        if source.size < copy.pixels.size and misfits[resize] > OWN_DETAIL:
            return None
        guess = resize(source, size, [(0, 0, *size)])
    tiles = gather(guess, sample.boxes)
    left = sample.misfit(tiles)
    if copy.jpeg:
        left = min(left, sample.misfit(resaved(tiles, copy.jpeg)))
    if left < CLOSE_ENOUGH:
        return guess, sample.steps
    if options := sample.earlier_save(tiles, left):
        return through_jpeg(guess, **options), sample.steps
    if sample.thrifty(tiles, resized):
        sample.steps = sample.steps * THRIFTY_STEPS
    if resized and copy.area >= LEAST_ADJUSTED:
        guess = sample.adjusted(guess, may_soften=not copy.codec)
    return guess, sample.steps


class _Sample:
    """Tiles of a supposed copy, to try guesses on."""

    def __init__(self, copy: CodedPicture) -> None:
        self.boxes, self.steps = _busy_tiles(copy.pixels), copy.steps
        self._tiles, self._coding = gather(copy.pixels, self.boxes), copy.jpeg
        self._spectra = blocks.spectra(blocks.luma(self._tiles))

    def misfit(self, tiles: np.ndarray) -> float:
        return float(blocks.strength(beyond_steps(self._missing(tiles), self.steps)).mean())

    def reproduced_by(self, tiles: np.ndarray) -> bool:
        """Each tile's rim is left out, since a decoder blends in the colour beyond it."""
        again = resaved(tiles, self._coding) if self._coding else tiles
        equal = (again == self._tiles).reshape(len(self.boxes), -1, *tiles.shape[1:])
        inner = equal[:, 1:-1, 1:-1]
        return bool(inner.size and inner.mean() >= SAME_PIXELS)

    def earlier_save(self, tiles: np.ndarray, misfit: float) -> dict[str, int] | None:
        grey = cv2.cvtColor(tiles, cv2.COLOR_RGB2GRAY)
        left, quality = min(
            (self.misfit(through_jpeg(grey, quality=quality)), quality)
            for quality in EARLIER_QUALITIES
        )
        if left > EARLIER_SAVE_LEAVES * misfit:
            return None
        ways = [{"quality": quality, "subsampling": way} for way in (2, 1, 0)]
        return min(ways, key=lambda way: cv2.norm(through_jpeg(tiles, **way), self._tiles))

    def thrifty(self, tiles: np.ndarray, resized: bool) -> bool:
        """Many coefficients are a little smaller than rounding allows, and few much smaller."""
        if not self.steps.all():
            return False
        given, found = (
            (np.abs(spectra) / self.steps)[..., 1:]
            for spectra in (blocks.spectra(blocks.luma(tiles)), self._spectra)
        )
        lost = (given - found)[np.maximum(given, found) > 0.5]
        smaller, larger = (lost > 0.55).sum(), (lost < -0.55).sum()
        return smaller > max(
            0.02 * lost.size, (1.5 if resized else 5) * larger, 4 * (lost > 1).sum()
        )

    def adjusted(self, guess: np.ndarray, *, may_soften: bool) -> np.ndarray:
        """Make up for a filter that is none of the known ones, by least squares."""
        parts = zip(*(adjustments(guess, box) for box in self.boxes), strict=True)
        terms = np.column_stack([blocks.spectra(np.vstack(part)).ravel() for part in parts])
        missing = self._missing(gather(guess, self.boxes)).ravel()
        # Coefficients that were rounded to zero would pull the fit towards a blur.
        kept = (np.abs(self._spectra - missing.reshape(self._spectra.shape)) > self.steps).ravel()
        weights = np.linalg.lstsq(terms[kept], missing[kept], rcond=None)[0]
        weights = weights.clip(-ADJUSTMENT_LIMITS, ADJUSTMENT_LIMITS).astype(np.float32)
        if not may_soften and weights[:SHARPENINGS].sum() < 0:
            weights[:SHARPENINGS] = 0
        whole = adjustments(guess, (0, 0, guess.shape[1], guess.shape[0]))
        change = np.rint(sum(w * term for w, term in zip(weights, whole, strict=True)))
        return (guess + change.astype(np.int16)[..., None]).clip(0, 255).astype(np.uint8)

    def _missing(self, tiles: np.ndarray) -> np.ndarray:
        return self._spectra - blocks.spectra(blocks.luma(tiles))


def _busy_tiles(pixels: np.ndarray) -> list[Box]:
    """The busiest tile in each of several parts of the frame, so that no one spot decides."""
    height, width = pixels.shape[:2]
    rows, columns = height // TILE, width // TILE
    if not rows or not columns:
        return [(0, 0, width, height)]
    green = pixels[: rows * TILE : 2, : columns * TILE, 1]
    edges = cv2.absdiff(green[:, ::2], green[:, 1::2])
    busy = blocks.means(edges, TILE // 2).ravel()
    parts = np.array_split(np.arange(busy.size), min(TILES, busy.size))
    corners = [divmod(int(part[busy[part].argmax()]), columns) for part in parts]
    return [(x * TILE, y * TILE, (x + 1) * TILE, (y + 1) * TILE) for y, x in corners]
