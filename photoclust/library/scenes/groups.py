"""Scenes: other exposures of one subject, each with its duplicates.

A scan stores the clusters that matching alone gives. Verdicts are applied whenever those are read,
so a verdict never waits for clustering, and a scan cannot overwrite one.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from photoclust.grouping.constraints import Verdict, obey
from photoclust.library.duplicates.exposures import Exposures
from photoclust.model import Group, Member, SceneLevel
from photoclust.partition import Partition
from photoclust.store import catalog, duplicates, scenes, verdicts
from photoclust.store.database import Store


class SceneState:
    """One reading of what scenes are made from. Its scenes are lists of exposures."""

    def __init__(self, store: Store, apart: Iterable[tuple[int, int]] = ()) -> None:
        """`apart` are pictures that are about to be marked as different."""
        self._store = store
        self.stored = verdicts.current(store)
        different = [(verdict.a, verdict.b) for verdict in self.stored if not verdict.same]
        self.exposures = Exposures(store, [*different, *apart])
        self.verdicts = [self.exposures.lifted(verdict) for verdict in self.stored]

    @cached_property
    def links(self) -> scenes.Links:
        return scenes.links(self._store)

    @cached_property
    def scenes(self) -> list[list[int]]:
        return self.under(self.verdicts)

    def at(self, level: SceneLevel) -> list[list[int]]:
        """Bursts lie within scenes, and scenes within places, whatever the verdicts."""
        if level == "subject":
            return self.scenes
        heads = {self.exposures.of(p): head for p, head in scenes.level(self._store, level).items()}
        if level == "burst":
            bursts = defaultdict(list)
            for scene in self.scenes:
                for best in filter(heads.__contains__, scene):
                    bursts[scene[0], heads[best]].append(best)
            return list(bursts.values())
        places = Partition((self.exposures.of(head), best) for best, head in heads.items())
        for scene in self.scenes:
            for best in scene:
                places.join(scene[0], best)
        by_size = [best for scene in sorted(self.scenes, key=len, reverse=True) for best in scene]
        return places.sets(dict.fromkeys([*by_size, *heads]))

    def under(self, rulings: Sequence[Verdict]) -> list[list[int]]:
        """The scenes as they would be with these verdicts on exposures."""
        return obey(self._clusters, rulings, self._edges_among) if rulings else self._clusters

    @cached_property
    def _clusters(self) -> list[list[int]]:
        # Duplicates may have been regrouped since, so an exposure can be in two stored scenes.
        clusters, seen = [], set[int]()
        for pictures in scenes.members(self._store):
            own = [e for e in dict.fromkeys(map(self.exposures.of, pictures)) if e not in seen]
            if len(own) > 1:
                seen.update(own)
                clusters.append(own)
        return clusters

    def _edges_among(self, exposures: list[int]) -> list[tuple[int, int]]:
        ends, scores = self.links
        pictures = [picture for best in exposures for picture in self.exposures.pictures(best)]
        chosen = np.flatnonzero(np.isin(ends, pictures).all(axis=1))
        ranked = ends[chosen[np.argsort(-scores[chosen], kind="stable")]].tolist()
        return [(self.exposures.of(a), self.exposures.of(b)) for a, b in ranked]


def scene_pictures(store: Store, level: SceneLevel = "subject") -> list[list[int]]:
    """Each scene's pictures, best first. Some may have gone since they were grouped."""
    scene_state = SceneState(store)
    pictures = scene_state.exposures.pictures
    return [
        [picture for best in scene for picture in pictures(best)] for scene in scene_state.at(level)
    ]


def scene_groups(store: Store, level: SceneLevel = "subject") -> list[Group]:
    """Largest first, less the files that have gone since they were grouped."""
    stored = scene_pictures(store, level)
    files = catalog.photos_of(store, (picture for scene in stored for picture in scene))
    places = {row.file: place for place, row in enumerate(duplicates.members(store))}
    groups = []
    for scene in stored:
        own = [sorted(files[p], key=lambda f: places.get(f.id, 0)) for p in scene if p in files]
        if len(own) > 1:
            members = tuple(Member(photo, "scene") for photos in own for photo in photos)
            groups.append(Group(members[0].photo.picture, members))
    return sorted(groups, key=lambda group: (-len(group.members), group.id))
