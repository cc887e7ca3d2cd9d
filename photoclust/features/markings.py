"""The markings that tell one individual from another of its kind, in two channels.

Keypoints catch spots, scars and notches. They slide along stripes, so the pattern is also described
on a grid. Both keep clear of the subject's outline, which shows its pose and not who it is.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from photoclust.features.appearance import unit
from photoclust.features.description import SIDE, as_grey, resized
from photoclust.features.keypoints import detect
from photoclust.features.patches import Angles, gradients, oriented_patches
from photoclust.features.sift import root_sift

KEYPOINTS = 1000
SUBJECT = 220  # the root of the subject's area, in pixels, when its pattern is described
CELL, CELLS, BINS = 4, 6, 8  # a grid descriptor: pixels a cell, cells a side, directions
STORED_STEP, QUERY_STEP = 5, 13  # pixels between grid descriptors
QUERY_ZOOMS = 1, 0.85, 1.18  # a pose changes the area, so the size is only roughly known
RIDGE = 13  # pixels of a preview: what is brighter than its surroundings and thinner is a marking
DIMENSIONS = 64  # that are kept of either descriptor
LEVELS = 127
WHITENING = 0.25  # the power of its variance that each is divided by
_INSIDE = 0.97  # of a grid descriptor's area


class Marks(NamedTuple):
    descriptors: np.ndarray  # (n, dimensions)
    places: np.ndarray  # (n, 2) float32, from the subject's centre, in roots of its area


class Markings(NamedTuple):
    spots: Marks
    patterns: tuple[Marks, ...]  # one for each zoom


class Basis(NamedTuple):
    """For each channel, rows of the mean and then of the DIMENSIONS directions that are kept."""

    spots: np.ndarray
    patterns: np.ndarray


def whole_markings(rgb: np.ndarray, foreground: np.ndarray) -> Markings:
    return _markings(rgb, foreground, STORED_STEP, QUERY_ZOOMS[:1])


def query_markings(rgb: np.ndarray, foreground: np.ndarray) -> Markings:
    return _markings(rgb, foreground, QUERY_STEP, QUERY_ZOOMS)


def learn_basis(sample: Sequence[Markings]) -> Basis:
    return Basis(
        _principal([each.spots.descriptors for each in sample]),
        _principal([each.patterns[0].descriptors for each in sample]),
    )


def reduced(markings: Markings, basis: Basis) -> Markings:
    """With descriptors of DIMENSIONS numbers and length 1."""

    def project(marks: Marks, table: np.ndarray) -> Marks:
        return Marks(unit((marks.descriptors - table[0]) @ table[1:].T), marks.places)

    patterns = tuple(project(marks, basis.patterns) for marks in markings.patterns)
    return Markings(project(markings.spots, basis.spots), patterns)


def stored(markings: Markings) -> Markings:
    """Reduced markings with their descriptors as int8, of length LEVELS."""

    def rounded(marks: Marks) -> Marks:
        return Marks(np.rint(marks.descriptors * LEVELS).astype(np.int8), marks.places)

    return Markings(rounded(markings.spots), tuple(map(rounded, markings.patterns)))


def _principal(parts: Sequence[np.ndarray]) -> np.ndarray:
    rows = np.concatenate([part[::3] for part in parts])
    mean = rows.sum(axis=0) / max(len(rows), 1)
    variances, directions = np.linalg.eigh((rows - mean).T @ (rows - mean) / max(len(rows), 1))
    scales = np.maximum(variances[-DIMENSIONS:], 1e-6) ** -WHITENING
    return np.vstack([mean, (directions[:, -DIMENSIONS:] * scales).T]).astype(np.float32)


def _markings(
    rgb: np.ndarray, foreground: np.ndarray, step: int, zooms: Sequence[float]
) -> Markings:
    grey = resized(as_grey(rgb), SIDE)
    subject = cv2.resize(foreground, grey.shape[::-1]) > 0
    if not subject.any():  # a sliver of a picture
        subject[:] = True
    size, centre = np.sqrt(subject.sum()), np.argwhere(subject).mean(axis=0)[::-1]

    inner = cv2.erode(cv2.resize(foreground, (64, 64)), np.ones((5, 5), np.uint8))
    keypoints = detect(grey, KEYPOINTS, cv2.resize(inner, grey.shape[::-1]) > 0)
    frames, patches = oriented_patches(keypoints, KEYPOINTS, Angles.UPRIGHT)
    places = (frames[:, :2] - centre) / size
    spots = Marks(root_sift(*gradients(patches)), places.astype(np.float32))

    # In logarithms, a stripe is as strong in the shade as in the sun.
    tones = cv2.GaussianBlur(np.log(grey + np.float32(16)), (0, 0), 1)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (RIDGE, RIDGE))
    ridges, patterns = cv2.morphologyEx(tones, cv2.MORPH_TOPHAT, disc), []
    for zoom in zooms:
        factor = zoom * SUBJECT / size
        scaled = resized(ridges, min(factor, 1.5) * max(grey.shape))
        descriptors, at = _grid(scaled, foreground, step)
        places = (at - centre * max(scaled.shape) / max(grey.shape)) / SUBJECT
        patterns.append(Marks(descriptors, places.astype(np.float32)))
    return Markings(spots, tuple(patterns))


def _grid(ridges: np.ndarray, foreground: np.ndarray, step: int) -> tuple[np.ndarray, np.ndarray]:
    """Roots of histograms of gradients, wherever one fits on the subject, and their (x, y)."""
    smooth = cv2.GaussianBlur(ridges, (0, 0), 0.6)
    across, down = (cv2.Sobel(smooth, cv2.CV_32F, x, 1 - x, ksize=1) for x in (1, 0))
    strength, angle = cv2.cartToPolar(across, down)
    turns = angle * np.float32(BINS / (2 * np.pi))
    shares = (1 - np.abs((turns - k + BINS / 2) % BINS - BINS / 2) for k in range(BINS))
    field = np.dstack([cv2.GaussianBlur(strength * s.clip(0), (0, 0), 0.45 * CELL) for s in shares])

    subject = (cv2.resize(foreground, ridges.shape[::-1]) > 0).astype(np.float32)
    fits = cv2.blur(subject, (CELL * CELLS, CELL * CELLS)) > _INSIDE
    ys, xs = (step * each for each in np.nonzero(fits[::step, ::step]))
    offsets = CELL * np.arange(CELLS) - CELL * (CELLS - 1) // 2
    rows = (ys[:, None, None] + offsets[:, None]).clip(0, len(field) - 1)
    columns = (xs[:, None, None] + offsets).clip(0, field.shape[1] - 1)
    descriptors = field[rows, columns].reshape(len(ys), CELLS * CELLS * BINS)
    return unit(np.sqrt(descriptors)), np.column_stack([xs, ys])
