"""`Library.dates`: dates, places and captions with their sources, and correcting dates."""

import json
import os
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from functools import partial
from typing import Any, NamedTuple

from photoclust.errors import PhotoclustError
from photoclust.files.moments import EARLIEST_YEAR, Moment, Source, read_moment
from photoclust.library.dating.giving import give_dates
from photoclust.library.inventory.lookup import photo_of
from photoclust.model import Details, Photo
from photoclust.store import dates
from photoclust.store.database import Store
from photoclust.store.dates import Correction

Runner = Callable[[Callable[[], Any]], Any]


class Redating(NamedTuple):
    """One change of dates, which `Dates.undo` takes back."""

    photos: tuple[Photo, ...]
    before: tuple[Correction, ...]


class Dates:
    """A correction is kept in the library, and holds for all files with the same pixels."""

    def __init__(self, store: Store, run: Runner) -> None:
        self._store, self._run = store, run

    def photos_at(self, paths: Iterable[str | os.PathLike[str]]) -> list[Photo]:
        return [self._run(partial(photo_of, self._store, path)) for path in paths]

    def details(self, photos: Iterable[Photo]) -> dict[int, Details]:
        """By file id."""
        files = [photo.id for photo in photos]
        return self._run(lambda: _details(self._store, files))

    def set(self, photos: Iterable[Photo], date: str | datetime) -> Redating:
        """Give them all one date: ISO 8601, from "1962" or "1962-07" to a time of day."""
        chosen, clock = tuple(photos), written_date(str(date))
        return self._change(chosen, {photo.id: clock for photo in chosen})

    def shift(self, photos: Iterable[Photo], by: timedelta) -> Redating:
        """Move each one's present date, as for a camera whose clock was wrong."""
        chosen = tuple(photos)
        found = self.details(chosen)
        return self._change(chosen, {file: shifted(d.date, by) for file, d in found.items()})

    def clear(self, photos: Iterable[Photo]) -> Redating:
        """Back to the dates that were found for them."""
        return self._change(tuple(photos), {})

    def undo(self, change: Redating) -> None:
        self._replace(change.photos, change.before)

    def _change(self, photos: tuple[Photo, ...], new: dict[int, str]) -> Redating:
        corrections = [Correction(p.id, p.picture, new[p.id]) for p in photos if p.id in new]
        return Redating(photos, self._replace(photos, corrections))

    def _replace(
        self, photos: tuple[Photo, ...], new: Iterable[Correction]
    ) -> tuple[Correction, ...]:
        def work() -> tuple[Correction, ...]:
            with (store := self._store).writing():
                files, pictures = (p.id for p in photos), (p.picture for p in photos)
                before = dates.remove_corrections(store, files, pictures)
                dates.add_corrections(store, new)
                give_dates(store)
            return tuple(before)

        return self._run(work)


def _details(store: Store, files: list[int]) -> dict[int, Details]:
    found = {}
    for file, *fields, inside, beside in dates.details(store, files):
        lists = (json.loads(text) for text in (inside, beside) if text and text != "[]")
        found[file] = Details._make(
            [*fields, tuple(dict.fromkeys(w for words in lists for w in words))]
        )
    unplaced = (file for file, details in found.items() if details.latitude is None)
    for file, (north, east) in dates.duplicates_positions(store, unplaced).items():
        found[file] = found[file]._replace(
            latitude=north, longitude=east, position_source=str(Source.DUPLICATE)
        )
    return found


def written_date(text: str) -> str:
    """In ISO 8601, as far as it says."""
    if (moment := read_moment(text)) is None:
        raise PhotoclustError(f"{text} is not a date such as 1962-07-14 or 1962-07-14T15:30")
    return moment.local().clock


def shifted(date: str, by: timedelta) -> str:
    full = Moment(date).full
    try:
        moved = datetime.fromisoformat(full[:19]) + by
    except OverflowError:
        moved = datetime.min
    if moved.year < EARLIEST_YEAR:
        raise PhotoclustError("That would move a date out of the age of photography")
    return moved.isoformat(timespec="seconds") + full[19:]
