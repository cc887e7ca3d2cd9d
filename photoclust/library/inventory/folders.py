"""Adding folders to the library and taking them out. They may lie inside each other."""

import os
import unicodedata
from collections.abc import Callable

from photoclust.errors import PhotoclustError
from photoclust.files.long_paths import without_prefix
from photoclust.files.walking import is_reached, is_same_file
from photoclust.logs import tolerating
from photoclust.runtime.locking import sole_writer
from photoclust.store import catalog, catalog_updates, exclusions
from photoclust.store.database import Store

PathLike = str | os.PathLike[str]


def add_folder(store: Store, folder: PathLike) -> str:
    """Add a folder, unless the library has it under any name. Returns its real path."""
    path = checked_folder(store, folder)
    if path not in (known := catalog.folder_paths(store)):
        if exclusions.read(store).covers(path, known):
            raise PhotoclustError(f"{os.fspath(folder)} is excluded from the library")
        catalog_updates.insert_folder(store, path)
    return os.fsdecode(path)


def checked_folder(store: Store, folder: PathLike) -> bytes:
    """The path under which the library has the folder, or would add it."""
    path = real_path(folder)
    known = catalog.folder_paths(store)
    if path in known:  # even if its drive is not there now
        return path
    shown = os.fspath(folder)
    try:
        os.scandir(path).close()
    except FileNotFoundError:
        raise PhotoclustError(f"There is no folder {shown}") from None
    except OSError as error:
        if os.path.isfile(path):
            raise PhotoclustError(f"{shown} is a file, not a folder") from None
        raise PhotoclustError(f"The folder {shown} cannot be read: {error.strerror}") from None
    is_library = path == real_path(store.root) or is_same_file(
        path, os.stat(path), store.root.stat()
    )
    if is_library or is_reached(path, [real_path(store.cache)]):
        raise PhotoclustError(
            f"{shown} holds the library itself; keep the library in its own folder"
        )
    return path


def remove_folder(store: Store, folder: PathLike) -> None:
    """Take a folder out, with the photos that no other folder holds. No file is touched."""
    with sole_writer(store.root):
        known = catalog.folder_paths(store)
        given = os.fsencode(os.path.abspath(folder))
        path = given if given in known else real_path(folder)
        if path not in known:
            raise PhotoclustError(f"{os.fspath(folder)} is not one of the library's folders")
        known.remove(path)
        with store.writing():
            catalog_updates.delete_folder(store, path)
            leave_out(store, lambda file: not is_reached(file, known))


def leave_out(store: Store, unwanted: Callable[[bytes], bool]) -> None:
    """Take files out of the library by their paths. They get their ids back if they return."""
    changes = catalog_updates.CatalogUpdate(
        files=[
            row._replace(state="missing")
            for row in catalog_updates.file_rows(store)
            if row.state != "missing" and unwanted(row.path)
        ],
        others_gone=list(filter(unwanted, catalog_updates.other_files(store))),
    )
    catalog_updates.save(store, changes)


def real_path(folder: PathLike) -> bytes:
    if not os.fspath(folder) or "\0" in os.fspath(folder):
        raise PhotoclustError(f"{os.fspath(folder)!r} is not a folder's name")
    return os.fsencode(_as_on_disk(without_prefix(os.path.realpath(folder))))


def _as_on_disk(path: str) -> str:
    """The path as its folders spell it, where the file system ignores case or accents' coding."""
    parent, name = os.path.split(path)
    if not name:
        return path
    parent = _as_on_disk(parent)
    with tolerating(f"Listing {parent}", OSError):
        names = os.listdir(parent)
        if name not in names and os.path.exists(path):
            name = next((other for other in names if _folded(other) == _folded(name)), name)
    return os.path.join(parent, name)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()
