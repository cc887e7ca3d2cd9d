"""Changing what a scan leaves out. An excluded file keeps its id, and so all that hangs on it."""

import os
import unicodedata
from collections.abc import Iterable
from functools import cache

from photoclust.errors import PhotoclustError
from photoclust.library.inventory.folders import PathLike, checked_folder, leave_out
from photoclust.store import catalog, exclusions
from photoclust.store.database import Store


def exclude(store: Store, folders: Iterable[PathLike], patterns: Iterable[str]) -> None:
    """For the holder of the write lock."""
    old, roots = exclusions.read(store), catalog.folder_paths(store)
    paths = [_folder(store, folder) for folder in folders]
    with store.writing():
        exclusions.save(store, {*old.folders, *paths}, {*old.patterns, *map(_pattern, patterns)})
        new = exclusions.read(store)
        covered = cache(lambda folder: new.covers(folder, roots))
        leave_out(store, lambda path: covered(os.path.dirname(path)) or new.names(path))


def include(store: Store, folders: Iterable[PathLike], patterns: Iterable[str]) -> None:
    """The next scan brings their photos back."""
    old = exclusions.read(store)
    paths = {_folder(store, folder) for folder in folders}
    tidy = set(map(_pattern, patterns))
    for unknown in sorted(paths.difference(old.folders) | tidy.difference(old.patterns)):
        raise PhotoclustError(f"{unknown} is not excluded")
    exclusions.save(store, set(old.folders) - paths, set(old.patterns) - tidy)


def _folder(store: Store, folder: PathLike) -> str:
    """One that the library knows need not be there now."""
    given = os.path.abspath(folder)
    is_known = given in exclusions.read(store).folders or catalog.has_files_in(store, given)
    return given if is_known else os.fsdecode(checked_folder(store, folder))


def _pattern(pattern: str) -> str:
    text = unicodedata.normalize("NFC", pattern).strip().replace(os.sep, "/")
    parts = [part for part in text.split("/") if part]
    while parts and set(parts[0]) == {"*"} and len(parts) > 1:  # as in "**/Screenshots"
        del parts[0]
    while parts and set(parts[-1]) == {"*"}:  # a folder's pattern already covers what is in it
        del parts[-1]
    if not parts or parts == ["*.*"]:
        raise PhotoclustError("A pattern needs part of a name, as in *.gif or Screenshots")
    return "/".join(parts)
