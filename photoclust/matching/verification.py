"""Deciding how two whole pictures are related."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from photoclust.features import colour, sift
from photoclust.features.description import Description
from photoclust.matching import overlays
from photoclust.matching.correspondences import correspond
from photoclust.matching.edits import edit_between, rigid_map
from photoclust.matching.homography import project_frames, scaling, translation
from photoclust.matching.ransac import MIN_INLIERS, Match, fit_matches
from photoclust.matching.relations import CERTAIN, Change

MAX_OVERLAYS = 3  # in one picture, such as a logo, a date and a caption
_EVEN_SUPPORT = 6.5  # at which a pair of ordinary colour similarity is as likely right as wrong
_ORDINARY_PALETTES = 0.8
_ORDINARY_STANDOUT, _MAX_STANDOUT = 2.5, 12


@dataclass(frozen=True, eq=False)
class Subject:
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


def confidence(support: int, palettes: float = _ORDINARY_PALETTES) -> float:
    """From 0 to 1, that two pictures show one subject.

    Unrelated photos reach five inliers about once in a thousand pairs and seldom more, so
    colour tips the balance only near that count.
    """
    odds = 4 * math.log(max(support, MIN_INLIERS - 1) / _EVEN_SUPPORT)
    return 1 / (1 + math.exp(-odds - 8 * (palettes - _ORDINARY_PALETTES)))


def with_standout(score: float, support: int, standout: float) -> float:
    """A confidence, raised if the index found the pair far more alike than unrelated pictures.

    Without any geometry that makes a pair worth a look, but never verified.
    """
    lift = (min(max(standout, _ORDINARY_STANDOUT), _MAX_STANDOUT) / _ORDINARY_STANDOUT) ** 2
    raised = score * lift / (score * lift + 1 - score)
    return raised if support else raised * CERTAIN


def verify(a: Subject, b: Subject) -> Evidence:
    palettes = float(colour.similarity(a.description.palette, b.description.palette))
    match = _match_beneath_overlays(a, b, palettes)
    if match is None:
        return Evidence(None, confidence(0, palettes))
    return _as_edit(a, b, match, np.eye(3)) or Evidence(match, confidence(match.support, palettes))


def verify_mirrored(a: Subject, b: Subject) -> Evidence | None:
    """Only an edit counts: two views of a symmetrical thing match in the mirror too."""
    features = a.description.features
    match = fit_matches(*correspond(sift.mirrored(features), b.description.features))
    return match and _as_edit(a, b, match, translation(features.extent[0], 0) @ scaling(-1, 1))


def _match_beneath_overlays(a: Subject, b: Subject, palettes: float) -> Match | None:
    ours, theirs = a.description.features, b.description.features
    here, there = correspond(ours, theirs)
    for _ in range(MAX_OVERLAYS + 1):
        match = fit_matches(here, there)
        if match is None or not overlays.is_overlay(
            match, (ours.extent, theirs.extent), palettes, lambda: (a.preview, b.preview)
        ):
            return match
        elsewhere = overlays.clear_of(match, here)
        here, there = here[elsewhere], there[elsewhere]
    return None


def _as_edit(a: Subject, b: Subject, match: Match, before: np.ndarray) -> Evidence | None:
    """`before` is what was done to the first picture's features ahead of the match."""
    rigid = rigid_map(match)
    if rigid is None or (change := edit_between(a.preview, b.preview, rigid @ before)) is None:
        return None
    sources = project_frames(np.linalg.inv(before), match.a)
    return Evidence(Match(rigid @ before, sources, match.b, match.support), 1.0, change)
