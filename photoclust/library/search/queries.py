"""The photo that a search starts from, and the box on it."""

import math
import os
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from photoclust.errors import PhotoclustError, Unreadable
from photoclust.features.appearance import glance, unit
from photoclust.features.description import SIDE, as_grey, describe, resized
from photoclust.features.local import Describer
from photoclust.features.network import PATCHES, Network, Tokens
from photoclust.files.decoding import decode
from photoclust.matching.homography import corners, project, scaling, translation
from photoclust.matching.regions import Region
from photoclust.matching.verification import Matchable
from photoclust.model import Box
from photoclust.retrieval.likeness import Look, mean_code

Image = str | os.PathLike[str] | np.ndarray

MARGIN = 0.06  # of the box's longer side, taken along round it
REGION_SIDE = 768  # more than any view of a region uses
SETTING = 5  # the model sees a box in a setting up to this many times as wide; alone it does worse
AFAR_PATCHES = 6  # that the box fills in a second look
USUAL_SIDE = 4096  # a larger photo is decoded beyond this only for a box that needs it


@dataclass(frozen=True, eq=False)
class Source:
    pixels: np.ndarray  # RGB, perhaps reduced
    size: tuple[int, int]  # the full width and height
    _seen: dict[Network, Tokens] = field(default_factory=dict)

    def tokens(self, network: Network) -> Tokens:
        if network not in self._seen:
            self._seen[network] = network.tokens(self.pixels)
        return self._seen[network]


@dataclass(frozen=True, eq=False)
class Framing:
    """Ties a query's own coordinates to the photo that it was cut from."""

    outline: np.ndarray  # (4, 2) in the query's coordinates
    to_photo: np.ndarray  # from those to pixels of the full-size photo


def photo_query(
    image: Image, describer: Describer, network: Network | None
) -> tuple[Matchable, Framing, np.ndarray | None]:
    """With a network, also its class token."""
    source = load(image, SIDE)
    pixels = source.pixels if max(source.size) <= SIDE else resized(source.pixels, SIDE)
    description, longer = describe(pixels, describer), max(source.size)
    framing = Framing(corners(source.size) / longer, scaling(longer, longer))
    return (
        Matchable(description, lambda: pixels),
        framing,
        unit(source.tokens(network).whole) if network else None,
    )


def region_query(
    image: Image, box: Box, describer: Describer, network: Network | None
) -> tuple[Region, Framing, Look | None]:
    source = load(image, USUAL_SIDE)
    low, high = _on_photo(box, source.size)
    look = _look(source, low, high, network) if network else None
    needed = math.ceil(REGION_SIDE * max(source.size) / (high - low).max())
    if min(needed, max(source.size)) > max(source.pixels.shape[:2]):
        source = load(image, needed)
    shape = np.array(source.pixels.shape[1::-1])
    zoom, margin = shape / source.size, MARGIN * (high - low).max()
    start = np.floor((low - margin) * zoom).clip(0).astype(int)
    stop = np.minimum(np.ceil((high + margin) * zoom).astype(int), shape)
    grey = as_grey(source.pixels[start[1] : stop[1], start[0] : stop[0]])
    longer = max(grey.shape)
    to_photo = scaling(*(1 / zoom)) @ translation(*start) @ scaling(longer, longer)
    outline = project(np.linalg.inv(to_photo), corners(high - low) + low)
    reduced = resized(grey, REGION_SIDE) if longer > REGION_SIDE else grey
    return Region(reduced, outline, describer), Framing(outline, to_photo), look


def _look(source: Source, low: np.ndarray, high: np.ndarray, network: Network) -> Look:
    shape = np.array(source.pixels.shape[1::-1])
    box = (corners(high - low) + low) * shape / source.size
    whole = seen = source.tokens(network)
    start, size, pixels = np.zeros(2), shape, source.pixels
    if (zoom := SETTING * (np.ptp(box, axis=0) / shape).max()) < 1:
        size = np.ceil(shape * zoom).astype(int)
        start = (box.mean(axis=0) - size / 2).clip(0, shape - size).astype(int)
        (left, top), (right, bottom) = start, start + size
        seen = network.tokens(pixels := pixels[top:bottom, left:right])
    outline = (box - start) / size
    # From afar too, as a picture that shows it small does.
    fewer = np.clip(AFAR_PATCHES / np.ptp(outline, axis=0).prod(), 12, PATCHES // 2)
    thing = mean_code([seen.patches, network.tokens(pixels, int(fewer)).patches], outline)
    (left, top), (right, bottom) = box[0].astype(int), np.ceil(box[2]).astype(int)
    return Look(unit(whole.whole), glance(network, source.pixels[top:bottom, left:right]), thing)


def load(image: Image, longest: int) -> Source:
    if isinstance(image, np.ndarray):
        if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] != 3 or not image.size:
            raise PhotoclustError("A picture to search for must be RGB bytes: height × width × 3")
        return Source(np.ascontiguousarray(image), (image.shape[1], image.shape[0]))
    path = os.fspath(image)
    try:
        status = os.stat(path)
        return _decoded(path, longest, (status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    except OSError as error:
        raise PhotoclustError(f"{path} cannot be read: {error.strerror}") from error
    except Unreadable as error:
        raise PhotoclustError(f"{path} cannot be searched for: {error}") from error


@lru_cache(2)
def _decoded(path: str, longest: int, version: object) -> Source:
    """Remembered, since people draw one box after another on a photo."""
    decoded = decode(path, longest)
    return Source(decoded.pixels, decoded.size)


def _on_photo(box: Box, size: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """The box's top left and bottom right, whichever way it was drawn, within the photo."""
    drawn = np.sort(np.array(box, float).reshape(2, 2), axis=0)
    if not (drawn[1] > drawn[0]).all():
        raise PhotoclustError("The box is empty: it needs a width and a height")
    low, high = drawn.clip(0, size)
    if not (high > low).all():
        raise PhotoclustError(f"The box lies outside the photo, which is {size[0]} × {size[1]}")
    return low, high
