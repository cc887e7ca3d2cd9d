"""Camera RAW files: the camera's own preview where it is large enough, else developed."""

import io
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import rawpy
from PIL import Image

from photoclust.errors import Unreadable
from photoclust.files.jpeg import split_jpeg
from photoclust.files.opening import Opened, Size, check_size, open_photo, turned
from photoclust.files.tiff import Tiff, whole_numbers
from photoclust.logs import log, tolerating

# LibRaw's flip, as an EXIF orientation
_ORIENTATIONS = {0: 1, 1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}
# A preview lacks the sensor's margins. One that differs more is cropped or has black bars.
_ASPECT_TOLERANCE = 0.02
_ORIENTATION_TAG = 274
_JPEG_START = re.compile(rb"\xff\xd8\xff[\xdb\xc4\xe0-\xef\xfe]")
_MOST_PREVIEWS, _JPEG_HEAD_BYTES = 100, 1 << 20


def open_raw(data: bytes, longest: int | None, budget: int) -> Opened:
    """If LibRaw cannot read the sensor's data, the largest preview is the picture."""
    try:
        return _developed(data, longest, budget)
    except rawpy.LibRawError as error:
        log.info("A RAW file is shown by its preview: %s", error)
        if (preview := _any_preview(data, longest, budget)) is None:
            raise
        return preview


def _any_preview(data: bytes, longest: int | None, budget: int) -> Opened | None:
    first = next(Tiff(data).pages(), {})
    turn = next(iter(whole_numbers(first, _ORIENTATION_TAG)), 1)
    for _, start in sorted(_jpegs(data), reverse=True):
        with tolerating("Decoding a RAW file's preview", Unreadable):
            jpeg = data[start:]
            preview = open_photo(jpeg[: len(jpeg) - len(split_jpeg(jpeg).trailer)], longest, budget)
            if preview.orientation == 1 and turn in range(1, 9):
                preview = replace(preview, orientation=turn, size=turned(preview.size, turn))
            return replace(preview, format="RAW")
    with tolerating("Decoding a RAW file's first picture", OSError):
        image = Image.open(io.BytesIO(data), formats=["TIFF"])
        check_size(image.size, budget)
        image.load()
        return Opened(image, "RAW", image.size, 1)
    return None


def _jpegs(data: bytes) -> Iterator[tuple[int, int]]:
    """The pixels and the offset of each JPEG that lies anywhere in the file."""
    for found in islice(_JPEG_START.finditer(data), _MOST_PREVIEWS):
        with tolerating("Opening a RAW file's preview", OSError):
            head = io.BytesIO(data[found.start() : found.start() + _JPEG_HEAD_BYTES])
            yield math.prod(Image.open(head, formats=["JPEG"]).size), found.start()


def _developed(data: bytes, longest: int | None, budget: int) -> Opened:
    with rawpy.RawPy() as raw:
        raw.open_buffer(io.BytesIO(data))
        sizes = raw.sizes
        stored = sizes.width, sizes.height
        check_size(stored)
        orientation = _ORIENTATIONS.get(sizes.flip, 1)
        size = turned(stored, orientation)
        if longest and (preview := _preview(raw, stored, longest)):
            return Opened(preview.image, "RAW", size, orientation, preview.profile, preview.box)
        check_size(stored, budget)
        halved = longest is not None and 2 * longest <= max(stored)
        pixels = raw.postprocess(use_camera_wb=True, half_size=halved, user_flip=0)
    return Opened(Image.fromarray(pixels.squeeze()), "RAW", size, orientation)


def _preview(raw: rawpy.RawPy, stored: Size, longest: int) -> Opened | None:
    """The embedded JPEG, if it shows the sensor's frame, lying as the sensor did."""
    try:
        thumb = raw.extract_thumb()
        if thumb.format != rawpy.ThumbFormat.JPEG:
            return None
        preview = open_photo(bytes(thumb.data), longest)
    except (rawpy.LibRawError, Unreadable) as error:
        log.info("A RAW file's preview cannot be used: %s", error)
        return None
    width, height = turned(preview.size, preview.orientation)
    same_frame = abs(width * stored[1] / (height * stored[0]) - 1) <= _ASPECT_TOLERANCE
    return preview if same_frame and max(width, height) >= longest else None
