"""Plane maps: applying them, fitting them, and telling whether one could be real."""

import cv2
import numpy as np

MAX_ZOOM = 16  # from a picture to the same thing in another, either way
MAX_STRETCH = 4.5  # of one direction against another: a plane seen at about 77 degrees
MIN_BREADTH = 0.004  # spread of the inliers across their main direction
MIN_ASPECT = 0.06  # the same, against their spread along it


def corners(extent: tuple[float, float]) -> np.ndarray:
    """Of a frame, clockwise from the top left."""
    width, height = extent
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float64)


def project(homography: np.ndarray, points: np.ndarray) -> np.ndarray:
    mapped = points @ homography[:, :2].T + homography[:, 2]
    return mapped[:, :2] / mapped[:, 2:]


def jacobians(homography: np.ndarray, points: np.ndarray) -> np.ndarray:
    """(n, 2, 2): the linear map that `homography` amounts to at each point."""
    depth = points @ homography[2, :2] + homography[2, 2]
    bend = project(homography, points)[:, :, None] * homography[2, :2]
    return (homography[:2, :2] - bend) / depth[:, None, None]


def project_frames(homography: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """Keypoint frames as they appear after the map."""
    (a, b), (c, d) = jacobians(homography, frames[:, :2]).transpose(1, 2, 0)
    cos, sin = np.cos(frames[:, 3]), np.sin(frames[:, 3])
    # An angle is a gradient's, and gradients map by the inverse transpose.
    angles = np.arctan2(a * sin - b * cos, d * cos - c * sin) % (2 * np.pi)
    sizes = frames[:, 2] * np.sqrt(np.abs(a * d - b * c))
    return np.column_stack([project(homography, frames[:, :2]), sizes, angles]).astype(np.float32)


def scaling(x: float, y: float) -> np.ndarray:
    return np.diag([x, y, 1.0])


def translation(x: float, y: float) -> np.ndarray:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], np.float64)


def fit_affine(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    design = np.column_stack([source, np.ones(len(source))])
    return np.vstack([np.linalg.lstsq(design, target)[0].T, [0, 0, 1]])


def fit_homography(source: np.ndarray, target: np.ndarray) -> np.ndarray | None:
    """Least squares over all the points; None if they do not determine a map."""
    homography, _ = cv2.findHomography(np.ascontiguousarray(source), np.ascontiguousarray(target))
    return homography


def signed_area(outline: np.ndarray) -> float:
    return cv2.contourArea(outline.astype(np.float32), oriented=True)


def stays_convex(homography: np.ndarray, outline: np.ndarray) -> bool:
    """Whether a convex outline maps to one: no corner may pass the horizon."""
    depth = outline @ homography[2, :2] + homography[2, 2]
    return bool((depth > 0).all() or (depth < 0).all())


def is_spread(points: np.ndarray) -> bool:
    """Points on one spot or along one line leave a map undetermined."""
    centred = points - points.mean(axis=0)
    along, across = np.linalg.svd(centred, compute_uv=False) / np.sqrt(len(points))
    return bool(across >= max(MIN_BREADTH, MIN_ASPECT * along))


def is_sane(homography: np.ndarray, points: np.ndarray) -> bool:
    """Whether a camera could map the region that holds `points` this way.

    The matched region is tested, not the whole frame, of which little may be shared.
    """
    low, high = points.min(axis=0), points.max(axis=0)
    region = corners(high - low) + low
    if not is_spread(points) or not stays_convex(homography, region):
        return False
    area = signed_area(project(homography, region)) / signed_area(region)
    if not MAX_ZOOM**-2 <= area <= MAX_ZOOM**2:
        return False
    most, least = np.linalg.svd(jacobians(homography, points.mean(axis=0)[None])[0])[1]
    return bool(most <= MAX_STRETCH * least)
