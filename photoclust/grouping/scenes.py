"""Scenes: clusters in the graph of verified pairs."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from photoclust.grouping.cuts import tree_cuts
from photoclust.grouping.graph import Graph
from photoclust.grouping.markov import markov_clusters
from photoclust.matching.relations import CERTAIN
from photoclust.partition import components

Clusterings = Mapping[bytes, bytes]  # a component's labels, by the hash of its graph


@dataclass(frozen=True, slots=True)
class Scenes:
    groups: list[list[int]]  # of two or more exposures; the best connected first
    clusterings: Clusterings


def find_scenes(graph: Graph, inliers: np.ndarray, sizes: np.ndarray, known: Clusterings) -> Scenes:
    """`inliers` are each edge's, and `sizes` how many pictures were matched for each node.

    Components that are `known` are not clustered again.
    """
    verified = graph.scores >= CERTAIN
    count, edges, weights = len(graph.ids), graph.edges[verified], np.log1p(inliers[verified])
    labels, clusterings = _clustered(count, edges, weights, known)
    labels = _without_weak_joints(graph, labels, sizes)
    degrees = np.bincount(edges.ravel(), np.repeat(weights, 2), count)
    order = np.argsort(-degrees, kind="stable")
    groups = [graph.ids[order[group]].tolist() for group in _split(labels[order]) if len(group) > 1]
    return Scenes(groups, clusterings)


def _clustered(
    count: int, edges: np.ndarray, weights: np.ndarray, known: Clusterings
) -> tuple[np.ndarray, Clusterings]:
    component = components(count, edges).astype(np.int64)
    clusters, clusterings = np.zeros(count, np.int64), {}
    for chosen in _split(component[edges[:, 0]]):
        nodes, local = np.unique(edges[chosen], return_inverse=True)
        key = hashlib.sha256(local.astype(np.int32).tobytes() + weights[chosen].tobytes()).digest()
        labels = known.get(key) or markov_clusters(len(nodes), local, weights[chosen]).tobytes()
        clusterings[key], clusters[nodes] = labels, np.frombuffer(labels, np.int32)
    return component * count + clusters, clusterings


def _without_weak_joints(graph: Graph, labels: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Flow takes a node wherever its only edge leads, however weak. Let such a node go again."""
    inside = labels[graph.edges[:, 0]] == labels[graph.edges[:, 1]]
    edges = graph.edges[inside]
    cuts = tree_cuts(sizes, edges, graph.scores[inside])
    return components(len(labels), edges[cuts.edges[cuts.chances >= CERTAIN]])


def _split(labels: np.ndarray) -> Sequence[list[int]]:
    """The positions of each label."""
    positions = defaultdict(list)
    for position, label in enumerate(labels.tolist()):
        positions[label].append(position)
    return list(positions.values())
