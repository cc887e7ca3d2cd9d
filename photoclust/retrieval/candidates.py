"""From the index's scores to the pictures that are worth verifying."""

from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np

from photoclust.features import colour
from photoclust.features.description import Description
from photoclust.features.local import Features
from photoclust.retrieval.index import Index

CONTENDERS = 300  # best by features, whose colours are then compared
COLOUR_POWER = 3
BY_COLOUR = 8
COLOUR_BLIND = 4  # for greyscale and filtered edits
MIRROR_FEATURES = 300
MIRRORS = 3
FULL_EFFORT_PICTURES, LEAST_EFFORT = 2000, 0.25
MIRROR_STANDOUT = 2.0
BACKGROUND_RANK = 15  # the score there is taken for what unrelated pictures get


@dataclass(frozen=True, slots=True)
class Candidate:
    picture: int
    standout: float  # its score against that of unrelated pictures


@dataclass(frozen=True, slots=True)
class Shortlist:
    first: list[Candidate]  # always verified
    further: list[Candidate]  # verified for as long as that keeps succeeding
    mirrored: list[int]


def shortlist(
    index: Index, picture: int, description: Description, expansion: np.ndarray | float = 0
) -> Shortlist:
    """`expansion` is added to the scores."""
    scores = index.scores(_affordable(index, description.features), picture) + expansion
    rows = index.best(scores, CONTENDERS, picture)
    tinted = scores[rows] * colour_weights(index, rows, description.palette)
    standouts = standout(scores[rows])
    order = np.argsort(-tinted, kind="stable").tolist()
    first = dict.fromkeys([*order[:BY_COLOUR], *range(min(COLOUR_BLIND, len(rows)))])
    candidates = [
        Candidate(*each) for each in zip(index.pictures[rows].tolist(), standouts, strict=True)
    ]
    return Shortlist(
        [candidates[place] for place in first],
        [candidates[place] for place in order if place not in first],
        mirror_images(index, picture, description),
    )


def as_candidates(
    index: Index, picture: int, description: Description, rows: np.ndarray
) -> list[Candidate]:
    """Pictures that were chosen in another way, with the standouts that `shortlist` would give."""
    scores = index.scores(_affordable(index, description.features), picture)
    best = scores[index.best(scores, CONTENDERS, picture)]
    standouts = (scores[rows] / _background(best)).tolist() if len(best) else []
    return list(map(Candidate, index.pictures[rows].tolist(), standouts))


def colour_weights(index: Index, rows: np.ndarray, palette: np.ndarray) -> np.ndarray:
    return colour.similarity(index.palettes[rows], palette) ** COLOUR_POWER


def standout(scores: np.ndarray) -> list[float]:
    """Scores, best first, against that of unrelated pictures."""
    return (scores / _background(scores)).tolist() if len(scores) else []


def _background(scores: np.ndarray) -> float:
    return max(scores[min(BACKGROUND_RANK - 1, len(scores) // 2)], scores[0] / 1000, 1e-9)


def mirror_images(index: Index, picture: int, description: Description) -> list[int]:
    flipped = _affordable(index, description.features[:MIRROR_FEATURES]).mirrored()
    scores = index.scores(flipped, picture)
    rows = index.best(scores, BACKGROUND_RANK, picture)
    # In a library too small to have a background, every picture is tried.
    least = MIRROR_STANDOUT * scores[rows[-1]] if len(rows) == BACKGROUND_RANK else 0
    return [int(index.pictures[row]) for row in rows[:MIRRORS] if scores[row] >= least]


def _affordable(index: Index, features: Features) -> Features:
    """Word lists lengthen with the root of the library's size, so a query shortens to match."""
    effort = max(sqrt(FULL_EFFORT_PICTURES / len(index.pictures)), LEAST_EFFORT)
    return features[: ceil(effort * len(features))]
