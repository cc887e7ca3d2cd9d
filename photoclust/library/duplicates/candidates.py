"""Pairs of pictures that are worth a comparison at full size."""

import zlib
from bisect import bisect
from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import chain

import numpy as np

from photoclust.files.facts import TINY_SIDE
from photoclust.library.duplicates.scanned_files import provable
from photoclust.library.inventory.previews import preview
from photoclust.matching.copies.findings import PicturePair, pair_of
from photoclust.matching.copies.previews import LOOK_SIDE, changed_share, preview_vector
from photoclust.model import Photo
from photoclust.partition import Partition
from photoclust.retrieval import sketches
from photoclust.retrieval.thumbnails import ShapesAndTimes, neighbours
from photoclust.runtime.tasks import Activity, Task
from photoclust.store import catalog, copy_search, duplicates
from photoclust.store.copy_search import CopyCandidates, Sketch
from photoclust.store.database import Store

NEIGHBOURS = 5
SERIES = 24  # more near-identical pictures than this are frames or screens, not one photo's copies
# A copy is much nearer to its original than the other frames of a series are.
STANDS_OUT = 0.4
SIMILAR_BYTES = 1.15  # frames of a series are coded alike; saving again changes the size more
# A full-size look at a visible change can prove no copy, but tells a retouch from the next frame.
SMALL_CHANGE = 0.02
_SAVE_EVERY = 500


def find_candidates(store: Store, task: Task) -> CopyCandidates:
    """Only the neighbourhoods in which a photo came, went or changed are searched again."""
    gone = copy_search.outdated(store)
    new = [sketch for batch in copy_search.unsearched(store) for sketch in _sketched(batch)]
    if gone or new:
        touched = _touched(store, gone, new)
        found = _search(store, task, [pictures for pictures in touched if len(pictures) > 1])
        copy_search.save(store, gone, new, chain.from_iterable(touched), found)
    return copy_search.candidates(store)


def _sketched(batch: list[Sketch]) -> list[Sketch]:
    tinies = _table((row.pixels for row in batch), TINY_SIDE, TINY_SIDE, 3)
    return [
        row._replace(pixels=pixels.tobytes())
        for row, pixels in zip(batch, sketches.sketched(tinies), strict=True)
    ]


def _touched(store: Store, gone: list[Sketch], new: list[Sketch]) -> list[list[int]]:
    """The sorted pictures of each neighbourhood that has to be searched."""
    present = dict(copy_search.current(store)) | {row.picture: row.pixels for row in new}
    changed = {row.pixels for row in (*gone, *new)}
    pictures = list(present)
    found = sketches.neighbourhoods(
        _table(present.values(), sketches.LENGTH), _table(changed, sketches.LENGTH)
    )
    return [sorted(pictures[row] for row in rows) for rows in found]


def _table(rows: Iterable[bytes], *shape: int) -> np.ndarray:
    return np.frombuffer(b"".join(rows), np.uint8).reshape(-1, *shape)


def _search(store: Store, task: Task, neighbourhoods: list[list[int]]) -> CopyCandidates:
    files = catalog.photos_of(store, chain.from_iterable(neighbourhoods))
    photos = {picture: max(own, key=_fullness) for picture, own in files.items()}
    few: set[PicturePair] = set()
    crowded = CopyCandidates(set(), set())
    for pictures in neighbourhoods:
        task.check()
        shown = [photos[p] for p in pictures if p in photos and provable(photos[p])]
        if len(shown) < 2:
            continue
        tiny_of = dict(zip(shown, catalog.tinies(store, [p.picture for p in shown]), strict=True))
        shown.sort(key=lambda photo: (-photo.width * photo.height, -photo.size, photo.picture))
        tinies = [tiny_of[photo] for photo in shown]
        shapes = _shapes(shown)
        nearest, foremost = neighbours(_table(tinies, 3 * TINY_SIDE**2), shapes, NEIGHBOURS)
        few |= _with_foremost(shown, foremost)
        connected = Partition((row, b) for row, near in enumerate(nearest) for _, b in near)
        for members in connected.sets(range(len(shown))):
            if len(members) > SERIES:
                _sift_series(store, task, [shown[row] for row in members], shapes[members], crowded)
            else:
                few |= {
                    pair_of(shown[row].picture, shown[other].picture)
                    for row in members
                    for _, other in nearest[row]
                }
    changed = _preview_changes(store, task, few | crowded.pairs)
    visible = {pair for pair in crowded.pairs if changed[pair]}
    pairs = {pair for pair in few if changed[pair] <= SMALL_CHANGE} | crowded.pairs - visible
    series = crowded.series | {(a, b) for a, b in visible if _form(photos[a]) == _form(photos[b])}
    return CopyCandidates(pairs, series - pairs)


def _with_foremost(photos: list[Photo], foremost: list[int]) -> set[PicturePair]:
    """Each photo with the largest that it resembles. So one photo's copies all meet it, however
    many lie nearer to each other, and whatever their clocks say. Frames of a series are left out:
    they are many, and coded like most of their kind."""
    sizes: dict[tuple[object, ...], list[int]] = {}
    for photo in reversed(photos):
        sizes.setdefault(_form(photo), []).append(photo.size)
    pairs = set()
    for photo, row in zip(photos, foremost, strict=True):
        other, own = photos[row], sizes[_form(photo)]
        alike = bisect(own, photo.size * SIMILAR_BYTES) - bisect(own, photo.size / SIMILAR_BYTES)
        later_frame = photo.taken != other.taken and _coded_alike(photo, other)
        if other is not photo and alike <= max(SERIES, len(own) / 2) and not later_frame:
            pairs.add(pair_of(photo.picture, other.picture))
    return pairs


def _shapes(photos: list[Photo]) -> ShapesAndTimes:
    seconds = [(photo.taken or "")[: len("2000-01-01T00:00:00")] for photo in photos]
    return ShapesAndTimes(
        np.array([photo.width for photo in photos]),
        np.array([photo.height for photo in photos]),
        np.array([zlib.crc32(second.encode()) for second in seconds]),
    )


def _fullness(photo: Photo) -> tuple[object, ...]:
    return photo.taken or "", photo.size


def _form(photo: Photo) -> tuple[object, ...]:
    return photo.width, photo.height, photo.format


def _coded_alike(first: Photo, second: Photo) -> bool:
    light, heavy = sorted((first.size, second.size))
    return _form(first) == _form(second) and heavy <= SIMILAR_BYTES * light


def _sift_series(
    store: Store, task: Task, photos: list[Photo], shapes: ShapesAndTimes, found: CopyCandidates
) -> None:
    """Tiny thumbnails cannot tell these apart, so their neighbours are sought again on previews."""

    task.begin(Activity.COMPARING, len(photos))
    looks = np.empty((len(photos), LOOK_SIDE**2), np.float32)
    for row, photo in enumerate(photos):
        looks[row] = preview_vector(preview(store, photo.picture, grey=True))
        task.advance()
    for photo, near in zip(photos, neighbours(looks, shapes, NEIGHBOURS).nearest, strict=True):
        for distance, row in near[:2]:
            other = photos[row]
            usual = len(near) == NEIGHBOURS and distance > STANDS_OUT * near[-1][0]
            kind = found.series if usual and _coded_alike(photo, other) else found.pairs
            kind.add(pair_of(photo.picture, other.picture))


def _preview_changes(store: Store, task: Task, pairs: set[PicturePair]) -> dict[PicturePair, float]:
    """For each pair, the share of the frame in which the previews plainly differ."""
    known = duplicates.preview_changes(store, pairs)
    if not (missing := sorted(pair for pair in pairs if pair not in known)):
        return known

    grey = lru_cache(maxsize=64)(partial(preview, store, grey=True))
    task.begin(Activity.COMPARING, len(missing))
    for start in range(0, len(missing), _SAVE_EVERY):
        changed = {}
        for a, b in missing[start : start + _SAVE_EVERY]:
            changed[a, b] = changed_share(grey(a), grey(b))
            task.advance()
        duplicates.add_preview_changes(store, changed)
        known |= changed
    return known
