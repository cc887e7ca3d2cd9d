"""Scoring by where votes fall. A small object's votes agree on its place; chance ones do not."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from photoclust.features.compiled import compiled

MAX_VOTES = 128  # a picture's strongest, which are compared with each other
MAX_SIZE_STEPS = 12  # about half an octave
MAX_ANGLE_STEPS = 20  # about 28 degrees
TOLERANCE, DRIFT = 0.012, 0.25  # in the picture, and by distance from the other vote
_STEPS_AN_OCTAVE = 22  # sizes from the whole picture down to a three-thousandth of it


class Votes(NamedTuple):
    rows: np.ndarray  # of the index
    weights: np.ndarray
    ours: np.ndarray  # coarse frames in the query
    theirs: np.ndarray  # and in the picture


def coarse_frames(frames: np.ndarray) -> np.ndarray:
    """(n,) uint32: a byte each of x, y, the size's logarithm and the angle."""
    x, y, size, angle = frames.T
    steps = [x * 255, y * 255, -np.log2(size + 1e-6) * _STEPS_AN_OCTAVE, angle * 128 / np.pi % 256]
    return np.column_stack(steps).clip(0, 255).astype(np.uint8).view(np.uint32)[:, 0]


def agreement(votes: Sequence[Votes], count: int) -> np.ndarray:
    """For each of `count` rows, the most weight that its votes give to one placement."""
    rows, weights, ours, theirs = map(np.concatenate, zip(*votes, strict=True))
    order = np.argsort(rows - weights / (2 * weights.max(initial=1e-9)), kind="stable")
    a, b = (frames[order].view(np.uint8).reshape(-1, 4) for frames in (ours, theirs))
    starts = np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=count))])
    return _best_placements(starts, weights[order], a, b)


@compiled
def _best_placements(
    starts: np.ndarray, weights: np.ndarray, a: np.ndarray, b: np.ndarray
) -> np.ndarray:
    best = np.zeros(len(starts) - 1)
    votes = np.empty(MAX_VOTES, np.intp)
    shrink, turn = np.empty(MAX_VOTES, np.int32), np.empty(MAX_VOTES, np.int32)
    for row in range(len(best)):
        count = 0
        for vote in range(starts[row], min(starts[row + 1], starts[row] + MAX_VOTES)):
            # A query holds one spot at several scales and tilts, but it counts once.
            repeated = False
            for other in votes[:count]:
                repeated |= (b[other, 0] == b[vote, 0]) & (b[other, 1] == b[vote, 1])
            if not repeated:
                votes[count] = vote
                shrink[count] = np.int32(b[vote, 2]) - np.int32(a[vote, 2])
                turn[count] = np.int32(b[vote, 3]) - np.int32(a[vote, 3])
                count += 1
        for i in range(count):
            zoom, angle = 2 ** (-shrink[i] / _STEPS_AN_OCTAVE), turn[i] * np.pi / 128
            cos, sin, total = zoom * np.cos(angle), zoom * np.sin(angle), 0.0
            for j in range(count):
                similar = (turn[j] - turn[i] + MAX_ANGLE_STEPS) % 256 <= 2 * MAX_ANGLE_STEPS
                if not similar or abs(shrink[j] - shrink[i]) > MAX_SIZE_STEPS:
                    continue
                seed, vote = votes[i], votes[j]
                dx, dy = float(a[vote, 0]) - a[seed, 0], float(a[vote, 1]) - a[seed, 1]
                miss_x = b[seed, 0] + cos * dx - sin * dy - b[vote, 0]
                miss_y = b[seed, 1] + sin * dx + cos * dy - b[vote, 1]
                allowed = (255 * TOLERANCE) ** 2 + (DRIFT * zoom) ** 2 * (dx * dx + dy * dy)
                if miss_x * miss_x + miss_y * miss_y <= allowed:
                    total += weights[vote]
            best[row] = max(best[row], total)
    return best
