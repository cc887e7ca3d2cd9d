"""Finding the photos that a CSV of pairs names."""

import os
import unicodedata
from collections import defaultdict
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from photoclust.errors import PhotoclustError
from photoclust.files.pair_tables import read_table
from photoclust.model import Photo
from photoclust.store import catalog
from photoclust.store.database import Store


class JudgedPair(NamedTuple):
    line: int
    a: Photo
    b: Photo
    same: bool


class LeftOut(NamedTuple):
    line: int
    reason: str


def read_pairs(store: Store, table: Path) -> tuple[list[JudgedPair], list[LeftOut]]:
    """Each pair of files once, and the rows that have no answer or no photo."""
    find = cache(_Finder(store, table.absolute().parent).find)
    pairs: dict[frozenset[int], JudgedPair] = {}
    left_out = []
    for row in read_table(table):
        a, b = find(row.a), find(row.b)
        if row.same is None:
            left_out.append(LeftOut(row.line, "it has no answer"))
        elif isinstance(a, str) or isinstance(b, str):
            left_out.append(LeftOut(row.line, a if isinstance(a, str) else str(b)))
        elif a.id != b.id:
            first = pairs.setdefault(frozenset((a.id, b.id)), JudgedPair(row.line, a, b, row.same))
            if first.same != row.same:
                raise PhotoclustError(
                    f"{table.name} lines {first.line} and {row.line} "
                    f"disagree about {a.name} and {b.name}"
                )
    if left_out and not pairs:
        line, reason = left_out[0]
        raise PhotoclustError(f"No row of {table.name} can be used. Line {line}: {reason}")
    return list(pairs.values()), left_out


class _Finder:
    def __init__(self, store: Store, folder: Path) -> None:
        self._store, self._folder = store, folder

    def find(self, path: str) -> Photo | str:
        """The photo, or why there is none. A relative path may be any ending of a photo's own."""
        if "\0" not in path and (photo := catalog.photo_at(self._store, self._folder / path)):
            return photo
        ending = _parts(path)
        found = [
            photo
            for photo in self._by_name.get(ending[-1], ())
            if _parts(photo.path)[-len(ending) :] == ending
        ]
        if len({photo.picture for photo in found}) > 1:
            return f"{path} could be any of {len(found)} photos; give its folder too"
        return found[0] if found else f"{path} is not in the library"

    @cached_property
    def _by_name(self) -> dict[str, list[Photo]]:
        photos = defaultdict(list)
        for photo in catalog.photos(self._store):
            photos[_parts(photo.name)[-1]].append(photo)
        return photos


def _parts(path: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", path).casefold().replace("\\", os.sep)
    return os.path.normpath(plain).split(os.sep)
