"""Describing pictures and adding them to the inverted file."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from photoclust.features.description import FEATURES, Description
from photoclust.library import subjects
from photoclust.library.tasks import Stage
from photoclust.library.threads import Threads
from photoclust.retrieval.index import Index
from photoclust.retrieval.segments import MAX_PICTURES, Segment, build_segment
from photoclust.retrieval.signatures import Terms, terms_of
from photoclust.store import descriptions, index_files
from photoclust.store.database import Store
from photoclust.store.index_files import VocabularyRow
from photoclust.vocabulary.tree import Tree, learn_tree

Item = TypeVar("Item")

RELEARN_GROWTH = 3
SAMPLES_A_WORD = 7
SAMPLE_PICTURES = 400  # at least, so that the words suit more than a few subjects
SAVE_EVERY = 32
SEGMENT_PICTURES = 1024
MERGE_RATIO = 3  # a segment joins the newer ones once it is no more than this many times their size


def word_count(pictures: int) -> int:
    """Few enough to learn from a small library; enough to keep a large one's lists short."""
    return min(40 * pictures, round(1500 * math.sqrt(pictures)))


def update_index(store: Store, pictures: Sequence[int], threads: Threads) -> None:
    """Make `pictures`, sorted and not empty, searchable. The old index serves during a relearn."""
    known = descriptions.described(store)
    threads.task.begin(Stage.DESCRIBING, sum(picture not in known for picture in pictures))
    builder = _Builder(store, threads, known)
    rows = index_files.vocabularies(store)
    row = rows[-1] if rows else None
    if row is None or len(pictures) >= RELEARN_GROWTH * row.pictures:
        row = builder.learn(pictures)
    if not row.active and not any(other.active for other in rows):
        index_files.activate(store, row.name)
        row = row._replace(active=True)
    builder.fill(row.name, pictures)
    if not row.active:
        index_files.activate(store, row.name)
    index_files.sweep(store)


def index_parts(store: Store) -> list[str]:
    """Names of the active vocabulary and then its segments. Empty while nothing is indexed."""
    for row in index_files.vocabularies(store):
        if row.active and (segments := index_files.segment_names(store, row.name)):
            return [row.name, *segments]
    return []


def open_index(store: Store, parts: Sequence[str], pictures: Sequence[int]) -> Index:
    segments = [index_files.load(store, Segment, name) for name in parts[1:]]
    return Index(index_files.load(store, Tree, parts[0]), segments, np.array(pictures, np.int64))


def batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


class _Builder:
    def __init__(self, store: Store, threads: Threads, described: set[int]) -> None:
        self._store, self._threads, self._described = store, threads, described

    def learn(self, pictures: Sequence[int]) -> VocabularyRow:
        """Ids are hashes, so the lowest are a fair sample, and the same one on every scan."""
        words = word_count(len(pictures))
        wanted = words * SAMPLES_A_WORD
        chosen = pictures[: max(SAMPLE_PICTURES, wanted // FEATURES)]
        self._describe(chosen)
        each = math.ceil(wanted / len(chosen))
        dimensions = subjects.describer(self._store).descriptor.dimensions
        sample = np.zeros((each * len(chosen), dimensions), np.uint8)
        filled = 0
        for picture in chosen:
            self._threads.task.check()
            found = subjects.description(self._store, picture).features.descriptors
            found = found[np.random.default_rng(picture).permutation(len(found))[:each]]
            sample[filled : filled + len(found)] = found
            filled += len(found)
        vocabulary = learn_tree(sample[: max(filled, 1)], words, self._threads.map)
        return index_files.add_vocabulary(self._store, vocabulary, len(pictures))

    def fill(self, name: str, pictures: Sequence[int]) -> None:
        vocabulary = index_files.load(self._store, Tree, name)
        indexed = {p for held in self._segments(name).values() for p in held.tolist()}
        waiting = [picture for picture in pictures if picture not in indexed]

        def entry(picture: int) -> tuple[Terms, np.ndarray]:
            found = subjects.description(self._store, picture)
            return terms_of(found.features, vocabulary), found.palette

        # A picture can be described and still be indexed, if it left and has come back.
        self._describe([picture for picture in pictures if picture in indexed])
        for batch in batches(waiting, SEGMENT_PICTURES):
            self._describe(batch)
            terms, palettes = zip(*self._threads.map(entry, batch), strict=True)
            segment = build_segment(batch, terms, palettes, len(vocabulary.centres))
            index_files.add_segment(self._store, name, segment)
            self._merge_newest(name, np.array(pictures, np.int64))

    def _describe(self, pictures: Sequence[int]) -> None:
        new = [picture for picture in pictures if picture not in self._described]
        unsaved: list[tuple[int, Description]] = []
        results = self._threads.map(lambda picture: subjects.description(self._store, picture), new)
        try:
            for pair in zip(new, results, strict=True):
                unsaved.append(pair)
                if len(unsaved) == SAVE_EVERY:
                    descriptions.save(self._store, unsaved)
                    unsaved.clear()
                self._threads.task.advance()
        finally:
            descriptions.save(self._store, unsaved)
        self._described.update(new)

    def _merge_newest(self, vocabulary: str, live: np.ndarray) -> None:
        """Sizes then fall geometrically, so a query visits few segments."""
        merging: list[str] = []
        total = 0
        for name, held in reversed(self._segments(vocabulary).items()):
            if merging and (len(held) > MERGE_RATIO * total or total + len(held) > MAX_PICTURES):
                break
            merging.insert(0, name)
            total += len(held)
        if len(merging) > 1:
            index_files.merge(self._store, vocabulary, merging, live)
            index_files.sweep(self._store)

    def _segments(self, vocabulary: str) -> dict[str, np.ndarray]:
        """Each segment's pictures."""
        names = index_files.segment_names(self._store, vocabulary)
        return {name: index_files.load(self._store, Segment, name).pictures for name in names}
