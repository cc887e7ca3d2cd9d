"""Scoring markings by local naive Bayes nearest neighbours, as in HotSpotter (Crall et al. 2013).

A descriptor votes for its few nearest pictures, by how much nearer they are than the next one. What
all of a kind share therefore casts next to no vote.
"""

from collections.abc import Sequence

import numpy as np

from photoclust.features.compiled import compiled
from photoclust.features.markings import LEVELS, Markings, Marks

VOTES = 4  # pictures that a descriptor votes for
BACKGROUND = 10, 30  # the ranks whose mean score is taken for what other individuals get
# In roots of the subject's area: how far a marking may move, and by how much two moves may differ.
MAX_MOVE, TOLERANCE = 0.5, 0.04
STRETCH = 0.15  # added to the tolerance for each unit between the two markings
SAME_SPOT = 0.01


def standouts(query: Markings, rivals: Sequence[Markings]) -> np.ndarray:
    """Each rival's score against that of other individuals. The rivals are in `stored` form."""
    spots = _scores(query.spots, [rival.spots for rival in rivals])
    theirs = [rival.patterns[0] for rival in rivals]
    patterns = np.max([_scores(zoomed, theirs) for zoomed in query.patterns], axis=0)
    return _against_background(_against_background(spots) + _against_background(patterns))


def _scores(query: Marks, rivals: Sequence[Marks]) -> np.ndarray:
    count = len(query.places)
    if not count or not rivals:
        return np.zeros(len(rivals))
    cosines = np.zeros((len(rivals) + 1, count), np.float32)  # the last is like nothing
    moves, rows = np.zeros((len(rivals), count, 2), np.float32), np.arange(count)
    for number, rival in enumerate(rivals):
        if len(rival.places):
            products = query.descriptors @ rival.descriptors.T.astype(np.float32)
            nearest = products.argmax(axis=1)
            cosines[number] = products[rows, nearest] / LEVELS
            moves[number] = rival.places[nearest] - query.places
    distances, place = np.sqrt(np.maximum(2 - 2 * cosines, 0)), min(VOTES, len(rivals))
    votes = np.maximum(np.partition(distances, place, axis=0)[place] - distances[:-1], 0)
    votes[np.abs(moves).max(axis=2) > MAX_MOVE] = 0
    return _agreeing(votes, moves, query.places) / count


@compiled
def _agreeing(votes: np.ndarray, moves: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Votes count in pairs that moved alike. An animal bends, so no one map fits them all."""
    scores = np.zeros(len(votes))
    for rival in range(len(votes)):
        voters, own = np.flatnonzero(votes[rival]), moves[rival]
        for i in voters:
            for j in voters:
                apart = np.hypot(places[i, 0] - places[j, 0], places[i, 1] - places[j, 1])
                strain = np.hypot(own[i, 0] - own[j, 0], own[i, 1] - own[j, 1])
                if apart > SAME_SPOT and strain < TOLERANCE + STRETCH * apart:
                    scores[rival] += votes[rival, i] * votes[rival, j]
    return np.sqrt(scores)


def _against_background(scores: np.ndarray) -> np.ndarray:
    if not scores.any():
        return scores
    ranked = np.sort(scores)[::-1]
    others = ranked[min(BACKGROUND[0], len(ranked) // 3) : BACKGROUND[1]]
    return scores / max(others.mean(), ranked[0] / 1000)
