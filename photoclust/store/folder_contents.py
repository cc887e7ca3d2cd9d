"""What the last scan saw, folder by folder."""

import os

from photoclust.store import catalog
from photoclust.store.database import Store


def other_files_ending(store: Store, ending: str) -> dict[str, list[str]]:
    """The names of the files that are no photos and end so, by folder."""
    found: dict[str, list[str]] = {}
    query = "SELECT path FROM other_files WHERE substr(path, -length(?1)) = ?1 ORDER BY path"
    for (path,) in store.db.execute(query, [os.fsencode(ending)]):
        folder, _, name = os.fsdecode(path).rpartition(os.sep)
        found.setdefault(folder, []).append(name)
    return found


def photo_stems(store: Store, folder: str) -> set[str]:
    """The names, less their endings, of a folder's files other than JSON."""
    parts = map(os.path.splitext, catalog.sizes_in(store, folder))
    return {stem for stem, ending in parts if ending != ".json"}


def pictures_by_folder(store: Store) -> dict[str, dict[int, int]]:
    """Each folder's pictures by file id, also of the files that have gone from it."""
    found: dict[bytes, dict[int, int]] = {}
    separator = os.fsencode(os.sep)
    for file, path, picture in store.db.execute("SELECT id, path, picture FROM files"):
        found.setdefault(path.rpartition(separator)[0], {})[file] = picture
    return {os.fsdecode(folder): files for folder, files in found.items()}
