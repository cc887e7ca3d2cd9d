"""Drawing the groups anew from what is stored. No photo's file is touched."""

from collections.abc import Iterable

import numpy as np

from photoclust.grouping.graph import Graph, looked_up
from photoclust.grouping.individuals import NEARLY_CERTAIN, best_candidates, both_ways
from photoclust.grouping.weighing import LINK, ends_of, weigh
from photoclust.library.duplicates.exposures import Exposures
from photoclust.library.duplicates.groups import regroup_duplicates
from photoclust.matching.relations import CERTAIN, LEAST_SCORE
from photoclust.partition import Partition
from photoclust.store import (
    catalog,
    duplicates,
    grouped,
    links,
    milestones,
    resemblances,
    rivals,
    scenes,
    settings,
    verdicts,
)
from photoclust.store.database import Store

# What frames that are nearly the same picture count as.
LOOKALIKE_SCORE, LOOKALIKE_INLIERS = 0.99999, 200


def regroup(store: Store) -> None:
    # The stage that proves copies ends with regrouping them, so after it only edits can be new.
    proved = "copies" in milestones.reached(store)
    if not proved or grouped.edits_digest(store) != grouped.grouped_edits(store):
        regroup_duplicates(store)
    regroup_scenes(store)


def regroup_scenes(store: Store) -> None:
    """From the stored links and duplicate groups. A duplicate group is one node of the graph."""
    exposures = Exposures(store)
    verdicts.remember_duplicates(store, exposures.by_picture())
    lookalikes = sorted(duplicates.lookalikes(store))
    individuals = settings.applied(store).subjects == "individuals"
    measured = _by_markings(store) if individuals else links.table(store)
    evidence = _evidence(store, measured, lookalikes)
    if not len(evidence):
        scenes.save(store, [], {}, {}, None)
        return
    from photoclust.grouping.scenes import find_scenes  # SciPy takes a quarter of a second

    def pictures(groups: Iterable[list[int]]) -> list[list[int]]:
        return [[p for best in group for p in exposures.pictures(best)] for group in groups]

    ends = ends_of(evidence)
    graph = Graph.of(ends, evidence["score"], exposures.best)
    found = find_scenes(
        graph,
        evidence["weight"][graph.links],
        looked_up(graph.ids, exposures.matched_counts(store), 1),
        graph.nodes[evidence["burst"]],
        graph.nodes[evidence["same_place"]],
        scenes.clusterings(store),
        NEARLY_CERTAIN if individuals else CERTAIN,
    )
    frames = [*ends[evidence["burst"]].tolist(), *lookalikes]
    successive = [(exposures.of(a), exposures.of(b)) for a, b in frames]
    bursts = Partition(successive).sets(sorted({best for pair in successive for best in pair}))
    levels = {"burst": pictures(bursts), "place": pictures(found.places)}
    related = evidence["score"] >= LEAST_SCORE
    weighed = ends[related], evidence["score"][related]
    scenes.save(store, pictures(found.groups), levels, found.clusterings, weighed)


def _by_markings(store: Store) -> np.ndarray:
    """Individuals of one kind look alike and match each other, so only their markings count."""
    return best_candidates(*both_ways(*rivals.among(store, catalog.pictures(store))))


def _evidence(
    store: Store, measured: np.ndarray, lookalikes: Iterable[tuple[int, int]]
) -> np.ndarray:
    alike = np.array([(*pair, LOOKALIKE_SCORE, LOOKALIKE_INLIERS, 1) for pair in lookalikes], LINK)
    noted = resemblances.load(store)
    if len(noted):
        noted = noted[np.isin(ends_of(noted), catalog.pictures(store)).all(axis=1)]
    return weigh(np.concatenate([measured, alike]), noted)
