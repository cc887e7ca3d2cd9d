"""What each file, its sidecars and its name say. Only what has changed is looked at again."""

import os
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import xxhash

from photoclust.files.companions import Companions, Kind
from photoclust.files.moments import Dated, Moment, Source, stored_dates
from photoclust.files.name_dates import date_in_name
from photoclust.files.sidecars import read_sidecar
from photoclust.files.statements import Said
from photoclust.library.dating.zones import Zones
from photoclust.logs import tolerating
from photoclust.runtime.tasks import Activity, Task
from photoclust.store import dates
from photoclust.store.database import Store
from photoclust.store.dates import Own, SidecarFacts, Undated

_SOURCES = {Kind.XMP: Source.SIDECAR, Kind.JSON: Source.TAKEOUT}  # the more trusted first
_RANKS = {source: rank for rank, source in enumerate(Source)}
# Where computers' clocks start, and what some Android versions wrote into every photo.
_NO_DATES = ("1904-01-01T00:00:00", "1970-01-01T00:00:00", "2002-12-08T12:00:00")
# Where cameras' clocks start. On a scan, a person may mean it.
_UNSET_CLOCKS = ("1980-01-01T00:00:00", "2000-01-01T00:00:00", "2001-01-01T00:00:00")
_FILES_A_BATCH = 5000

Others = list[tuple[bytes, int, str]]


def resolve(store: Store, task: Task) -> None:
    photos: dict[bytes, list[tuple[Any, ...]]] = defaultdict(list)
    others: dict[bytes, Others] = defaultdict(list)
    separator = os.fsencode(os.sep)
    for row in dates.catalog_rows(store):
        photos[row[1].rpartition(separator)[0]].append(row)
    for other in dates.other_files(store):
        others[other[0].rpartition(separator)[0]].append(other)
    known = dates.folder_inputs(store)
    inputs = {folder: _hash(rows, others[folder]) for folder, rows in photos.items()}
    due = [folder for folder in inputs if known.get(folder) != inputs[folder]]
    done: dict[bytes, int | None] = dict.fromkeys(known.keys() - inputs)
    own: list[Own] = []
    beside: list[SidecarFacts] = []
    if due:
        task.begin(Activity.DATING, sum(len(photos[folder]) for folder in due))
    for folder in due:
        files = list(map(Undated._make, photos[folder]))
        for found, facts in _resolve_folder(store, files, others[folder], task):
            own.append(found)
            beside += filter(None, [facts])
            if len(own) == _FILES_A_BATCH:
                dates.save_own(store, own, beside, done)
                own, beside, done = [], [], {}
        done[folder] = inputs[folder]
    if done:
        dates.save_own(store, own, beside, done)


def _resolve_folder(
    store: Store, files: list[Undated], others: Others, task: Task
) -> Iterator[tuple[Own, SidecarFacts | None]]:
    marks = {os.fsdecode(path): mark for path, _, mark in others}
    sizes = {os.path.basename(os.fsdecode(path)): size for path, size, _ in others}
    has_sidecars = any(name.lower().endswith((".xmp", ".json")) for name in sizes)
    if has_sidecars:
        sizes |= {os.path.basename(os.fsdecode(file.path)): 0 for file in files}
    # A video that the scan took as an item is no Live Photo's clip.
    companions = Companions(lambda _: sizes, lambda path: path not in marks)
    known = dates.file_inputs(store, (file.id for file in files))
    zones = Zones(file.dates for file in files)
    zones_mark = _hash(zones.stated)
    for file in files:
        path = os.fsdecode(file.path)
        own = companions.of(path) if has_sidecars else []
        sidecars = [(_SOURCES[kind], c.path) for kind in _SOURCES for c in own if c.kind == kind]
        may_be_utc = not file.dates or "Z" in file.dates
        inputs = _hash(file[1:], [(at, marks[at]) for _, at in sidecars], may_be_utc and zones_mark)
        # While its drive is away, what its sidecars said still holds.
        if known.get(file.id) != inputs and not (file.offline and file.id in known):
            said = list(_read(sidecars))
            source, moment = _date(file, os.path.basename(path), [each for _, each in said])
            date = zones.local(moment).clock if moment else None
            yield Own(file.id, inputs, date, source), _facts(file.id, said) if said else None
        task.advance()


def _read(sidecars: list[tuple[Source, str]]) -> Iterator[tuple[Source, Said]]:
    for source, path in sidecars:
        with tolerating(f"Reading {path}", OSError):
            yield source, read_sidecar(path)


def _date(file: Undated, name: str, sidecars: list[Said]) -> tuple[Source, Moment | None]:
    found = [*stored_dates(file.dates), *(date for said in sidecars for date in said.dates)]
    found = [date for date in found if _is_meant(date.moment, file)]
    if not found and (named := date_in_name(name)):
        found = [Dated(Source.NAME, named)]
    if not found and file.saved and _is_meant(Moment(file.saved), file):
        found = [Dated(Source.SAVED, Moment(file.saved))]
    if not found:
        return Source.FILE, None
    return min(found, key=lambda date: _RANKS[date.source])


def _is_meant(moment: Moment, file: Undated) -> bool:
    clock = moment.clock[:19]
    return clock not in _NO_DATES and not (file.has_camera and clock in _UNSET_CLOCKS)


def _facts(file: int, sidecars: list[tuple[Source, Said]]) -> SidecarFacts | None:
    positions = ((*said.positions[0], source) for source, said in sidecars if said.positions)
    captions = ((said.caption, source) for source, said in sidecars if said.caption)
    keywords = tuple(dict.fromkeys(word for _, said in sidecars for word in said.keywords))
    position, caption = next(positions, (None, None, None)), next(captions, (None, None))
    facts = SidecarFacts._make((file, *position, *caption, keywords))
    return facts if any(facts[1:]) else None


def _hash(*inputs: object) -> int:
    return xxhash.xxh3_64_intdigest(ascii(inputs).encode()) >> 1
