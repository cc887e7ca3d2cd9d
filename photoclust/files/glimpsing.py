"""A quick look at a file that no scan has read yet. It is only shown, and never stored."""

import io

from PIL import ExifTags, Image, ImageOps

from photoclust.files.content import IsVideo, opened_file, photo_format, read_photo
from photoclust.files.jpeg import EXIF_HEADER
from photoclust.files.opening import (
    Opened,
    loaded_plugin,
    open_photo,
    open_poster,
    still_to_do,
    turned,
)
from photoclust.files.rendering import render
from photoclust.logs import tolerating

_START_BYTES = 1 << 17  # they hold a HEIC's tables
_MOST_BYTES, _MOST_PIXELS = 100_000_000, 50_000_000
_THUMBNAIL_START, _THUMBNAIL_LENGTH = 0x201, 0x202


def glimpse(path: str, longest: int) -> Image.Image:
    """Upright sRGB, from the embedded thumbnail if there is one. For a worker process."""
    try:
        opened = _thumbnail(path) or open_photo(
            read_photo(path, _MOST_BYTES), longest, _MOST_PIXELS, rough=True
        )
    except IsVideo:
        opened = open_poster(path, longest)
    return render(opened, longest, srgb=True, quick=True)[0]


def _thumbnail(path: str) -> Opened | None:
    with opened_file(path) as file:
        start = file.read(_START_BYTES)
    if (name := photo_format(start)) not in _THUMBNAILS:
        return None
    with (
        tolerating(f"Reading the thumbnail of {path}", Exception),  # Pillow fails in many ways
        Image.open(path, formats=[loaded_plugin(name)]) as header,
    ):
        orientation, profile = still_to_do(header, name, start)
        if small := _THUMBNAILS[name](header):
            return Opened(small, name, turned(small.size, orientation), orientation, profile)
    return None


def _of_jpeg(header: Image.Image) -> Image.Image | None:
    tags = header.getexif().get_ifd(ExifTags.IFD.IFD1)
    if _THUMBNAIL_START not in tags:
        return None
    exif = header.info["exif"].removeprefix(EXIF_HEADER)
    jpeg = exif[tags[_THUMBNAIL_START] :][: tags[_THUMBNAIL_LENGTH]]
    small = Image.open(io.BytesIO(jpeg), formats=["JPEG"])
    # Cameras fill it up to 4:3 with black bars.
    scale = min(small.width / header.width, small.height / header.height)
    return ImageOps.fit(small, (round(header.width * scale), round(header.height * scale)))


def _of_heic(header: Image.Image) -> Image.Image | None:
    return header.copy() if header.draft(None, (1, 1)) else None


_THUMBNAILS = {"JPEG": _of_jpeg, "HEIC": _of_heic}
