"""Callers name a photo by its record or by its path."""

import os
from collections.abc import Iterable

from photoclust.errors import PhotoclustError
from photoclust.library.inventory.folders import checked_folder
from photoclust.model import Photo
from photoclust.store import catalog
from photoclust.store.database import Store

PhotoOrPath = Photo | str | os.PathLike[str]


def photo_of(store: Store, photo: PhotoOrPath) -> Photo:
    if isinstance(photo, Photo):
        return photo
    if found := catalog.photo_at(store, photo):
        return found
    raise PhotoclustError(f"{os.fspath(photo)} is not a photo in the library")


def file_ids(store: Store, photos: Iterable[PhotoOrPath]) -> frozenset[int]:
    return frozenset(photo_of(store, photo).id for photo in photos)


def items_at(store: Store, paths: Iterable[str | os.PathLike[str]]) -> list[Photo]:
    """A folder stands for all that the library has in it."""
    found: list[Photo] = []
    for path in paths:
        if not os.path.isdir(path):
            found.append(photo_of(store, path))
        elif inside := catalog.items_in(store, checked_folder(store, path)):
            found += inside
        else:
            raise PhotoclustError(f"The library has no photos in {os.fspath(path)}")
    return list(dict.fromkeys(found))
