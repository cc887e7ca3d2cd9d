"""How well groups and rankings agree with the truth, counted over pairs."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import comb
from typing import Self


@dataclass(frozen=True, slots=True)
class Tally:
    """Numbers of pairs. A measure with nothing to count is 1, since nothing was got wrong."""

    total: int
    true: int
    found: int
    right: int  # both true and found

    @classmethod
    def of_pairs(cls, true: Sequence[bool], found: Sequence[bool]) -> Self:
        right = sum(a and b for a, b in zip(true, found, strict=True))
        return cls(len(true), sum(true), sum(found), right)

    @classmethod
    def of_groups(cls, true: Sequence[Hashable], found: Sequence[Hashable]) -> Self:
        """Over all pairs, from each item's true group and the group that it was put in."""
        both = zip(true, found, strict=True)
        return cls(comb(len(true), 2), _together(true), _together(found), _together(both))

    @property
    def precision(self) -> float:
        return _share(self.right, self.found)

    @property
    def recall(self) -> float:
        return _share(self.right, self.true)

    @property
    def f1(self) -> float:
        return _share(2 * self.right, self.true + self.found)

    @property
    def accuracy(self) -> float:
        return _share(self.total - self.true - self.found + 2 * self.right, self.total)


def precision_recall(ranked: Iterable[bool], relevant: int) -> list[tuple[float, float]]:
    """(recall, precision) at each right entry of a ranking, which need not hold all `relevant`."""
    ranks = [rank for rank, right in enumerate(ranked, 1) if right]
    return [(hits / relevant, hits / rank) for hits, rank in enumerate(ranks, 1)]


def average_precision(ranked: Iterable[bool], relevant: int) -> float:
    return _share(sum(precision for _, precision in precision_recall(ranked, relevant)), relevant)


def _together(groups: Iterable[Hashable]) -> int:
    return sum(comb(size, 2) for size in Counter(groups).values())


def _share(part: float, whole: int) -> float:
    return part / whole if whole else 1.0
