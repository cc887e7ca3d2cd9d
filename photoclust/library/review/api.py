"""`Library.review`: suggested pairs, verdicts, and groups arranged by hand."""

import os
from collections.abc import Sequence
from pathlib import Path

from photoclust.errors import PhotoclustError
from photoclust.library.recovery import Recovery
from photoclust.library.review import amending, deciding, evaluating, exchanging, rearranging
from photoclust.library.review.amending import Amendment
from photoclust.library.review.evaluating import Evaluation, Search
from photoclust.library.review.exchanging import Imported, Judged
from photoclust.model import Alignment, Group, GroupKind, Photo, Suggestions
from photoclust.runtime.tasks import Task
from photoclust.store import catalog
from photoclust.store.database import Store

PathLike = str | os.PathLike[str]
PhotoLike = Photo | PathLike


class Review:
    """Every change shows in the groups at once, also during a scan, and can be given to `undo`."""

    def __init__(self, store: Store, recovery: Recovery, search: Search) -> None:
        self._store, self._search, self._run = store, search, recovery.run

    def suggestions(self, limit: int | None = None) -> Suggestions:
        """Pairs to judge, the most useful first. None is implied by a verdict."""

        from photoclust.library.review.suggesting import suggestions

        return self._run(lambda: suggestions(self._store, limit))

    def align(self, a: Photo, b: Photo) -> Alignment | None:
        """None if the two have too few details in common."""

        from photoclust.library.review.aligning import align

        return self._run(lambda: align(self._store, a, b))

    def decide(
        self, a: PhotoLike, b: PhotoLike, same: bool | None, *, overrule: bool = False
    ) -> Amendment:
        """Replace the verdict on a pair; `None` clears it.

        If verdicts on other pairs imply the opposite, `Contradiction` names them. With `overrule`,
        enough of them are withdrawn instead.
        """
        first, second = self._photos([a, b])
        return self._run(lambda: deciding.decide(self._store, first, second, same, overrule))

    def verdicts(self) -> list[Judged]:
        """Oldest first."""
        return self._run(lambda: exchanging.judged_pairs(self._store))

    def undo(self, change: Amendment) -> None:
        """Take changes back from the latest to the earliest."""
        self._run(lambda: amending.undo(self._store, change))

    def rename(self, kind: GroupKind, group: Group, name: str) -> Amendment:
        """An empty name removes it."""
        return self._run(lambda: rearranging.rename(self._store, kind, group, name))

    def merge(self, photos: Sequence[PhotoLike]) -> Amendment:
        """Make one scene of all the scenes that these photos are in."""
        return self._run(lambda: rearranging.merge(self._store, self._photos(photos)))

    def move(self, photos: Sequence[PhotoLike], to: PhotoLike | None = None) -> Amendment:
        """Move photos and their duplicates to the scene of `to`, or else to one of their own."""
        target = None if to is None else self.photo(to)
        return self._run(lambda: rearranging.move(self._store, self._photos(photos), target))

    def separate(self, photos: Sequence[PhotoLike], group: Group) -> Amendment:
        """Take photos out of a group of duplicates, by marking them as different from the rest."""
        return self._run(lambda: rearranging.separate(self._store, self._photos(photos), group))

    def export_verdicts(self, table: PathLike, *, overwrite: bool = False) -> int:
        """Write a CSV file, and return the number of verdicts in it."""
        return self._run(lambda: exchanging.export_verdicts(self._store, Path(table), overwrite))

    def import_verdicts(self, table: PathLike) -> Imported:
        """If a row cannot be understood, nothing is changed."""
        return self._run(lambda: exchanging.import_verdicts(self._store, Path(table)))

    def evaluate(self, truth: PathLike, task: Task | None = None) -> Evaluation:
        """`truth` is a scanned folder whose subfolders are the true groups, or a CSV of pairs."""
        return self._run(
            lambda: evaluating.evaluate(self._store, self._search, Path(truth), task or Task())
        )

    def photo(self, photo: PhotoLike) -> Photo:
        """The library's photo at a path."""
        if isinstance(photo, Photo):
            return photo
        if found := self._run(lambda: catalog.photo_at(self._store, photo)):
            return found
        raise PhotoclustError(f"{os.fspath(photo)} is not in the library; scan its folder first")

    def _photos(self, photos: Sequence[PhotoLike]) -> list[Photo]:
        return [self.photo(photo) for photo in photos]
