"""Watermarks, date stamps and an app's buttons: they match, but they are not the subject.

Such a thing is exactly upright in both pictures and fills little of them, while the rest of the
frames disagrees.
"""

from collections.abc import Callable

import numpy as np

from photoclust.features.local import Extent
from photoclust.matching.alignment import Aligned, align
from photoclust.matching.ransac import Match

# How far an overlay's features may each be turned. A real thing seen from elsewhere turns more.
UPRIGHT, ANGLE_NOISE = np.radians(2), np.radians(20)
ROUGHLY_UPRIGHT = np.radians(12)  # small letters on a busy ground have unsteady angles
STEADY_SUPPORT = 40  # an overlay that matches this well has steady ones
BANDS, MAX_BANDS = 25, 8  # horizontal strips of a frame, and how many lines of text may touch
LINE_HEIGHT, LINE_SHARE = 0.025, 0.7  # one line of text; strays may lie off it
UNLIKE_PALETTES, DOUBTFUL_PALETTES = (0, 0.7, 0.82), (0, 0.85, 0.88)  # by suspicion
UNLIKE_LAYOUTS = 0.55  # correlation of the aligned pictures' colours; a negative's counts too
SAME_SHARE = 0.05  # of the width or height
SAME_OFFSET = 0.01  # from an edge or the middle
AGREES = 0.6  # correlation of a cell's detail
MAX_AGREEING = 0.75  # share of the cells
REACH = 0.05  # round an overlay's inliers


def is_overlay(
    match: Match,
    extents: tuple[Extent, Extent],
    palettes: float,
    previews: Callable[[], tuple[np.ndarray, np.ndarray]],
) -> bool:
    """`palettes` is the pictures' similarity of colour. Previews are fetched only if needed."""
    turns = np.exp(1j * (match.b[:, 3] - match.a[:, 3]))
    # Doubled, since many letters and digits also match upside down.
    usual_turn = np.median(np.abs(np.angle(turns**2))) / 2
    if usual_turn > ROUGHLY_UPRIGHT:
        return False
    bands = max(len(np.unique((frames[:, 1] * BANDS).astype(int))) for frames in (match.a, match.b))
    confined, in_place = bands <= MAX_BANDS, _is_in_place(match, *extents)
    allowed = UPRIGHT + ANGLE_NOISE / np.sqrt(match.support)
    upright = usual_turn <= allowed
    unsteady = match.support < STEADY_SUPPORT
    lettering = confined and (upright or unsteady) and (in_place or _is_one_line(match))
    stamped = upright and in_place and abs(np.angle(turns.sum())) <= allowed / 2
    # The more it looks like an overlay, the less the rest has to disagree.
    suspicion = 2 if lettering else 1 if stamped or (upright and confined) else 0
    if confined and palettes < UNLIKE_PALETTES[suspicion]:
        return True
    if stamped and confined:
        cells = align(*previews(), match.homography).correlations
        return not len(cells) or bool(np.mean(np.abs(cells) > AGREES) < MAX_AGREEING)
    return (
        palettes < DOUBTFUL_PALETTES[suspicion]
        and _layout_similarity(align(*previews(), match.homography)) < UNLIKE_LAYOUTS
    )


def clear_of(match: Match, frames: np.ndarray) -> np.ndarray:
    """Which frames of the first picture lie away from the match's inliers."""
    offsets = frames[:, None, :2] - match.a[:, :2]
    return np.square(offsets).sum(axis=2).min(axis=1) > REACH**2


def _is_one_line(match: Match) -> bool:
    heights = np.column_stack([match.a[:, 1], match.b[:, 1]])
    level = (np.abs(heights - np.median(heights, axis=0)) <= LINE_HEIGHT).all(axis=1)
    return bool(level.mean() >= LINE_SHARE)


def _is_in_place(match: Match, a: Extent, b: Extent) -> bool:
    here, there = match.a[:, :2].mean(axis=0), match.b[:, :2].mean(axis=0)
    anchors = np.array([[0], [0.5], [1]])
    offsets = np.abs((here - anchors * a) * _zoom(match) - (there - anchors * b)).min(axis=0)
    return bool(((np.abs(here / a - there / b) < SAME_SHARE) | (offsets < SAME_OFFSET)).all())


def _layout_similarity(aligned: Aligned) -> float:
    if not len(aligned.tones[0]):
        return 0.0
    a, b = (tones - tones.mean(axis=0) for tones in aligned.tones)
    return float(abs(np.vdot(a, b)) / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-9))


def _zoom(match: Match) -> float:
    return float(match.b[:, :2].std(axis=0).sum() / match.a[:, :2].std(axis=0).sum())
