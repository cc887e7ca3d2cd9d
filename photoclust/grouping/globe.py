"""Positions as points in space, where the date line and the poles are nothing special.

The straight line between two points rises with their great-circle distance, and up to 100 km the
two differ by about a metre at most.
"""

import math

import numpy as np

EARTH_KM = 6371.0
COMPASS = "N", "NE", "E", "SE", "S", "SW", "W", "NW"


def to_points(positions: np.ndarray) -> np.ndarray:
    """(n, 2) latitudes and longitudes in degrees as (n, 3) kilometres from the Earth's centre."""
    latitude, longitude = np.radians(positions).T
    ring = np.cos(latitude)
    directions = [ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)]
    return EARTH_KM * np.column_stack(directions)


def to_positions(points: np.ndarray) -> np.ndarray:
    """The latitudes and longitudes above `points`, which need not lie on the surface."""
    x, y, z = points.T
    return np.degrees(np.column_stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]))


def compass_point(origin: np.ndarray, target: np.ndarray) -> str:
    """The direction from one point to another close by."""
    (x, y, z), (dx, dy, dz) = origin.tolist(), (target - origin).tolist()
    east = x * dy - y * dx
    north = ((x * x + y * y) * dz - z * (x * dx + y * dy)) / EARTH_KM
    return COMPASS[round(math.atan2(east, north) / math.tau * len(COMPASS)) % len(COMPASS)]
