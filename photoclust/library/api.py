"""The one object that the window, the command line and scripts use."""

import os
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Self, TypeVar

import platformdirs

from photoclust.files.facts import Facts
from photoclust.library import scan
from photoclust.library.duplicates.groups import duplicate_groups
from photoclust.library.inventory import folders
from photoclust.library.places.groups import place_groups
from photoclust.library.review import names
from photoclust.library.scenes import pairs
from photoclust.library.scenes.groups import scene_groups
from photoclust.model import (
    Box,
    Folder,
    Group,
    GroupKind,
    Pair,
    Photo,
    ScanReport,
    SearchResult,
    Skipped,
)
from photoclust.runtime.tasks import Task
from photoclust.store import catalog, settings
from photoclust.store.database import Store
from photoclust.store.settings import Settings

if TYPE_CHECKING:
    import numpy as np

    from photoclust.files.decoding import Decoded
    from photoclust.library.cleanup.api import Cleanup
    from photoclust.library.organise.api import Organise
    from photoclust.library.review.api import Review
    from photoclust.library.search.searcher import Searcher

PathLike = str | os.PathLike[str]
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Library:
    """A photo library stored in one folder. Any thread may call any method.

    What cannot be done raises `PhotoclustError`; work whose task is cancelled raises `Cancelled`.
    """

    def __init__(self, path: PathLike | None = None) -> None:
        self.path = Path(path or platformdirs.user_data_dir("photoclust", False)).absolute()
        self._store = Store(self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def folders(self) -> list[Folder]:
        return self._run(catalog.folders)

    def add_folder(self, folder: PathLike) -> None:
        """The next scan reads it."""
        self._run(folders.add_folder, folder)

    def remove_folder(self, folder: PathLike) -> None:
        """Take a folder out of the library and regroup. Its files are not touched."""
        self._run(folders.remove_folder, folder)
        self._run(scan.group_copies, Task())

    def scan(
        self, folders: Iterable[PathLike] = (), *, quick: bool = False, task: Task | None = None
    ) -> ScanReport:
        """Add and scan `folders`, or rescan every folder if none is given.

        `quick` stops after the first pass, which finds identical files and copies.
        """
        chosen = [folders] if isinstance(folders, str | os.PathLike) else list(folders)
        return self._run(scan.scan, chosen, quick, task or Task())

    def settings(self) -> Settings:
        return self._run(settings.chosen)

    def configure(self, **changes: str) -> Settings:
        """They take effect at the next scan. Verdicts and names are kept."""
        return self._run(settings.choose, changes)

    def photos(self) -> list[Photo]:
        return self._run(catalog.photos)

    def facts(self, photo: Photo) -> Facts:
        return self._run(catalog.facts, photo)

    def skipped(self) -> list[Skipped]:
        return self._run(catalog.skipped)

    def videos(self) -> int:
        """How many the folders hold. They are not scanned."""
        return self._run(catalog.videos)

    def preview(self, photo: Photo) -> bytes | None:
        """An upright sRGB JPEG of about 640 px."""
        return self._run(catalog.preview, photo.picture)

    def decode(self, path: PathLike, longest: int | None = None) -> "Decoded":
        """Upright pixels in the file's own colour space, with its profile."""
        from photoclust.files.decoding import decode

        return decode(path, longest, srgb=False)

    def groups(self, kind: GroupKind) -> list[Group]:
        readers = {
            "duplicates": duplicate_groups,
            "scenes": scene_groups,
            "places": place_groups,
        }
        return self._run(names.with_names, kind, self._run(readers[kind]))

    def pairs(self) -> list[Pair]:
        """Every pair with any evidence, most certain first."""
        return self._run(pairs.ranked_pairs)

    def decide(self, a: Photo | PathLike, b: Photo | PathLike, same: bool | None) -> None:
        """Say whether two photos show one subject, and regroup. `None` takes the verdict back."""
        self.review.decide(a, b, same)

    def search(
        self,
        image: "PathLike | np.ndarray",
        box: Box | None = None,
        *,
        top: int = 50,
        task: Task | None = None,
    ) -> SearchResult:
        """Find a photo, or what is in `box`. `image` is a file, or full-size RGB pixels."""
        return self._store.recovering(
            lambda: self._searcher.search(image, box, top, task or Task())
        )

    def prepare_search(self, image: PathLike | None = None) -> None:
        """Load the index and the photo ahead of time, so that the first search is quick."""
        self._store.recovering(lambda: self._searcher.prepare(image))

    @cached_property
    def review(self) -> "Review":
        """Suggested pairs, verdicts and group names."""
        from photoclust.library.review.api import Review

        return Review(self._store, self.search)

    @cached_property
    def organise(self) -> "Organise":
        """Exports, bursts, and folders that repeat others."""
        from photoclust.library.organise.api import Organise

        return Organise(self._store)

    @cached_property
    def cleanup(self) -> "Cleanup":
        """Plans, moving files to the trash, and undoing that."""
        from photoclust.library.cleanup.api import Cleanup

        return Cleanup(self._store)

    @cached_property
    def _searcher(self) -> "Searcher":
        from photoclust.library.search.searcher import Searcher

        return Searcher(self._store)

    def _run(
        self,
        work: Callable[Concatenate[Store, Arguments], Result],
        *values: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Result:
        return self._store.recovering(lambda: work(self._store, *values, **named))
