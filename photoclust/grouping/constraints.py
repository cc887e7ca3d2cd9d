"""A person's verdicts on pairs, as hard constraints on groups."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from photoclust.partition import Partition


class Verdict(NamedTuple):
    id: int  # later verdicts have higher ones
    a: int
    b: int
    same: bool


def partition_of(verdicts: Iterable[Verdict]) -> Partition:
    """Where verdicts contradict each other, "different" wins, and then the newer one."""
    partition = Partition()
    for verdict in sorted(verdicts, key=lambda verdict: (verdict.same, -verdict.id)):
        impose(partition, verdict)
    return partition


def impose(partition: Partition, verdict: Verdict) -> None:
    (partition.join if verdict.same else partition.set_apart)(verdict.a, verdict.b)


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

    regions = partition_of(verdict for verdict in verdicts if verdict.same)
    for cluster in involved:
        for node in cluster:
            regions.join(cluster[0], node)
    torn = {regions.root(v.a) for v in verdicts if not v.same and regions.implied(v.a, v.b)}

    partition, to_cut = partition_of(verdicts), []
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
