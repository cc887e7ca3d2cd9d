"""Finding a region of one picture in another, which may show it small or at a slant."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from photoclust.features.description import as_grey, resized
from photoclust.features.keypoints import detect
from photoclust.features.local import Describer, Features, extent_of, joined
from photoclust.matching.alignment import warped
from photoclust.matching.correspondences import correspond
from photoclust.matching.homography import (
    corners,
    fit_affine,
    project,
    project_frames,
    scaling,
    signed_area,
    stays_convex,
    translation,
)
from photoclust.matching.middle import RIM, middle_weights, reaches_middle
from photoclust.matching.ransac import Match, fit_matches

SCALES = ((448, 600), (224, 500), (150, 300))  # a region's longer side in pixels, and its features
MAX_ENLARGEMENT = 4
# Squeezes that mimic a steep viewpoint (Morel and Yu 2009).
TILT, TILT_ANGLES, TILT_SIDE, TILT_FEATURES = 0.6, range(0, 180, 30), 240, 350
RECHECK_SIDE, RECHECK_FEATURES, RECHECK_MARGIN = 300, 600, 0.08
CLEAR_CONTRAST, MIN_CLEAR_KEYPOINTS = 1.5, 8
# A rough place is searched this many times as wide, with these pixels and features.
NEAR_WIDENING, NEAR_SIDE, NEAR_FEATURES = 1.3, 400, 900
HULL_MARGIN = 1.25
CHANCE_SUPPORT = 6
_AS_IT_IS = np.eye(3)


@dataclass(frozen=True, eq=False)
class View:
    """One appearance of a region: its features, and the map that leads there from the region."""

    features: Features
    homography: np.ndarray

    def in_region(self) -> Features:
        """Its features, placed where they belong in the region itself."""
        frames = project_frames(np.linalg.inv(self.homography), self.features.frames)
        return replace(self.features, frames=frames)

    def mirrored(self) -> "View":
        mirror = translation(self.features.extent[0], 0) @ scaling(-1, 1)
        return View(self.features.mirrored(), mirror @ self.homography)


@dataclass(frozen=True, eq=False)
class Region:
    grey: np.ndarray  # the region and some of its surroundings, which descriptors reach into
    outline: np.ndarray  # (4, 2), in fractions of the longer side of `grey`
    describer: Describer

    def is_plain(self) -> bool:
        """Whether it holds nothing but noise, which has keypoints too, though faint ones."""
        pixels = resized(self.grey, min(SCALES[1][0], 2 * max(self.grey.shape)))
        found = detect(pixels, SCALES[1][1], self._mask(pixels, np.eye(3)))
        return bool(np.count_nonzero(found.contrasts >= CLEAR_CONTRAST) < MIN_CLEAR_KEYPOINTS)

    def view(self, tilt_angle: float | None) -> View:
        """Straight on at several scales, or squeezed along a direction given in degrees."""
        return self._upright() if tilt_angle is None else self._tilted(tilt_angle)

    def _upright(self) -> View:
        limit = MAX_ENLARGEMENT * max(self.grey.shape)
        parts = [
            self._described(resized(self.grey, min(side, limit)), np.eye(3), count)
            for side, count in SCALES
        ]
        return View(joined(parts), np.eye(3))

    def _tilted(self, degrees: float) -> View:
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        squeeze = scaling(TILT, 1) @ turn
        framing, shape = _frame(project(squeeze, self.outline), TILT_SIDE)
        homography = framing @ squeeze
        pixels = warped(self.grey, homography, shape)
        return View(self._described(pixels, homography, TILT_FEATURES), homography)

    def seen_in(self, features: Features, match: Match) -> View:
        """Another picture's view of the region, kept to the part that matched."""
        hull = cv2.convexHull(np.ascontiguousarray(match.b[:, :2]))[:, 0]
        hull = hull.mean(axis=0) + HULL_MARGIN * (hull - hull.mean(axis=0))
        points = features.frames[:, :2]
        inside = _inside(hull, points) & _inside(project(match.homography, self.outline), points)
        return View(features[inside], match.homography)

    def seen_at(self, features: Features, outline: np.ndarray) -> View:
        """Another picture's view of the region, of which only the outline is known."""
        return View(
            features[_inside(outline, features.frames[:, :2])], fit_affine(self.outline, outline)
        )

    def matches(
        self, views: Iterable[View], other: Features, framing: np.ndarray = _AS_IT_IS
    ) -> list[Match]:
        """From the region to a picture, which `framing` redrew for `other`. The strongest first.

        Where the strongest match of a view lies along the rim, the thing may match beneath it.
        """
        found = []
        for view in views:
            ours, theirs = correspond(view.features, other)
            if not (match := fit_matches(ours, theirs)):
                continue
            found.append(_between(match, view.homography, framing))
            if match.support > CHANCE_SUPPORT and not reaches_middle(self.outline, found[-1].a):
                spots = project(np.linalg.inv(view.homography), ours[:, :2])
                inner = middle_weights(self.outline, spots) > RIM
                if match := fit_matches(ours[inner], theirs[inner]):
                    found.append(_between(match, view.homography, framing))
        return sorted(filter(self.fits, found), key=lambda match: -match.support)

    def side_to_check(self, place: np.ndarray) -> float:
        """The longer side that a picture needs, for a good look at the region in this place."""
        return RECHECK_SIDE / np.ptp(project(place, self.outline), axis=0).max()

    def matches_near(
        self, place: np.ndarray, rgb: np.ndarray, views: Iterable[View]
    ) -> list[Match]:
        """As `matches`, on the enlarged part of `rgb` about a rough place."""
        outline = project(place, self.outline)
        outline = outline.mean(axis=0) + NEAR_WIDENING * (outline - outline.mean(axis=0))
        if (visible := _visible(outline, rgb)) is None:
            return []
        framing, shape = _frame(visible, NEAR_SIDE)
        theirs = self.describer.features(warped(as_grey(rgb), framing, shape), NEAR_FEATURES)
        return self.matches(views, theirs, framing)

    def cut_from(self, pixels: np.ndarray, place: np.ndarray, side: int) -> np.ndarray:
        """That place in another picture, redrawn as the box."""
        low, size = self.outline.min(axis=0), np.ptp(self.outline, axis=0)
        width, height = np.ceil(size / size.max() * side).astype(int).tolist()
        into_box = scaling(1 / size.max(), 1 / size.max()) @ translation(*-low)
        return warped(pixels, into_box @ np.linalg.inv(place), (height, width))

    def fits(self, match: Match) -> bool:
        """Whether the whole outline has a place in the other picture."""
        return stays_convex(match.homography, self.outline)

    def rechecked(self, match: Match, rgb: np.ndarray) -> Match | None:
        """The strongest of `matches_again`."""
        return next(iter(self.matches_again(match, rgb)), None)

    def matches_again(self, match: Match, rgb: np.ndarray) -> list[Match]:
        """Match again, on the enlarged part of `rgb` where a doubtful match puts the region.

        The region is redrawn as that match sees it, so a true one gains many inliers.
        """
        visible = _visible(project(match.homography, self.outline), rgb)
        if not self.fits(match) or visible is None:
            return []
        framing, shape = _frame(visible, RECHECK_SIDE)
        homography = framing @ match.homography
        ours = self._described(warped(self.grey, homography, shape), homography, RECHECK_FEATURES)
        theirs = self.describer.features(warped(as_grey(rgb), framing, shape), RECHECK_FEATURES)
        return self.matches([View(ours, homography)], theirs, framing)

    def _described(self, pixels: np.ndarray, homography: np.ndarray, count: int) -> Features:
        return self.describer.features(pixels, count, self._mask(pixels, homography))

    def _mask(self, pixels: np.ndarray, homography: np.ndarray) -> np.ndarray:
        mask = np.zeros_like(pixels)
        outline = project(homography, self.outline) * max(pixels.shape)
        cv2.fillConvexPoly(mask, outline.clip(-1e4, 1e4).astype(np.int32), [1])
        return mask


def around(grey: np.ndarray, frames: np.ndarray, describer: Describer) -> Region:
    """The part of a picture that holds these features."""
    extent = extent_of(grey.shape[1], grey.shape[0])
    low = (frames[:, :2].min(axis=0) - RECHECK_MARGIN).clip(0, extent)
    high = (frames[:, :2].max(axis=0) + RECHECK_MARGIN).clip(0, extent)
    return Region(grey, corners(high - low) + low, describer)


def is_mirror(homography: np.ndarray) -> bool:
    return bool(np.linalg.det(homography) * homography[2, 2] < 0)


def _visible(outline: np.ndarray, pixels: np.ndarray) -> np.ndarray | None:
    visible = outline.clip(0, extent_of(pixels.shape[1], pixels.shape[0]))
    return visible if abs(signed_area(visible)) >= 1e-4 else None


def _frame(outline: np.ndarray, side: int) -> tuple[np.ndarray, tuple[int, int]]:
    """The map into a picture that just holds the outline and a margin, and that picture's shape."""
    low, size = outline.min(axis=0), np.ptp(outline, axis=0)
    margin = RECHECK_MARGIN * size.max()
    size = size + 2 * margin
    width, height = np.rint(size / size.max() * side).astype(int).tolist()
    return scaling(1 / size.max(), 1 / size.max()) @ translation(*(margin - low)), (height, width)


def _between(match: Match, into_a: np.ndarray, into_b: np.ndarray) -> Match:
    """A match between two redrawn pictures, as one between the pictures they were drawn from."""
    from_b = np.linalg.inv(into_b)
    a, b = project_frames(np.linalg.inv(into_a), match.a), project_frames(from_b, match.b)
    return Match(from_b @ match.homography @ into_a, a, b, match.support)


def _inside(polygon: np.ndarray, points: np.ndarray) -> np.ndarray:
    """For a convex polygon."""
    edges = np.roll(polygon, -1, axis=0) - polygon
    offsets = points[:, None] - polygon
    sides = edges[:, 0] * offsets[..., 1] - edges[:, 1] * offsets[..., 0]
    return (sides >= 0).all(axis=1) | (sides <= 0).all(axis=1)
