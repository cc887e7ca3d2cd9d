"""Local features of one picture, and their compact stored form."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

TOP_LEVEL = 15  # descriptors have four bits a dimension
# Levels at which a dimension's two code bits switch on: about the tertiles of RootSIFT.
CODE_LEVELS = (3, 5)
# Stored frames are 16-bit fractions of these ranges.
_FRAME_RANGES = np.array([1, 1, 1, 2 * np.pi], np.float32) / 65535


@dataclass(frozen=True, eq=False)
class Features:
    """Keypoints and their descriptors, strongest first.

    Lengths are fractions of the picture's longer side, so a resized copy has the same frames.
    """

    frames: np.ndarray  # (n, 4) float32: x, y, diameter, angle in radians with y pointing down
    descriptors: np.ndarray  # (n, dimensions) uint8, from 0 to TOP_LEVEL
    extent: tuple[float, float]  # the picture's width and height; the larger is 1

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, which: slice | np.ndarray) -> "Features":
        return Features(self.frames[which], self.descriptors[which], self.extent)

    @cached_property
    def codes(self) -> np.ndarray:
        """(4, n) uint64: 256-bit codes whose Hamming distance follows the descriptors'."""
        bits = [np.packbits(self.descriptors >= level, axis=1) for level in CODE_LEVELS]
        return np.ascontiguousarray(np.hstack(bits).view(np.uint64).T)


def extent_of(width: float, height: float) -> tuple[float, float]:
    longer = max(width, height)
    return width / longer, height / longer


def joined(parts: Sequence[Features]) -> Features:
    """Several descriptions of one picture as one."""
    return Features(
        np.concatenate([part.frames for part in parts]),
        np.concatenate([part.descriptors for part in parts]),
        parts[0].extent,
    )


def pack(features: Features) -> tuple[bytes, bytes]:
    frames = np.rint(features.frames / _FRAME_RANGES).clip(0, 65535).astype("<u2")
    low, high = np.hsplit(features.descriptors, 2)
    return frames.tobytes(), (low | high << 4).tobytes()


def unpack(
    frames: bytes, descriptors: bytes, dimensions: int, extent: tuple[float, float]
) -> Features:
    nibbles = np.frombuffer(descriptors, np.uint8).reshape(-1, dimensions // 2)
    return Features(
        np.frombuffer(frames, "<u2").reshape(-1, 4) * _FRAME_RANGES,
        np.hstack([nibbles & 15, nibbles >> 4]),
        extent,
    )
