"""Which place each photo is in. Worked out when asked for: a scan spends nothing on it."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from photoclust.grouping.graph import Graph
from photoclust.grouping.places import find_places, infer_places
from photoclust.library.scenes.groups import SceneState
from photoclust.library.scenes.regrouping import LOOKALIKE_INLIERS
from photoclust.matching.relations import CERTAIN
from photoclust.store import duplicates, links, positions
from photoclust.store.database import Store

VIEW_INLIERS = 10  # two photos share a view with more; unrelated ones seldom reach eight


class Geography:
    """One reading of the tags, links and verdicts. Places are numbered from 0."""

    def __init__(self, store: Store) -> None:
        self._store, self.scene_state = store, SceneState(store)
        tags, exposures = positions.tags(store), self.scene_state.exposures
        degrees = np.fromiter(((t.latitude, t.longitude) for t in tags), (float, 2), len(tags))
        places, self.middles = find_places(degrees)
        self.of_file: dict[int, int] = {}  # by its own tag
        self.tagged: dict[int, int] = {}  # by exposure; if its files disagree, the best one's
        for tag, place in zip(tags, places.tolist(), strict=True):
            self.of_file[tag.file] = place
            exposure = exposures.of(tag.picture)
            if exposure == tag.picture or exposure not in self.tagged:
                self.tagged[exposure] = place

    @cached_property
    def of_exposure(self) -> dict[int, int]:
        """Tagged or inferred."""
        if not self.tagged:
            return {}
        scenes, verdicts = self.scene_state.scenes, self.scene_state.verdicts
        inferred = infer_places(self.tagged, self.middles, self.exposure_graph, scenes, verdicts)
        return self.tagged | inferred

    @cached_property
    def exposure_graph(self) -> Graph:
        """Scored in inliers. Frames too alike to have been matched are joined too."""
        pairs = duplicates.lookalikes(self._store)
        alike = np.array([(*pair, LOOKALIKE_INLIERS) for pair in pairs], np.int64).reshape(-1, 3)
        return _graph(np.concatenate([self._links, alike]), self.scene_state.exposures.best)

    @property
    def picture_graph(self) -> Graph:
        """Scored in inliers. Every edge is a stored link."""
        return _graph(self._links, {})

    @cached_property
    def _links(self) -> np.ndarray:
        rows = links.scores(self._store, CERTAIN)
        strong = ((a, b, inliers) for a, b, _, inliers in rows if inliers > VIEW_INLIERS)
        return np.fromiter(strong, (np.int64, 3))


def _graph(rows: np.ndarray, exposure: Mapping[int, int]) -> Graph:
    return Graph.of(rows[:, :2], rows[:, 2], exposure)
