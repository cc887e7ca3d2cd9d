"""Stored pictures, in the form that matching takes them."""

from functools import partial

from photoclust.features.description import DESCRIPTORS, Description, describe
from photoclust.features.local import Describer
from photoclust.library.inventory.previews import preview
from photoclust.matching.geometries import GEOMETRIES, Geometry
from photoclust.matching.verification import Matchable
from photoclust.store import catalog, descriptions, duplicates, settings
from photoclust.store.database import Store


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
