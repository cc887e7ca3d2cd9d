"""A catalogue of individuals: describing each picture's markings, and scoring its rivals'."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

import numpy as np

from photoclust.features.foreground import foreground
from photoclust.features.local import Features
from photoclust.features.markings import (
    Markings,
    learn_basis,
    query_markings,
    reduced,
    stored,
    whole_markings,
)
from photoclust.grouping.individuals import EVEN_STANDOUT
from photoclust.library.inventory.previews import preview
from photoclust.library.scenes import matchables
from photoclust.retrieval.index import Index
from photoclust.retrieval.individuals import BACKGROUND, standouts
from photoclust.runtime.tasks import Activity
from photoclust.runtime.threads import Threads
from photoclust.store import appearances, markings, rivals
from photoclust.store.database import Store

RIVALS = 300  # that a picture is scored against. In a larger catalogue the index chooses them
KEPT = 20  # of those, for grouping and search
SAMPLE = 48  # pictures that the basis is learnt from
SAVE_EVERY = 16


def score_individuals(store: Store, index: Index, threads: Threads) -> None:
    def described(picture: int, how: Callable[[np.ndarray, np.ndarray], Markings]) -> Markings:
        codes = appearances.codes(store, picture) if masked else None
        return how(preview(store, picture), foreground(codes))

    def describe(picture: int) -> Markings:
        return stored(reduced(described(picture, whole_markings), basis))

    def score(picture: int) -> tuple[np.ndarray, np.ndarray]:
        others = rivals_of(index, matchables.description(store, picture).features, picture)
        query = reduced(described(picture, query_markings), basis)
        found = standouts(query, list(map(load, others.tolist())))
        if len(others) < BACKGROUND[0]:  # too few to tell what is rare, so nothing is certain
            found = np.minimum(found, EVEN_STANDOUT)
        best = np.argsort(-found, kind="stable")[:KEPT]
        return others[best], found[best]

    pictures, masked = sorted(index.pictures[index.live].tolist()), bool(appearances.known(store))
    learnt = markings.learnt(store)
    # Scores are relative to the rivals, so they are made anew while there are few of those.
    if not learnt or learnt.masked != masked or 2 * learnt.pictures <= min(len(pictures), RIVALS):
        sample = threads.map(partial(described, how=whole_markings), pictures[:SAMPLE])
        learnt = markings.Learnt(learn_basis(list(sample)), len(pictures), masked)
        markings.start_anew(store, learnt)
    basis, known = learnt.basis, markings.known(store)
    load = lru_cache(4 * RIVALS)(partial(markings.load, store))
    markings.drop(store, known - set(pictures))
    for batch in _batches(Activity.DESCRIBING, set(pictures) - known, threads):
        markings.save(store, zip(batch, threads.map(describe, batch), strict=True))
    for batch in _batches(Activity.MATCHING, set(pictures) - rivals.judged(store), threads):
        rivals.save(store, zip(batch, threads.map(score, batch), strict=True))


def rivals_of(index: Index, features: Features, without: int = -1) -> np.ndarray:
    """Sorted pictures."""
    rows = index.best(index.scores(features, without), RIVALS, without)
    return np.sort(index.pictures[rows])


def _batches(activity: Activity, waiting: set[int], threads: Threads) -> Iterator[Sequence[int]]:
    threads.task.begin(activity, len(waiting))
    pictures = sorted(waiting)
    for start in range(0, len(pictures), SAVE_EVERY):
        yield (batch := pictures[start : start + SAVE_EVERY])
        threads.task.advance(len(batch))
