"""An opened photo as it is displayed. Only Pillow is needed, so workers start quickly."""

from PIL import Image

from photoclust.files import tones
from photoclust.files.opening import Opened, decoder_errors, fitted, turned, upright

# Whole blocks are averaged first, down to this multiple of the size wanted: much quicker, and
# too fine to show.
_REDUCING_GAP = 2.0


def render(
    opened: Opened, longest: int | None, *, srgb: bool, quick: bool = False
) -> tuple[Image.Image, bytes | None]:
    """Upright RGB pixels, and the profile that describes them: None for sRGB.

    `quick` shrinks with a shorter kernel, in little over half the time and a touch less smoothly.
    """
    with decoder_errors(opened.format):
        size = turned(fitted(opened.size, longest), opened.orientation)
        image = tones.plain(opened.image)
        if image.size != size:
            kernel = Image.Resampling.HAMMING if quick else Image.Resampling.BICUBIC
            image = image.resize(size, kernel, opened.box, _REDUCING_GAP)
        image, profile = tones.to_rgb(image, opened.profile, srgb=srgb)
        return upright(image, opened.orientation), profile
