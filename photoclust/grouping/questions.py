"""Which pairs a person should judge: by how likely an answer is to mend groups, and how much."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from photoclust.grouping.cuts import BETWEEN, MOST_PAIRS, chance, strength, tree_cuts
from photoclust.grouping.graph import Graph, best_of_each_pair, pair_keys

LEAST_DOUBT = 0.005  # in a joint of a group that is worth a question
LEAST_CHANCE = 0.1  # that two groups are one. Below it, nearly all are plainly unrelated
FIRM = 0.9  # from this score on, to ask about the link itself would teach little
# Two groups are inferred to differ if at least half the pairs between them were measured, and at
# least half of those are this weak (Mogyorósi 2017). That is often wrong, so it only counts half.
WEAK, INFERRED_WEIGHT = 0.25, 0.5


class Doubt(StrEnum):
    MATCH = "doubtful"  # a weak match
    INFERRED = "inferred"  # in one group, but never matched with each other
    MERGE = "merge"  # a link between two groups


class Question(NamedTuple):
    a: int  # nodes
    b: int
    edge: int | None  # between them
    doubt: Doubt
    chance: float  # that they show one subject
    sides: tuple[int, int]  # how many pictures the answer joins or parts


@dataclass(frozen=True, eq=False)
class Questions:
    """Most useful first. There may be as many as photos, so each is spelt out only when asked."""

    _graph: Graph
    _groups: np.ndarray
    _edges: np.ndarray
    _chances: np.ndarray
    _sides: np.ndarray

    def __len__(self) -> int:
        return len(self._edges)

    def __iter__(self) -> Iterator[Question]:
        neighbours = _Neighbours(self._graph, self._groups)
        for edge, likelihood, (first, second) in zip(
            self._edges.tolist(), self._chances.tolist(), self._sides, strict=True
        ):
            a, b = self._graph.edges[edge].tolist()
            sides, firm = (int(first), int(second)), self._graph.scores[edge] >= FIRM
            if self._groups[a] != self._groups[b]:
                doubt = Doubt.MERGE if firm or min(sides) > 1 else Doubt.MATCH
                yield Question(a, b, edge, doubt, likelihood, sides)
            elif firm and (pair := neighbours.unmatched_across(a, b)):
                yield Question(*pair, None, Doubt.INFERRED, likelihood, sides)
            else:
                yield Question(a, b, edge, Doubt.MATCH, likelihood, sides)


def rank_questions(
    graph: Graph,
    sizes: np.ndarray,
    groups: np.ndarray,
    apart: np.ndarray,
    least: float = LEAST_CHANCE,
) -> Questions:
    """One question for each two linked groups, and one for each weak joint inside a group.

    `sizes` and `groups` give each node's pictures and its group, numbered from 0. `apart` (k, 2)
    are groups known to differ. A pair known to be the same is an edge that scores 1. Groups
    with less than the `least` chance of being one are not asked about.
    """
    inside = groups[graph.edges[:, 0]] == groups[graph.edges[:, 1]]
    within, between = np.flatnonzero(inside), np.flatnonzero(~inside)
    between = between[~np.isin(pair_keys(groups[graph.edges[between]]), pair_keys(apart))]
    merges, merge_chances, merge_sides = _merges(graph, sizes, groups, between)
    likely = merge_chances >= least
    merges, merge_chances, merge_sides = merges[likely], merge_chances[likely], merge_sides[likely]
    cuts = tree_cuts(sizes, graph.edges[within], graph.scores[within])
    weak = cuts.chances <= 1 - LEAST_DOUBT

    edges = np.concatenate([merges, within[cuts.edges[weak]]])
    chances = np.concatenate([merge_chances, cuts.chances[weak]])
    sides = np.concatenate([merge_sides, cuts.sides[weak]])
    wrong_now = np.concatenate([merge_chances, 1 - cuts.chances[weak]])
    # Damped, or every stray link to a long burst would come first.
    at_stake = np.sqrt(np.minimum(sides.prod(axis=1), MOST_PAIRS))
    order = np.argsort(-wrong_now * at_stake, kind="stable")
    return Questions(graph, groups, edges[order], chances[order], sides[order])


def _merges(
    graph: Graph, sizes: np.ndarray, groups: np.ndarray, between: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each two groups: their best edge, the chance that they are one, and their sizes."""
    pairs, scores = groups[graph.edges[between]], graph.scores[between]
    best, which = best_of_each_pair(pairs, scores)
    sides = np.bincount(groups, sizes).astype(np.int64)[pairs[best]]
    chances = chance(np.bincount(which, strength(scores), len(best)), sides, BETWEEN)
    measured = np.bincount(which, minlength=len(best))
    weak = np.bincount(which, scores <= WEAK, len(best))
    differ = (2 * measured >= sides.prod(axis=1)) & (2 * weak >= measured)
    return between[best], np.where(differ, INFERRED_WEIGHT, 1) * chances, sides


class _Neighbours:
    def __init__(self, graph: Graph, groups: np.ndarray) -> None:
        ends = graph.edges.ravel()
        order = np.argsort(ends, kind="stable")
        self._starts = ends[order].searchsorted(np.arange(len(groups) + 1))
        self._others, self._scores = ends[order ^ 1], graph.scores[order // 2]
        self._groups = groups

    def unmatched_across(self, a: int, b: int) -> tuple[int, int] | None:
        """A pair that is in one group only by way of the edge from `a` to `b`.

        One end is replaced by a neighbour that it holds more firmly, so that a verdict on the pair
        is a verdict on this edge.
        """
        of_a, of_b = self._of(a), self._of(b)
        for own, others, end in (of_a, of_b, b), (of_b, of_a, a):
            for node in sorted(own, key=own.__getitem__, reverse=True):
                if own[node] > own[end] and node not in others:
                    return (node, b) if end == b else (a, node)
        return None

    def _of(self, node: int) -> dict[int, float]:
        span = slice(*self._starts[node : node + 2])
        around = zip(self._others[span].tolist(), self._scores[span].tolist(), strict=True)
        return {n: score for n, score in around if self._groups[n] == self._groups[node]}
