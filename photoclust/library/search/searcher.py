"""Answering a search: from a file and a box to photos and outlines."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import cast

import numpy as np

from photoclust.library.inventory.previews import preview
from photoclust.library.scenes import matchables
from photoclust.library.search import model_file, queries
from photoclust.library.search.individuals import search_individual
from photoclust.library.search.originals import original
from photoclust.library.search.queries import Framing, Image
from photoclust.library.search.snapshots import Snapshot, Snapshots
from photoclust.matching.homography import project, signed_area, stays_convex
from photoclust.model import Box, Hit, Lack, Mark, Photo, Point, Quad, SearchResult
from photoclust.retrieval.photo_search import search_photo
from photoclust.retrieval.region_search import search_region
from photoclust.retrieval.searching import Collection, Example, Found
from photoclust.runtime.tasks import Task
from photoclust.runtime.threads import Threads, on_all_cores
from photoclust.store import catalog
from photoclust.store.database import Store

SHOWN_MATCHES = 60


class Searcher:
    def __init__(self, store: Store) -> None:
        self._store, self._snapshots = store, Snapshots(store)
        self._warm = False

    def prepare(self, image: Image | None) -> None:
        source = None if image is None else queries.load(image, queries.USUAL_SIDE)
        snapshot = self._snapshots.current()
        if (index := snapshot.index) is not None and not self._warm:
            # A trial run loads the compiled loops.
            self._warm = True
            pixels = preview(self._store, int(index.pictures[index.live.argmax()]))
            self.search(pixels, (0, 0, pixels.shape[1], pixels.shape[0]), 1, (), Task(), None)
        if source and snapshot.looks and (network := model_file.network()):
            source.tokens(network)

    def search(
        self,
        image: Image,
        box: Box | None,
        top: int,
        marks: Sequence[Mark],
        task: Task,
        on_results: Callable[[SearchResult], object] | None,
        among: Sequence[Photo] | None = None,
    ) -> SearchResult:
        snapshot, network = self._snapshots.current(), model_file.network()
        lack = Lack.MODEL if network is None else None if snapshot.looks else Lack.SCAN
        network = None if lack else network
        wanted = None if among is None else {photo.id for photo in among}
        if among is not None:
            snapshot = snapshot.among(photo.picture for photo in among)
        examples = [_example(mark, snapshot) for mark in marks]
        steps: Iterable[list[Found]] = []
        with on_all_cores(task) as threads:
            collection = self._collection(snapshot, threads)
            if box is None:
                photo, framing, whole = queries.photo_query(image, snapshot.describer, network)
                too_plain = not len(photo.description.features)
                if collection and not too_plain:
                    by_markings = search_individual(self._store, collection, photo, examples, top)
                    steps = [by_markings or search_photo(collection, photo, whole, examples, top)]
            else:
                region, framing, look = queries.region_query(
                    image, box, snapshot.describer, network
                )
                too_plain = region.is_plain()
                if collection and not too_plain:
                    steps = search_region(collection, region, look, examples, top)
            empty = SearchResult([], too_plain, snapshot.indexed, snapshot.total, lack)

            def result(found: list[Found]) -> SearchResult:
                hits = self._hits(found, framing, snapshot)
                hits = [hit for hit in hits if wanted is None or hit.photo.id in wanted]
                return replace(empty, hits=hits[:top])

            found: list[Found] = []
            for found in steps:
                if on_results:
                    on_results(result(found))
        return result(found)

    def _collection(self, snapshot: Snapshot, threads: Threads) -> Collection | None:
        store = self._store
        if snapshot.index is None:
            return None
        return Collection(
            snapshot.index,
            snapshot.fine_index,
            snapshot.looks,
            model_file.network(),
            matchables.geometry(store),
            lru_cache(128)(partial(matchables.matchable, store)),
            partial(original, store),
            threads.map,
        )

    def _hits(self, found: list[Found], framing: Framing, snapshot: Snapshot) -> list[Hit]:
        families = [[each.picture, *snapshot.copies.get(each.picture, ())] for each in found]
        files = catalog.photos_of(self._store, [p for family in families for p in family])
        return [
            _hit(each, framing, photo)
            for each, family in zip(found, families, strict=True)
            for picture in family
            for photo in files.get(picture, ())
        ]


def _example(mark: Mark, snapshot: Snapshot) -> Example:
    photo = mark.photo
    outline = None
    if mark.quad is not None and abs(signed_area(np.array(mark.quad))) >= 1:
        outline = np.divide(mark.quad, (photo.width, photo.height))
    return Example(snapshot.originals.get(photo.picture, photo.picture), mark.right, outline)


def _hit(found: Found, framing: Framing, photo: Photo) -> Hit:
    match, quad = found.match, None
    if match is None:
        if found.outline is not None:
            quad = cast(Quad, _points(found.outline * (photo.width, photo.height)))
        return Hit(photo, found.score, False, quad)
    longer = max(photo.width, photo.height)
    if stays_convex(match.homography, framing.outline):
        quad = cast(Quad, _points(project(match.homography, framing.outline) * longer))
    here = _points(project(framing.to_photo, match.a[:SHOWN_MATCHES, :2]))
    there = _points(match.b[:SHOWN_MATCHES, :2] * longer)
    return Hit(photo, found.score, True, quad, tuple(zip(here, there, strict=True)))


def _points(array: np.ndarray) -> tuple[Point, ...]:
    return tuple((round(x, 2), round(y, 2)) for x, y in array.tolist())
