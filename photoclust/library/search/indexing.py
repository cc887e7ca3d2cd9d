"""Describing pictures and adding them to the inverted file."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from photoclust.features.description import FEATURES, Description
from photoclust.library.scenes import matchables
from photoclust.model import Settings
from photoclust.retrieval.index import SCORINGS, Index
from photoclust.retrieval.scoring import terms_of
from photoclust.retrieval.segments import MAX_PICTURES, Segment, Terms, build_segment
from photoclust.runtime.tasks import Activity, Task
from photoclust.runtime.threads import Threads, on_all_cores
from photoclust.store import descriptions, index_files, settings
from photoclust.store.database import Store
from photoclust.store.index_files import SynonymsRow, VocabularyRow
from photoclust.vocabulary.learning import VOCABULARIES
from photoclust.vocabulary.synonyms import Synonyms
from photoclust.vocabulary.words import Vocabulary

Item = TypeVar("Item")

RELEARN_GROWTH = 3
SAMPLES_A_WORD = 7
SAMPLE_PICTURES = 400  # at least, so that the words suit more than a few subjects
SAVE_EVERY = 32
SEGMENT_PICTURES = 1024
MERGE_RATIO = 3  # a segment joins the newer ones once it is no more than this many times their size


class IndexParts(NamedTuple):
    """What the index consists of at one moment."""

    settings: Settings
    vocabulary: str = ""
    segments: tuple[str, ...] = ()  # empty while nothing is indexed
    synonyms: SynonymsRow | None = None
    fine_segments: tuple[str, ...] = ()


def word_count(pictures: int) -> int:
    """Few enough to learn from a small library; enough to keep a large one's lists short."""
    return min(40 * pictures, round(1500 * math.sqrt(pictures)))


def update_index(store: Store, task: Task) -> None:
    """Make every original searchable. The old index serves during a relearn."""
    if pictures := matchables.originals(store):
        with on_all_cores(task) as threads:
            _update(store, pictures, threads)


def current_index(store: Store) -> Index | None:
    pictures = matchables.originals(store)
    return open_index(store, index_parts(store), pictures) if pictures else None


def _update(store: Store, pictures: Sequence[int], threads: Threads) -> None:
    known = descriptions.described(store)
    threads.task.begin(Activity.DESCRIBING, sum(picture not in known for picture in pictures))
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


def index_parts(store: Store) -> IndexParts:
    # One transaction, or a scan could change the scoring between the settings and the segments.
    with store.db.atomic():
        applied = settings.applied(store)
        for name in (row.name for row in index_files.vocabularies(store) if row.active):
            segments = tuple(index_files.segment_names(store, name))
            fine = tuple(index_files.segment_names(store, name, fine=True))
            return IndexParts(applied, name, segments, index_files.synonyms_of(store, name), fine)
    return IndexParts(applied)


def open_index(
    store: Store, parts: IndexParts, pictures: Sequence[int], synonyms: Synonyms | None = None
) -> Index:
    return Index(
        load_vocabulary(store, parts.settings, parts.vocabulary),
        SCORINGS[parts.settings.scoring],
        [index_files.load(store, Segment, name) for name in parts.segments],
        np.array(pictures, np.int64),
        synonyms,
    )


def load_synonyms(store: Store, parts: IndexParts) -> Synonyms | None:
    return index_files.load(store, Synonyms, parts.synonyms.name) if parts.synonyms else None


def load_vocabulary(store: Store, applied: Settings, name: str) -> Vocabulary:
    return index_files.load(store, VOCABULARIES[applied.vocabulary].stored_as, name)


def batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


class Shelf(NamedTuple):
    """A vocabulary's segments: those of the previews' features, or those of the fine ones."""

    store: Store
    vocabulary: str
    fine: bool = False

    def pictures(self) -> set[int]:
        return {picture for held in self._segments().values() for picture in held.tolist()}

    def add(self, segment: Segment, live: Sequence[int]) -> None:
        """And merge the newest. Sizes then fall geometrically, so a query visits few segments."""
        index_files.add_segment(*self, segment)
        merging: list[str] = []
        total = 0
        for name, held in reversed(self._segments().items()):
            if merging and (len(held) > MERGE_RATIO * total or total + len(held) > MAX_PICTURES):
                break
            merging.insert(0, name)
            total += len(held)
        if len(merging) > 1:
            index_files.merge(*self, merging, np.array(live, np.int64))
            index_files.sweep(self.store)

    def _segments(self) -> dict[str, np.ndarray]:
        """Each segment's pictures."""
        names = index_files.segment_names(*self)
        return {name: index_files.load(self.store, Segment, name).pictures for name in names}


class _Builder:
    def __init__(self, store: Store, threads: Threads, described: set[int]) -> None:
        self._store, self._threads, self._described = store, threads, described
        self._settings = settings.applied(store)

    def learn(self, pictures: Sequence[int]) -> VocabularyRow:
        """Ids are hashes, so the lowest are a fair sample, and the same one on every scan."""
        method = VOCABULARIES[self._settings.vocabulary]
        words = min(word_count(len(pictures)), method.max_words)
        wanted = words * SAMPLES_A_WORD
        chosen = pictures[: max(SAMPLE_PICTURES, wanted // FEATURES)]
        self._describe(chosen)
        each = math.ceil(wanted / len(chosen))
        dimensions = matchables.describer(self._store).descriptor.dimensions
        sample = np.zeros((each * len(chosen), dimensions), np.uint8)
        filled = 0
        for picture in chosen:
            self._threads.task.check()
            found = matchables.description(self._store, picture).features.descriptors
            found = found[np.random.default_rng(picture).permutation(len(found))[:each]]
            sample[filled : filled + len(found)] = found
            filled += len(found)
        vocabulary = method.learn(sample[: max(filled, 1)], words, self._threads.map)
        return index_files.add_vocabulary(self._store, vocabulary, len(pictures))

    def fill(self, name: str, pictures: Sequence[int]) -> None:
        vocabulary = load_vocabulary(self._store, self._settings, name)
        scoring = SCORINGS[self._settings.scoring]
        shelf = Shelf(self._store, name)
        indexed = shelf.pictures()
        waiting = [picture for picture in pictures if picture not in indexed]

        def entry(picture: int) -> tuple[Terms, np.ndarray]:
            found = matchables.description(self._store, picture)
            return terms_of(found.features, vocabulary, scoring), found.palette

        # A picture can be described and still be indexed, if it left and has come back.
        self._describe([picture for picture in pictures if picture in indexed])
        for batch in batches(waiting, SEGMENT_PICTURES):
            self._describe(batch)
            terms, palettes = zip(*self._threads.map(entry, batch), strict=True)
            shelf.add(build_segment(batch, terms, palettes, len(vocabulary.centres)), pictures)

    def _describe(self, pictures: Sequence[int]) -> None:
        new = [picture for picture in pictures if picture not in self._described]
        unsaved: list[tuple[int, Description]] = []
        results = self._threads.map(
            lambda picture: matchables.description(self._store, picture), new
        )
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
