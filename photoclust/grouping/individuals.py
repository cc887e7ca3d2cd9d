"""From how pictures' markings stand out for each other to the chance of one individual."""

import numpy as np

from photoclust.grouping.graph import best_of_each_pair
from photoclust.grouping.weighing import LINK

NEARLY_CERTAIN = 0.9  # the chance from which individuals are grouped unasked
EVEN_STANDOUT, STEEPNESS = 4.2, 3.5  # so it takes a standout of about 8 to be nearly certain
CANDIDATES = 3  # of each picture, that are worth a person's look
LEAST_STANDOUT = 1.6  # below it a candidate is no better than any other
SPREAD = 0.9  # the share of its promise that a hit passes on
SPREAD_FLOOR = 0.5  # added to a picture's links, so that its one weak link stays weak


def chance_of(standouts: np.ndarray) -> np.ndarray:
    odds = (standouts / EVEN_STANDOUT) ** STEEPNESS
    return odds / (1 + odds)


def both_ways(ends: np.ndarray, standouts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of (m, 2) pictures once, the lower first, with the mean of its two standouts.

    One that is not listed counts as ordinary. A picture that is like everyone so counts for less.
    """
    nodes = np.unique(ends, return_inverse=True)[1].reshape(-1, 2)
    first, which = best_of_each_pair(nodes, standouts)
    return np.sort(ends[first], axis=1), 1 + np.bincount(which, standouts - 1, len(first)) / 2


def best_candidates(pairs: np.ndarray, standouts: np.ndarray) -> np.ndarray:
    """LINK rows: what is nearly certain, and each picture's best few of the rest."""
    chances = chance_of(standouts)
    kept = chances >= NEARLY_CERTAIN
    doubtful = np.flatnonzero(~kept & (standouts >= LEAST_STANDOUT))
    owners, rows = pairs[doubtful].ravel(), doubtful.repeat(2)
    order = np.lexsort((-standouts[rows], owners))
    ranks = np.arange(len(order)) - owners[order].searchsorted(owners[order])
    kept[rows[order[ranks < CANDIDATES]]] = True
    links = np.zeros(kept.sum(), LINK)
    links["a"], links["b"] = pairs[kept].T
    links["score"] = chances[kept]
    return links


def spread(standouts: np.ndarray, edges: np.ndarray, between: np.ndarray) -> np.ndarray:
    """A query's standouts, diffused along (m, 2) `edges` whose own standouts are `between`.

    A photo from another side may match only a photo that matches the query.
    """
    graph = np.zeros((len(standouts), len(standouts)))
    graph[edges[:, 0], edges[:, 1]] = graph[edges[:, 1], edges[:, 0]] = chance_of(between)
    roots = np.sqrt(graph.sum(axis=1) + SPREAD_FLOOR)
    return np.linalg.solve(
        np.eye(len(graph)) - SPREAD * graph / np.outer(roots, roots), standouts**2
    )
