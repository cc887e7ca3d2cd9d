"""What a photo file says about itself."""

from dataclasses import dataclass
from enum import StrEnum

PREVIEW_SIDE = 640
TINY_SIDE = 16


class Extra(StrEnum):
    """What a file can hold besides its plain picture, in words for the user."""

    GPS = "GPS position"
    CAPTION = "caption"
    KEYWORDS = "keywords"
    RATING = "rating"
    HISTORY = "editing history"
    VIDEO = "embedded video"
    FRAMES = "more frames or pages"
    LAYERS = "layers"
    TRANSPARENCY = "transparency"
    BITS = "more than 8 bits a channel"
    GAMUT = "wide colour gamut"
    CMYK = "print colours"
    GAIN_MAP = "gain map"
    DEPTH_MAP = "depth map"
    UNREAD = "compressed metadata"


@dataclass(frozen=True, slots=True)
class Facts:
    format: str  # by content: JPEG, PNG, WebP, TIFF, GIF, BMP, AVIF, HEIC, JPEG XL or RAW
    width: int  # as displayed, after orientation
    height: int
    lossless: bool = False
    damaged: bool = False  # the file ends early, but part of the picture decodes
    taken: str | None = None  # ISO 8601 in the camera's local time, with subseconds if known
    camera: str | None = None
    software: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    metadata_fields: int = 0
    extras: frozenset[str] = frozenset()  # what else would be lost with the file: see `Extra`
    # Each extra with a mark of its content, since one caption does not replace another.
    extra_marks: frozenset[tuple[str, str]] = frozenset()
    utc_offset: int | None = None  # minutes that `taken` is ahead of UTC, if the file says

    def extras_beyond(self, keeper: "Facts") -> frozenset[str]:
        """The extras that `keeper` lacks, or has with other content."""
        differing = {name for name, _ in self.extra_marks - keeper.extra_marks}
        return self.extras - keeper.extras | differing


@dataclass(frozen=True, slots=True)
class Reading:
    """What the first pass keeps of a file's content."""

    picture: int  # positive, 63 bits: shared only by files with the same pixels
    facts: Facts
    preview: bytes  # an upright sRGB JPEG of at most PREVIEW_SIDE pixels a side
    tiny: bytes  # TINY_SIDE × TINY_SIDE × 3: the preview's averages, whatever its shape
