"""An inverted file comes in segments, which never change once built."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from photoclust.features.compiled import compiled

Postings = tuple[np.ndarray, np.ndarray, np.ndarray]  # owners, signatures, frames

MAX_PICTURES = 65_535  # owners are 16-bit
# A word's postings in one segment vote up to this many, or this many times the usual number.
# Longer lists come from one thing shot thousands of times.
LONG_LIST, LONG_LIST_RATIO = 4096, 4


@dataclass(frozen=True, eq=False)
class Terms:
    """A picture's features as the index files them."""

    words: np.ndarray  # (n, words a feature) int32
    signatures: np.ndarray  # (n, words a feature, width)
    frames: np.ndarray  # (n,) uint32


@dataclass(frozen=True, eq=False)
class Segment:
    pictures: np.ndarray  # (n,) int64 ids
    sizes: np.ndarray  # (n,) int32: each picture's number of features
    palettes: np.ndarray  # (n, colours) uint8
    starts: np.ndarray  # (words + 1,) int64: where each word's postings begin
    owners: np.ndarray  # (postings,) uint16 rows of `pictures`, rising within a word
    signatures: np.ndarray  # (postings, width): what the scoring keeps of a place within a cell
    frames: np.ndarray  # (postings,) uint32, as `coarse_frames` gives them


def build_segment(
    pictures: Sequence[int], terms: Sequence[Terms], palettes: Sequence[np.ndarray], words: int
) -> Segment:
    sizes = np.array([len(each.words) for each in terms], np.int32)
    posted = np.concatenate([each.words.ravel() for each in terms])
    _, repeats, width = terms[0].signatures.shape
    order = np.argsort(posted, kind="stable")
    return Segment(
        np.array(pictures, np.int64),
        sizes,
        np.array(palettes),
        _starts(np.bincount(posted, minlength=words)),
        np.repeat(np.arange(len(pictures), dtype=np.uint16), sizes * repeats)[order],
        np.concatenate([each.signatures for each in terms]).reshape(-1, width)[order],
        np.concatenate([each.frames for each in terms])[order // repeats],
    )


def merge_segments(
    parts: Sequence[Segment], live: np.ndarray, allocate: Callable[..., np.ndarray]
) -> Segment:
    """One segment of the pictures that `live` lists.

    `allocate(field, dtype, shape)` gives the large arrays, which may be mapped files.
    """
    kept = [np.isin(part.pictures, live) for part in parts]
    first_rows = np.cumsum([0, *(np.count_nonzero(mask) for mask in kept)])
    rows = [np.where(mask, np.cumsum(mask) - 1 + first_rows[i], -1) for i, mask in enumerate(kept)]
    counts = np.zeros(len(parts[0].starts) - 1, np.int64)
    for part, new_rows in zip(parts, rows, strict=True):
        _count_postings(part.starts, part.owners, new_rows, counts)
    starts = _starts(counts)
    ends, total = starts[:-1].copy(), int(starts[-1])
    postings = (
        allocate("owners", np.uint16, (total,)),
        allocate("signatures", parts[0].signatures.dtype, (total, parts[0].signatures.shape[1])),
        allocate("frames", np.uint32, (total,)),
    )
    for part, new_rows in zip(parts, rows, strict=True):
        old = part.owners, part.signatures, part.frames
        _copy_postings(part.starts, old, new_rows, ends, postings)
    pictures, sizes, palettes = (
        np.concatenate([getattr(part, name)[mask] for part, mask in zip(parts, kept, strict=True)])
        for name in ("pictures", "sizes", "palettes")
    )
    return Segment(pictures, sizes, palettes, starts, *postings)


def longest_list(segment: Segment) -> int:
    return max(LONG_LIST, LONG_LIST_RATIO * len(segment.owners) // len(segment.starts))


@compiled
def room_for(
    words: np.ndarray, worths: np.ndarray, starts: np.ndarray, longest: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Blank ballots, as many as the words that are worth anything have postings."""
    room = 0
    for word in words.ravel()[worths.ravel() != 0]:
        room += min(starts[word + 1] - starts[word], longest)
    return np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.float32)


def _starts(counts: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


@compiled
def _count_postings(
    starts: np.ndarray, owners: np.ndarray, new_rows: np.ndarray, counts: np.ndarray
) -> None:
    for word in range(len(counts)):
        for posting in range(starts[word], starts[word + 1]):
            counts[word] += new_rows[owners[posting]] >= 0


@compiled
def _copy_postings(
    starts: np.ndarray, old: Postings, new_rows: np.ndarray, ends: np.ndarray, new: Postings
) -> None:
    (owners, signatures, frames), (new_owners, new_signatures, new_frames) = old, new
    for word in range(len(ends)):
        for posting in range(starts[word], starts[word + 1]):
            row, end = new_rows[owners[posting]], ends[word]
            if row >= 0:
                new_owners[end], new_frames[end] = row, frames[posting]
                for column in range(signatures.shape[1]):
                    new_signatures[end, column] = signatures[posting, column]
                ends[word] += 1
