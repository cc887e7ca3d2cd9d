"""A plan, folder by folder."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from photoclust.library.cleanup.plans import Removal
from photoclust.library.duplicates.folder_contest import common_parts, twin_folders
from photoclust.logs import tolerating

# What file managers leave in a folder, and make again.
_LITTER = frozenset({".ds_store", "thumbs.db", "ehthumbs.db"})


class FolderPair(NamedTuple):
    """Twin trees are one pair: each file lies at the same place below both folders."""

    loses: str
    keeps: str  # the same folder, for duplicates that lie side by side
    removals: tuple[Removal, ...]
    keeping_folders: int = 1  # if more, `keeps` is the folder around them

    @property
    def size(self) -> int:
        return sum(removal.photo.size for removal in self.removals)

    @property
    def swappable(self) -> int:
        """How many of the files would stay instead, after a swap."""
        return sum(removal.swappable for removal in self.removals)


def folder_pairs(removals: Iterable[Removal]) -> list[FolderPair]:
    """The pair with the most files first."""
    leaves: dict[tuple[str, str], list[Removal]] = defaultdict(list)
    for removal in removals:
        folders = os.path.dirname(removal.photo.path), os.path.dirname(removal.keeper.path)
        leaves[folders].append(removal)
    trees = defaultdict(list)
    for leaf in leaves:
        *_, top = twin_folders(*leaf)
        trees[top].append(leaf)
    pairs = [
        FolderPair(
            os.path.commonpath([loses for loses, _ in own]),
            os.path.commonpath([keeps for _, keeps in own]),
            tuple(removal for leaf in own for removal in leaves[leaf]),
        )
        for own in trees.values()
    ]
    # With nothing to swap, it matters little which folder has which of one folder's originals.
    fixed = defaultdict(list)
    for pair in pairs:
        if not pair.swappable:
            fixed[pair.loses].append(pair)
    pairs = [pair for pair in pairs if pair.swappable] + list(map(_merged, fixed.values()))
    return sorted(pairs, key=lambda pair: (-len(pair.removals), pair.loses, pair.keeps))


def _merged(pairs: list[FolderPair]) -> FolderPair:
    around = os.sep.join(common_parts(pair.keeps for pair in pairs))
    removals = tuple(removal for pair in pairs for removal in pair.removals)
    return FolderPair(pairs[0].loses, around or pairs[0].keeps, removals, len(pairs))


def emptied_by(paths: Iterable[str], library_folders: Sequence[str]) -> list[str]:
    """The folders that are empty without these files, inner ones first. The library's own stay."""
    going = set(paths)
    prefixes = tuple(os.path.join(folder, "") for folder in library_folders)
    touched = set()
    for folder in {os.path.dirname(path) for path in going}:
        while (
            folder not in touched and folder not in library_folders and folder.startswith(prefixes)
        ):
            touched.add(folder)
            folder = os.path.dirname(folder)
    emptied = []
    for folder in sorted(touched, reverse=True):
        with tolerating(f"Listing {folder}", OSError):
            names = (name for name in os.listdir(folder) if not is_litter(name))
            if all(os.path.join(folder, name) in going for name in names):
                going.add(folder)
                emptied.append(folder)
    return emptied


def is_litter(name: str) -> bool:
    return name.lower() in _LITTER
