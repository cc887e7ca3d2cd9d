"""What a few frames of two videos, taken at the same instants, say of the two. And their sound."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from photoclust.matching.relations import Change

SIDE = 32  # of the frames that are compared
# All in grey levels
MOST_MISFIT = 10  # past it two frames show other instants, whatever was done to one
CODING_MISFIT, CODING_SPOT, CODING_TINT = 5, 32, 10  # what coding anew can do, even badly
STILL_SPOT = 8  # all that two videos in which nothing moves may differ by
MOTION_FACTOR = 3  # frames of one instant are this much closer than those of two
MOST_SHIFT = 0.65  # of a pixel: an edit leaves the view where it was, and a second take does not
_BANDS, _WINDOW = 24, 1024
_SILENCE = 3e-3  # of full scale
_SAME_SOUND = 0.7  # correlation


class Fit(NamedTuple):
    misfit: float  # the mean difference, less the tint
    spot: float  # the largest difference in any one place, likewise
    tint: float  # the largest of the channels' median differences


def fit(first: np.ndarray, second: np.ndarray) -> Fit:
    """Of two RGB frames of one size."""
    difference = first.astype(np.float32) - second
    tint = np.median(difference, axis=(0, 1))
    grey = abs((difference - tint).mean(axis=2))
    return Fit(float(grey.mean()), float(grey.max()), float(abs(tint).max()))


def change_in(
    pairs: Sequence[tuple[np.ndarray, np.ndarray]], *, trust_stills: bool
) -> Change | None:
    """How the frames differ, or None if nothing shows that they are of one recording.

    A camera on a tripod makes recordings that all look alike, so only shared motion counts, unless
    the caller has other grounds and says `trust_stills`.
    """
    fits = [fit(*pair) for pair in pairs]
    usual, motion = float(np.median([each.misfit for each in fits])), 0.0
    if len(pairs) > 1:
        motion = float(np.median([fit(a[0], b[1]).misfit for a, b in combinations(pairs, 2)]))
    worst = Fit(*map(max, zip(*fits, strict=True)))
    if motion < MOTION_FACTOR * max(usual, 0.5):
        alike = trust_stills and worst.spot <= STILL_SPOT and worst.tint <= CODING_TINT
        return Change.NONE if alike else None
    if usual > MOST_MISFIT or np.median([_shift(*pair) for pair in pairs]) > MOST_SHIFT:
        return None
    if np.median([each.tint for each in fits]) > CODING_TINT:
        return Change.FILTERED
    coded = worst.misfit <= CODING_MISFIT and worst.spot <= CODING_SPOT
    return Change.NONE if coded else Change.MARKED


def _shift(first: np.ndarray, second: np.ndarray) -> float:
    """How far the view moved, by one step of Lucas and Kanade that allows for other tones."""
    ours, theirs = first.mean(axis=2), second.mean(axis=2)
    middle = (ours + theirs) / 2
    terms = np.stack([*np.gradient(middle), middle, np.ones_like(middle)], axis=-1)
    down, across, *_ = np.linalg.lstsq(terms.reshape(-1, 4), (ours - theirs).ravel())[0]
    return float(np.hypot(down, across))


def same_sound(first: np.ndarray, second: np.ndarray) -> bool:
    """Of mono samples between −1 and 1, at one rate and from the same instant on."""
    length = min(len(first), len(second)) // _WINDOW * _WINDOW
    if not length:
        return True
    quiet, loud = sorted(float(sound[:length].std()) for sound in (first, second))
    if loud < _SILENCE or quiet < loud / 100:
        return loud < _SILENCE
    ours, theirs = (_loudness(sound[:length]).ravel() for sound in (first, second))
    return float(np.corrcoef(ours, theirs)[0, 1]) >= _SAME_SOUND


def _loudness(sound: np.ndarray) -> np.ndarray:
    """By window and band."""
    power = abs(np.fft.rfft(sound.reshape(-1, _WINDOW) * np.hanning(_WINDOW))) ** 2
    return np.sqrt(
        np.add.reduceat(power, np.linspace(1, _WINDOW // 2, _BANDS, False, dtype=int), 1)
    )
