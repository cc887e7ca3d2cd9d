"""A decoded picture, with what its file says about its coding."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import cv2
import numpy as np
from PIL import Image

from photoclust.files.decoding import Decoded
from photoclust.files.opening import upright
from photoclust.files.tones import to_rgb
from photoclust.matching.copies import blocks
from photoclust.matching.copies.lettering import Line, lines_of_print


@dataclass(frozen=True, eq=False)
class CodedPicture(Decoded):
    """What is derived from the pixels is kept, since one original meets many copies."""

    lossless: bool

    @classmethod
    def of(cls, file: Decoded, *, lossless: bool) -> Self:
        return cls(**{own.name: getattr(file, own.name) for own in fields(file)}, lossless=lossless)

    @property
    def shape(self) -> tuple[int, int]:
        return self.pixels.shape[0], self.pixels.shape[1]

    @property
    def area(self) -> int:
        return self.shape[0] * self.shape[1]

    @property
    def codec(self) -> bool:
        """It is lossy, but not in steps that can be read from the file: WebP, AVIF, HEIC..."""
        return not (self.jpeg or self.lossless)

    @cached_property
    def steps(self) -> np.ndarray:
        """The 64 luma quantiser steps for the upright picture; zeros unless it is a JPEG."""
        table = np.array(self.jpeg.tables[0] if self.jpeg else [0] * 64, np.float32)
        return table.reshape(blocks.SIDE, -1).T.ravel() if self.orientation > 4 else table

    @property
    def grid(self) -> tuple[int, int]:
        """The row and column at which the first whole block of the file starts."""
        reversed_axes = self.orientation in (3, 4, 7, 8), self.orientation in (2, 3, 6, 7)
        top, left = np.multiply(self.shape, reversed_axes) % blocks.SIDE
        return int(top), int(left)

    @cached_property
    def luma(self) -> np.ndarray:
        return cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)

    @cached_property
    def colours(self) -> list[np.ndarray]:
        """Cr and Cb at half size, which is all the colour that most files store."""
        return list(cv2.split(cv2.cvtColor(blocks.halved(self.pixels), cv2.COLOR_RGB2YCrCb)))[1:]

    @cached_property
    def lines(self) -> list[Line]:
        return lines_of_print(self.pixels)

    @cached_property
    def in_srgb(self) -> Self:
        image, _ = to_rgb(Image.fromarray(self.pixels), self.profile, srgb=True)
        return replace(self, pixels=np.asarray(image), profile=None)

    def miniature(self) -> Self:
        return replace(self, pixels=cv2.resize(self.pixels, (32, 32), interpolation=cv2.INTER_AREA))


def in_one_space(first: CodedPicture, second: CodedPicture) -> list[CodedPicture]:
    """Converting blurs the traces of compression, so it is done only if the profiles differ.

    Nor is it done if one file merely lost its profile, as many programs make them.
    """
    both = [first, second]
    if first.profile == second.profile:
        return both
    if not (first.profile and second.profile):
        ours, theirs = first.miniature(), second.miniature()
        converted = cv2.norm(ours.in_srgb.pixels, theirs.in_srgb.pixels)
        if cv2.norm(ours.pixels, theirs.pixels) < converted:
            return both
    return [picture.in_srgb if picture.profile else picture for picture in both]


def as_stored(pixels: np.ndarray, orientation: int) -> np.ndarray:
    """Upright pixels, turned back to how a file of this EXIF orientation stores them."""
    inverse = {6: 8, 8: 6}.get(orientation, orientation)
    return pixels if inverse == 1 else np.asarray(upright(Image.fromarray(pixels), inverse))
