"""Answering a search: from a file and a box to photos and outlines."""

import threading
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import cast

import numpy as np

from photoclust.features.local import Describer
from photoclust.library.inventory.previews import preview
from photoclust.library.scenes import matchables
from photoclust.library.search import queries
from photoclust.library.search.indexing import IndexParts, index_parts, load_synonyms, open_index
from photoclust.library.search.queries import Framing, Image
from photoclust.matching.homography import project, stays_convex
from photoclust.model import Box, Hit, Photo, Point, Quad, SearchResult
from photoclust.retrieval.index import Index
from photoclust.retrieval.photo_search import search_photo
from photoclust.retrieval.region_search import search_region
from photoclust.retrieval.searching import Collection, Found
from photoclust.runtime.tasks import Task
from photoclust.runtime.threads import on_all_cores
from photoclust.store import catalog, damage, duplicates, milestones
from photoclust.store.database import DamagedCache, Store

SHOWN_MATCHES = 60


@dataclass(frozen=True, eq=False)
class _Snapshot:
    """The index as it stood at one moment of a scan."""

    key: object
    describer: Describer
    index: Index | None
    copies: dict[int, list[int]]  # by the picture that stands for them
    indexed: int
    total: int


class Searcher:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._snapshot = _Snapshot(None, matchables.describer(store), None, {}, 0, 0)
        self._warm = False

    def prepare(self, image: Image | None) -> None:
        if image is not None:
            queries.load(image, queries.USUAL_SIDE)
        index = self._current().index
        if index is not None and not self._warm:
            # A trial run loads the compiled loops.
            self._warm = True
            pixels = preview(self._store, int(index.pictures[index.live.argmax()]))
            self.search(pixels, (0, 0, pixels.shape[1], pixels.shape[0]), 1, Task())

    def search(self, image: Image, box: Box | None, top: int, task: Task) -> SearchResult:
        snapshot = self._current()
        describer, geometry = snapshot.describer, matchables.geometry(self._store)
        with on_all_cores(task) as threads:
            if box is None:
                photo, framing = queries.photo_query(image, describer)
                too_plain, find = (
                    not len(photo.description.features),
                    partial(search_photo, query=photo),
                )
            else:
                region, framing = queries.region_query(image, box, describer)
                too_plain, find = region.is_plain(), partial(search_region, region=region)
            found = []
            if snapshot.index is not None and not too_plain:
                matchable = lru_cache(128)(partial(matchables.matchable, self._store))
                found = find(Collection(snapshot.index, geometry, matchable, threads.map), top=top)
        hits = self._hits(found, framing, snapshot.copies)
        return SearchResult(hits[:top], too_plain, snapshot.indexed, snapshot.total)

    def _hits(
        self, found: list[Found], framing: Framing, copies: dict[int, list[int]]
    ) -> list[Hit]:
        families = [[each.picture, *copies.get(each.picture, ())] for each in found]
        files = catalog.photos_of(self._store, [p for family in families for p in family])
        return [
            _hit(each, framing, photo)
            for each, family in zip(found, families, strict=True)
            for picture in family
            for photo in files.get(picture, ())
        ]

    def _current(self) -> _Snapshot:
        with self._lock:
            # A mapped file that was cut short would end the process.
            if damage.damaged_index_folders(self._store):
                raise DamagedCache("index")
            while (key := self._key()) != self._snapshot.key:
                try:
                    self._snapshot = self._open(key)
                except DamagedCache:
                    # Otherwise a scan has merged some segments since they were listed.
                    if key == self._key():
                        raise
                else:
                    break
            return self._snapshot

    def _key(self) -> tuple[IndexParts, int, bool]:
        store = self._store
        return index_parts(store), catalog.revision(store), "copies" in milestones.reached(store)

    def _open(self, key: tuple[IndexParts, int, bool]) -> _Snapshot:
        originals, files = duplicates.originals(self._store), catalog.file_counts(self._store)
        live = [picture for picture in files if picture not in originals]
        parts, synonyms = key[0], load_synonyms(self._store, key[0])
        index = open_index(self._store, parts, live, synonyms) if parts.segments else None
        searchable = set(index.pictures[index.live].tolist()) if index else set()
        indexed = sum(count for p, count in files.items() if originals.get(p, p) in searchable)
        copies: dict[int, list[int]] = {}
        for copy, original in sorted(originals.items()):
            copies.setdefault(original, []).append(copy)
        describer, index = matchables.describer(self._store), index if searchable else None
        return _Snapshot(key, describer, index, copies, indexed, sum(files.values()))


def _hit(found: Found, framing: Framing, photo: Photo) -> Hit:
    match = found.match
    if match is None:
        return Hit(photo, found.score, False, None)
    longer = max(photo.width, photo.height)
    quad = None
    if stays_convex(match.homography, framing.outline):
        quad = cast(Quad, _points(project(match.homography, framing.outline) * longer))
    here = _points(project(framing.to_photo, match.a[:SHOWN_MATCHES, :2]))
    there = _points(match.b[:SHOWN_MATCHES, :2] * longer)
    return Hit(photo, found.score, True, quad, tuple(zip(here, there, strict=True)))


def _points(array: np.ndarray) -> tuple[Point, ...]:
    return tuple((round(x, 2), round(y, 2)) for x, y in array.tolist())
