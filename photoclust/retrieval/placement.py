"""Scoring by where votes fall. A small object's votes agree on its place; chance ones do not."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from photoclust.features.compiled import compiled
from photoclust.matching.homography import translation
from photoclust.vocabulary.words import Run

MAX_VOTES = 128  # a picture's strongest, which are compared with each other
MAX_SIZE_STEPS = 12  # about half an octave
MAX_ANGLE_STEPS = 20  # about 28 degrees
TOLERANCE, DRIFT = 0.012, 0.25  # in the picture, and by distance from the other vote
_PARTS = 8  # of the rows, for the threads to share
_STEPS_AN_OCTAVE = 22  # sizes from the whole picture down to a three-thousandth of it


class Votes(NamedTuple):
    rows: np.ndarray  # of the index
    weights: np.ndarray
    ours: np.ndarray  # coarse frames in the query
    theirs: np.ndarray  # and in the picture


class Agreement(NamedTuple):
    """By row: the most weight that its votes give to one placement, and the vote that leads it."""

    scores: np.ndarray
    ours: np.ndarray
    theirs: np.ndarray

    def placement(self, row: int) -> np.ndarray:
        """The similarity from the query to the picture."""
        ours, theirs = frames_of(np.array([self.ours[row], self.theirs[row]]))
        cos, sin = (
            theirs[2] / ours[2] * np.array([f(theirs[3] - ours[3]) for f in (np.cos, np.sin)])
        )
        turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        return translation(*theirs[:2]) @ turn @ translation(*-ours[:2])


def coarse_frames(frames: np.ndarray) -> np.ndarray:
    """(n,) uint32: a byte each of x, y, the size's logarithm and the angle."""
    x, y, size, angle = frames.T
    steps = [x * 255, y * 255, -np.log2(size + 1e-6) * _STEPS_AN_OCTAVE, angle * 128 / np.pi % 256]
    return np.column_stack(steps).clip(0, 255).astype(np.uint8).view(np.uint32)[:, 0]


def frames_of(coarse: np.ndarray) -> np.ndarray:
    """(n, 4): the middles of the steps that `coarse_frames` gave."""
    x, y, shrink, turn = (coarse.view(np.uint8).reshape(-1, 4) + np.float32(0.5)).T
    return np.column_stack(
        [x / 255, y / 255, 2 ** (-shrink / _STEPS_AN_OCTAVE), turn * np.pi / 128]
    )


def agreement(votes: Sequence[Votes], count: int, run: Run = map) -> Agreement:
    """For each of `count` rows."""
    rows, weights, ours, theirs = map(np.concatenate, zip(*votes, strict=True))
    starts = np.concatenate([[0], np.cumsum(np.bincount(rows, minlength=count))])
    a, b = (frames.view(np.uint8).reshape(-1, 4) for frames in (ours, theirs))
    order, weights = _by_row(rows, starts), weights.astype(np.float32)
    step = max(count // _PARTS, 1)
    parts = [starts[first : first + step + 1] for first in range(0, count, step)]
    found = run(lambda part: _best_placements(part, order, weights, a, b), parts)
    scores, leaders = map(np.concatenate, zip(*found, strict=True))
    frames = np.zeros((2, count), np.uint32)
    frames[:, scores > 0] = ours[leaders[scores > 0]], theirs[leaders[scores > 0]]
    return Agreement(scores, *frames)


@compiled
def _by_row(rows: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """A counting sort."""
    order, ends = np.empty(len(rows), np.int32), starts.copy()
    for vote in range(len(rows)):
        order[ends[rows[vote]]] = vote
        ends[rows[vote]] += 1
    return order


@compiled
def _best_placements(
    starts: np.ndarray, order: np.ndarray, weights: np.ndarray, a: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    best, leaders = np.zeros(len(starts) - 1), np.zeros(len(starts) - 1, np.int32)
    holders = np.full((256, 256), -1, np.int32)
    table = np.empty((7, MAX_VOTES), np.float32)
    for row in range(len(best)):
        votes = order[starts[row] : starts[row + 1]]
        # A query holds one spot at several scales and tilts, but only its best vote counts.
        for vote in votes:
            holder = holders[b[vote, 0], b[vote, 1]]
            if holder < 0 or weights[vote] > weights[holder]:
                holders[b[vote, 0], b[vote, 1]] = vote
        count = 0
        for vote in votes:
            if holders[b[vote, 0], b[vote, 1]] == vote:
                holders[b[vote, 0], b[vote, 1]], votes[count] = -1, vote
                count += 1
        least = np.float32(0)
        if count > MAX_VOTES:
            least = np.partition(weights[votes[:count]], count - MAX_VOTES)[count - MAX_VOTES]
        kept = 0
        for vote in votes[:count]:
            if weights[vote] >= least and kept < MAX_VOTES:
                table[0, kept], table[1, kept] = a[vote, 0], a[vote, 1]
                table[2, kept], table[3, kept] = b[vote, 0], b[vote, 1]
                table[4, kept] = np.int32(b[vote, 2]) - np.int32(a[vote, 2])
                table[5, kept] = (np.int32(b[vote, 3]) - np.int32(a[vote, 3])) % 256
                table[6, kept] = weights[vote]
                votes[kept] = vote
                kept += 1
        if kept:
            best[row], leader = _best_placement(table, kept)
            leaders[row] = votes[leader]
    return best, leaders


@compiled
def _best_placement(table: np.ndarray, count: int) -> tuple[float, int]:
    """Each vote places the query, and the others agree or not. Free of branches, for speed."""
    ax, ay, bx, by = table[0], table[1], table[2], table[3]
    shrink, turn, weights = table[4], table[5], table[6]
    totals = np.zeros(count, np.float32)
    for i in range(count):
        zoom, angle = 2 ** (-shrink[i] / _STEPS_AN_OCTAVE), turn[i] * np.pi / 128
        cos, sin = np.float32(zoom * np.cos(angle)), np.float32(zoom * np.sin(angle))
        near, drift = np.float32((255 * TOLERANCE) ** 2), np.float32((DRIFT * zoom) ** 2)
        x, y, to_x, to_y, our_shrink, our_turn = ax[i], ay[i], bx[i], by[i], shrink[i], turn[i]
        weight = weights[i]
        for j in range(count):
            dx, dy, turned = ax[j] - x, ay[j] - y, abs(turn[j] - our_turn)
            miss_x, miss_y = to_x + cos * dx - sin * dy - bx[j], to_y + sin * dx + cos * dy - by[j]
            agrees = miss_x * miss_x + miss_y * miss_y <= near + drift * (dx * dx + dy * dy)
            agrees &= min(turned, np.float32(256) - turned) <= np.float32(MAX_ANGLE_STEPS)
            agrees &= abs(shrink[j] - our_shrink) <= np.float32(MAX_SIZE_STEPS)
            totals[j] += weight * np.float32(agrees)
    return totals.max(), int(totals.argmax())
