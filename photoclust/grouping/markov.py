"""Markov clustering (van Dongen 2000) of one connected graph."""

import contextlib
import io
from functools import cache
from types import ModuleType

import numpy as np
from scipy import sparse

from photoclust.partition import components

INFLATION = 1.5  # low, since a higher one cuts chains such as a panorama into pieces
MAX_ROUNDS = 100
DENSE_NODES = 200
NEGLIGIBLE = 1e-3  # flow that a large graph drops in order to stay sparse


def markov_clusters(count: int, edges: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A label for each of `count` nodes. `edges` is (m, 2) and names each pair once."""
    if len(edges) == count * (count - 1) // 2:
        return np.zeros(count, np.int32)
    one_way = sparse.csr_matrix((weights, (edges[:, 0], edges[:, 1])), (count, count))
    graph = one_way + one_way.T
    # A loop as heavy as a node's best edge keeps the flow from oscillating.
    graph += sparse.diags(graph.max(axis=0).toarray().ravel())
    flow = _mcl().normalize(graph.toarray() if count <= DENSE_NODES else graph)
    for _ in range(MAX_ROUNDS):
        before, flow = flow, _mcl().iterate(flow, 2, INFLATION)
        if sparse.issparse(flow):
            flow = _pruned(flow)
        if abs(flow - before).max() < 1e-4:
            break
    # Each node follows its strongest attractor, so clusters cannot overlap.
    attractors = np.asarray(flow.argmax(axis=0)).ravel()
    return components(count, np.column_stack([np.arange(count), attractors]))


def _pruned(flow: sparse.csr_matrix) -> sparse.csr_matrix:
    # The package's own pruning goes through a dictionary of keys, which takes minutes here.
    flow = flow.tocsr()
    strongest = flow.max(axis=0).toarray().ravel()
    flow.data[flow.data < np.minimum(NEGLIGIBLE, strongest[flow.indices] / 2)] = 0
    flow.eliminate_zeros()
    return flow


@cache
def _mcl() -> ModuleType:
    """Slow to import, and it complains on standard error that it cannot draw."""
    with contextlib.redirect_stderr(io.StringIO()):
        import markov_clustering

    return markov_clustering
