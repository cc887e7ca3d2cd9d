"""Ranking the pictures that may hold a region, by the votes of its views."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from photoclust.features.local import Features
from photoclust.matching.homography import project
from photoclust.matching.middle import middle_weights
from photoclust.matching.regions import Region, View
from photoclust.retrieval.candidates import CONTENDERS, standout
from photoclust.retrieval.placement import Agreement, Votes, agreement, frames_of
from photoclust.retrieval.searching import Collection

RIM_POWER = 0.5  # a vote from the rim counts less, but a thing may fill its box
VOTE_POWER = 0.6  # several fair votes that agree say more than one strong one
FINE_WEIGHT = 1.2
# A large placement gathers more votes by chance.
SIZE_POWER, LEAST_SIZE = 0.4, 0.1
MIRROR_WEIGHT = 0.85  # few photos are mirrored


class Lead(NamedTuple):
    """Where the votes put the region in one picture."""

    standout: float
    homography: np.ndarray  # rough: from a single vote
    mirrored: bool


class Ranking:
    def __init__(self, collection: Collection, region: Region, mirrored: View) -> None:
        self._collection, self._region, self._mirror = collection, region, mirrored.homography
        self._votes: list[Votes] = []
        self._mirrored = mirrored
        self._in_mirror: Agreement | None = None

    def add_mirror_image(self) -> None:
        self._in_mirror = self._agreement(self._poll([self._mirrored], mirrored=True))

    def leads(self, views: Sequence[View]) -> dict[int, Lead]:
        """Best first, by the votes of these views and of all before them."""
        self._votes += self._poll(views, mirrored=False)
        index, plain = self._collection.index, self._agreement(self._votes)
        in_mirror = self._in_mirror or plain
        scores = np.maximum(plain.scores, MIRROR_WEIGHT * in_mirror.scores)
        rows = index.best(scores, CONTENDERS)
        leads = {}
        for row, how_far in zip(rows.tolist(), standout(scores[rows]), strict=True):
            if scores[row] > plain.scores[row]:
                lead = Lead(how_far, in_mirror.placement(row) @ self._mirror, True)
            elif scores[row] > 0:
                lead = Lead(how_far, plain.placement(row), False)
            else:
                break
            leads[int(index.pictures[row])] = lead
        return leads

    def _agreement(self, votes: Sequence[Votes]) -> Agreement:
        found = agreement(votes, len(self._collection.index.pictures), self._collection.run)
        sizes = frames_of(found.theirs)[:, 2] / frames_of(found.ours)[:, 2]
        return found._replace(scores=found.scores / sizes.clip(LEAST_SIZE) ** SIZE_POWER)

    def _poll(self, views: Sequence[View], *, mirrored: bool) -> list[Votes]:
        main, fine = self._collection.index, self._collection.fine_index
        box = project(self._mirror, self._region.outline) if mirrored else self._region.outline

        def vote(features: Features) -> list[Votes]:
            worths = middle_weights(box, features.frames[:, :2]) ** RIM_POWER
            cast = [main.votes(features, worths=worths)]
            if fine:
                votes = fine.own.votes(features, worths=worths)
                cast.append(
                    Votes(fine.main_rows[votes.rows], FINE_WEIGHT * votes.weights, *votes[2:])
                )
            return [votes._replace(weights=votes.weights**VOTE_POWER) for votes in cast]

        features = [view.features if mirrored else view.in_region() for view in views]
        return [votes for both in self._collection.run(vote, features) for votes in both]
