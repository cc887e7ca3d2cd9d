"""Which of two folders keeps the pictures that both have.

Deciding once for a pair of folders, and not file by file, leaves one of them whole.
"""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cmp_to_key
from typing import NamedTuple

from photoclust.library.duplicates.clues import spare_marks


class Holding(NamedTuple):
    """A folder's files with one picture."""

    merit: tuple[object, ...]  # of the best of them; lower is better
    modified: float  # the earliest, in seconds
    arrived: int  # when the first came to be there, as far as the file system tells
    files: int


Holdings = Mapping[int, Holding]  # by pixels


class FolderContest:
    def __init__(
        self,
        holdings: Mapping[str, Holdings],
        photos_in: Callable[[str], int],
        swaps: Mapping[tuple[str, str], int],
    ) -> None:
        """`swaps` are the user's pairs of a folder and one that it beats; later ones are higher."""
        self._holdings, self._photos_in, self._swaps = holdings, cache(photos_in), swaps
        self._folders = sorted(holdings)
        self._compare, self._within = cache(self._first_difference), cache(self._holdings_within)
        self._older = cache(self._older_branch)

    def order(self, folders: Iterable[str]) -> list[str]:
        """The one that keeps its files first."""
        return sorted(sorted(folders), key=cmp_to_key(self._compare))

    def _first_difference(self, a: str, b: str) -> int:
        return next(filter(None, self._tests(a, b)), 0)

    def _tests(self, a: str, b: str) -> Iterator[int]:
        """In order of weight. Each is negative if it speaks for `a`."""
        yield self._swapped(a, b)
        shared = _shared(self._holdings[a], self._holdings[b])
        # Metadata, companions or a written name that most of one's files have over the other's.
        votes = [_sign(ours.merit, theirs.merit) for ours, theirs in shared]
        yield next((side for side in (-1, 1) if 2 * votes.count(side) > len(votes)), 0)
        yield _sign(spare_marks(a), spare_marks(b))
        # A folder that has nothing of its own goes as a whole.
        yield _sign(
            sum(ours.files for ours, _ in shared) >= self._photos_in(a),
            sum(theirs.files for _, theirs in shared) >= self._photos_in(b),
        )
        yield self._older(*_branches(a, b))
        yield _sign((a.count(os.sep), len(a), a), (b.count(os.sep), len(b), b))

    def _swapped(self, a: str, b: str) -> int:
        latest = max(
            (self._swaps.get(pair, 0), side)
            for x, y in twin_folders(a, b)
            for pair, side in (((x, y), -1), ((y, x), 1))
        )
        return latest[1] if latest[0] else 0

    def _older_branch(self, a: str, b: str) -> int:
        """Judged where the paths part, so that all subfolders of two trees go the same way."""
        shared = _shared(self._within(a), self._within(b))
        # Some file systems round the dates that are copied to them.
        dated = [(x.modified, y.modified) for x, y in shared if abs(x.modified - y.modified) >= 1]
        by_date = sum(_sign(*pair) for pair in dated)
        return by_date or sum(_sign(x.arrived, y.arrived) for x, y in shared)

    def _holdings_within(self, branch: str) -> Holdings:
        """A branch that ends in a separator includes its subfolders."""
        found = dict(self._holdings.get(branch.removesuffix(os.sep) or branch, {}))
        if branch.endswith(os.sep):
            end = branch[:-1] + chr(ord(os.sep) + 1)
            for folder in self._folders[
                slice(*(bisect_left(self._folders, p) for p in (branch, end)))
            ]:
                found.update(self._holdings[folder])
        return found


def twin_folders(a: str, b: str) -> Iterator[tuple[str, str]]:
    """The two, and each pair further up from which one relative path leads to both."""
    yield a, b
    while a != b and (name := os.path.basename(a)) and name == os.path.basename(b):
        a, b = os.path.dirname(a), os.path.dirname(b)
        yield a, b


def common_parts(folders: Iterable[str]) -> list[str]:
    """The names that lead to all of them. Unlike `commonpath`, it takes several drives."""
    parts = [folder.split(os.sep) for folder in folders]
    first, last = min(parts), max(parts)  # what these share, all between them do
    for depth, name in enumerate(first):
        if name != last[depth]:
            return first[:depth]
    return first


def _branches(a: str, b: str) -> tuple[str, str]:
    ours, theirs = a.split(os.sep), b.split(os.sep)
    depth = len(common_parts([a, b]))

    def branch(path: str, parts: list[str]) -> str:
        return os.sep.join([*parts[: depth + 1], ""]) if len(parts) > depth else path

    return branch(a, ours), branch(b, theirs)


def _shared(ours: Holdings, theirs: Holdings) -> list[tuple[Holding, Holding]]:
    return [(ours[pixels], theirs[pixels]) for pixels in ours.keys() & theirs.keys()]


def _sign(first: object, second: object) -> int:
    return 0 if first == second else -1 if first < second else 1  # type: ignore[operator]
