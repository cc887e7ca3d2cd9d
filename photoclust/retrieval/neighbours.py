"""The pictures that look most like each picture, by their class tokens."""

from collections.abc import Iterator

import numpy as np

from photoclust.features.compiled import compiled

NEIGHBOURS = 10
# The first few may be the same subject. From here on they show how alike others of its kind are.
BACKGROUND_FROM = 4
LEAST_BACKGROUND = 0.45  # or the only two dogs in a library would pass for one
NOBODY = -1  # fills a list for which there are too few pictures
_BLOCK = 1 << 23  # numbers worked on at a time


def blocks(rows: np.ndarray, numbers_each: int) -> Iterator[np.ndarray]:
    step = max(_BLOCK // max(numbers_each, 1), 1)
    return (rows[start : start + step] for start in range(0, len(rows), step))


def nearest(vectors: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """(rows, NEIGHBOURS): the other rows that are most like each, best first."""
    return _highest(vectors[rows] @ vectors.T, rows)


@compiled
def _highest(products: np.ndarray, own_columns: np.ndarray) -> np.ndarray:
    """Of two that tie, the lower column comes first."""
    found = np.full((len(products), NEIGHBOURS), NOBODY)
    for row in range(len(products)):
        best, least = np.full(NEIGHBOURS, -np.inf, np.float32), np.float32(-np.inf)
        for column in range(products.shape[1]):
            product = products[row, column]
            if product > least and column != own_columns[row]:
                slot = NEIGHBOURS - 1
                while slot and product > best[slot - 1]:
                    best[slot], found[row, slot] = best[slot - 1], found[row, slot - 1]
                    slot -= 1
                best[slot], found[row, slot] = product, column
                least = best[-1]
    return found


def outdone(vectors: np.ndarray, rows: np.ndarray, last: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Those of `rows` to which one of `new` is closer than their `last` neighbour."""
    if not len(rows) or not len(new):
        return rows[:0]
    theirs = vectors[new].T
    closest = [(vectors[own] @ theirs).max(axis=1) for own in blocks(rows, len(new) + len(theirs))]
    return rows[np.concatenate(closest) >= likeness(vectors, np.column_stack([rows, last]))]


def likeness(vectors: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """For (m, 2) rows."""
    parts = [
        np.einsum("ij,ij->i", vectors[own[:, 0]], vectors[own[:, 1]])
        for own in blocks(pairs, vectors.shape[1])
    ]
    return np.concatenate([np.empty(0, np.float32), *parts])


def as_pairs(lists: np.ndarray) -> np.ndarray:
    """(rows, NEIGHBOURS, 2): each row with each of its neighbours."""
    return np.stack(np.broadcast_arrays(np.arange(len(lists))[:, None], lists), axis=2)


def backgrounds(vectors: np.ndarray, lists: np.ndarray) -> np.ndarray:
    """For each row, its likeness to pictures of its kind that are probably of other subjects."""
    further = as_pairs(lists)[:, BACKGROUND_FROM:]
    found = likeness(vectors, further.reshape(-1, 2)).reshape(further.shape[:2])
    return np.maximum(np.where(further[..., 1] == NOBODY, 0, found).mean(axis=1), LEAST_BACKGROUND)
