"""The things that every layer speaks of, and that the library answers with."""

import os
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

GroupKind = Literal["duplicates", "scenes", "places"]
SceneLevel = Literal["burst", "subject", "place"]  # from the finest to the coarsest
Point = tuple[float, float]
Box = tuple[float, float, float, float]  # x0, y0, x1, y1 in pixels of the full-size photo
Quad = tuple[Point, Point, Point, Point]  # top left, top right, bottom right, bottom left
# In a clean-up, a preferred folder's files are kept first, and a protected one's never go.
Role = Literal["normal", "preferred", "protected"]


class Relation(StrEnum):
    KEEPER = "keeper"  # the best file of its duplicate group
    IDENTICAL = "identical"  # same bytes or same pixels
    COPY = "copy"  # saved again: resized, recompressed, converted
    PROBABLE = "probable"  # looks like a copy and no change was found, but it is not proved
    UNCHECKED = "unchecked"  # the previews match, and the proof is still to come; never stored
    EDIT = "edit"  # the same exposure, worked on
    SCENE = "scene"  # another exposure of the same subject


class Flag(StrEnum):
    FAVOURITE = "favourite"
    REJECT = "reject"


# These can go without loss, unless a clean-up finds something against it.
SPARE = Relation.IDENTICAL, Relation.COPY


class Photo(NamedTuple):
    """One photo or video. A tuple, because a library loads hundreds of thousands at once."""

    id: int  # the file's; survives a move or a rename
    picture: int  # 63 bits, shared by files with the same pixels
    path: str
    size: int  # bytes
    modified: float  # seconds since the epoch
    width: int  # as displayed
    height: int
    format: str
    taken: str | None  # ISO 8601, the camera's local time
    camera: str | None
    damaged: bool
    offline: bool  # its drive is not there now
    duration: float | None = None  # a video's, in seconds
    clip: str | None = None  # the path of a Live Photo's clip
    date: str = ""  # the best that is known, in ISO 8601 and local time; `taken` is the file's own
    date_source: str = ""  # user, sidecar, exif, xmp, iptc, takeout, duplicate, name, or a guess

    @property
    def kind(self) -> Literal["photo", "video"]:
        return "photo" if self.duration is None else "video"

    @property
    def is_waiting(self) -> bool:
        """A scan has found it and not yet read it. It can be shown, and is not in the library."""
        return self.id < 0

    @property
    def length(self) -> str:
        """A video's duration as a player shows it. Empty for a photo."""
        if self.duration is None or self.is_waiting:
            return ""
        minutes, seconds = divmod(max(1, round(self.duration)), 60)
        start = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
        return f"{start}:{seconds:02}"

    @property
    def name(self) -> str:
        return os.path.basename(self.path)


# Sources of a date that are guesses: when the file says it was last saved, and the file's date.
GUESSES = "saved", "file"


class Details(NamedTuple):
    """What is known of a photo, from its file, its sidecars, its duplicates and the user."""

    date: str  # as `Photo.date`, but only as far as it is known, such as "1962-07"
    date_source: str
    latitude: float | None
    longitude: float | None
    position_source: str | None  # sidecar, exif (the file itself), takeout or duplicate
    caption: str | None
    caption_source: str | None
    keywords: tuple[str, ...]  # with people's and places' names


@dataclass(frozen=True, slots=True)
class Folder:
    path: str
    photos: int
    offline: bool
    role: Role = "normal"
    videos: int = 0


@dataclass(frozen=True, slots=True)
class Album:
    id: int
    name: str
    files: frozenset[int]  # its photos' ids


@dataclass(frozen=True, slots=True)
class Skipped:
    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class Settings:
    descriptor: str = "sift"
    vocabulary: str = "hkm"
    scoring: str = "hamming"
    synonyms: str = "off"
    candidates: str = "index"
    geometry: str = "general"
    subjects: str = "scenes"


@dataclass(frozen=True, slots=True)
class ScanReport:
    photos: int
    added: int
    changed: int
    missing: int
    videos: int  # without the clips of Live Photos; the numbers above are of photos alone
    skipped: list[Skipped]
    videos_added: int = 0


@dataclass(frozen=True, slots=True)
class Member:
    photo: Photo
    relation: str  # keeper, identical, copy or edit; in a scene: scene
    label: str = ""  # "Best", "Identical", "Smaller copy", "Cropped", ...
    reason: str = ""  # a sentence: why it is the keeper, or how it differs from it
    _: KW_ONLY
    chosen: bool = False  # it is the keeper because the user said so
    reference: Photo | None = None  # the file that a duplicate is described against


@dataclass(frozen=True, slots=True)
class Group:
    id: int  # its best photo's picture
    members: tuple[Member, ...]  # best first
    spare: int = 0  # the bytes of its identical files and copies
    name: str = ""  # as the user gave it

    @property
    def unchecked(self) -> bool:
        """It has likely copies, which come last."""
        return self.members[-1].relation == Relation.UNCHECKED

    def details(self) -> dict[str, object]:
        """What else there is to say of this kind of group."""
        return {}


@dataclass(frozen=True, slots=True)
class Place(Group):
    """A member's relation is `tagged` or `inferred`."""

    latitude: float = 0  # the mean of its tags
    longitude: float = 0
    # The views' sizes, largest first. Members come view by view, each led by its reference photo.
    views: tuple[int, ...] = ()

    def details(self) -> dict[str, object]:
        return {"latitude": self.latitude, "longitude": self.longitude, "views": list(self.views)}


@dataclass(frozen=True, slots=True)
class Pair:
    a: Photo
    b: Photo
    score: float
    relation: str


@dataclass(frozen=True, slots=True)
class Suggestion(Pair):
    """A pair to judge. Its score is the chance that the two show one subject."""

    doubt: str  # doubtful, inferred or merge
    reason: str  # why it is asked, in a sentence or two
    scenes: frozenset[int]  # a verdict can settle only those suggestions that share one of these


@dataclass(frozen=True, slots=True)
class Suggestions:
    first: list[Suggestion]  # the most useful first
    total: int


@dataclass(frozen=True, slots=True)
class Alignment:
    """How one photo lies on another, in pixels of the full-size photos."""

    homography: tuple[float, ...]  # 3 × 3 by rows, from the first to the second
    matches: tuple[tuple[Point, Point], ...]


@dataclass(frozen=True, slots=True)
class Hit:
    photo: Photo
    score: float
    verified: bool
    quad: Quad | None  # the box's outline in this photo
    matches: tuple[tuple[Point, Point], ...] = ()  # in the query, and in this photo


@dataclass(frozen=True, slots=True)
class Mark:
    """The user's word on a hit, which refines one search and is not stored."""

    photo: Photo
    right: bool
    quad: Quad | None = None  # the hit's outline


class Lack(StrEnum):
    """Why a search could not go by what things look like."""

    MODEL = "model"  # it is not installed
    SCAN = "scan"  # the library has not been scanned since it was


@dataclass(frozen=True, slots=True)
class SearchResult:
    hits: list[Hit]  # best first, verified before unverified
    too_plain: bool  # the box holds too little detail to search for
    indexed: int  # photos that could be searched, out of `total`
    total: int
    lacks: Lack | None = None
