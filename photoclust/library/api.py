"""The one object that the window, the command line and scripts use."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, get_args

import numpy as np

from photoclust.errors import PhotoclustError
from photoclust.files.facts import Facts
from photoclust.library import scan
from photoclust.library.inventory import lookup
from photoclust.library.search.model_api import Model
from photoclust.library.upkeep import PathLike, Upkeep
from photoclust.model import (
    Box,
    Group,
    GroupKind,
    Mark,
    Pair,
    Photo,
    SceneLevel,
    SearchResult,
    Skipped,
)
from photoclust.runtime.tasks import Task
from photoclust.store import catalog
from photoclust.store.database import Store

if TYPE_CHECKING:
    from photoclust.files.decoding import Decoded
    from photoclust.library.albums.api import Albums
    from photoclust.library.cleanup.api import Cleanup
    from photoclust.library.cleanup.plans import Report
    from photoclust.library.dating.api import Dates
    from photoclust.library.finding.word_index import WordIndex
    from photoclust.library.flags.api import Flags
    from photoclust.library.gathering.api import Gathering
    from photoclust.library.organise.api import Organise
    from photoclust.library.review.api import Review
    from photoclust.library.search.searcher import Searcher
    from photoclust.library.sidecars.api import Sidecars


class Library(Upkeep):
    """A photo library stored in one folder. Any thread may call any method.

    What cannot be done raises `PhotoclustError`; work whose task is cancelled raises `Cancelled`.
    """

    def close(self) -> None:
        vars(self).pop("_searcher", None)  # Windows locks the files that it has mapped
        super().close()

    def items(self) -> list[Photo]:
        """Photos and videos. A Live Photo is one item, whose `clip` names its video."""
        return self._run(catalog.items)

    def items_at(self, paths: Iterable[PathLike]) -> list[Photo]:
        """A folder stands for all the items in it."""
        return self._run(lookup.items_at, list(paths))

    def find(self, text: str) -> list[Photo]:
        """The items that match every word, in their names, captions, places, dates and so on."""
        items = self.items()
        found = self.word_index(items).find(text)
        return [item for item in items if item.id in found]

    def word_index(self, items: Sequence[Photo]) -> "WordIndex":
        """For many searches among these items, as the library is now."""
        from photoclust.library.finding.labels import labels
        from photoclust.library.finding.word_index import WordIndex

        def build(store: Store) -> WordIndex:
            roots = [os.fsdecode(path) for path in catalog.folder_paths(store)]
            return WordIndex(items, roots, labels(store, partial(_unnamed_groups, store)))

        return self._run(build)

    def photos(self) -> list[Photo]:
        return self._run(catalog.photos)

    def facts(self, photo: Photo) -> Facts:
        return self._run(catalog.facts, photo)

    def skipped(self) -> list[Skipped]:
        return self._run(catalog.skipped)

    def videos(self) -> int:
        """How many of the `items` are videos."""
        return self._run(catalog.videos)

    def preview(self, photo: Photo) -> bytes | None:
        """An upright sRGB JPEG of about 640 px."""
        return self._run(catalog.preview, photo.picture)

    def decode(self, path: PathLike, longest: int | None = None) -> "Decoded":
        """Upright pixels in the file's own colour space, with its profile."""
        from photoclust.files.decoding import decode

        return decode(path, longest, srgb=False)

    def groups(self, kind: GroupKind) -> list[Group]:
        from photoclust.library.review import names

        return self._run(names.with_names, kind, self._run(_unnamed_groups, kind))

    def likely_copies(self) -> list[list[Photo]]:
        """Files whose previews match, and which an unfinished scan has yet to check."""
        from photoclust.library.duplicates.likely import likely_copies

        return self._run(likely_copies)

    def scenes(self, level: SceneLevel = "subject") -> list[Group]:
        """`subject` gives `groups("scenes")`; `burst` is finer and `place` coarser."""
        from photoclust.library.scenes.groups import scene_groups

        if level == "subject":
            return self.groups("scenes")
        if level not in get_args(SceneLevel):
            raise PhotoclustError(
                f"The level can be {', '.join(get_args(SceneLevel))}, not {level!r}"
            )
        return self._run(scene_groups, level)

    def pairs(self) -> list[Pair]:
        """Every pair with any evidence, most certain first."""
        from photoclust.library.scenes import pairs

        return self._run(pairs.ranked_pairs)

    def decide(self, a: Photo | PathLike, b: Photo | PathLike, same: bool | None) -> None:
        """Say whether two photos show one subject, and regroup. `None` takes the verdict back."""
        self.review.decide(a, b, same)

    def search(
        self,
        image: PathLike | np.ndarray,
        box: Box | None = None,
        *,
        top: int = 50,
        marks: Iterable[Mark] = (),
        task: Task | None = None,
        on_results: Callable[[SearchResult], object] | None = None,
        among: Sequence[Photo] | None = None,
    ) -> SearchResult:
        """Find a photo, or what is in `box`. `image` is a file, or full-size RGB pixels.

        `marks` on earlier hits refine it. `on_results` gets the hits each time that they firm up.
        With `among`, only those photos are searched.
        """
        values = image, box, top, list(marks), task or Task(), on_results, among
        return self._recovery.run(lambda: self._searcher.search(*values))

    def prepare_search(self, image: PathLike | None = None) -> None:
        """Load the index and the photo ahead of time, so that the first search is quick."""
        self._recovery.run(lambda: self._searcher.prepare(image))

    @cached_property
    def model(self) -> Model:
        return Model()

    @cached_property
    def review(self) -> "Review":
        """Suggested pairs, verdicts and group names."""
        from photoclust.library.review.api import Review

        return Review(self._store, self._recovery, self.search)

    @cached_property
    def dates(self) -> "Dates":
        """Dates, places and captions with their sources, and correcting dates."""
        from photoclust.library.dating.api import Dates

        return Dates(self._store, self._recovery.run)

    @cached_property
    def organise(self) -> "Organise":
        """Exports, bursts, and folders that repeat others."""
        from photoclust.library.organise.api import Organise

        return Organise(self._store, self._recovery)

    @cached_property
    def cleanup(self) -> "Cleanup":
        """Plans, moving files to the trash, and undoing that."""
        from photoclust.library.cleanup.api import Cleanup

        return Cleanup(self._store, self._recovery, partial(scan.rescan_as_before, self._store))

    @cached_property
    def albums(self) -> "Albums":
        from photoclust.library.albums.api import Albums

        return Albums(self._store, self._recovery)

    @cached_property
    def flags(self) -> "Flags":
        """Favourites and rejects."""
        from photoclust.library.flags.api import Flags

        return Flags(self._store, self._recovery)

    @cached_property
    def gathering(self) -> "Gathering":
        """One tidy folder, imports, and taking a move back."""
        from photoclust.library.gathering.api import Gathering

        return Gathering(self._store, self._recovery)

    def undo(self, task: Task | None = None) -> "Report":
        """Take back the last clean-up or moving gather that still has files to put back."""
        gather = next((each for each in self.gathering.history() if each.away), None)
        cleanup = next((each for each in self.cleanup.history() if each.away), None)
        if gather and not (cleanup and cleanup.started.timestamp() > gather.started.timestamp()):
            return self.gathering.undo(gather.id, task)
        return self.cleanup.undo(None, task)

    @cached_property
    def sidecars(self) -> "Sidecars":
        """Flags, albums, names and corrected dates as XMP, for other programs."""
        from photoclust.library.sidecars.api import Sidecars

        return Sidecars(self._store, self._recovery, partial(_unnamed_groups, self._store))

    @cached_property
    def _searcher(self) -> "Searcher":
        from photoclust.library.search.searcher import Searcher

        return Searcher(self._store)


def _unnamed_groups(store: Store, kind: GroupKind) -> list[Group]:
    from photoclust.library.duplicates.groups import duplicate_groups
    from photoclust.library.scenes.groups import scene_groups

    readers = {"duplicates": duplicate_groups, "scenes": scene_groups, "places": _place_groups}
    return readers[kind](store)


def _place_groups(store: Store) -> list[Group]:
    from photoclust.library.places.groups import place_groups

    return place_groups(store)
