"""Links between pictures, seen as edges between exposures: a picture with its duplicates."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True, eq=False)
class Graph:
    """Of several links between two exposures only the best counts: they are not independent."""

    ids: np.ndarray  # (n,) the exposures, sorted
    edges: np.ndarray  # (m, 2) positions in `ids`, the lower first; sorted
    scores: np.ndarray  # (m,)
    links: np.ndarray  # (m,) which of the given links each edge is
    nodes: np.ndarray  # (links, 2) the ends of each given link, as positions in `ids`

    @classmethod
    def of(cls, ends: np.ndarray, scores: np.ndarray, exposure: Mapping[int, int]) -> Self:
        """`ends` is (links, 2) pictures. One that is not in `exposure` stands for itself."""
        pictures, positions = np.unique(ends, return_inverse=True)
        ids, nodes = np.unique(looked_up(pictures, exposure, pictures), return_inverse=True)
        edges = np.sort(nodes[positions.reshape(-1, 2)], axis=1)
        best, _ = best_of_each_pair(edges, scores)
        best = best[edges[best, 0] != edges[best, 1]]
        return cls(ids, edges[best], scores[best], best, edges)


def looked_up(keys: np.ndarray, table: Mapping[int, int], defaults: np.ndarray | int) -> np.ndarray:
    others = np.broadcast_to(defaults, keys.shape).tolist()
    return np.fromiter(map(table.get, keys.tolist(), others), np.int64, len(keys))


def best_of_each_pair(pairs: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each distinct row of `pairs` its best-scoring index, and for each row which one it is."""
    ranking = np.argsort(-scores, kind="stable")
    keys = pair_keys(pairs)
    distinct, first = np.unique(keys[ranking], return_index=True)
    return ranking[first], distinct.searchsorted(keys)


def pair_keys(pairs: np.ndarray) -> np.ndarray:
    """One number for each unordered pair of positions."""
    a, b = pairs.astype(np.int64).T
    return np.minimum(a, b) << 32 | np.maximum(a, b)
