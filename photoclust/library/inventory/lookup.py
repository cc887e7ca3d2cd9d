"""Callers name a photo by its record or by its path."""

import os
from collections.abc import Iterable

from photoclust.errors import PhotoclustError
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
