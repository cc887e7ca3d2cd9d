"""What an XMP sidecar or a Takeout's JSON says about its photo."""

import json
from collections.abc import Iterator
from typing import Any

from photoclust.files import exif
from photoclust.files.moments import Moment, Source
from photoclust.files.statements import Extra, Said
from photoclust.files.xmp_statements import read_xmp
from photoclust.logs import log

MOST_SIDECAR_BYTES = 20_000_000  # masks and brush strokes make them large
# These describe Google's copy of the photo, and differ between two albums that hold it.
_BOOKKEEPING = frozenset(
    {"title", "url", "imageViews", "creationTime", "modificationTime", "photoLastModifiedTime"}
    | {"googlePhotosOrigin", "appSource"}
)
_TAKEOUT_SIGNS = frozenset(["photoTakenTime", "creationTime", "imageViews", "geoData", "url"])
_FAVOURITE_STARS = 5


def read_sidecar(path: str) -> Said:
    """By its ending. What is not understood counts as its bytes. Raises `OSError`."""
    with open(path, "rb") as file:
        content = file.read(MOST_SIDECAR_BYTES + 1)
    if len(content) > MOST_SIDECAR_BYTES:
        raise OSError(f"{path} is too large for a sidecar")
    return (read_takeout if path.lower().endswith(".json") else read_xmp_sidecar)(content)


def read_xmp_sidecar(content: bytes) -> Said:
    said = Said()
    read_xmp(said, content, Source.SIDECAR)
    return said


def read_takeout(content: bytes) -> Said:
    said = Said()
    try:
        fields = json.loads(content)
        is_takeout = not _TAKEOUT_SIGNS.isdisjoint(fields.keys())
        for key, value in fields.items():
            if not (is_takeout and key in _BOOKKEEPING):
                _read_field(said, key, value)
    except (
        ValueError,
        TypeError,
        AttributeError,
        KeyError,
        OverflowError,
        RecursionError,
    ) as error:
        log.info("JSON is compared as bytes: %s", error)
        said.add_data(Extra.UNREAD, content)
    return said


def _read_field(said: Said, key: str, value: Any) -> None:
    if not any(_leaves(value)):
        return
    if key == "description":
        said.add_text("dc:description", value.encode())
    elif key == "photoTakenTime":
        if seconds := int(value["timestamp"]):
            said.add_date(Source.TAKEOUT, Moment.at(seconds))
    elif key in ("geoData", "geoDataExif"):
        said.add_position(float(value["latitude"]), float(value["longitude"]))
        exif.add_altitude(said, float(value.get("altitude", 0)))
    elif key == "people":
        for person in value:
            said.add_text("Iptc4xmpExt:PersonInImage", person["name"].encode())
    elif key == "favorited":
        exif.add_rating(said, _FAVOURITE_STARS)
    else:
        said.add(Extra.FIELDS, f"json:{key}", json.dumps(value, sort_keys=True).encode())


def _leaves(value: object) -> Iterator[object]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _leaves(part)
    else:
        yield value
