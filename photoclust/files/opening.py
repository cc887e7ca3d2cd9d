"""Opening each format as a Pillow image, and what is left to do to set it upright."""

import importlib
import io
import math
import struct
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from PIL import ExifTags, Image, UnidentifiedImageError
from PIL.JpegImagePlugin import JpegImageFile

from photoclust.errors import Problem, Unreadable
from photoclust.files import containers, jpeg_xl, profiles, psd, tiff
from photoclust.files.content import Heavy, Inaccessible, photo_format
from photoclust.files.jpeg import END_OF_JPEG, EXIF_HEADER, split_jpeg
from photoclust.logs import tolerating

MOST_PIXELS = 300_000_000  # phones reach 200 MP

# Pillow's own limit refuses phone photos; `check_size` takes its place.
Image.MAX_IMAGE_PIXELS = None
# It warns of each flaw in metadata, which neither we nor the user can act on.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")

# A format's module, which is imported once such a file is met, and its name in Pillow.
_PLUGINS = {
    "JPEG": ("PIL.JpegImagePlugin", "JPEG"),
    "PNG": ("PIL.PngImagePlugin", "PNG"),
    "GIF": ("PIL.GifImagePlugin", "GIF"),
    "BMP": ("PIL.BmpImagePlugin", "BMP"),
    "TIFF": ("PIL.TiffImagePlugin", "TIFF"),
    "WebP": ("PIL.WebPImagePlugin", "WEBP"),
    "AVIF": ("PIL.AvifImagePlugin", "AVIF"),
    "HEIC": ("pillow_heif.HeifImagePlugin", "HEIF"),
}
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

Size = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Opened:
    image: Image.Image  # loaded, perhaps at reduced scale
    format: str
    size: Size  # at full scale, as displayed
    orientation: int  # the EXIF orientation that `image` still needs
    profile: bytes | None = None  # ICC: the file's own, or one for the colour space that it names
    # The part of `image` that is the picture: a reduced JPEG is rounded up to whole pixels.
    box: tuple[float, float, float, float] | None = None
    ends_after: int = 0  # an offset in the file that the coded picture is known to reach
    coded: Sequence[bytes] = ()  # all that decides the full picture, if `image` is a rough one


def open_photo(
    data: bytes,
    longest: int | None = None,
    budget: int = MOST_PIXELS,
    *,
    rough: bool = False,
    grey: bool = False,
) -> Opened:
    """Decode at full scale, or at the smallest scale on offer that has `longest` pixels.

    `rough` also takes a scale whose pixels will not do for a proof. `grey` may leave colour out.
    Raises `Heavy` rather than hold more than `budget` pixels.
    """
    name = photo_format(data)
    with decoder_errors(name):
        if name == "RAW":
            from photoclust.files.raw import open_raw

            return open_raw(data, longest, budget)
        if name == "PSD":
            document = psd.read_document(data)
            check_size(document.size, budget)
            return Opened(psd.flattened(document), name, document.size, 1, psd.profile_of(document))
        if name == "JPEG" and not data.endswith(END_OF_JPEG):
            data += END_OF_JPEG  # so that a file that was cut short shows what it has
        if name == "JPEG XL":
            return _open_jpeg_xl(data, budget)
        if data.startswith(b"MM\0+"):
            data = tiff.as_classic(data)
        plugin = loaded_plugin(name)
        file = io.BytesIO(data)
        image = _open_jpeg(file) if name == "JPEG" else Image.open(file, formats=[plugin])
        size = image.size
        check_size(size)
        if name == "HEIC" and rough and longest and (opened := _open_tiles(image, data, longest)):
            return opened
        # Not other formats: a HEIC's draft is its thumbnail, which may show anything.
        reducible = longest and name == "JPEG"
        drafted = reducible and image.draft("L" if grey else None, fitted(size, longest))
        check_size(size if image.info.get("progressive") else image.size, budget)
        try:
            image.load()
        except OSError:
            if name != "JPEG" or not (end := split_jpeg(data).open_end):
                raise
            # The decoder took what follows the picture for more of it.
            return open_photo(data[:end] + END_OF_JPEG, longest, budget, grey=grey)
        if name == "AVIF":
            image = _clean_aperture(image, data)
        orientation, profile = still_to_do(image, name, data)
        return Opened(
            image,
            name,
            turned(size if drafted else image.size, orientation),
            orientation,
            profile,
            drafted[1] if drafted else None,
            # The decoder stops within the last block that it was given.
            file.tell() - 2 * image.decodermaxblock if isinstance(image, JpegImageFile) else 0,
        )


def loaded_plugin(name: str) -> str:
    """Pillow's name for a format, which it can open from now on."""
    module, plugin = _PLUGINS[name]
    importlib.import_module(module)
    return plugin


def still_to_do(image: Image.Image, name: str, data: bytes) -> tuple[int, bytes | None]:
    """The orientation and the profile that the decoder leaves to its caller."""
    return _orientation_left(image, name, data), _profile(image, name, data)


def _open_tiles(header: Image.Image, data: bytes, longest: int) -> Opened | None:
    from photoclust.files import heic

    is_plain = header.mode == "RGB" and not getattr(header, "is_animated", False)
    if not (is_plain and (found := heic.reduced(data, longest))):
        return None
    found.image.info = header.info
    orientation, profile = still_to_do(header, "HEIC", data)
    size = turned(header.size, orientation)
    return Opened(found.image, "HEIC", size, orientation, profile, coded=found.coded)


def _open_jpeg(file: io.BytesIO) -> Image.Image:
    """Pillow reads the EXIF as it opens a file, and gives up on some that is broken."""
    try:
        return Image.open(file, formats=["JPEG"])
    except UnidentifiedImageError:
        data = file.getvalue()
        file.seek(max(data.find(EXIF_HEADER), 0))
        file.write(bytes(len(EXIF_HEADER)))
        image = Image.open(file, formats=["JPEG"])
        image.info["exif"] = next(
            c for _, c in split_jpeg(data).metadata if c.startswith(EXIF_HEADER)
        )
        return image


def _open_jpeg_xl(data: bytes, budget: int) -> Opened:
    """Through the plugin's decoder, since its image class does not load in Pillow 13.1."""
    from pillow_jxl import Decoder

    check_size(jpeg_xl.read_header(data).size, budget)
    is_wrapped_jpeg, layout, content, profile, _ = Decoder(num_threads=0)(data)
    if is_wrapped_jpeg:
        image = _open_jpeg(io.BytesIO(content))
        image.load()
        orientation, profile = exif_orientation(image) or 1, image.info.get("icc_profile", profile)
    else:  # the decoder turns the pixels, and widens floats of 16 bits
        mode = layout.mode.replace("F;16", "F")
        image, orientation = Image.frombytes(mode, (layout.width, layout.height), content), 1
    return Opened(image, "JPEG XL", turned(image.size, orientation), orientation, profile or None)


def open_poster(path: str, longest: int | None) -> Opened:
    """The frame that stands for a video. For a worker process."""
    from photoclust.files.video_reading import read_poster

    return read_poster(path, longest)


@contextmanager
def decoder_errors(name: str) -> Iterator[None]:
    """Decoders meet bad data with every kind of exception."""
    try:
        yield
    except (Unreadable, ImportError):
        raise
    except MemoryError as error:
        raise Inaccessible(Problem.NO_MEMORY) from error
    except Exception as error:
        raise Unreadable(Problem.DAMAGED, name) from error


def check_size(size: Size, budget: int = MOST_PIXELS) -> None:
    if math.prod(size) > MOST_PIXELS:
        raise Unreadable(
            Problem.TOO_MANY_PIXELS, f"{size[0]:,} × {size[1]:,}", MOST_PIXELS // 10**6
        )
    if math.prod(size) > budget:
        raise Heavy(Problem.NO_MEMORY)


def fitted(size: Size, longest: int | None) -> Size:
    """The size with at most `longest` pixels a side."""
    scale = min(1, longest / max(size)) if longest else 1
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def turned(size: Size, orientation: int) -> Size:
    return (size[1], size[0]) if orientation > 4 else size


def upright(image: Image.Image, orientation: int) -> Image.Image:
    return image.transpose(_UPRIGHT[orientation]) if orientation in _UPRIGHT else image


def exif_orientation(image: Image.Image) -> int | None:
    try:
        value = image.getexif().get(ExifTags.Base.Orientation)
    except Exception:  # broken metadata does not make the picture unreadable
        return None
    return int(value) if value and value in range(1, 9) else None


def _orientation_left(image: Image.Image, name: str, data: bytes) -> int:
    if name == "HEIC":
        return _heic_orientation(image, data)
    if name == "TIFF":  # its decoder turns the pixels
        return 1
    return exif_orientation(image) or 1


def _heic_orientation(image: Image.Image, data: bytes) -> int:
    """The decoder obeys the file's own rotation. Some phones say it only in EXIF."""
    orientation = image.info.get("original_orientation")
    if (
        orientation not in _UPRIGHT
        or {b"irot", b"imir"} & dict(containers.item_properties(data)[0]).keys()
    ):
        return 1
    with tolerating("Reading EXIF", Exception):  # Pillow fails on broken EXIF in many ways
        detail = image.getexif().get_ifd(ExifTags.IFD.Exif)
        shot = [detail.get(ExifTags.Base[f"ExifImage{side}"], 0) for side in ("Width", "Height")]
        if (shot[0] - shot[1]) * (image.width - image.height) < 0:
            return 1  # a converter has turned the pixels, and left the tag
    return orientation


def _profile(image: Image.Image, name: str, data: bytes) -> bytes | None:
    if isinstance(embedded := image.info.get("icc_profile"), bytes) and embedded:
        return embedded
    if name in ("HEIC", "AVIF"):
        for kind, content in containers.item_properties(data)[0]:
            if kind == b"colr" and content[:4] == b"nclx":
                return profiles.profile_for_codes(*struct.unpack_from(">HH", content, 4))
    if name == "JPEG":
        with tolerating(
            "Reading the colour space", Exception
        ):  # Pillow fails on broken EXIF in many ways
            # How a camera that is set to Adobe RGB says so
            exif = image.getexif()
            if exif.get_ifd(ExifTags.IFD.Interop).get(ExifTags.Interop.InteropIndex) == "R03":
                return profiles.adobe_rgb()
    return None


def _clean_aperture(image: Image.Image, data: bytes) -> Image.Image:
    """The crop that an AVIF file asks for, which Pillow leaves undone."""
    aperture = dict(containers.item_properties(data)[0]).get(b"clap")
    if aperture is None:
        return image
    fractions = struct.iter_unpack(">iI", aperture)
    width, height, right, down = (top / max(bottom, 1) for top, bottom in fractions)
    left, top = int(right + (image.width - width) / 2), int(down + (image.height - height) / 2)
    box = left, top, left + round(width), top + round(height)
    fits = 0 <= left < box[2] <= image.width and 0 <= top < box[3] <= image.height
    return image.crop(box) if fits else image
