"""A person's verdicts on pairs, as hard constraints on groups."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple


class Verdict(NamedTuple):
    id: int  # later verdicts have higher ones
    a: int
    b: int
    same: bool


class Partition:
    """Union-find that refuses to join what has been set apart."""

    def __init__(self, verdicts: Iterable[Verdict] = ()) -> None:
        """Where verdicts contradict each other, "different" wins, and then the newer one."""
        self._parents: dict[int, int] = {}
        self._foes: dict[int, set[int]] = defaultdict(set)  # between roots
        for verdict in sorted(verdicts, key=lambda verdict: (verdict.same, -verdict.id)):
            self.add(verdict)

    def root(self, node: int) -> int:
        parents = self._parents
        while (parent := parents.get(node, node)) != node:
            parents[node] = parents.get(parent, parent)
            node = parents[node]
        return node

    def implied(self, a: int, b: int) -> bool | None:
        """Whether the two are the same, if that is settled."""
        a, b = self.root(a), self.root(b)
        return True if a == b else False if b in self._foes.get(a, ()) else None

    def add(self, verdict: Verdict) -> None:
        if verdict.same:
            self.join(verdict.a, verdict.b)
        elif (a := self.root(verdict.a)) != (b := self.root(verdict.b)):
            self._foes[a].add(b)
            self._foes[b].add(a)

    def join(self, a: int, b: int) -> None:
        if self.implied(a, b) is not None:
            return
        absorbed, kept = sorted(map(self.root, (a, b)), key=lambda r: len(self._foes.get(r, ())))
        self._parents[absorbed] = kept
        for foe in self._foes.pop(absorbed, ()):
            self._foes[foe].remove(absorbed)
            self._foes[foe].add(kept)
            self._foes[kept].add(foe)


def obey(
    clusters: Sequence[list[int]],
    verdicts: Sequence[Verdict],
    edges_among: Callable[[list[int]], Iterable[tuple[int, int]]],
) -> list[list[int]]:
    """The clusters, joined by each "same" and cut at their weakest edges by each "different".

    `edges_among` lists edges from the strongest down. It is asked only about what must be cut.
    """
    judged = sorted({node for verdict in verdicts for node in (verdict.a, verdict.b)})
    head = {node: cluster[0] for cluster in clusters for node in cluster}
    touched = {head.get(node, node) for node in judged}
    involved = [cluster for cluster in clusters if cluster[0] in touched]
    involved += [[node] for node in judged if node not in head]

    regions = Partition(verdict for verdict in verdicts if verdict.same)
    for cluster in involved:
        for node in cluster:
            regions.join(cluster[0], node)
    torn = {regions.root(v.a) for v in verdicts if not v.same and regions.implied(v.a, v.b)}

    partition, to_cut = Partition(verdicts), []
    for cluster in involved:
        if regions.root(cluster[0]) in torn:
            to_cut += cluster
        else:
            for node in cluster:
                partition.join(cluster[0], node)
    for a, b in edges_among(to_cut) if to_cut else ():
        if head.get(a, a) == head.get(b, b):
            partition.join(a, b)

    pieces = defaultdict(list)
    for cluster in involved:
        for node in cluster:
            pieces[partition.root(node), cluster[0]].append(node)
    groups: dict[int, list[int]] = defaultdict(list)
    for (root, _), piece in sorted(pieces.items(), key=lambda item: -len(item[1])):
        groups[root] += piece  # the largest piece gives the cover
    untouched = [cluster for cluster in clusters if cluster[0] not in touched]
    return untouched + [group for group in groups.values() if len(group) > 1]


def contradicted(verdicts: Iterable[Verdict], a: int, b: int, same: bool) -> list[Verdict]:
    """A chain of verdicts from `a` to `b` that implies the opposite of `same`, if there is one."""
    around = defaultdict(list)
    for verdict in verdicts:
        around[verdict.a].append((verdict.b, verdict))
        around[verdict.b].append((verdict.a, verdict))
    # A state is a node and the number of "different" on the way there. Two imply nothing.
    start, goal = (a, 0), (b, int(same))
    came_from: dict[tuple[int, int], tuple[tuple[int, int], Verdict] | None] = {start: None}
    waiting = deque([start])
    while waiting and goal not in came_from:
        node, crossed = state = waiting.popleft()
        for other, verdict in around[node]:
            following = other, crossed + (not verdict.same)
            if following[1] <= goal[1] and following not in came_from:
                came_from[following] = state, verdict
                waiting.append(following)
    chain, step = [], came_from.get(goal)
    while step:
        chain.append(step[1])
        step = came_from[step[0]]
    return chain[::-1]
