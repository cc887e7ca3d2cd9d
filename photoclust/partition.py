"""Which things are joined, directly or through others."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np


class Partition:
    """Union-find that refuses to join what has been set apart."""

    def __init__(self, joined: Iterable[tuple[int, int]] = ()) -> None:
        self._parents: dict[int, int] = {}
        self._foes: dict[int, set[int]] = defaultdict(set)  # between roots
        for a, b in joined:
            self.join(a, b)

    def root(self, node: int) -> int:
        parents = self._parents
        while (parent := parents.get(node, node)) != node:
            parents[node] = parents.get(parent, parent)
            node = parents[node]
        return node

    def implied(self, a: int, b: int) -> bool | None:
        """Whether the two are in one set, if that is settled."""
        a, b = self.root(a), self.root(b)
        return True if a == b else False if b in self._foes.get(a, ()) else None

    def join(self, a: int, b: int) -> None:
        if self.implied(a, b) is not None:
            return
        absorbed, kept = sorted(map(self.root, (a, b)), key=lambda r: len(self._foes.get(r, ())))
        self._parents[absorbed] = kept
        for foe in self._foes.pop(absorbed, ()):
            self._foes[foe].remove(absorbed)
            self._foes[foe].add(kept)
            self._foes[kept].add(foe)

    def set_apart(self, a: int, b: int) -> None:
        """No effect on two that are joined already."""
        if (a := self.root(a)) != (b := self.root(b)):
            self._foes[a].add(b)
            self._foes[b].add(a)

    def sets(self, nodes: Iterable[int]) -> list[list[int]]:
        """`nodes` by their set, in the order given."""
        found = defaultdict(list)
        for node in nodes:
            found[self.root(node)].append(node)
        return list(found.values())


def components(count: int, edges: np.ndarray) -> np.ndarray:
    """The same for a whole graph at once: a label for each of `count` nodes. `edges` is (m, 2)."""
    from scipy import sparse  # a quarter of a second, which `Partition` need not pay

    graph = sparse.coo_array((np.ones(len(edges), np.bool_), edges.T), (count, count))
    return sparse.csgraph.connected_components(graph, directed=False)[1]
