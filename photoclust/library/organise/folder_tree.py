"""Folders, numbered so that everything inside one is a range of numbers."""

import os
from collections.abc import Iterable
from pathlib import PurePath

TOP = 0  # stands above the library's folders, and has no path


class FolderTree:
    def __init__(self, roots: Iterable[str], folders: Iterable[str]) -> None:
        """Holds `folders`, and those above them as far up as the outermost of `roots`."""
        prefixes = tuple(os.path.join(root, "") for root in roots)
        known: set[str] = set()
        for path in folders:
            while path not in known:
                known.add(path)
                if os.path.join(os.path.dirname(path), "").startswith(prefixes):
                    path = os.path.dirname(path)
        self.paths = ["", *sorted(known, key=lambda path: PurePath(path).parts)]
        self.numbers = {path: number for number, path in enumerate(self.paths)}
        above = (self.numbers.get(os.path.dirname(path), TOP) for path in self.paths)
        self.parents = [TOP if parent == own else parent for own, parent in enumerate(above)]
        self._ends = list(range(1, len(self.paths) + 1))
        for folder in reversed(range(len(self.paths))):
            parent = self.parents[folder]
            self._ends[parent] = max(self._ends[parent], self._ends[folder])

    def __len__(self) -> int:
        return len(self.paths)

    def within(self, folder: int) -> range:
        """The folder and all below it."""
        return range(folder, self._ends[folder])

    def totals(self, own: Iterable[int]) -> list[int]:
        """From a count for each folder alone to one that includes all below it."""
        totals = list(own)
        for folder in range(len(self) - 1, TOP, -1):
            totals[self.parents[folder]] += totals[folder]
        return totals
