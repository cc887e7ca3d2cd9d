"""The part of `Library` that opens it and keeps it up: its folders, scans and settings."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

import platformdirs

from photoclust.files.exclusions import Exclusions
from photoclust.library import scan
from photoclust.library.inventory import excluding, folders
from photoclust.library.recovery import Recovery
from photoclust.library.scan import Depth
from photoclust.logs import log
from photoclust.model import (
    Folder,
    ScanReport,
    Settings,
)
from photoclust.runtime.locking import sole_writer
from photoclust.runtime.tasks import Task
from photoclust.runtime.workers import Workers
from photoclust.store import catalog, exclusions, settings, sizes
from photoclust.store.database import Store

PathLike = str | os.PathLike[str]
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Upkeep:
    def __init__(self, path: PathLike | None = None) -> None:
        self.path = Path(path or platformdirs.user_data_dir("photoclust", False)).absolute()
        self._store = Store(self.path)
        # Gets a sentence for the user when part of the cache is lost, and sees to `rebuild`.
        self.on_damage: Callable[[str], object] = self._rebuild_now
        self._recovery = Recovery(self._store, lambda message: self.on_damage(message))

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
        self._run_without_cache(folders.add_folder, folder)

    def remove_folder(self, folder: PathLike) -> None:
        """Take a folder out of the library and regroup. Its files are not touched."""
        with sole_writer(self.path), Workers() as workers:
            self._run_without_cache(folders.remove_folder, folder)
            self._run_without_cache(scan.run_stages, Depth.QUICK, Task(), workers)

    def exclusions(self) -> Exclusions:
        return self._run_without_cache(exclusions.read)

    def exclude(self, folders: Iterable[PathLike] = (), patterns: Iterable[str] = ()) -> None:
        """Leave these out from now on, and regroup. Their files, albums and flags are kept."""
        with sole_writer(self.path), Workers() as workers:
            self._run_without_cache(excluding.exclude, list(folders), list(patterns))
            self._run_without_cache(scan.run_stages, Depth.QUICK, Task(), workers)

    def include(self, folders: Iterable[PathLike] = (), patterns: Iterable[str] = ()) -> None:
        """Stop excluding these. The next scan brings their photos back."""
        self._run_without_cache(excluding.include, list(folders), list(patterns))

    def scan(
        self,
        folders: Iterable[PathLike] = (),
        *,
        quick: bool = False,
        groups: bool = False,
        task: Task | None = None,
    ) -> ScanReport:
        """Add and scan `folders`, or rescan every folder if none is given.

        `quick` stops after the first pass, which finds identical files and copies. `groups` stops
        once duplicates and scenes are grouped.
        """
        chosen = [folders] if isinstance(folders, str | os.PathLike) else list(folders)
        depth = Depth.QUICK if quick else Depth.GROUPS if groups else Depth.FULL
        return self._run_without_cache(scan.scan, chosen, depth, task or Task())

    def rebuild(self, task: Task | None = None) -> None:
        """Rescan as deeply as before, which makes anew whatever the cache has lost."""
        self._run_without_cache(scan.rescan_as_before, task or Task())

    def size(self) -> int:
        """The bytes that the library itself takes on the disk. The photos are not among them."""
        return self._run_without_cache(sizes.on_disk)

    def settings(self) -> Settings:
        return self._run_without_cache(settings.chosen)

    def configure(self, **changes: str) -> Settings:
        """They take effect at the next scan. Verdicts and names are kept."""
        return self._run_without_cache(settings.choose, changes)

    def _rebuild_now(self, message: str) -> None:
        log.warning("%s", message)
        self.rebuild()

    def _run_without_cache(
        self,
        work: Callable[Concatenate[Store, Arguments], Result],
        *values: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Result:
        return self._recovery.run(partial(work, self._store, *values, **named), needs_cache=False)

    def _run(
        self,
        work: Callable[Concatenate[Store, Arguments], Result],
        *values: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Result:
        return self._recovery.run(lambda: work(self._store, *values, **named))
