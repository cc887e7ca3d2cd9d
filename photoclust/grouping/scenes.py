"""Scenes: clusters in the graph of related pairs. Clusters of those are the coarser level."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from photoclust.grouping.cuts import tree_cuts
from photoclust.grouping.graph import Graph, best_of_each_pair
from photoclust.grouping.markov import markov_clusters
from photoclust.matching.relations import CERTAIN
from photoclust.partition import components

Clusterings = Mapping[bytes, bytes]  # a component's labels, by the hash of its graph


@dataclass(frozen=True, slots=True)
class Scenes:
    """Each list is of two or more exposures."""

    groups: list[list[int]]  # the best connected first
    places: list[list[int]]  # those that hold more than one scene or lone exposure
    clusterings: Clusterings


def find_scenes(
    graph: Graph,
    weights: np.ndarray,
    sizes: np.ndarray,
    bursts: np.ndarray,
    nearby: np.ndarray,
    known: Clusterings,
    least: float = CERTAIN,
) -> Scenes:
    """`weights` are each edge's, and `sizes` how many pictures were matched for each node.

    `bursts` and `nearby` are (k, 2) nodes: successive frames, and pairs from one place. Components
    that are `known` are not clustered again. Edges that score less than `least` join nothing.
    """
    certain = graph.scores >= least
    count, edges, weights = len(graph.ids), graph.edges[certain], weights[certain]
    labels, clusterings = _clustered(count, edges, weights, known)
    labels = _without_weak_joints(graph, labels, sizes)
    labels = components(count, labels[bursts])[labels]  # flow would cut a long burst into runs
    places, more = _places(labels, np.concatenate([edges, nearby]), known)

    degrees = np.bincount(edges.ravel(), np.repeat(weights, 2), count)
    order = np.argsort(-degrees, kind="stable")
    groups = [graph.ids[order[group]].tolist() for group in _split(labels[order]) if len(group) > 1]
    scenes = labels.tolist()
    wider = [graph.ids[own].tolist() for own in _split(places) if len({scenes[n] for n in own}) > 1]
    return Scenes(groups, wider, {**clusterings, **more})


def _places(
    scenes: np.ndarray, pairs: np.ndarray, known: Clusterings
) -> tuple[np.ndarray, Clusterings]:
    """Clusters of scenes. Merely following the pairs would chain a whole library together."""
    edges = np.sort(scenes[pairs], axis=1)
    edges = edges[edges[:, 0] != edges[:, 1]]
    first, which = best_of_each_pair(edges, np.zeros(len(edges)))
    labels, clusterings = _clustered(len(scenes), edges[first], np.log1p(np.bincount(which)), known)
    return labels[scenes], clusterings


def _clustered(
    count: int, edges: np.ndarray, weights: np.ndarray, known: Clusterings
) -> tuple[np.ndarray, Clusterings]:
    component = components(count, edges).astype(np.int64)
    clusters, clusterings = np.zeros(count, np.int64), {}
    # Each component's nodes are numbered from 0, in their order.
    nodes = np.argsort(component, kind="stable")
    node_starts = component[nodes].searchsorted(np.arange(component.max(initial=-1) + 2))
    numbers = np.empty(count, np.int32)
    numbers[nodes] = np.arange(count) - node_starts[component[nodes]]
    order = np.argsort(component[edges[:, 0]], kind="stable")
    parts, edge_starts = np.unique(component[edges[order, 0]], return_index=True)
    local, weights = numbers[edges[order]], weights[order]
    for part, span in zip(
        parts.tolist(), pairwise([*edge_starts.tolist(), len(edges)]), strict=True
    ):
        own, chosen = nodes[node_starts[part] : node_starts[part + 1]], slice(*span)
        key = hashlib.sha256(local[chosen].tobytes() + weights[chosen].tobytes()).digest()
        labels = (
            known.get(key) or markov_clusters(len(own), local[chosen], weights[chosen]).tobytes()
        )
        clusterings[key], clusters[own] = labels, np.frombuffer(labels, np.int32)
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
