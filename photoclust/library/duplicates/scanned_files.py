"""The files of each picture, in the order in which they deserve to stay."""

import os
from collections.abc import Iterable, Sized
from functools import lru_cache
from typing import NamedTuple

from photoclust.files.facts import Facts
from photoclust.model import Photo
from photoclust.store import catalog
from photoclust.store.database import Store

# The proof holds four pictures of this size in memory.
MOST_PIXELS = 130_000_000
# Folders that look like single files, and whose application breaks if anything in them goes.
_PACKAGES = (
    ".photoslibrary",
    ".photolibrary",
    ".migratedphotolibrary",
    ".aplibrary",
    ".migratedaplibrary",
    ".lrlibrary",
    ".lrdata",
    ".lrcat-data",
    ".cocatalog",
    "iphoto library",
    "photo booth library",
)


class ScannedFile(NamedTuple):
    photo: Photo
    facts: Facts
    digest: bytes


def scanned_files(store: Store, pictures: Iterable[int]) -> dict[int, list[ScannedFile]]:
    """Each picture's files, the keeper first."""
    photos = catalog.photos_of(store, pictures)
    every = [photo for files in photos.values() for photo in files]
    facts, digests = catalog.facts_of(store, every), catalog.digests_of(store, every)
    return {
        picture: sorted((ScannedFile(p, facts[p.id], digests[p.id]) for p in files), key=_standing)
        for picture, files in photos.items()
    }


def provable(photo: Photo) -> bool:
    """Its pixels can be compared at full size. A RAW file's are only one rendering of it."""
    return photo.format != "RAW" and not photo.damaged and photo.width * photo.height <= MOST_PIXELS


def in_package(photo: Photo) -> bool:
    """It lies inside an Apple Photos, Lightroom or Capture One library."""
    return holds_package(photo.path.rpartition(os.sep)[0])


@lru_cache(maxsize=4096)
def holds_package(folder: str) -> bool:
    return any(part.lower().endswith(_PACKAGES) for part in folder.split(os.sep))


def richness(facts: Facts) -> tuple[int, ...]:
    """A sort key that puts the most metadata first."""
    return richness_of(bool(facts.taken), facts.extras, facts.metadata_fields)


def richness_of(dated: bool, extras: Sized, metadata_fields: int) -> tuple[int, ...]:
    return not dated, -len(extras), -metadata_fields


def _standing(file: ScannedFile) -> tuple[object, ...]:
    photo, facts, _ = file
    return (
        photo.damaged,
        photo.offline,
        in_package(photo),
        richness(facts),
        photo.modified,
        len(photo.name),  # "IMG_1 copy.jpg" and "IMG_1 (2).jpg" are the longer ones
        photo.path,
    )
