"""Looking for a region in one picture: among its stored features, or on its original."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from photoclust.features.appearance import GLANCE_SIDE, glance
from photoclust.matching.ransac import MIN_INLIERS, Match
from photoclust.matching.region_proof import Proof
from photoclust.matching.regions import Region, View, is_mirror
from photoclust.retrieval.likeness import Look
from photoclust.retrieval.searching import Collection

PLACING_SUPPORT = 7  # a match with this much tells the place better than a vote does
VERIFIED_SUPPORT = 10  # high, since each view is one more chance to be fooled
MIRRORED_SUPPORT = 14  # a symmetric part, such as a wheel, matches its own mirror image
JUDGED_MATCHES = 4  # of a picture


class Sighting(NamedTuple):
    match: Match | None = None
    verified: bool = False
    likeness: float | None = None  # of the region and its place on the original, by the model

    @property
    def support(self) -> int:
        return self.match.support if self.match else 0

    def place(self, rough: np.ndarray) -> np.ndarray:
        return self.match.homography if self.match and self.support >= PLACING_SUPPORT else rough


class Sighter:
    def __init__(self, collection: Collection, region: Region, look: Look | None) -> None:
        self._collection, self._region, self._look = collection, region, look
        self._proof = Proof(region)

    def in_stored(self, picture: int, views: Sequence[View]) -> Sighting:
        features = self._collection.features(picture)
        return self._judged(self._region.matches(views, features), picture)

    def in_original(
        self, picture: int, views: Sequence[View], known: Sighting, rough: np.ndarray
    ) -> Sighting:
        """About the known match's place, or else the `rough` one."""
        region, place = self._region, known.place(rough)
        rgb = self._collection.original(picture, region.side_to_check(place))
        if known.match and known.support >= PLACING_SUPPORT:
            again = self._judged(region.matches_again(known.match, rgb), picture, rgb)
            if again.verified:
                return again
        matches = region.matches_near(place, rgb, views)
        if (match := self._judged(matches, picture, rgb).match) and match.support > MIN_INLIERS:
            matches += region.matches_again(match, rgb)
        found = self._judged(sorted(matches, key=lambda match: -match.support), picture, rgb)
        if not found.verified and found.support < known.support:
            found = Sighting(known.match)
        return found if found.verified else self._with_likeness(found, rough, rgb)

    def at_a_glance(self, picture: int, known: Sighting, rough: np.ndarray) -> Sighting:
        """Only how its preview looks there, which is far quicker."""
        return self._with_likeness(known, rough, self._collection.matchable(picture).preview)

    def _with_likeness(self, known: Sighting, rough: np.ndarray, rgb: np.ndarray) -> Sighting:
        if self._look is None or (network := self._collection.network) is None:
            return known
        alone = self._look.alone

        def looked_at(sighting: Sighting) -> Sighting:
            pixels = self._region.cut_from(rgb, sighting.place(rough), GLANCE_SIDE)
            return sighting._replace(likeness=float(glance(network, pixels) @ alone))

        # A few inliers can misplace what the votes placed well.
        is_shaky = PLACING_SUPPORT <= known.support < VERIFIED_SUPPORT
        options = map(looked_at, [known, Sighting()] if is_shaky else [known])
        return max(options, key=lambda sighting: sighting.likeness or 0)

    def _judged(
        self, matches: list[Match], picture: int, rgb: np.ndarray | None = None
    ) -> Sighting:
        """The first that proves the thing to be there, or else the first."""

        def pixels() -> np.ndarray:
            return self._collection.matchable(picture).preview if rgb is None else rgb

        for match in matches[:JUDGED_MATCHES]:
            least = MIRRORED_SUPPORT if is_mirror(match.homography) else VERIFIED_SUPPORT
            if match.support >= least and self._proof.holds(match, pixels):
                return Sighting(match, True)
        return Sighting(matches[0] if matches else None)
