"""Laying one photo of the library over another."""

import numpy as np

from photoclust.library.scenes import matchables
from photoclust.matching.homography import scaling
from photoclust.matching.verification import verify
from photoclust.model import Alignment, Photo
from photoclust.store.database import Store


def align(store: Store, a: Photo, b: Photo) -> Alignment | None:
    """Matched lower picture first, as in a scan, so that it finds what the scan found."""
    low, high = sorted((a, b), key=lambda photo: photo.picture)
    ours, theirs = (matchables.matchable(store, photo.picture) for photo in (low, high))
    match = verify(ours, theirs, matchables.geometry(store)).match
    if match is None:
        return None
    here, there = (max(photo.width, photo.height) for photo in (low, high))
    homography = scaling(there, there) @ match.homography @ scaling(1 / here, 1 / here)
    points = [match.a[:, :2] * here, match.b[:, :2] * there]
    if low is not a:
        homography, points = np.linalg.inv(homography), points[::-1]
    matches = tuple(((x, y), (u, v)) for x, y, u, v in np.hstack(points).tolist())
    return Alignment(tuple(homography.ravel().tolist()), matches)
