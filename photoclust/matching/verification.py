"""Deciding how two whole pictures are related."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from photoclust.features import colour
from photoclust.features.description import Description, as_grey
from photoclust.matching import overlays
from photoclust.matching.correspondences import correspond
from photoclust.matching.edits import edit_between, rigid_map
from photoclust.matching.geometries import Geometry, general
from photoclust.matching.homography import project_frames, scaling, translation
from photoclust.matching.ransac import MIN_INLIERS, Match, fit_matches
from photoclust.matching.regions import around
from photoclust.matching.relations import CERTAIN, Change

MAX_OVERLAYS = 3  # in one picture, such as a logo, a date and a caption
_EVEN_SUPPORT = 6.5  # at which a pair of ordinary colour similarity is as likely right as wrong
_NO_SUPPORT = MIN_INLIERS - 1
_FIRM_SUPPORT = 12  # a match with less gets a second, closer look
_WORTH_RECHECKING = 0.15
_ORDINARY_PALETTES = 0.8
_ORDINARY_STANDOUT, _MAX_LIFT = 1.8, 9.0


@dataclass(frozen=True, eq=False)
class Matchable:
    """A picture under comparison. Most pairs are settled without its pixels."""

    description: Description
    load_preview: Callable[[], np.ndarray]

    @cached_property
    def preview(self) -> np.ndarray:
        return self.load_preview()


@dataclass(frozen=True, eq=False)
class Evidence:
    match: Match | None
    confidence: float
    change: Change | None = None  # set if the second picture is an edit of the first, or vice versa


def confidence(support: float, palettes: float) -> float:
    """From 0 to 1, that two pictures show one subject.

    Unrelated candidates often reach five inliers and seldom eight, so colour tips the balance
    only near those counts.
    """
    odds = 4 * math.log(max(support, _NO_SUPPORT) / _EVEN_SUPPORT)
    return 1 / (1 + math.exp(-odds - 8 * (palettes - _ORDINARY_PALETTES)))


def with_standout(score: float, support: int, standout: float) -> float:
    """A confidence, weighed by how much more alike than unrelated pictures the index found them.

    Where all pictures share their kind of detail, as documents do, a few inliers mean little.
    Without real geometry a pair can be worth a look, but is never verified.
    """
    lift = min((max(standout, 1) / _ORDINARY_STANDOUT) ** 3, _MAX_LIFT)
    weighed = score * lift / (score * lift + 1 - score)
    return weighed if support > MIN_INLIERS else weighed * CERTAIN


def verify(a: Matchable, b: Matchable, geometry: Geometry = general) -> Evidence:
    palettes = float(colour.similarity(a.description.palette, b.description.palette))
    extents = a.description.features.extent, b.description.features.extent
    describer = a.description.features.describer

    def is_overlay(match: Match) -> bool:
        if describer.individuals:  # with every feature upright and no colour, all would seem one
            return False
        return overlays.is_overlay(match, extents, palettes, lambda: (a.preview, b.preview))

    match = _match_beneath_overlays(a, b, is_overlay)
    if match is None:
        return Evidence(None, confidence(0, palettes))
    if edit := _as_edit(a, b, match, np.eye(3)):
        return edit
    if not geometry(match, *extents):
        return Evidence(None, confidence(0, palettes))
    evidence = Evidence(match, confidence(match.support, palettes))
    if match.support >= _FIRM_SUPPORT or evidence.confidence < _WORTH_RECHECKING:
        return evidence
    again = around(as_grey(a.preview), match.a, describer).rechecked(match, b.preview)
    support = again.support if again else _NO_SUPPORT
    if again and support > match.support:
        if is_overlay(again) or not geometry(again, *extents):
            return Evidence(None, confidence(0, palettes))
        return Evidence(again, confidence(support, palettes))
    return Evidence(match, confidence((match.support + support) / 2, palettes))


def verify_mirrored(a: Matchable, b: Matchable) -> Evidence | None:
    """Only an edit counts: two views of a symmetrical thing match in the mirror too."""
    features = a.description.features
    match = fit_matches(*correspond(features.mirrored(), b.description.features))
    mirror = translation(features.extent[0], 0) @ scaling(-1, 1)
    return _as_edit(a, b, match, mirror) if match else None


def _match_beneath_overlays(
    a: Matchable, b: Matchable, is_overlay: Callable[[Match], bool]
) -> Match | None:
    here, there = correspond(a.description.features, b.description.features)
    for _ in range(MAX_OVERLAYS + 1):
        match = fit_matches(here, there)
        if match is None or not is_overlay(match):
            return match
        elsewhere = overlays.clear_of(match, here)
        here, there = here[elsewhere], there[elsewhere]
    return None


def _as_edit(a: Matchable, b: Matchable, match: Match, before: np.ndarray) -> Evidence | None:
    """`before` is what was done to the first picture's features ahead of the match."""
    rigid = rigid_map(match)
    if rigid is None or (change := edit_between(a.preview, b.preview, rigid @ before)) is None:
        return None
    sources = project_frames(np.linalg.inv(before), match.a)
    return Evidence(Match(rigid @ before, sources, match.b, match.support), 1.0, change)
