"""Drawing the groups anew from what is stored. No photo's file is touched."""

import numpy as np

from photoclust.grouping.graph import Graph, looked_up
from photoclust.library.duplicates.exposures import Exposures
from photoclust.library.duplicates.groups import regroup_duplicates
from photoclust.store import duplicates, links, scenes, verdicts
from photoclust.store.database import Store

# What frames that are nearly the same picture count as.
LOOKALIKE_SCORE, LOOKALIKE_INLIERS = 0.99999, 200


def regroup(store: Store) -> None:
    regroup_duplicates(store)
    regroup_scenes(store)


def regroup_scenes(store: Store) -> None:
    """From the stored links and duplicate groups. A duplicate group is one node of the graph."""
    exposures = Exposures(store)
    verdicts.remember_duplicates(store, exposures.by_picture())
    evidence = links.scores(store)
    evidence += [(*p, LOOKALIKE_SCORE, LOOKALIKE_INLIERS) for p in duplicates.lookalikes(store)]
    if not evidence:
        scenes.save(store, [], {}, None)
        return
    from photoclust.grouping.scenes import find_scenes  # SciPy takes a quarter of a second

    table = np.array(evidence, [("a", "i8"), ("b", "i8"), ("score", "f8"), ("inliers", "i8")])
    table = table[np.lexsort((table["b"], table["a"]))]
    ends = np.column_stack([table["a"], table["b"]])
    graph = Graph.of(ends, table["score"], exposures.best)
    sizes = looked_up(graph.ids, exposures.matched_counts(store), 1)
    found = find_scenes(graph, table["inliers"][graph.links], sizes, scenes.clusterings(store))
    groups = [[p for best in group for p in exposures.pictures(best)] for group in found.groups]
    scenes.save(store, groups, found.clusterings, (ends, table["score"]))
