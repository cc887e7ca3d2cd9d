"""The one object that the window, the command line and scripts use."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Self

import platformdirs

from photoclust.files.facts import Facts
from photoclust.library.results import Box, Group, GroupKind, Pair, ScanReport, SearchResult
from photoclust.library.tasks import Task
from photoclust.store.database import Store
from photoclust.store.records import Folder, Photo, Skipped

if TYPE_CHECKING:
    import numpy as np

    from photoclust.files.decoding import Decoded

PathLike = str | os.PathLike[str]


class Library:
    """A photo library stored in one folder. Any thread may call any method."""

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
        raise NotImplementedError

    def add_folder(self, folder: PathLike) -> None:
        raise NotImplementedError

    def remove_folder(self, folder: PathLike) -> None:
        """Take a folder out of the library and regroup. Its files are not touched."""
        raise NotImplementedError

    def scan(
        self, folders: Iterable[PathLike] = (), *, quick: bool = False, task: Task | None = None
    ) -> ScanReport:
        """Add and scan `folders`, or rescan every folder if none is given."""
        raise NotImplementedError

    def photos(self) -> list[Photo]:
        raise NotImplementedError

    def facts(self, photo: Photo) -> Facts:
        raise NotImplementedError

    def skipped(self) -> list[Skipped]:
        raise NotImplementedError

    def videos(self) -> int:
        raise NotImplementedError

    def preview(self, photo: Photo) -> bytes | None:
        """An upright sRGB JPEG of about 640 px."""
        raise NotImplementedError

    def decode(self, path: PathLike, longest: int | None = None) -> "Decoded":
        """Upright pixels in the file's own colour space, with its profile."""
        raise NotImplementedError

    def groups(self, kind: GroupKind) -> list[Group]:
        raise NotImplementedError

    def pairs(self) -> list[Pair]:
        raise NotImplementedError

    def search(
        self,
        image: "PathLike | np.ndarray",
        box: Box | None = None,
        *,
        top: int = 50,
        task: Task | None = None,
    ) -> SearchResult:
        """Find a photo, or what is in `box`. `image` is a file, or full-size RGB pixels."""
        raise NotImplementedError

    def prepare_search(self, image: "PathLike | None" = None) -> None:
        """Load the index and the photo ahead of time, so that the first search is quick."""
        raise NotImplementedError
