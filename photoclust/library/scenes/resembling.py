"""Noting how alike pictures look and how soon one followed another, for regrouping to weigh."""

from collections import Counter
from datetime import datetime
from itertools import pairwise

import numpy as np

from photoclust.features import colour
from photoclust.grouping.weighing import PLACE_SECONDS, RESEMBLANCE, ends_of
from photoclust.logs import log
from photoclust.matching.verification import confidence
from photoclust.retrieval import neighbours
from photoclust.retrieval.index import Index
from photoclust.runtime.threads import Threads
from photoclust.store import appearances, links, resemblances
from photoclust.store.database import Store

MOST_AT_ONCE = 30  # shots with one time. More mean a clock that stood still
Shot = tuple[str, datetime, int]  # camera, time and row


def note_resemblances(store: Store, index: Index, threads: Threads) -> None:
    """Of the pairs that are linked, that look alike, or that were taken one after the other."""
    pictures, first = np.unique(index.pictures[index.live], return_index=True)
    palettes = index.palettes[np.flatnonzero(index.live)[first]]
    successive = _successive(store, pictures)
    linked = _rows(pictures, ends_of(links.table(store)))
    wanted = [linked[(linked >= 0).all(axis=1)], np.array(list(successive), np.intp).reshape(-1, 2)]
    vectors = appearances.vectors(store, pictures.tolist())
    if vectors is not None:
        lists = _neighbour_lists(store, pictures, vectors, threads)
        backgrounds = neighbours.backgrounds(vectors, lists)
        near = neighbours.as_pairs(lists)[lists != neighbours.NOBODY]
        wanted.append(near[neighbours.likeness(vectors, near) > backgrounds[near].mean(axis=1)])
    keys = np.unique(np.sort(np.concatenate(wanted), axis=1) @ (len(pictures), 1))
    pairs = np.column_stack(np.divmod(keys, len(pictures)))

    found = np.zeros(len(pairs), RESEMBLANCE)
    found["a"], found["b"] = pictures[pairs].T
    for own in neighbours.blocks(np.arange(len(pairs)), colour.DIMENSIONS):
        threads.task.check()
        found["colours"][own] = colour.similarity(*palettes[pairs[own].T])
    found["unmatched"] = [confidence(0, colours) for colours in found["colours"].tolist()]
    found["seconds"] = [successive.get((a, b), np.nan) for a, b in pairs.tolist()]
    found["likeness"] = found["background"] = np.nan
    if vectors is not None:
        seen = np.take(vectors.any(axis=1), pairs).all(axis=1)
        found["likeness"][seen] = neighbours.likeness(vectors, pairs[seen])
        found["background"][seen] = backgrounds[pairs[seen]].mean(axis=1)
    resemblances.save(store, found)


def _successive(store: Store, pictures: np.ndarray) -> dict[tuple[int, int], float]:
    """The seconds between each two rows that one camera took in turn, the lower row first."""
    rows, shots = {picture: row for row, picture in enumerate(pictures.tolist())}, list[Shot]()
    for picture, camera, taken in resemblances.capture_times(store):
        if picture in rows:
            try:
                shots.append(
                    (camera, datetime.fromisoformat(taken).replace(tzinfo=None), rows[picture])
                )
            except ValueError:
                log.info("The capture time %r cannot be read", taken)
    at_once = Counter(shot[:2] for shot in shots)
    shots = [shot for shot in shots if at_once[shot[:2]] <= MOST_AT_ONCE]
    return {
        (min(a, b), max(a, b)): seconds
        for (camera, before, a), (other, after, b) in pairwise(sorted(shots))
        if camera == other and (seconds := (after - before).total_seconds()) <= PLACE_SECONDS
    }


def _neighbour_lists(
    store: Store, pictures: np.ndarray, vectors: np.ndarray, threads: Threads
) -> np.ndarray:
    """Each row's nearest rows. Only the lists that a picture enters or leaves are made again."""
    lists = np.full((len(pictures), neighbours.NEIGHBOURS), neighbours.NOBODY)
    owners, stored = resemblances.neighbour_lists(store, neighbours.NEIGHBOURS)
    rows = _rows(pictures, owners)
    lists[rows[rows >= 0]] = _rows(pictures, stored[rows >= 0])
    new = np.setdiff1d(np.arange(len(pictures)), rows)
    whole = (lists != neighbours.NOBODY).all(axis=1)
    outdone = neighbours.outdone(vectors, np.flatnonzero(whole), lists[whole, -1], new)
    # The new ones last: a stopped scan must still find them new.
    due = np.concatenate([outdone, np.setdiff1d(np.flatnonzero(~whole), new), new])
    batches = list(neighbours.blocks(due, len(pictures)))
    found = threads.map(lambda batch: neighbours.nearest(vectors, batch), batches)
    for batch, nearest in zip(batches, found, strict=True):
        lists[batch] = nearest
        named = np.where(nearest == neighbours.NOBODY, neighbours.NOBODY, pictures[nearest])
        resemblances.save_neighbour_lists(store, pictures[batch].tolist(), named)
    resemblances.drop_neighbour_lists(store, owners[rows < 0].tolist())
    return lists


def _rows(pictures: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where each is among the sorted `pictures`, or NOBODY."""
    rows = pictures.searchsorted(wanted).clip(0, len(pictures) - 1)
    return np.where(pictures[rows] == wanted, rows, neighbours.NOBODY)
