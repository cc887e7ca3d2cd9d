"""Choosing folders that could all go together without a picture being lost."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from photoclust.library.organise.folder_tree import TOP, FolderTree

# Of the folders that hold a photo, this many are tried as the one that holds the rest too.
MOST_TRIES = 8


class File(NamedTuple):
    folder: int
    content: bytes  # the same for the same bytes
    best: bool  # the one that its duplicates give way to


class Cover(NamedTuple):
    folder: int
    holder: int  # TOP if no one folder holds it all
    pairs: list[tuple[int, int]]  # each of its files, and the holder's file that stands for it
    mutual: bool  # the holder has no photo that it lacks


def find_covers(
    tree: FolderTree, files: Sequence[File], better: Mapping[bytes, bytes], fixed: set[int]
) -> list[Cover]:
    """The outermost folders whose files each have a stand-in outside all of those folders.

    A stand-in has the same content, or one that `better` leads to in any number of steps. No
    folder that contains one of `fixed` is chosen. Takes time in proportion to the files times
    the depth of their folders.
    """
    search = _Search(tree, files, better)
    chosen = search.choose(fixed)
    search.note_places()
    covers: list[Cover] = []
    for folder in sorted(chosen):
        if not covers or folder not in tree.within(covers[-1].folder):
            covers.append(search.cover(folder))
    return covers


class _Search:
    def __init__(
        self, tree: FolderTree, files: Sequence[File], better: Mapping[bytes, bytes]
    ) -> None:
        self._tree, self._files, self._better = tree, files, better
        self._own: list[list[int]] = [[] for _ in range(len(tree))]
        for index, file in enumerate(files):
            self._own[file.folder].append(index)
        self._sizes = tree.totals(map(len, self._own))
        self._staying = list(self._own)
        self._places: dict[bytes, list[int]] = defaultdict(list)  # files that stay, by folder

    def choose(self, fixed: set[int]) -> list[int]:
        remaining = Counter(file.content for file in self._files)
        chosen = []
        for folder in self._candidates(fixed):
            inside = Counter(self._contents(folder, self._staying))
            if all(any(remaining[c] > inside[c] for c in self._stand_ins(own)) for own in inside):
                chosen.append(folder)
                remaining.subtract(inside)
                for inner in self._tree.within(folder):
                    self._staying[inner] = []
        return chosen

    def note_places(self) -> None:
        for own in self._staying:
            for index in own:
                self._places[self._files[index].content].append(index)

    def cover(self, folder: int) -> Cover:
        contents = dict.fromkeys(self._contents(folder, self._own))
        rarest = min(contents, key=lambda own: sum(map(len, self._places_of(own))))
        starts = (self._files[index].folder for at in self._places_of(rarest) for index in at)
        holders = [self._widen(start, contents) for start in islice(starts, MOST_TRIES)]
        holder = min(holders, key=lambda one: (one == TOP, self._sizes[one]))
        pairs = [
            (index, next(self._found_in(holder, self._files[index].content)))
            for inner in self._tree.within(folder)
            for index in self._own[inner]
        ]
        mutual = folder not in self._tree.within(holder) and all(
            any(content in contents for content in self._stand_ins(theirs))
            for theirs in self._contents(holder, self._own)
        )
        return Cover(folder, holder, pairs, mutual)

    def _candidates(self, fixed: set[int]) -> list[int]:
        """Folders made mostly of lesser files first, then large ones before their parts."""
        tree, sizes = self._tree, self._sizes
        bests = tree.totals(sum(self._files[index].best for index in own) for own in self._own)
        held = tree.totals(folder in fixed for folder in range(len(tree)))
        # A folder with all its photos in one subfolder is best named by that subfolder.
        wrappers = {up for own, up in enumerate(tree.parents) if sizes[own] == sizes[up]}
        free = [f for f in range(len(tree)) if sizes[f] and not held[f] and f not in wrappers]
        return sorted(free, key=lambda f: (2 * bests[f] > sizes[f], -sizes[f], bests[f]))

    def _contents(self, folder: int, files: list[list[int]]) -> Iterator[bytes]:
        for inner in self._tree.within(folder):
            for index in files[inner]:
                yield self._files[index].content

    def _stand_ins(self, content: bytes) -> Iterator[bytes]:
        yield content
        while content in self._better:
            yield (content := self._better[content])

    def _places_of(self, content: bytes) -> Iterator[list[int]]:
        return (self._places[stand_in] for stand_in in self._stand_ins(content))

    def _found_in(self, folder: int, content: bytes) -> Iterator[int]:
        within = self._tree.within(folder)
        for places in self._places_of(content):
            at = bisect_left(places, folder, key=lambda index: self._files[index].folder)
            if at < len(places) and self._files[places[at]].folder in within:
                yield places[at]

    def _widen(self, folder: int, contents: Mapping[bytes, None]) -> int:
        """The innermost folder around `folder` with a stand-in for each of `contents`."""
        for content in contents:
            while next(self._found_in(folder, content), None) is None:
                folder = self._tree.parents[folder]
        return folder
