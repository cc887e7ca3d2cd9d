"""Markov clustering (van Dongen 2000) of one connected graph."""

import contextlib
import io
from functools import cache
from types import ModuleType

import numpy as np
from scipy import sparse

INFLATION = 1.5  # low, since a higher one cuts chains such as a panorama into pieces
MAX_ROUNDS = 100
DENSE_NODES = 200
NEGLIGIBLE = 1e-3  # flow that is dropped, so that a large graph stays sparse
EVEN = 0.5  # flow never parts a complete graph whose lightest edge is this share of its heaviest


def markov_clusters(count: int, edges: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A label for each of `count` nodes. `edges` is (m, 2) and names each pair once."""
    if _is_plainly_whole(count, weights):
        return np.zeros(count, np.int32)
    find = _dense_clusters if count <= DENSE_NODES else _sparse_clusters
    # Clusters overlap where a node lies evenly between them. It goes to the largest.
    labels = np.arange(count, dtype=np.int32) + count
    for label, cluster in enumerate(sorted(find(count, edges, weights), key=len)):
        labels[list(cluster)] = label
    return np.unique(labels, return_inverse=True)[1].astype(np.int32)


def _is_plainly_whole(count: int, weights: np.ndarray) -> bool:
    """Most of a library's graphs are."""
    complete = len(weights) == count * (count - 1) // 2
    return count <= 3 or (complete and weights.min() >= EVEN * weights.max())


def _dense_clusters(count: int, edges: np.ndarray, weights: np.ndarray) -> list[tuple[int, ...]]:
    """As the package's `run_mcl`, which spends milliseconds on checking each small matrix."""
    flow = np.zeros((count, count))
    flow[edges[:, 0], edges[:, 1]] = flow[edges[:, 1], edges[:, 0]] = weights
    # A loop as heavy as a node's best edge keeps the flow from oscillating.
    np.fill_diagonal(flow, flow.max(axis=0))
    flow /= flow.sum(axis=0)
    for _ in range(MAX_ROUNDS):
        before, flow = flow, (flow @ flow) ** INFLATION
        flow /= flow.sum(axis=0)
        flow[flow < NEGLIGIBLE] = 0  # never a whole column, which has too few nodes for that
        if (abs(flow - before) <= 1e-8 + 1e-5 * before).all():
            break
    return sorted({tuple(row.nonzero()[0].tolist()) for row in flow[flow.diagonal() > 0]})


def _sparse_clusters(count: int, edges: np.ndarray, weights: np.ndarray) -> list[tuple[int, ...]]:
    """As `run_mcl`, whose pruning goes through a dictionary of keys and takes minutes here."""
    one_way = sparse.csr_matrix((weights, (edges[:, 0], edges[:, 1])), (count, count))
    graph = one_way + one_way.T
    flow = _mcl().normalize(graph + sparse.diags(graph.max(axis=0).toarray().ravel()))
    for _ in range(MAX_ROUNDS):
        before, flow = flow, _pruned(_mcl().iterate(flow, 2, INFLATION))
        if _mcl().converged(flow, before):
            break
    return _mcl().get_clusters(flow)


def _pruned(flow: sparse.csr_matrix) -> sparse.csr_matrix:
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
