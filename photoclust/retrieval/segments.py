"""An inverted file comes in segments, which never change once built."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from photoclust.features.compiled import compiled
from photoclust.retrieval.signatures import Terms

MAX_PICTURES = 65_535  # owners are 16-bit


@dataclass(frozen=True, eq=False)
class Segment:
    pictures: np.ndarray  # (n,) int64 ids
    sizes: np.ndarray  # (n,) int32: each picture's number of features
    palettes: np.ndarray  # (n, colours) uint8
    starts: np.ndarray  # (words + 1,) int64: where each word's postings begin
    owners: np.ndarray  # (postings,) uint16 rows of `pictures`, rising within a word
    signatures: np.ndarray  # (postings, 2) uint64


def build_segment(
    pictures: Sequence[int], terms: Sequence[Terms], palettes: Sequence[np.ndarray], words: int
) -> Segment:
    sizes = np.array([len(each.words) for each in terms], np.int32)
    posted = np.concatenate([each.words[:, 0] for each in terms])
    order = np.argsort(posted, kind="stable")
    return Segment(
        np.array(pictures, np.int64),
        sizes,
        np.array(palettes),
        _starts(np.bincount(posted, minlength=words)),
        np.repeat(np.arange(len(pictures), dtype=np.uint16), sizes)[order],
        np.concatenate([each.signatures[:, 0] for each in terms])[order],
    )


def merge_segments(
    parts: Sequence[Segment], kept: Sequence[np.ndarray], owners: np.ndarray, signatures: np.ndarray
) -> Segment:
    """One segment of the pictures that the `kept` masks select.

    The postings go into `owners` and `signatures`, which may be mapped files of the right size.
    """
    first_rows = np.cumsum([0, *(np.count_nonzero(mask) for mask in kept)])
    rows = [np.where(mask, np.cumsum(mask) - 1 + first_rows[i], -1) for i, mask in enumerate(kept)]
    counts = np.zeros(len(parts[0].starts) - 1, np.int64)
    for part, new_rows in zip(parts, rows, strict=True):
        _count_postings(part.starts, part.owners, new_rows, counts)
    starts = _starts(counts)
    ends = starts[:-1].copy()
    for part, new_rows in zip(parts, rows, strict=True):
        _copy_postings(
            part.starts, part.owners, part.signatures, new_rows, ends, owners, signatures
        )
    pictures, sizes, palettes = (
        np.concatenate([getattr(part, name)[mask] for part, mask in zip(parts, kept, strict=True)])
        for name in ("pictures", "sizes", "palettes")
    )
    return Segment(pictures, sizes, palettes, starts, owners, signatures)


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
    starts: np.ndarray,
    owners: np.ndarray,
    signatures: np.ndarray,
    new_rows: np.ndarray,
    ends: np.ndarray,
    new_owners: np.ndarray,
    new_signatures: np.ndarray,
) -> None:
    for word in range(len(ends)):
        for posting in range(starts[word], starts[word + 1]):
            row = new_rows[owners[posting]]
            if row >= 0:
                new_owners[ends[word]] = row
                new_signatures[ends[word], 0] = signatures[posting, 0]
                new_signatures[ends[word], 1] = signatures[posting, 1]
                ends[word] += 1
