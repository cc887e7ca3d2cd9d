"""What can be searched at one moment of a scan."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from photoclust.features.appearance import Appearances
from photoclust.features.local import Describer
from photoclust.library.scenes import matchables
from photoclust.library.search.indexing import IndexParts, index_parts, load_synonyms, open_index
from photoclust.retrieval.index import Index
from photoclust.retrieval.likeness import Looks
from photoclust.retrieval.searching import FineIndex
from photoclust.store import appearances, catalog, damage, duplicates, milestones
from photoclust.store.database import DamagedCache, Store


class _Key(NamedTuple):
    parts: IndexParts
    revision: int
    copies_known: bool
    appearances: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Snapshot:
    key: _Key | None
    describer: Describer
    index: Index | None = None
    fine_index: FineIndex | None = None
    looks: Looks | None = None
    originals: dict[int, int] = field(default_factory=dict)  # by copy
    copies: dict[int, list[int]] = field(default_factory=dict)  # by original
    indexed: int = 0
    total: int = 0

    def among(self, pictures: Iterable[int]) -> "Snapshot":
        """With only these pictures to be found, or the originals that stand for them."""
        wanted = np.array([self.originals.get(picture, picture) for picture in pictures], np.int64)
        index, fine = self.index and self.index.among(wanted), self.fine_index
        return replace(
            self,
            index=index if index and index.live.any() else None,
            fine_index=fine and fine._replace(own=fine.own.among(wanted)),
            looks=self.looks and self.looks.among(wanted),
        )


class Snapshots:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._snapshot = Snapshot(None, matchables.describer(store))

    def current(self) -> Snapshot:
        with self._lock:
            # A mapped file that was cut short would end the process.
            if damage.damaged_index_folders(self._store):
                raise DamagedCache("index")
            while (key := self._key()) != self._snapshot.key:
                try:
                    self._snapshot = self._open(key)
                except DamagedCache:
                    # Otherwise a scan has merged some segments since they were listed.
                    if key == self._key():
                        raise
                else:
                    break
            return self._snapshot

    def _key(self) -> _Key:
        store = self._store
        copies_known = "copies" in milestones.reached(store)
        return _Key(
            index_parts(store), catalog.revision(store), copies_known, appearances.version(store)
        )

    def _open(self, key: _Key) -> Snapshot:
        store, parts = self._store, key.parts
        originals, files = duplicates.originals(store), catalog.file_counts(store)
        live = [picture for picture in files if picture not in originals]
        describer, synonyms = matchables.describer(store), load_synonyms(store, parts)
        index = open_index(store, parts, live, synonyms) if parts.segments else None
        if index is None or not (searchable := index.pictures[index.live].tolist()):
            return Snapshot(key, describer, total=sum(files.values()))
        fine = None
        if parts.fine_segments:
            finer = open_index(store, parts._replace(segments=parts.fine_segments), searchable)
            fine = FineIndex(finer, index.rows_of(finer.pictures))
        stored = self._appearances(key)
        looks = Looks(stored, np.isin(stored.pictures, searchable))
        copies: dict[int, list[int]] = {}
        for copy, original in sorted(originals.items()):
            copies.setdefault(original, []).append(copy)
        indexed = sum(files.get(p, 0) for one in searchable for p in (one, *copies.get(one, ())))
        return Snapshot(
            *(key, describer, index, fine, looks if looks.live.any() else None),
            *(originals, copies, indexed, sum(files.values())),
        )

    def _appearances(self, key: _Key) -> Appearances:
        """They are slow to load, and change less often than the rest."""
        old = self._snapshot
        if old.key and old.looks and old.key.appearances == key.appearances:
            return old.looks.stored
        return appearances.load_all(self._store)
