"""How firmly links hold the parts of a group together."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from photoclust.matching.relations import SUREST
from photoclust.partition import components

# Views of one subject link many times over, so each further pair that could have linked counts
# against a few weak links. Only up to here: the frames of a panorama link just to their neighbours.
MOST_PAIRS = 64
INSIDE, BETWEEN = 0.5, 1.0  # distrust: it is greater where clustering has found against the links


@dataclass(frozen=True, eq=False)
class Cuts:
    """The ways to cut a group in two: one for each edge of its maximum spanning tree."""

    edges: np.ndarray  # (k,) that edge's index. It is the strongest across its cut
    chances: np.ndarray  # (k,) that the two sides show one subject
    sides: np.ndarray  # (k, 2) the sides' sizes, in the order of the edge's ends


def strength(scores: np.ndarray) -> np.ndarray:
    """Evidence in a form that adds up over independent links."""
    return -np.log1p(-np.minimum(scores, SUREST))


def chance(total_strength: np.ndarray, sides: np.ndarray, distrust: float) -> np.ndarray:
    """That two sets of pictures, of sizes `sides` (k, 2), show one subject.

    The links' odds are divided by the number of pairs, to the power of `distrust`.
    """
    all_wrong = np.exp(-total_strength)
    discount = np.minimum(sides.prod(axis=1), MOST_PAIRS) ** distrust
    return (1 - all_wrong) / (1 - all_wrong + all_wrong * discount)


def tree_cuts(sizes: np.ndarray, edges: np.ndarray, scores: np.ndarray) -> Cuts:
    """Of a graph whose nodes hold `sizes` pictures. `edges` is (m, 2) and names each pair once."""
    count = len(sizes)
    ranking = np.argsort(-scores, kind="stable")
    costs = sparse.coo_array((np.arange(1.0, len(edges) + 1), edges[ranking].T), (count, count))
    tree = ranking[csgraph.minimum_spanning_tree(costs).data.astype(np.int64) - 1]
    labels = components(count, edges[tree])
    order, parents = _rooted(edges[tree], labels)

    # An edge crosses the cut above a node if just one of its ends lies at or below that node.
    strengths = strength(scores)
    crossing = np.bincount(edges.ravel(), np.repeat(strengths, 2), count + 1)
    crossing -= 2 * np.bincount(_meeting_points(edges, order, parents), strengths, count + 1)
    crossing = _summed_upwards(crossing, order, parents)
    below = _summed_upwards(np.append(sizes, 0), order, parents)

    first, second = edges[tree].T
    first_is_lower = parents[first] == second
    lower = np.where(first_is_lower, first, second)
    sides = np.column_stack(
        [below[lower], np.bincount(labels, sizes)[labels[lower]] - below[lower]]
    )
    sides = np.where(first_is_lower[:, None], sides, sides[:, ::-1]).astype(np.int64)
    return Cuts(tree, chance(crossing[lower], sides, INSIDE), sides)


def _rooted(forest: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nodes from the top down, and their parents, with all trees hung from one extra node."""
    top, roots = len(labels), np.unique(labels, return_index=True)[1]
    edges = np.vstack([forest, np.column_stack([np.full(len(roots), top), roots])])
    graph = sparse.coo_array((np.ones(len(edges)), edges.T), (top + 1, top + 1))
    return csgraph.breadth_first_order(graph, top, directed=False)


def _meeting_points(edges: np.ndarray, order: np.ndarray, parents: np.ndarray) -> np.ndarray:
    """For each edge, the lowest node that has both its ends at or below it."""
    place = np.argsort(order)
    a, b = edges.T.copy()
    climbing = np.arange(len(edges))
    while len(climbing := climbing[a[climbing] != b[climbing]]):
        deeper = place[a[climbing]] > place[b[climbing]]
        a[climbing[deeper]] = parents[a[climbing[deeper]]]
        b[climbing[~deeper]] = parents[b[climbing[~deeper]]]
    return a


def _summed_upwards(values: np.ndarray, order: np.ndarray, parents: np.ndarray) -> np.ndarray:
    sums, above = values.tolist(), parents.tolist()
    for node in order[:0:-1].tolist():
        sums[above[node]] += sums[node]
    return np.array(sums)
