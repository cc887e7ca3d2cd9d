"""Pairs of pictures that are worth a comparison at full size."""

import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from photoclust.library.tasks import Stage, Task
from photoclust.library.versions import provable
from photoclust.matching.findings import Pair, pair_of
from photoclust.retrieval.thumbnails import Shots, components, nearest
from photoclust.store import catalog, duplicates
from photoclust.store.database import Store
from photoclust.store.records import Photo

NEIGHBOURS = 5
SERIES = 24  # more near-identical pictures than this are frames or screens, not one photo's copies
# A copy is much nearer to its original than the other frames of a series are.
STANDS_OUT = 0.4
SIMILAR_BYTES = 1.15  # frames of a series are coded alike; saving again changes the size more
# A full-size look at a visible change can prove no copy, but tells a retouch from the next frame.
SMALL_CHANGE = 0.02
_SAVE_EVERY = 500


class Candidates(NamedTuple):
    pairs: set[Pair]
    series: set[Pair]  # neighbours in a series, which need no further look


def find_candidates(store: Store, task: Task) -> Candidates:
    ids, sizes, tinies = catalog.tinies(store)
    photos = {photo.picture: photo for photo in sorted(catalog.photos(store), key=_fullest_last)}
    rows = np.flatnonzero([provable(photos[picture]) for picture in ids.tolist()])
    if len(rows) < 2:
        return Candidates(set(), set())
    shown = [photos[picture] for picture in ids[rows].tolist()]
    seconds = [
        zlib.crc32((photo.taken or "")[: len("2000-01-01T00:00:00")].encode()) for photo in shown
    ]
    shots = Shots(sizes[rows, 0], sizes[rows, 1], np.array(seconds))
    neighbours = nearest(tinies[rows].reshape(len(rows), -1), shots, NEIGHBOURS)

    few: set[Pair] = set()
    crowded = Candidates(set(), set())
    for members in components(neighbours):
        if len(members) > SERIES:
            _sift_series(store, task, [shown[row] for row in members], shots[members], crowded)
        else:
            few |= {
                pair_of(shown[row].picture, shown[other].picture)
                for row in members
                for _, other in neighbours[row]
            }
    changed = _glance(store, task, few | crowded.pairs)
    visible = {pair for pair in crowded.pairs if changed[pair]}
    return Candidates(
        {pair for pair in few if changed[pair] <= SMALL_CHANGE} | crowded.pairs - visible,
        crowded.series | {(a, b) for a, b in visible if _same_form(photos[a], photos[b])},
    )


def _fullest_last(photo: Photo) -> tuple[object, ...]:
    return photo.taken or "", photo.size


def _same_form(first: Photo, second: Photo) -> bool:
    return (first.width, first.height, first.format) == (second.width, second.height, second.format)


def _sift_series(
    store: Store, task: Task, photos: list[Photo], shots: Shots, found: Candidates
) -> None:
    """Tiny thumbnails cannot tell these apart, so their neighbours are sought again on previews."""
    from photoclust.matching.glances import LOOK_SIDE, closer_look

    task.begin(Stage.COMPARING, len(photos))
    looks = np.empty((len(photos), LOOK_SIDE**2), np.float32)
    for row, photo in enumerate(photos):
        looks[row] = closer_look(_preview(store, photo.picture))
        task.advance()
    for photo, near in zip(photos, nearest(looks, shots, NEIGHBOURS), strict=True):
        for distance, row in near[:2]:
            other = photos[row]
            light, heavy = sorted((photo.size, other.size))
            alike = _same_form(photo, other) and heavy <= SIMILAR_BYTES * light
            usual = len(near) == NEIGHBOURS and distance > STANDS_OUT * near[-1][0]
            kind = found.series if alike and usual else found.pairs
            kind.add(pair_of(photo.picture, other.picture))


def _glance(store: Store, task: Task, pairs: Iterable[Pair]) -> dict[Pair, float]:
    """For each pair, the share of the frame in which the previews plainly differ."""
    known = duplicates.glances(store)
    if not (missing := sorted(pair for pair in pairs if pair not in known)):
        return known
    from photoclust.matching.glances import changed_share

    preview = lru_cache(maxsize=64)(lambda picture: _preview(store, picture))
    task.begin(Stage.COMPARING, len(missing))
    for start in range(0, len(missing), _SAVE_EVERY):
        changed = {}
        for a, b in missing[start : start + _SAVE_EVERY]:
            changed[a, b] = changed_share(preview(a), preview(b))
            task.advance()
        duplicates.add_glances(store, changed)
        known |= changed
    return known


def _preview(store: Store, picture: int) -> np.ndarray:
    from photoclust.files.decoding import decode_preview

    return decode_preview(catalog.preview(store, picture) or b"", grey=True)
