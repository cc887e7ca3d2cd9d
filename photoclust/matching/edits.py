"""Telling an edit of a picture from another shot of its subject.

An editor moves a picture rigidly and adds no view of the world. A retake has content outside the
other frame on both sides, or parallax and movement leave local differences.
"""

import cv2
import numpy as np

from photoclust.matching.alignment import CELL, Aligned, align, footprint
from photoclust.matching.homography import fit_affine, project
from photoclust.matching.ransac import Match
from photoclust.matching.relations import Change

MIN_SUPPORT = 8
MAX_RESIDUAL = 0.002  # median, of the longer side of the picture that shows things smaller
MAX_SHEAR = 0.005  # what rounding the sides of a small copy can cause
MIN_MEDIANS = (0.87, 0.95, 0.98)  # of the cells' correlations
SPREAD = 0.12  # below that median, a cell still agrees
MIN_AGREEING = 0.7  # share of cells; a caption or a sticker may cover the rest
EQUAL, MIN_EQUAL_CELLS = 0.985, 20
MAX_MARK = 0.12  # share of the frame
MARKED_BELOW = 0.4  # correlation of a cell that shows something else
SLIVER = 3  # pixels along an edge that prove nothing: the alignment is no finer
BLANK_LEVELS = 10
MIN_BLANK = 0.8  # share of a frame's pixels; a screenshot has some text on it
GREY_CHROMA = 1.5
FILTER_LEVELS = 3.0
MAX_UPRIGHT = np.radians(0.25)


def rigid_map(match: Match) -> np.ndarray | None:
    """The match as turning, scaling and shifting alone, if it is exactly that."""
    if match.support < MIN_SUPPORT:
        return None
    a, b = match.a[:, :2], match.b[:, :2]
    close = np.ones(len(a), bool)
    for _ in range(3):
        affine = fit_affine(a[close], b[close])
        residuals = np.linalg.norm(project(affine, a) - b, axis=1)
        close = residuals <= np.quantile(residuals, 0.7)
    most, least = np.linalg.svd(affine[:2, :2], compute_uv=False)
    exact = np.median(residuals) <= MAX_RESIDUAL * max(most, 1)
    return affine if exact and most - least <= MAX_SHEAR * most else None


def edit_between(a: np.ndarray, b: np.ndarray, affine: np.ndarray) -> Change | None:
    """What turns RGB preview `a` into `b`, or None if they are different exposures."""
    cut = _outside(a, b, np.linalg.inv(affine), Change.CROPPED, Change.UNFRAMED)
    added = _outside(b, a, affine, Change.WIDENED, Change.FRAMED)
    if cut | added == Change.CROPPED | Change.WIDENED:
        return None
    aligned = align(a, b, affine)
    cells = aligned.correlations
    if not len(cells):
        return None
    change = cut | added | _turning(affine) | _recolouring(aligned)
    if np.count_nonzero(cells < MARKED_BELOW) > 1:
        change |= Change.MARKED
    # A hand-held camera tilts and meters anew, so each of these is a reason to look harder.
    median = MIN_MEDIANS[len(change & (Change.STRAIGHTENED | Change.FILTERED))]
    agrees = np.median(cells) >= median and np.mean(cells > median - SPREAD) >= MIN_AGREEING
    return change if agrees or _equal_but_for_a_mark(aligned) else None


def _equal_but_for_a_mark(aligned: Aligned) -> bool:
    """On a plain picture, a small caption can hold most of the detail."""
    cells = aligned.correlations
    equal = np.count_nonzero(cells > EQUAL)
    small = (len(cells) - equal) * CELL**2 <= MAX_MARK * np.count_nonzero(aligned.shared)
    return bool(small and equal >= max(MIN_EQUAL_CELLS, len(cells) / 4))


def _outside(
    picture: np.ndarray, other: np.ndarray, from_other: np.ndarray, content: Change, frame: Change
) -> Change:
    """What `picture` has beyond the other's edges: nothing, real `content`, or a blank `frame`."""
    covered = footprint(from_other, other.shape, picture.shape)
    brush = np.ones((2 * SLIVER + 1,) * 2, np.uint8)
    beyond = cv2.dilate(covered, brush) == 0
    if np.count_nonzero(beyond) < min(picture.shape[:2]) // 2:
        return Change.NONE
    samples = picture[beyond]
    paper = np.median(samples[:: len(samples) // 2000 + 1], axis=0)
    low, high = paper - BLANK_LEVELS, paper + BLANK_LEVELS
    blank = cv2.inRange(picture, low, high) > 0
    # A plain backdrop runs on into the other picture, whereas a frame stops at its edge.
    rim = (covered > 0) & (cv2.erode(covered, brush) == 0)
    is_frame = blank[beyond].mean() >= MIN_BLANK and rim.any() and blank[rim].mean() < MIN_BLANK
    return frame if is_frame else content


def _turning(affine: np.ndarray) -> Change:
    mirrored = np.linalg.det(affine) < 0
    # Where "down" goes: mirroring left to right leaves it alone.
    angle = np.arctan2(-affine[0, 1], affine[1, 1])
    quarters = round(angle / (np.pi / 2))
    change = Change.MIRRORED if mirrored else Change.NONE
    if quarters and not (mirrored and abs(quarters) == 2):
        change |= Change.TURNED
    if abs(angle - quarters * np.pi / 2) > MAX_UPRIGHT:
        change |= Change.STRAIGHTENED
    return change


def _recolouring(aligned: Aligned) -> Change:
    a, b = aligned.tones
    chroma_a, chroma_b = np.ptp(a, axis=1).mean(), np.ptp(b, axis=1).mean()
    if min(chroma_a, chroma_b) < GREY_CHROMA and max(chroma_a, chroma_b) > 2 * GREY_CHROMA:
        return Change.GREYSCALE if chroma_b < chroma_a else Change.COLOURED
    shift = np.median(np.abs(a - b).max(axis=1))
    return Change.FILTERED if shift > FILTER_LEVELS else Change.NONE
