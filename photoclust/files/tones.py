"""From whatever pixels a file holds to 8-bit RGB."""

import io
import itertools
from functools import lru_cache
from typing import TYPE_CHECKING

from PIL import Image, ImageChops

from photoclust.logs import log

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

BACKGROUND = "white"  # behind transparency, as when such a file is saved as JPEG
_BITS_PER_SAMPLE = 258
_ROUNDING = 1  # levels by which the many sRGB profiles differ from each other
_CLIPPED = 24  # levels; more than rounding costs in the darks of a round trip


def plain(image: Image.Image) -> Image.Image:
    """Opaque 8-bit pixels in mode L, RGB or CMYK, in the file's own colour space."""
    if image.mode.startswith("I") or image.mode == "F":
        return _eight_bits(image)
    mode = plain_mode(image)
    if image.has_transparency_data:
        layer = image if image.mode == mode + "A" else image.convert(mode + "A")
        flat = Image.new(mode, image.size, BACKGROUND)
        flat.paste(layer, mask=layer)
        return flat
    return image if image.mode == mode else image.convert(mode)


def plain_mode(image: Image.Image) -> str:
    if image.mode == "CMYK":
        return "CMYK"
    return "L" if Image.getmodebase(image.mode) == "L" else "RGB"


def is_transparent(image: Image.Image) -> bool:
    """Whether any pixel is, which an alpha channel alone does not say."""
    if not image.has_transparency_data:
        return False
    layer = image if "A" in image.getbands() else image.convert("RGBA")
    return layer.getchannel("A").getextrema() != (255, 255)


@lru_cache(maxsize=32)
def is_wide_gamut(profile: bytes | None) -> bool:
    """Whether an RGB profile has colours that a round trip through sRGB loses."""
    if not profile or (transform := transform_to_srgb(profile, "RGB")) is None:
        return False
    from PIL import ImageCms

    try:
        back = ImageCms.buildTransform(
            ImageCms.createProfile("sRGB"), io.BytesIO(profile), "RGB", "RGB"
        )
    except ImageCms.PyCMSError:
        return True
    chart = _colour_chart("RGB")
    return _difference(back.apply(transform.apply(chart)), chart) > _CLIPPED


def to_rgb(
    image: Image.Image, profile: bytes | None, *, srgb: bool
) -> tuple[Image.Image, bytes | None]:
    """RGB pixels from `plain` ones, and the profile that describes them: None for sRGB."""
    transform = transform_to_srgb(profile, image.mode) if profile else None
    if transform is None:
        return image if image.mode == "RGB" else image.convert("RGB"), None
    if image.mode == "RGB" and not srgb:
        return image, profile
    return transform.apply(image), None


@lru_cache(maxsize=32)
def transform_to_srgb(profile: bytes, mode: str) -> "ImageCmsTransform | None":
    """None if the profile is sRGB under any name, is broken, or is not for this mode."""
    from PIL import ImageCms

    try:
        transform = ImageCms.buildTransform(
            io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB"
        )
    except ImageCms.PyCMSError as error:
        log.info("A colour profile is ignored: %s", error)
        return None
    chart = _colour_chart(mode)
    return (
        transform if _difference(transform.apply(chart), chart.convert("RGB")) > _ROUNDING else None
    )


def _colour_chart(mode: str) -> Image.Image:
    colours = list(itertools.product(range(0, 256, 51), repeat=Image.getmodebands(mode)))
    return Image.frombytes(mode, (len(colours), 1), bytes(itertools.chain(*colours)))


def _difference(a: Image.Image, b: Image.Image) -> int:
    return max(ImageChops.difference(a, b).tobytes())


def _eight_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips deep grey instead of scaling it."""
    import numpy as np

    values = np.asarray(image)
    if image.mode == "F":
        white = max(1.0, float(np.max(values, where=np.isfinite(values), initial=0)))
    else:
        bits = getattr(image, "tag_v2", {}).get(_BITS_PER_SAMPLE, (16,))[0]
        white = max(2 ** min(bits, 16) - 1, int(values.max()))
    scaled = np.nan_to_num(values * np.float32(255 / white), copy=False)
    return Image.fromarray(scaled.clip(0, 255, out=scaled).round(out=scaled).astype(np.uint8))
