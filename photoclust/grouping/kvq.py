"""Kernel vector quantisation: few of the points as centres, with every point in reach of one.

The smallest such cover is NP-hard, so centres are taken greedily: each time the uncovered point
that reaches most uncovered points. A point belongs to the first centre that reaches it, which
keeps a crowd whole where sharing it out by distance would cut it in two.
"""

import heapq
from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

UNCOVERED = -1
# One point in each cell of this many radii may be a centre. A point then has a bounded number of
# candidates in reach, however many photos were taken in one room.
CELL = 0.25


def cover_points(points: np.ndarray, radius: float) -> np.ndarray:
    """For (n, d) `points`, the index of each one's centre, which is at most `radius` away.

    Centres are more than `radius` apart. The order of the points does not affect the clusters.
    """
    centres = np.full(len(points), UNCOVERED)
    left = np.lexsort(points.T)
    while len(left):  # a cell's candidate can be covered while its other points are not
        found = _cover_candidates(points[left], radius)
        covered = found != UNCOVERED
        centres[left[covered]] = left[found[covered]]
        left = left[~covered]
    return centres


def cover_graph(count: int, edges: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each of `count` nodes its centre: itself, or a node that one of `edges` (m, 2) leads to.

    Of nodes that reach equally many, the one with the heavier edges is taken. No edge may repeat.
    """
    sources, targets = np.concatenate([edges, edges[:, ::-1]]).T
    targets = targets[np.argsort(sources, kind="stable")]
    degrees = np.bincount(sources, minlength=count)
    ends = np.cumsum(degrees)
    candidates = np.argsort(-np.bincount(sources, np.tile(weights, 2), count), kind="stable")

    def reach(node: int) -> np.ndarray:
        return np.append(targets[ends[node] - degrees[node] : ends[node]], node)

    return _greedy(count, candidates, degrees[candidates] + 1, reach)


def _cover_candidates(points: np.ndarray, radius: float) -> np.ndarray:
    cells = np.floor(points / (radius * CELL))
    order = np.lexsort(cells.T)
    candidates = order[np.append(True, np.diff(cells[order], axis=0).any(axis=1))]
    tree = KDTree(points)
    sizes = tree.query_ball_point(points[candidates], radius, return_length=True)
    return _greedy(
        len(points), candidates, sizes, lambda n: np.array(tree.query_ball_point(points[n], radius))
    )


def _greedy(
    count: int, candidates: np.ndarray, sizes: np.ndarray, reach: Callable[[int], np.ndarray]
) -> np.ndarray:
    """Cover all `candidates`, the earlier winning ties. `sizes` are how many each reaches."""
    centres = np.full(count, UNCOVERED)
    alone = sizes == 1
    centres[candidates[alone]] = candidates[alone]
    ranks = np.flatnonzero(~alone)
    # A gain only ever falls, so it is counted again only when it comes to the top.
    heap = ((-sizes[ranks]) * len(candidates) + ranks).tolist()
    heapq.heapify(heap)
    while heap:
        rank = heapq.heappop(heap) % len(candidates)
        candidate = candidates[rank]
        if centres[candidate] != UNCOVERED:
            continue
        reached = reach(candidate)
        gained = reached[centres[reached] == UNCOVERED]
        key = -len(gained) * len(candidates) + rank
        if heap and heap[0] < key:
            heapq.heappush(heap, key)
        else:
            centres[gained] = candidate
    return centres
