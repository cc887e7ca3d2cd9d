"""The XMP properties in which digiKam and darktable look for flags, tags and dates."""

from collections.abc import Sequence
from typing import NamedTuple

from photoclust.files.moments import Moment
from photoclust.files.statements import Said
from photoclust.files.xmp import Items, read_fields
from photoclust.files.xmp_statements import number_of
from photoclust.files.xmp_writing import date_values
from photoclust.model import Flag

Values = dict[str, str | list[str]]
PICK_LABELS = {Flag.FAVOURITE: "3", Flag.REJECT: "1"}  # digiKam's Accepted and Rejected
FAVOURITE_TAG = ("Favourites",)  # darktable has no such flag, and stars may be taken
_SEPARATORS = str.maketrans({"|": "-", "/": "-", ",": ""})  # they would split a tag


class Made(NamedTuple):
    """What the user has made of one photo."""

    flag: Flag | None
    date: str | None
    tags: Sequence[tuple[str, ...]]  # each from the outermost level


def values_for(made: Made, others: Sequence[Said]) -> Values:
    """`others` are what the file and its sidecar say without us."""
    values: Values = dict(date_values(Moment(Moment(made.date).full))) if made.date else {}
    tags = [tuple(level.translate(_SEPARATORS) for level in tag) for tag in made.tags]
    if made.flag:
        values["digiKam:PickLabel"] = PICK_LABELS[made.flag]
    if made.flag is Flag.REJECT:
        values["xmp:Rating"] = "-1"
    elif made.flag:
        tags.append(FAVOURITE_TAG)
        if not any(number_of(text) > 0 for said in others for text in said.texts("xmp:Rating")):
            values["xmp:Rating"] = "5"
    if tags:
        # Both programs read only the first of these lists that they find, and a sidecar's list in
        # place of the file's. So each must have the keywords that the photo had before.
        tags = [*_keywords(others), *tags]
        values["dc:subject"] = [tag[-1] for tag in tags]
        values["lr:hierarchicalSubject"] = ["|".join(tag) for tag in tags]
        values["digiKam:TagsList"] = ["/".join(tag) for tag in tags]
    return values


def beyond(sidecar: bytes | None, values: Values) -> tuple[Values, dict[str, str]]:
    """As much of `values` as the sidecar lacks, and the plain values that this would replace."""
    present = dict(read_fields(sidecar)) if sidecar else {}
    added: Values = {}
    replaced = {}
    for name, value in values.items():
        old = present.get(name)
        if isinstance(value, list):
            items = old.values if isinstance(old, Items) else [old]
            if new := [item for item in dict.fromkeys(value) if item not in items]:
                added[name] = new
        elif old != value:
            added[name] = value
            if isinstance(old, str):
                replaced[name] = old
    return added, replaced


def _keywords(accounts: Sequence[Said]) -> list[tuple[str, ...]]:
    paths = [tuple(t.split("|")) for said in accounts for t in said.texts("lr:hierarchicalSubject")]
    levels = {level for path in paths for level in path}
    flat = (text for said in accounts for text in said.texts("dc:subject"))
    return paths + [(text,) for text in flat if text not in levels]
