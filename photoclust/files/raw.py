"""Camera RAW files: the camera's own preview where it is large enough, else developed."""

import io

import rawpy
from PIL import Image

from photoclust.errors import Unreadable
from photoclust.files.opening import Opened, Size, check_size, open_photo, turned
from photoclust.logs import log

# LibRaw's flip, as an EXIF orientation
_ORIENTATIONS = {0: 1, 1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}
# A preview lacks the sensor's margins. One that differs more is cropped or has black bars.
_ASPECT_TOLERANCE = 0.02


def open_raw(data: bytes, longest: int | None, budget: int) -> Opened:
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
