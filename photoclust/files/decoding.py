"""Photos and previews as arrays."""

import io
import os
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PIL import ExifTags, Image, JpegImagePlugin

from photoclust.files.content import IsVideo, read_photo
from photoclust.files.opening import Opened, Size, decoder_errors, open_photo, open_poster
from photoclust.files.rendering import render
from photoclust.logs import tolerating
from photoclust.runtime.workers import in_a_worker


@dataclass(frozen=True, slots=True)
class JpegCoding:
    """Both fields go straight into Pillow's `save`, as `qtables` and `subsampling`."""

    tables: tuple[tuple[int, ...], ...]  # 64 steps each, row by row, for the unturned pixels
    subsampling: int  # 0 is 4:4:4, 1 is 4:2:2, 2 is 4:2:0; -1 is grey, CMYK or anything else
    sampling: tuple[tuple[int, int], ...]  # each component's horizontal and vertical factor


@dataclass(frozen=True, slots=True)
class Decoded:
    pixels: np.ndarray  # uint8, height × width × 3, upright RGB; read-only
    size: Size  # the full width and height, as displayed
    format: str
    profile: bytes | None  # ICC, describing `pixels`; None for sRGB
    orientation: int  # the EXIF orientation applied; 1 where the format's decoder turns the pixels
    jpeg: JpegCoding | None
    exposed: int  # the number of pixels that the EXIF gives, which resizers often leave; else 0


def decode(
    source: str | os.PathLike[str] | bytes, longest: int | None = None, *, srgb: bool = True
) -> Decoded:
    """Decode a file, or its bytes, to at most `longest` pixels a side. Raises `Unreadable`.

    With `srgb=False`, RGB pixels stay in the file's own colour space. A video's file gives its
    poster frame.
    """
    try:
        opened = open_photo(source if isinstance(source, bytes) else read_photo(source), longest)
    except IsVideo:
        if isinstance(source, bytes):
            raise
        opened = in_a_worker(partial(open_poster, longest=longest), os.fspath(source))
    image, profile = render(opened, longest, srgb=srgb)
    return Decoded(
        np.asarray(image),
        opened.size,
        opened.format,
        profile,
        opened.orientation,
        _coding(opened),
        _exposed(opened),
    )


def decode_grey(data: bytes, longest: int) -> np.ndarray:
    """Upright uint8, height × width, for finding features in. Raises `Unreadable`."""
    opened = open_photo(data, longest, rough=True, grey=True)
    # Features depend little on tones, and converting a phone's colours takes long.
    image, _ = render(replace(opened, profile=None), longest, srgb=True)
    return np.asarray(image.convert("L"))


def decode_preview(jpeg: bytes, *, grey: bool = False) -> np.ndarray:
    """A stored preview as read-only uint8: height × width × 3 in RGB, or height × width."""
    with decoder_errors("preview"):
        image = Image.open(io.BytesIO(jpeg), formats=["JPEG"])
        if grey:
            image.draft("L", None)
        return np.asarray(image)


def _exposed(opened: Opened) -> int:
    with tolerating("Reading EXIF", Exception):  # Pillow fails on broken EXIF in many ways
        tags, names = opened.image.getexif().get_ifd(ExifTags.IFD.Exif), ExifTags.Base
        return int(tags.get(names.ExifImageWidth, 0)) * int(tags.get(names.ExifImageHeight, 0))
    return 0


def _coding(opened: Opened) -> JpegCoding | None:
    image = opened.image
    if opened.format != "JPEG" or not isinstance(image, JpegImagePlugin.JpegImageFile):
        return None
    return JpegCoding(
        tuple(tuple(table) for _, table in sorted(image.quantization.items())),
        JpegImagePlugin.get_sampling(image),
        tuple((across, down) for _, across, down, _ in image.layer),
    )
