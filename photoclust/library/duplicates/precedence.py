"""Each file's place among the equals in its family.

No keeper or role has a say in it, so choosing one leaves it as it is.
"""

import marshal
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from typing import Any, NamedTuple

import xxhash

from photoclust import __version__
from photoclust.files.companions import Companions
from photoclust.files.facts import extras_in
from photoclust.files.walking import PHOTO_SUFFIXES, VIDEO_SUFFIXES, suffix
from photoclust.library.duplicates import clues
from photoclust.library.duplicates.folder_contest import FolderContest, Holding
from photoclust.library.duplicates.scanned_files import holds_package, richness_of
from photoclust.store import catalog, grouped
from photoclust.store.database import Store
from photoclust.store.duplicates import Copy
from photoclust.store.grouped import FileState, Traits

_USUAL_SUFFIXES = PHOTO_SUFFIXES | VIDEO_SUFFIXES


class Precedence(NamedTuple):
    places: dict[int, int]  # by file id
    traits: dict[str, Traits | None]  # of the folders where they are not as stored


class _Entrant(NamedTuple):
    folder: str
    merit: tuple[object, ...]  # lower is better
    file: FileState


def precedence_of(
    store: Store,
    files: Iterable[FileState],
    copies: Mapping[int, Copy],
    swaps: Mapping[tuple[str, str], int],
) -> Precedence:
    """`files` must hold every family that has more than one."""
    families = defaultdict(list)
    for file in files:
        copy = copies.get(file.picture)
        families[copy.original if copy else file.picture].append(file)
    folders, separator = defaultdict(list), os.fsencode(os.sep)
    for original, family in families.items():
        for file in family if len(family) > 1 else ():
            folders[file.path[: file.path.rfind(separator) + 1]].append((original, file))

    judge = _Judge(store)
    holdings: dict[str, dict[int, Holding]] = {}
    equals: dict[object, list[_Entrant]] = defaultdict(list)
    for prefix, own in folders.items():
        folder = os.path.dirname(os.fsdecode(prefix))
        held, packaged = holdings.setdefault(folder, {}), holds_package(folder)
        merits = judge.merits(folder, [file for _, file in own])
        for (original, file), merit in zip(own, merits, strict=True):
            lesser = file.picture != original and not copies[file.picture].identical
            pixels = file.picture if lesser else original
            holding = Holding(merit, file.modified / 1e9, file.changed, 1)
            if other := held.get(pixels):
                holding = min(holding, other)._replace(files=other.files + 1)
            held[pixels] = holding
            kind = original, lesser, file.damaged, file.offline, packaged
            equals[kind].append(_Entrant(folder, merit, file))

    contest = FolderContest(holdings, partial(catalog.count_in, store), swaps)
    order_of = cache(lambda among: {own: at for at, own in enumerate(contest.order(among))})
    places = {}
    for tied in equals.values():
        if len(tied) > 1:
            order = order_of(frozenset([entrant.folder for entrant in tied]))
            tied.sort(key=partial(_standing, order, copies))
        for place, entrant in enumerate(tied):
            places[entrant.file.id] = place
    return Precedence(places, judge.changed | dict.fromkeys(judge.unasked))


def inputs_hash(*inputs: Any) -> int:
    """Another version may draw other conclusions from them."""
    # Later formats mark objects that are shared, so equal inputs could give other bytes.
    return xxhash.xxh3_64_intdigest(marshal.dumps((__version__, inputs), 2)) >> 1


def _standing(
    order: Mapping[str, int], copies: Mapping[int, Copy], entrant: _Entrant
) -> tuple[object, ...]:
    folder, merit, file = entrant
    # "IMG_1 copy.jpg" and "IMG_1 (2).jpg" are the longer ones.
    lesser = file.picture in copies and file.picture
    return order[folder], merit, lesser, file.modified, len(os.fsdecode(file.path)), file.path


class _Judge:
    """Working out a folder's companions is slow, so that is stored until its listing changes."""

    def __init__(self, store: Store) -> None:
        self._store, self.unasked = store, grouped.traits(store)
        self.changed: dict[str, Traits | None] = {}
        linked = catalog.hard_linked(store) | catalog.link_targets(store)
        self._linked = set(map(os.fsencode, linked))

    def merits(self, folder: str, files: list[FileState]) -> Iterator[tuple[object, ...]]:
        for file, (companions, *name) in zip(files, self._traits(folder, files), strict=True):
            extras = extras_in(file.marks, file.placed)
            richness = richness_of(file.dated, extras, file.metadata_fields)
            yield richness, -companions, file.path not in self._linked, *name

    def _traits(self, folder: str, files: list[FileState]) -> list[list[int]]:
        listing = catalog.listing_digest(self._store, folder)
        inputs = inputs_hash(listing, [file.path for file in files])
        if (known := self.unasked.pop(folder, None)) and known.inputs == inputs:
            return known.by_file
        companions = Companions(partial(catalog.sizes_in, self._store))

        def of(path: str) -> list[int]:
            return [
                len(companions.of(path)) + len(companions.twins(path)),
                int(suffix(os.fsencode(path)) not in _USUAL_SUFFIXES),
                int(clues.is_machine_name(os.path.basename(path))),
            ]

        self.changed[folder] = own = Traits(inputs, [of(os.fsdecode(f.path)) for f in files])
        return own.by_file
