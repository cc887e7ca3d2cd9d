"""Words that stand for one another: by their overlap, or by sharing feature tracks."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from photoclust.partition import components
from photoclust.vocabulary.forest import Forest
from photoclust.vocabulary.mixtures import MIN_VARIANCE, log_density
from photoclust.vocabulary.words import Run, in_blocks

SYNONYMS = 4  # of a word, at most
# Cosines fall exponentially with the dimensions, so every descriptor is scaled to this many.
COSINE_DIMENSIONS = 16
MIN_COSINE = 0.1
PRIOR_POINTS = 3  # a cell's variance starts from the typical one, as if seen this often
MAX_JOINED = 64  # a larger set is a chain of overlaps whose ends have nothing in common


@dataclass(frozen=True, eq=False)
class Synonyms:
    words: np.ndarray  # (words, SYNONYMS) int32, best first
    weights: np.ndarray  # float32, against the word itself; 0 where there is no synonym


def from_tracks(tracks: np.ndarray, words: np.ndarray, count: int) -> Synonyms:
    """P(j | q) = Σ P(Z | q) P(j | Z) over tracks Z (Mikulík et al. 2010), against P(q | q).

    `tracks` and `words` hold each tracked feature's track and word; there are `count` words.
    """
    shape = count, int(tracks.max(initial=0)) + 1
    seen = sparse.csr_array((np.ones(len(words)), (words, tracks)), shape)
    # P(Z | q) would divide each row by its sum, which cancels against P(q | q).
    joint = (seen @ sparse.diags_array(1 / np.maximum(seen.sum(axis=0), 1)) @ seen.T).tocoo()
    return _strongest(joint.row, joint.col, joint.data / joint.diagonal()[joint.row], count)


def from_overlap(centres: np.ndarray, variances: np.ndarray, run: Run = map) -> Synonyms:
    """Spherical Gaussians that overlap are components into sets, whose words are synonyms."""
    count, dimensions = centres.shape

    def cosines(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        distances = np.square(centres[a] - centres[b]).sum(axis=1)
        shared = log_density(distances, variances[a] + variances[b], dimensions)
        own = sum(log_density(np.zeros(1), 2 * variances[word], dimensions) for word in (a, b))
        return np.exp((shared - own / 2) * min(COSINE_DIMENSIONS / dimensions, 1))

    forest, words = Forest(centres), np.arange(count)
    near, _ = in_blocks(lambda block: forest.nearest(block, min(SYNONYMS + 1, count)), centres, run)
    close = np.column_stack([cosines(words, column) for column in near.T]) >= MIN_COSINE
    a, b = np.nonzero(close)[0], near[close]
    sets = components(count, np.column_stack([a, b]))
    small = np.flatnonzero(np.bincount(sets)[sets] <= MAX_JOINED)
    members = sparse.csr_array((np.ones(len(small)), (small, sets[small])), (count, count))
    direct = sparse.csr_array((np.ones(len(a)), (a, b)), (count, count))
    a, b = (members @ members.T + direct).nonzero()
    return _strongest(a, b, cosines(a, b), count)


def cell_variances(
    words: np.ndarray, distances: np.ndarray, count: int, dimensions: int
) -> np.ndarray:
    """Of the spherical Gaussian that fits each cell, from its points' squared distances."""
    distances = distances / dimensions
    typical = distances.sum() / max(len(distances), 1)
    totals = np.bincount(words, distances, count) + PRIOR_POINTS * typical
    return np.maximum(totals / (np.bincount(words, minlength=count) + PRIOR_POINTS), MIN_VARIANCE)


def _strongest(words: np.ndarray, others: np.ndarray, weights: np.ndarray, count: int) -> Synonyms:
    order = np.lexsort((others, -weights, words))
    order = order[words[order] != others[order]]
    words, others, weights = words[order], others[order], weights[order]
    ranks = np.arange(len(words)) - np.searchsorted(words, words)
    best = ranks < SYNONYMS
    found = Synonyms(np.zeros((count, SYNONYMS), np.int32), np.zeros((count, SYNONYMS), np.float32))
    found.words[words[best], ranks[best]] = others[best]
    found.weights[words[best], ranks[best]] = np.minimum(weights[best], 1)
    return found
