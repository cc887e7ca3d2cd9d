"""What a photo file says about itself."""

from dataclasses import dataclass
from typing import NamedTuple

from photoclust.files.accounts import Account
from photoclust.files.moments import Dated
from photoclust.files.statements import Extra as Extra
from photoclust.files.statements import extras_of

PREVIEW_SIDE = 640
TINY_SIDE = 16
FRAME_SIDE = 8  # of the frames that are kept of a video
SAME_LENGTH = 0.3  # seconds by which containers and encoders change a video's duration
# Nearly every camera's file has these, so `Facts.extras` leaves them out.
_ORDINARY = frozenset({Extra.DATE, Extra.CAMERA, Extra.MAKER_NOTES})


@dataclass(frozen=True, slots=True)
class Facts:
    format: str  # by content: JPEG, PNG, WebP, TIFF, GIF, BMP, AVIF, HEIC, JPEG XL, PSD or RAW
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
    marks: bytes = b""  # of each statement, since one caption does not replace another
    utc_offset: int | None = None  # minutes that `taken` is ahead of UTC, if the file says
    dates: tuple[Dated, ...] = ()  # every one that says something, the most trusted first
    saved: str | None = None  # when a program last wrote it, if it has no other date
    caption: str | None = None
    keywords: tuple[str, ...] = ()  # with people's and places' names
    duration: float | None = None  # a video's, in seconds

    @property
    def account(self) -> Account:
        latitude, longitude = self.latitude, self.longitude
        positions = () if latitude is None or longitude is None else ((latitude, longitude),)
        return Account(self.marks, self.dates, positions)

    def extras_beyond(self, keeper: "Facts") -> frozenset[str]:
        """What `keeper` lacks, or has with other content."""
        return self.extras - keeper.extras | self.account.beyond(keeper.account).extras


@dataclass(frozen=True, slots=True)
class Footage:
    """What the first pass keeps of a video's frames."""

    opening: bytes  # a hash of the first frame's pixels
    sound: bool
    times: tuple[float, ...]  # of the sampled frames, in seconds from the first
    frames: bytes  # each FRAME_SIDE × FRAME_SIDE × 3, upright


class Tracks(NamedTuple):
    """What is known of a video once all its packets have been read."""

    coded: bytes  # a digest of its picture and first sound, the same in any container
    span: float  # seconds that its frames take
    lag: float  # seconds by which the sound starts later
    marks: bytes | None = None  # `Facts.marks`, now with those of its further tracks


@dataclass(frozen=True, slots=True)
class Reading:
    """What the first pass keeps of a file's content."""

    picture: int  # positive, 63 bits: shared only by files with the same pixels
    facts: Facts
    preview: bytes  # an upright sRGB JPEG of at most PREVIEW_SIDE pixels a side
    tiny: bytes  # TINY_SIDE × TINY_SIDE × 3: the preview's averages, whatever its shape
    footage: Footage | None = None  # a video's, whose preview is its poster frame


def extras_in(marks: bytes, has_position: bool) -> frozenset[str]:
    """`Facts.extras`."""
    return extras_of(marks) - _ORDINARY | ({Extra.GPS} if has_position else set())
