"""What a photo file says about itself."""

from dataclasses import dataclass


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
    # What else would be lost with the file, in words: "GPS position", "transparency", ...
    extras: frozenset[str] = frozenset()
