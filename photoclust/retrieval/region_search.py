"""Searching for the thing in a box. Colour is left out: the thing may be a small part of a hit."""

from collections.abc import Iterator, Sequence

import numpy as np

from photoclust.matching.homography import jacobians, project
from photoclust.matching.regions import TILT_ANGLES, Region, View, is_mirror
from photoclust.retrieval.likeness import Alike, Look
from photoclust.retrieval.region_ranking import Lead, Ranking
from photoclust.retrieval.searching import (
    BATCH,
    EXPANSIONS,
    LEAST_STANDOUT,
    Collection,
    Example,
    Found,
    down_the_list,
    listed,
    promise_of,
    unproved,
)
from photoclust.retrieval.sightings import VERIFIED_SUPPORT, Sighter, Sighting

PARTS = 4
FIRST_LOOKS = 16  # before anything is shown
SECOND_TRIES = 10  # best-ranked failures that are tried in the other views
CHECKS, MOST_CHECKS = 10, 50  # on originals: at a time while that finds hits, and in one search
GLANCES, GLANCES_A_STEP = 90, 30  # at the next pictures, by the model alone
STEEPEST_AMONG = 20
PROMISING = 1.0  # standout; a few inliers in a picture that has less are chance
CLEAR_STANDOUT = 1.5  # a lead with less waits for the model's glance before it shows
FIRM_SUPPORT = 25  # below it a check on the original is worth its time
# An unverified hit's promise: by its patches, by a glance at its place, and at most by the index.
BY_PATCHES = (0.2, 0.4, 0.6, 1), (0, 0.15, 0.6, 1)
BY_GLANCE = (0.35, 0.6, 1), (0, 0.5, 0.8)
BY_INDEX = 0.4
_UNSEEN, _NO_LEAD = Sighting(), Lead(0, np.eye(3), False)


def search_region(
    collection: Collection, region: Region, look: Look | None, examples: Sequence[Example], top: int
) -> Iterator[list[Found]]:
    """The hits, best first, each time that they firm up: from one view, from all views, from the
    originals of doubtful ones, and from how the hits see the region."""
    search = _Search(collection, region, look, examples, top)
    for _ in search.steps(top):
        yield listed(search.results(), examples, top)


def _alike(
    collection: Collection, look: Look | None, examples: Sequence[Example], top: int
) -> list[Alike]:
    if look is None or (looks := collection.looks) is None:
        return []
    things: dict[bool, list[np.ndarray]] = {True: [], False: []}
    for picture, right, outline in examples:
        if (row := looks.row_of(picture)) is not None:
            things[right].append(looks.thing_in(row, look, outline))
    return looks.alike(look, things[True], things[False], top + len(examples), collection.run)


class _Search:
    def __init__(
        self,
        collection: Collection,
        region: Region,
        look: Look | None,
        examples: Sequence[Example],
        top: int,
    ) -> None:
        self._collection, self._region, self._examples = collection, region, examples
        self._sighter, self._look_is_known = Sighter(collection, region, look), look is not None
        self._alike = _alike(collection, look, examples, top)
        self._views = [region.view(None)]
        self._mirrored = self._views[0].mirrored()
        self._leads: dict[int, Lead] = {}
        self._seen: dict[int, Sighting] = {}
        self._checked: dict[int, Lead] = {}  # each with the lead that was followed
        self._expanded: set[int] = set()
        self._wrong = {each.picture for each in examples if not each.right}

    def steps(self, top: int) -> Iterator[None]:
        (upright,) = self._views
        ranking = Ranking(self._collection, self._region, self._mirrored)
        # Half of its features find what is plain to see. Parts keep several threads busy.
        parts = [View(upright.features[start::PARTS], upright.homography) for start in range(PARTS)]
        self._leads = ranking.leads(parts[: PARTS // 2])
        self._look(list(self._leads)[:FIRST_LOOKS], [upright])
        yield
        self._views += (tilted := list(self._collection.run(self._region.view, TILT_ANGLES)))
        ranking.add_mirror_image()
        self._leads = ranking.leads(parts[PARTS // 2 :] + tilted)
        down_the_list(list(self._leads), top, self._look_straight_on)
        yield
        self._look(self._unverified()[:SECOND_TRIES], tilted)
        self._look(self._unseen([each.picture for each in self._alike[:BATCH]]), [upright])
        yield from self._check_doubtful()
        yield from self._expand(ranking, self._hints())
        yield from self._expand(ranking, [])  # a new hit may be steeper still
        if self._look_is_known:
            yield from self._glance_further()
        yield

    def results(self) -> Iterator[Found]:
        alike = {each.picture: each for each in self._alike}
        for picture in self._seen.keys() | self._leads.keys() | alike.keys():
            seen = self._seen.get(picture, _UNSEEN)
            if seen.verified:
                yield Found(picture, seen.support / (seen.support + VERIFIED_SUPPORT), seen.match)
                continue
            lead = self._checked.get(picture) or self._leads.get(picture, _NO_LEAD)
            promise = _promise(
                lead, seen, CLEAR_STANDOUT if self._look_is_known else LEAST_STANDOUT
            )
            if each := alike.get(picture):
                promise += (1 - promise) * float(np.interp(each.score, *BY_PATCHES))
                yield Found(picture, unproved(promise), None, each.outline)
            elif promise:
                outline = project(seen.place(lead.homography), self._region.outline)
                extent = self._collection.features(picture).extent
                yield Found(picture, unproved(promise), None, outline / extent)

    def _expand(self, ranking: Ranking, hints: list[View]) -> Iterator[None]:
        expansions = self._expansions()
        if expansions or hints:
            self._leads = ranking.leads(expansions + hints)
            failures = self._unverified()[:SECOND_TRIES]
            self._look(self._unseen(failures), self._views[:1])
            alike = [
                a.picture for a in self._alike if not self._seen.get(a.picture, _UNSEEN).verified
            ]
            self._look(list(dict.fromkeys(failures + alike[:BATCH])), expansions)
            self._views += expansions
            yield from self._check_doubtful(CHECKS // 2)

    def _look(self, pictures: Sequence[int], views: Sequence[View]) -> None:
        """Match each picture with each view."""

        def find(picture: int) -> Sighting:
            mirrored = [self._mirrored] if self._leads.get(picture, _NO_LEAD).mirrored else []
            return self._sighter.in_stored(picture, [*views, *mirrored])

        for picture, new in zip(pictures, self._collection.run(find, pictures), strict=True):
            old = self._seen.setdefault(picture, new)
            # What an original has refuted takes firm evidence to restore.
            refuted = picture in self._checked and new.support < FIRM_SUPPORT
            if (new.verified, new.support) > (old.verified, old.support) and not refuted:
                self._seen[picture] = new

    def _look_straight_on(self, pictures: Sequence[int]) -> int:
        """Count those that are verified."""
        new = [p for p in pictures if p not in self._seen or self._leads[p].mirrored]
        self._look(new, self._views[:1])
        return sum(self._seen[picture].verified for picture in pictures)

    def _unseen(self, pictures: Sequence[int]) -> list[int]:
        return [picture for picture in pictures if picture not in self._seen]

    def _unverified(self) -> list[int]:
        """By rank."""
        return [p for p in self._leads if not self._seen.get(p, _UNSEEN).verified]

    def _verified(self) -> list[int]:
        """The strongest first."""
        pictures = [p for p, seen in self._seen.items() if seen.verified and p not in self._wrong]
        return sorted(pictures, key=lambda picture: (-self._seen[picture].support, picture))

    def _check_doubtful(self, count: int = CHECKS) -> Iterator[None]:
        def check(picture: int) -> Sighting:
            known, rough = self._seen.get(picture, _UNSEEN), self._checked[picture].homography
            views = [self._mirrored] if is_mirror(known.place(rough)) else self._views
            return self._sighter.in_original(picture, views, known, rough)

        while len(self._checked) < MOST_CHECKS and (batch := self._doubtful()[:count]):
            self._checked |= {picture: self._leads.get(picture, _NO_LEAD) for picture in batch}
            found = list(self._collection.run(check, batch))
            self._seen.update(zip(batch, found, strict=True))
            yield
            if not any(each.verified for each in found[count // 2 :]):
                return

    def _glance_further(self) -> Iterator[None]:
        def glance_at(picture: int) -> Sighting:
            known = self._seen.get(picture, _UNSEEN)
            return self._sighter.at_a_glance(picture, known, self._leads[picture].homography)

        further = [p for p in self._unverified() if p not in self._checked][:GLANCES]
        for start in range(0, len(further), GLANCES_A_STEP):
            batch = further[start : start + GLANCES_A_STEP]
            self._seen.update(zip(batch, list(self._collection.run(glance_at, batch)), strict=True))
            yield

    def _doubtful(self) -> list[int]:
        """Weak hits first, since they may be wrong. Then by rank."""
        weak = [p for p in reversed(self._verified()) if self._seen[p].support < FIRM_SUPPORT]
        promising = [p for p in self._unverified() if self._leads[p].standout >= PROMISING]
        return [p for p in weak + promising if p not in self._checked and p not in self._wrong]

    def _expansions(self) -> list[View]:
        """How some hits that have not yet joined see the region: best, steepest, marked right."""
        hits = self._verified()
        steepest = sorted(hits[:STEEPEST_AMONG], key=self._slant)[-1:]
        right = [each.picture for each in self._examples if each.right]
        first = [] if self._expanded else hits[:EXPANSIONS]
        new = [p for p in dict.fromkeys([*first, *steepest, *right]) if p not in self._expanded]
        self._expanded.update(new)
        return [
            self._region.seen_in(self._collection.features(picture), seen.match)
            for picture in new
            if (seen := self._seen.get(picture, _UNSEEN)).verified
            if seen.match and not is_mirror(seen.match.homography)
        ]

    def _slant(self, picture: int) -> float:
        place = self._seen[picture].place(np.eye(3))
        return float(np.linalg.cond(jacobians(place, self._region.outline.mean(axis=0)[None])[0]))

    def _hints(self) -> list[View]:
        """From unverified hits that were marked right. They vote, but can verify nothing."""
        return [
            self._region.seen_at(features, outline * features.extent)
            for picture, right, outline in self._examples
            if right and outline is not None and not self._seen.get(picture, _UNSEEN).verified
            if len(features := self._collection.features(picture))
        ]


def _promise(lead: Lead, seen: Sighting, least_standout: float) -> float:
    """Of the place that the features point to; 0 if it is not worth showing."""
    by_index = BY_INDEX * promise_of(lead.standout, seen.support)
    if seen.likeness is not None:
        by_glance = float(np.interp(seen.likeness, *BY_GLANCE))
        return by_glance and by_glance + (1 - by_glance) * by_index
    # With enough inliers and still not verified, it is the wall behind, or other lettering.
    return by_index if lead.standout >= least_standout and seen.support < VERIFIED_SUPPORT else 0
