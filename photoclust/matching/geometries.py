"""What a match between two whole pictures must satisfy, beyond being a possible view."""

from collections.abc import Callable

from photoclust.features.local import Extent
from photoclust.matching.homography import corners, project, signed_area, stays_convex
from photoclust.matching.ransac import Match

Geometry = Callable[[Match, Extent, Extent], bool]

MAX_AREA_RATIO = 2


def general(match: Match, a: Extent, b: Extent) -> bool:
    """Crops and zooms are fine: fitting has already checked the matched region."""
    return True


def same_framing(match: Match, a: Extent, b: Extent) -> bool:
    """The whole frame must map to a convex shape of about the other's area (Mogyorósi 2017)."""
    if not stays_convex(match.homography, corners(a)):
        return False
    ratio = signed_area(project(match.homography, corners(a))) / signed_area(corners(b))
    return 1 / MAX_AREA_RATIO <= ratio <= MAX_AREA_RATIO


GEOMETRIES: dict[str, Geometry] = {"general": general, "same-framing": same_framing}
