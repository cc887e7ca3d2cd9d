"""Local features of one picture, and their compact stored form."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import ClassVar, Protocol

import cv2
import numpy as np

from photoclust.features.keypoints import Keypoints, detect
from photoclust.features.patches import Angles, blocks, frames_of, gradients, oriented, sampled

TOP_LEVEL = 15  # descriptors have at most four bits a dimension
_STORED_FRAME = np.dtype([("place", "<u2", 2), ("shrink", "u1"), ("turn", "u1")])
_PLACE_STEP, _TURN_STEP = np.float32(1 / 65535), np.float32(2 * np.pi / 256)
_SIZES = 2 ** (np.arange(256, dtype=np.float32) / -24)  # 3% apart

Extent = tuple[float, float]  # a picture's width and height, of which the larger is 1


class Descriptor(Protocol):
    """Turns the gradients of a patch into levels from 0 to TOP_LEVEL."""

    dimensions: ClassVar[int]
    levels: ClassVar[tuple[int, ...]]  # the 4 or 16 that a dimension can have
    code_levels: ClassVar[tuple[int, ...]]  # at which a dimension's share of 256 bits switch on

    @property
    def ignores_polarity(self) -> bool:
        """Whether a negative gets the same descriptors as its print."""

    def encode(self, magnitudes: np.ndarray, angles: np.ndarray) -> np.ndarray: ...

    def mirrored(self, descriptors: np.ndarray) -> np.ndarray:
        """Those of the patches flipped top to bottom."""

    def turned(self, descriptors: np.ndarray) -> np.ndarray:
        """Those of the patches turned upside down."""


@dataclass(frozen=True)
class Describer:
    """How a library's features are made."""

    descriptor: Descriptor
    # For a catalogue of one kind of subject, each upright and filling the middle of its photo.
    individuals: bool = False

    @property
    def angles(self) -> Angles:
        if self.individuals:
            return Angles.UPRIGHT
        return Angles.HALF_TURN if self.descriptor.ignores_polarity else Angles.FULL_TURN

    def features(self, grey: np.ndarray, count: int, mask: np.ndarray | None = None) -> "Features":
        """At most `count` features of a uint8 picture, centred where `mask` is not zero."""
        return self.features_at(detect(grey, count, mask), count)

    def features_at(self, keypoints: Keypoints, count: int) -> "Features":
        _, height, width = keypoints.pyramid[0].shape
        owners, angles = oriented(keypoints, count, self.angles)
        frames = frames_of(keypoints, owners, angles)
        frames[:, :3] /= max(height, width)
        descriptors = np.empty((len(frames), self.descriptor.dimensions), np.uint8)
        for block in blocks(keypoints, owners):
            patches = sampled(keypoints, owners[block], angles[block])
            descriptors[block] = self.descriptor.encode(*gradients(patches))
        return Features(frames, descriptors, extent_of(width, height), self)


@dataclass(frozen=True, eq=False)
class Features:
    """Keypoints and their descriptors, best first.

    Lengths are fractions of the picture's longer side, so a resized copy has the same frames.
    """

    frames: np.ndarray  # (n, 4) float32: x, y, diameter, angle in radians with y pointing down
    descriptors: np.ndarray  # (n, dimensions) uint8, from 0 to TOP_LEVEL
    extent: Extent
    describer: Describer

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, which: slice | np.ndarray) -> "Features":
        return replace(self, frames=self.frames[which], descriptors=self.descriptors[which])

    @cached_property
    def codes(self) -> np.ndarray:
        """(4, n) uint64: 256-bit codes whose Hamming distance follows the descriptors'."""
        levels = self.describer.descriptor.code_levels
        bits = [np.packbits(self.descriptors >= level, axis=1) for level in levels]
        return np.ascontiguousarray(np.hstack(bits).view(np.uint64).T)

    def as_query(self) -> "Features":
        """Where an angle is known only up to a half turn, a query has to try both."""
        if self.describer.angles is not Angles.HALF_TURN:
            return self
        frames = self.frames.copy()
        frames[:, 3] = (frames[:, 3] + np.pi) % (2 * np.pi)
        turned = self.describer.descriptor.turned(self.descriptors)
        return joined([self, replace(self, frames=frames, descriptors=turned)])

    def mirrored(self) -> "Features":
        """The features that the picture would have if flipped left to right."""
        frames = self.frames.copy()
        frames[:, 0] = self.extent[0] - frames[:, 0]
        frames[:, 3] = (np.pi - frames[:, 3]) % (2 * np.pi)
        descriptors = self.describer.descriptor.mirrored(self.descriptors)
        return replace(self, frames=frames, descriptors=descriptors)


def extent_of(width: float, height: float) -> Extent:
    longer = max(width, height)
    return width / longer, height / longer


def joined(parts: Sequence[Features]) -> Features:
    """Several descriptions of one picture as one."""
    frames = np.concatenate([part.frames for part in parts])
    descriptors = np.concatenate([part.descriptors for part in parts])
    return replace(parts[0], frames=frames, descriptors=descriptors)


def pack(features: Features) -> tuple[bytes, bytes]:
    frames = np.empty(len(features), _STORED_FRAME)
    frames["place"] = np.rint(features.frames[:, :2] / _PLACE_STEP).clip(0, 65535)
    frames["shrink"] = np.rint(np.log(features.frames[:, 2]) / np.log(_SIZES[1])).clip(0, 255)
    frames["turn"] = np.rint(features.frames[:, 3] / _TURN_STEP) % 256
    levels = features.describer.descriptor.levels
    ranks = (
        np.searchsorted(levels, range(TOP_LEVEL + 1)).astype(np.uint8).take(features.descriptors)
    )
    shifts = _shifts(levels)
    parts = [
        part << shift for part, shift in zip(np.hsplit(ranks, len(shifts)), shifts, strict=True)
    ]
    return frames.tobytes(), np.bitwise_or.reduce(parts).tobytes()


def unpack(frames: bytes, descriptors: bytes, extent: Extent, describer: Describer) -> Features:
    """Raises `ValueError` if the two do not belong together."""
    stored = np.frombuffer(frames, _STORED_FRAME)
    table = np.column_stack(
        [stored["place"] * _PLACE_STEP, _SIZES[stored["shrink"]], stored["turn"] * _TURN_STEP]
    )
    meanings = _meanings(describer.descriptor.levels)
    width = describer.descriptor.dimensions // len(meanings)
    packed = np.frombuffer(descriptors, np.uint8).reshape(len(table), width)
    parts = [cv2.LUT(packed, meaning) if len(packed) else packed for meaning in meanings]
    return Features(table, np.hstack(parts), extent, describer)


def _shifts(levels: tuple[int, ...]) -> range:
    """Where in a byte each of the dimensions that share it begins."""
    return range(0, 8, (len(levels) - 1).bit_length())


@cache
def _meanings(levels: tuple[int, ...]) -> list[np.ndarray]:
    """For each of those dimensions, its level by the byte's value."""
    values = np.array(levels, np.uint8)
    return [values[(np.arange(256) >> shift) % len(levels)] for shift in _shifts(levels)]
