"""Small graphs of links, written as (a, b, score)."""

from itertools import combinations

import numpy as np

from photoclust.grouping.graph import Graph

FIRM = 0.99999


def graph_of(links, exposure=None):
    ends = np.array([link[:2] for link in links]).reshape(-1, 2)
    return Graph.of(ends, np.array([link[2] for link in links]), exposure or {})


def clique(nodes):
    return [(a, b, FIRM) for a, b in combinations(nodes, 2)]
