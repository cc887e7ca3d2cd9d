"""What one picture predicts of another: one linear model of any resizer.

The model is fitted on a sample and then holds for the whole frame. Nothing is fitted locally, so
no local change can be absorbed.
"""

from collections.abc import Callable

import cv2
import numpy as np

from photoclust.matching.copies import blocks
from photoclust.matching.copies.pictures import CodedPicture
from photoclust.matching.copies.resampling import Axis, Pixels, box, point, resampled, smooth

TILES, TILE = 5, 48  # the sample: so many tiles along each side, of so many pixels
STRONG = 8  # weaker coefficients are often dropped, which would pull the fit towards a blur
EDGE = 6  # grey levels, from which sharpening with a threshold usually acts

_SLOPE = np.array([[1, -8, 0, 8, -1]], np.float32) / 12
# Softening and sharpening of any usual radius are sums of these blurs, down and across.
_ONE, _NEAR, _FAR, _WIDE = (cv2.getGaussianKernel(9, s, cv2.CV_32F) for s in (0.1, 0.7, 1, 1.8))
_BLURS = (_ONE, _NEAR), (_NEAR, _ONE), (_ONE, _FAR), (_FAR, _ONE), (_NEAR, _NEAR), (_WIDE, _WIDE)


class Prediction:
    """The luma of `copy`, if it was made from `source`."""

    def __init__(self, source: CodedPicture, copy: CodedPicture) -> None:
        self.source, self.copy = source, copy
        self.resized = source.shape != copy.shape
        self.axes = [Axis(0, spacing) for spacing in np.divide(source.shape, copy.shape).tolist()]
        sample = _busy_bands(copy)
        self._found = _spectra(_picked(copy.luma, sample))
        plain = self._aligned(sample) if self.resized else _picked(source.luma, sample)
        base = _spectra(plain)
        views = self._views() if self.resized else []
        others = [cv2.sepFilter2D(plain, -1, across, down) for down, across in _BLURS]
        others += [view(sample, plain) for view in views]
        terms = np.array([_spectra(other) - base for other in others])
        # Each view costs a pass over the whole frame, so only those that matter are kept.
        weights, error = self._solve(base, terms)
        kept = np.arange(len(terms)) < len(_BLURS)
        own, left = self._solve(base, terms[kept])
        # How much stronger the copy shows waves of about six pixels of the smaller picture
        wave, kernel = np.cos(np.arange(-4, 5) * min(self.axes[0].spacing, 1)), _kernel(own)
        self.gain = float((kernel.sum(axis=0) + kernel.sum(axis=1)) @ wave) / 2
        if error < 0.9 * left:
            kept |= np.abs(weights) * np.abs(terms).mean(axis=(1, 2)) > error / 8
            own = self._solve(base, terms[kept])[0]
        weights[~kept], weights[kept] = 0, own
        self._kernel = _kernel(weights[: len(_BLURS)])
        self._used = [pair for pair in zip(views, weights[len(_BLURS) :], strict=True) if pair[1]]
        # Saving at the same size filters nothing, so there the kernel only tells the gain.
        expected = base + np.tensordot(weights, terms, 1) if self.resized else base
        spectra = blocks.Spectra(self._found, expected, copy.steps)
        self.sample = spectra if self.resized else spectra.unedited()

    @property
    def overhang(self) -> float:
        """The most that an edge of the frame has moved, in pixels of the smaller picture."""
        start, spacing = np.transpose(self.axes)
        end = start + spacing * self.copy.shape - self.source.shape
        return float((np.abs([start, end]) / np.maximum(spacing, 1)).max())

    def whole(self) -> np.ndarray:
        if not self.resized:
            return self.source.luma
        pixels = [np.arange(length) for length in self.copy.shape]
        plain = resampled(self.source.luma, self.axes, pixels, smooth)
        result = _filtered(plain, self._kernel - sum(w for _, w in self._used) * _ONE * _ONE.T)
        for view, weight in self._used:
            cv2.scaleAdd(view(pixels, plain), float(weight), result, result)
        return result.clip(0, 255, out=result)

    def _views(self) -> list[Callable[[Pixels, np.ndarray], np.ndarray]]:
        """What no kernel makes of a smooth resize: aliasing, averaging light instead of grey
        levels, and sharpening that spares the grain."""
        luma, axes = self.source.luma, self.axes
        return [
            lambda pixels, _: resampled(luma, axes, pixels, point),
            lambda pixels, _: resampled(luma, axes, pixels, box),
            lambda pixels, _: resampled(luma, axes, pixels, smooth, power=2),
            lambda _, plain: _with_sharper_edges(plain),
        ]

    def _aligned(self, sample: Pixels) -> np.ndarray:
        """Programs disagree by a pixel or so on where the frame ends. Gauss-Newton finds it."""
        rows, columns = (
            (pixels / length - 0.5).astype(np.float32)
            for pixels, length in zip(sample, self.copy.shape, strict=True)
        )
        plain = resampled(self.source.luma, self.axes, sample, smooth)
        for _ in range(5):
            down, across = _filtered(plain, _SLOPE.T), _filtered(plain, _SLOPE)
            softer = cv2.sepFilter2D(plain, -1, _WIDE, _WIDE) - plain
            terms = down, down * rows[:, None], across, across * columns, softer
            weights, _ = self._solve(_spectra(plain), np.array([_spectra(term) for term in terms]))
            if np.abs(weights[:4]).max() < 0.03:  # pixels
                break
            self.axes = [
                Axis(start + (shift - stretch / 2) * spacing, spacing * (1 + stretch / length))
                for (start, spacing), (shift, stretch), length in zip(
                    self.axes, weights[:4].reshape(2, 2).tolist(), self.copy.shape, strict=True
                )
            ]
            plain = resampled(self.source.luma, self.axes, sample, smooth)
        return plain

    def _solve(self, base: np.ndarray, terms: np.ndarray) -> tuple[np.ndarray, float]:
        """The terms' weights by robust least squares, and the mean error that they leave."""
        at = np.flatnonzero((np.abs(base) > np.maximum(self.copy.steps, STRONG)) & blocks.DETAIL)
        design = terms.reshape(len(terms), -1).take(at, axis=1).astype(float)
        wanted, trust = (self._found - base).ravel()[at], np.ones(len(at))
        for _ in range(3):
            weighted = design * trust
            normal = weighted @ design.T + STRONG**2 * np.eye(len(terms))
            weights = np.linalg.solve(normal, weighted @ wanted)
            errors = wanted - weights @ design
            error = float(np.abs(errors).sum() / max(len(at), 1))
            trust = 1 / (1 + (errors / (2 * error + 1)) ** 2)  # an edit must not steer the fit
        return weights.astype(np.float32), error


def _kernel(weights: np.ndarray) -> np.ndarray:
    blurs = np.array([down * across.T - _ONE * _ONE.T for down, across in _BLURS])
    return np.tensordot(weights, blurs, 1) + _ONE * _ONE.T


def _with_sharper_edges(plain: np.ndarray) -> np.ndarray:
    fine = plain - cv2.sepFilter2D(plain, -1, _FAR, _FAR)
    return plain + fine * np.clip(np.abs(fine) - EDGE, 0, 1)


def _busy_bands(picture: CodedPicture) -> Pixels:
    """Rows and columns that cross in tiles of whole blocks: the busiest in each part."""
    edges = np.abs(cv2.Laplacian(picture.luma[:: blocks.SIDE, :: blocks.SIDE], cv2.CV_32F))
    inner = TILE // blocks.SIDE - 2
    bands = []
    for axis, start in enumerate(picture.grid):
        busy = edges.sum(axis=1 - axis)
        tiles = np.resize(busy, (max((len(busy) - 2) // inner, 1), inner)).sum(axis=1)
        parts = np.array_split(np.arange(len(tiles)), min(TILES, len(tiles)))
        firsts = [start + (part[tiles[part].argmax()] * inner - 1) * blocks.SIDE for part in parts]
        bands.append(np.add.outer(firsts, np.arange(TILE)).ravel().clip(0, picture.shape[axis] - 1))
    return bands


def _picked(plane: np.ndarray, pixels: Pixels) -> np.ndarray:
    return plane[pixels[0]].take(pixels[1], axis=1).astype(np.float32)


def _spectra(tiles: np.ndarray) -> np.ndarray:
    """Each tile's outer blocks are left out: they are there for the kernels to reach into."""
    count = TILE // blocks.SIDE
    grid = tiles.reshape(-1, count, blocks.SIDE, tiles.shape[1] // TILE, count, blocks.SIDE)
    return blocks.spectra(grid[:, 1:-1, :, :, 1:-1].transpose(0, 1, 3, 4, 2, 5))


def _filtered(plane: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    return cv2.filter2D(plane, -1, kernel, borderType=cv2.BORDER_REPLICATE)
