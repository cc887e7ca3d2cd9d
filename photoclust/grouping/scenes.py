"""Scenes: clusters in the graph of verified pairs."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from photoclust.grouping.markov import components, markov_clusters

Clusterings = Mapping[bytes, bytes]  # a component's labels, by the hash of its graph


@dataclass(frozen=True, slots=True)
class Scenes:
    groups: list[list[int]]  # of two or more exposures; the best connected first
    clusterings: Clusterings


def find_scenes(edges: Iterable[tuple[int, int, float]], known: Clusterings) -> Scenes:
    """From (exposure, exposure, weight). Components that are `known` are not clustered again."""
    strongest: dict[tuple[int, int], float] = {}
    for a, b, weight in edges:
        if a != b:
            pair = min(a, b), max(a, b)
            strongest[pair] = max(weight, strongest.get(pair, 0))
    pairs = sorted(strongest)
    weights = np.array([strongest[pair] for pair in pairs])
    ids, ends = np.unique(np.array(pairs, np.int64).reshape(-1, 2), return_inverse=True)
    degrees = np.bincount(ends.ravel(), np.repeat(weights, 2), len(ids))

    groups, clusterings = [], {}
    for chosen in _split(components(len(ids), ends)[ends[:, 0]]):
        nodes, local = np.unique(ends[chosen], return_inverse=True)
        key = hashlib.sha256(local.astype(np.int32).tobytes() + weights[chosen].tobytes()).digest()
        labels = known.get(key) or markov_clusters(len(nodes), local, weights[chosen]).tobytes()
        clusterings[key] = labels
        for cluster in _split(np.frombuffer(labels, np.int32)):
            if len(cluster) > 1:
                members = nodes[cluster]
                groups.append(ids[members[np.argsort(-degrees[members], kind="stable")]].tolist())
    return Scenes(groups, clusterings)


def edge_weight(inliers: int) -> float:
    return float(np.log1p(inliers))


def _split(labels: np.ndarray) -> Sequence[list[int]]:
    """The positions of each label."""
    positions = defaultdict(list)
    for position, label in enumerate(labels.tolist()):
        positions[label].append(position)
    return list(positions.values())
