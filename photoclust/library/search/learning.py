"""Learning synonyms from the library: the values of the `synonyms` setting.

They widen searches only. Matching goes without them, so groups do not depend on what was learnt.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from photoclust.features.local import Features
from photoclust.library.places.view_clusters import view_clusters
from photoclust.library.scenes import matchables
from photoclust.library.scenes.groups import scene_pictures
from photoclust.library.search.indexing import SAMPLE_PICTURES, index_parts, load_vocabulary
from photoclust.matching.relations import CERTAIN
from photoclust.runtime.tasks import Task
from photoclust.runtime.threads import Item, Result, Threads, on_all_cores
from photoclust.store import index_files, links
from photoclust.store.database import Store
from photoclust.vocabulary import synonyms, tracks
from photoclust.vocabulary.synonyms import Synonyms
from photoclust.vocabulary.words import FINE, Vocabulary, squared_distances

RELEARN_GROWTH = 1.25
MAX_CLUSTER = 40  # pictures of one cluster: more views of a thing teach little more
MAX_TRACKED = 10_000  # pictures in all, which bounds the time and the memory
STAGE = "Learning from the library"


def learn_synonyms(store: Store, task: Task) -> None:
    """From the stored scenes, unless the library has grown little since the last time."""
    parts = index_parts(store)
    if not parts.segments or (learn := LEARNERS[parts.settings.synonyms]) is None:
        return
    pictures = len(matchables.originals(store))
    if pictures and pictures >= RELEARN_GROWTH * (parts.synonyms.pictures if parts.synonyms else 0):
        with on_all_cores(task) as threads:
            found = learn(store, load_vocabulary(store, parts.settings, parts.vocabulary), threads)
        index_files.add_synonyms(store, parts.vocabulary, found, pictures)
        index_files.sweep(store)


def _by_overlap(store: Store, vocabulary: Vocabulary, threads: Threads) -> Synonyms:
    def nearest(picture: int) -> tuple[np.ndarray, np.ndarray]:
        descriptors = _features(store, picture).descriptors
        words = vocabulary.words(descriptors)
        return words[:, 0], squared_distances(vocabulary, descriptors, words)[:, 0]

    sample = matchables.originals(store)[:SAMPLE_PICTURES]
    words, distances = map(np.concatenate, zip(*_each(nearest, sample, threads), strict=True))
    variances = synonyms.cell_variances(words, distances, *vocabulary.centres.shape)
    return synonyms.from_overlap(vocabulary.centres / np.float32(FINE), variances, threads.map)


def _by_pair_tracks(store: Store, vocabulary: Vocabulary, threads: Threads) -> Synonyms:
    hits: dict[int, list[int]] = {}
    for a, b, _, _ in sorted(links.scores(store, CERTAIN), key=lambda row: (-row[3], row)):
        hits.setdefault(a, []).append(b)
        hits.setdefault(b, []).append(a)

    def within(scene: list[int]) -> dict[int, list[int]]:
        inside = set(scene)
        return {p: [hit for hit in hits[p] if hit in inside] for p in scene if p in hits}

    def find(cluster: list[int]) -> tracks.Tracks:
        places = {picture: place for place, picture in enumerate(cluster)}
        local = {places[p]: [places[hit] for hit in own] for p, own in within(cluster).items()}
        return tracks.pair_tracks([_features(store, picture) for picture in cluster], local)

    graphs = filter(None, map(within, scene_pictures(store)))
    clusters = (list(tracks.tree_of(graph, next(iter(graph)))) for graph in graphs)
    return _from_clusters(clusters, find, vocabulary, threads)


def _by_view_tracks(store: Store, vocabulary: Vocabulary, threads: Threads) -> Synonyms:
    def find(cluster: list[int]) -> tracks.Tracks:
        return tracks.view_tracks([_features(store, picture) for picture in cluster])

    return _from_clusters(view_clusters(store), find, vocabulary, threads)


LEARNERS: dict[str, Callable[[Store, Vocabulary, Threads], Synonyms] | None] = {
    "off": None,
    "overlap": _by_overlap,
    "pair-tracks": _by_pair_tracks,
    "view-tracks": _by_view_tracks,
}


def _from_clusters(
    clusters: Iterable[list[int]],
    find: Callable[[list[int]], tracks.Tracks],
    vocabulary: Vocabulary,
    threads: Threads,
) -> Synonyms:
    def tracked_words(cluster: list[int]) -> tuple[np.ndarray, np.ndarray]:
        found = find(cluster)
        return found.labels, vocabulary.words(found.descriptors)[:, 0]

    capped = sorted((cluster[:MAX_CLUSTER] for cluster in clusters), key=lambda c: (-len(c), c))
    count = np.searchsorted(np.cumsum([len(cluster) for cluster in capped]), MAX_TRACKED) + 1
    labels, words, first = [np.zeros(0, np.intp)], [np.zeros(0, np.int32)], 0
    for own_labels, own_words in _each(tracked_words, capped[:count], threads):
        labels.append(own_labels + first)
        words.append(own_words)
        first += int(own_labels.max(initial=-1)) + 1
    return synonyms.from_tracks(
        np.concatenate(labels), np.concatenate(words), len(vocabulary.centres)
    )


def _each(
    work: Callable[[Item], Result], items: Sequence[Item], threads: Threads
) -> Iterator[Result]:
    threads.task.begin(STAGE, len(items))
    for result in threads.map(work, items):
        yield result
        threads.task.advance()


def _features(store: Store, picture: int) -> Features:
    return matchables.description(store, picture).features
