"""What one picture predicts of another: one linear model of any resizer.

The model is fitted on a sample and then holds for the whole frame. Nothing is fitted locally, so
no local change can be absorbed.
"""

import cv2
import numpy as np

from photoclust.matching.copies import blocks, resampling
from photoclust.matching.copies.pictures import CodedPicture
from photoclust.matching.copies.resampling import RUN, Axis, Pixels, resampled

TILES = 7  # of the sample, along each side
STRONG = 8  # weaker coefficients are often dropped, which would pull the fit towards a blur
ALIGNED = 0.03  # pixels
WORTH_A_PASS = 0.85  # a further view of the source must leave at most this much of the error

_SLOPE = np.array([[1, -8, 0, 8, -1]], np.float32) / 12


def _kernels() -> np.ndarray:
    """Softening and sharpening of any usual radius are sums of these. Each adds up to zero."""
    one, near, far, wide = (cv2.getGaussianKernel(9, sigma) for sigma in (0.1, 0.7, 1, 1.8))
    pairs = (one, near), (near, one), (one, far), (far, one), (near, near), (wide, wide)
    return np.array([down * across.T - one * one.T for down, across in pairs], np.float32)


_KERNELS = _kernels()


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
        terms = [_spectra(_filtered(plain, kernel)) for kernel in _KERNELS]
        weights, error = self._solve(base, terms)
        views = []
        for view in resampling.VIEWS if self.resized else ():
            term = _spectra(view(source.luma, self.axes, sample) - plain)
            tried, left = self._solve(base, [*terms, term])
            if left < WORTH_A_PASS * error:
                terms.append(term)
                views.append(view)
                weights, error = tried, left
        self._kernel = np.tensordot(weights[: len(_KERNELS)], _KERNELS, 1)
        self._views = list(zip(views, weights[len(_KERNELS) :], strict=True))
        # Saving at the same size filters nothing, so there the kernel only tells the gain.
        expected = base + np.tensordot(weights, terms, 1) if self.resized else base
        spectra = blocks.Spectra(self._found, expected, copy.steps)
        self.sample = spectra if self.resized else spectra.unedited()

    @property
    def gain(self) -> float:
        """How much stronger the copy shows waves of about six pixels of the smaller picture."""
        wave = np.cos(np.arange(-4, 5) * min(self.axes[0].spacing, 1))
        return 1 + float((self._kernel.sum(axis=0) + self._kernel.sum(axis=1)) @ wave) / 2

    @property
    def overhang(self) -> float:
        """The most that an edge of the frame has moved, in pixels of the smaller picture."""
        return max(
            max(abs(start), abs(start + spacing * ours - theirs)) / max(spacing, 1)
            for (start, spacing), ours, theirs in zip(
                self.axes, self.copy.shape, self.source.shape, strict=True
            )
        )

    def whole(self) -> np.ndarray:
        if not self.resized:
            return self.source.luma.astype(np.float32)
        pixels = [np.arange(length) for length in self.copy.shape]
        plain = resampled(self.source.luma, self.axes, pixels)
        result = plain + _filtered(plain, self._kernel)
        for view, weight in self._views:
            result += weight * (view(self.source.luma, self.axes, pixels) - plain)
        return result.clip(0, 255, out=result)

    def _aligned(self, sample: Pixels) -> np.ndarray:
        """Programs disagree by a pixel or so on where the frame ends. Gauss-Newton finds it."""
        rows, columns = (
            (pixels / length - 0.5).astype(np.float32)
            for pixels, length in zip(sample, self.copy.shape, strict=True)
        )
        plain = resampled(self.source.luma, self.axes, sample)
        for _ in range(5):
            down, across = _filtered(plain, _SLOPE.T), _filtered(plain, _SLOPE)
            softer = _filtered(plain, _KERNELS[-1])
            terms = down, down * rows[:, None], across, across * columns, softer
            weights, _ = self._solve(_spectra(plain), [_spectra(term) for term in terms])
            if np.abs(weights[:4]).max() < ALIGNED:
                break
            self.axes = [
                Axis(start + (shift - stretch / 2) * spacing, spacing * (1 + stretch / length))
                for (start, spacing), (shift, stretch), length in zip(
                    self.axes, weights[:4].reshape(2, 2).tolist(), self.copy.shape, strict=True
                )
            ]
            plain = resampled(self.source.luma, self.axes, sample)
        return plain

    def _solve(self, base: np.ndarray, terms: list[np.ndarray]) -> tuple[np.ndarray, float]:
        """The terms' weights by robust least squares, and the mean error that they leave."""
        at = np.flatnonzero((np.abs(base) > np.maximum(self.copy.steps, STRONG)) & blocks.DETAIL)
        design = np.array([term.ravel()[at] for term in terms], float)
        wanted, trust = (self._found - base).ravel()[at], np.ones(len(at))
        for _ in range(3):
            weighted = design * trust
            normal = weighted @ design.T + STRONG**2 * np.eye(len(terms))
            weights = np.linalg.solve(normal, weighted @ wanted)
            errors = wanted - weights @ design
            error = float(np.abs(errors).sum() / max(len(at), 1))
            trust = 1 / (1 + (errors / (2 * error + 1)) ** 2)  # an edit must not steer the fit
        return weights.astype(np.float32), error


def _busy_bands(picture: CodedPicture) -> Pixels:
    """Rows and columns that cross in tiles of whole blocks: the busiest in each part."""
    edges = np.abs(cv2.Laplacian(picture.luma[:: blocks.SIDE, :: blocks.SIDE], cv2.CV_32F))
    inner = RUN // blocks.SIDE - 2
    bands = []
    for axis, start in enumerate(picture.grid):
        busy = edges.sum(axis=1 - axis)
        tiles = np.resize(busy, (max((len(busy) - 2) // inner, 1), inner)).sum(axis=1)
        parts = np.array_split(np.arange(len(tiles)), min(TILES, len(tiles)))
        firsts = [start + (part[tiles[part].argmax()] * inner - 1) * blocks.SIDE for part in parts]
        bands.append(np.add.outer(firsts, np.arange(RUN)).ravel().clip(0, picture.shape[axis] - 1))
    return bands


def _picked(plane: np.ndarray, pixels: Pixels) -> np.ndarray:
    return plane[pixels[0]][:, pixels[1]].astype(np.float32)


def _spectra(tiles: np.ndarray) -> np.ndarray:
    """Each tile's outer blocks are left out: they are there for the kernels to reach into."""
    count = RUN // blocks.SIDE
    grid = tiles.reshape(-1, count, blocks.SIDE, tiles.shape[1] // RUN, count, blocks.SIDE)
    return blocks.spectra(grid[:, 1:-1, :, :, 1:-1].transpose(0, 1, 3, 4, 2, 5))


def _filtered(plane: np.ndarray, kernel: np.ndarray) -> np.ndarray:
    return cv2.filter2D(plane, -1, kernel, borderType=cv2.BORDER_REPLICATE)
