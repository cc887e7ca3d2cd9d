"""Stored pictures, in the form that matching takes them."""

from functools import partial

import numpy as np

from photoclust.errors import Unreadable
from photoclust.features.description import DESCRIPTORS, Description, describe
from photoclust.features.local import Describer
from photoclust.files.decoding import decode_preview
from photoclust.matching.geometries import GEOMETRIES, Geometry
from photoclust.matching.verification import Matchable
from photoclust.store import catalog, descriptions, duplicates, settings
from photoclust.store.database import DamagedCache, Store


def originals(store: Store) -> list[int]:
    """The sorted pictures that are described and matched. Each stands for its copies too."""
    copies = duplicates.originals(store)
    return [picture for picture in catalog.pictures(store) if picture not in copies]


def matchable(store: Store, picture: int) -> Matchable:
    return Matchable(description(store, picture), partial(preview, store, picture))


def description(store: Store, picture: int) -> Description:
    used = describer(store)
    return descriptions.load(store, picture, used) or describe(preview(store, picture), used)


def describer(store: Store) -> Describer:
    applied = settings.applied(store)
    return Describer(DESCRIPTORS[applied.descriptor], applied.subjects == "individuals")


def geometry(store: Store) -> Geometry:
    return GEOMETRIES[settings.applied(store).geometry]


def preview(store: Store, picture: int) -> np.ndarray:
    """A picture that has just left the library is blank, and so matches nothing."""
    jpeg = catalog.preview(store, picture)
    try:
        return decode_preview(jpeg) if jpeg else np.zeros((1, 1, 3), np.uint8)
    except Unreadable as error:
        raise DamagedCache(f"A preview in {store.cache} is damaged") from error
