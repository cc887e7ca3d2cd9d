"""What a comparison of two pictures' pixels can find. Light to import: no arrays."""

from enum import StrEnum
from typing import NamedTuple

PicturePair = tuple[int, int]  # two pictures, the lower id first


class Check(StrEnum):
    COPY = "copy"  # of near-identical pictures: is one a copy of the other?
    EDIT = "edit"  # of a picture and its edit: which came first?


class Finding(StrEnum):
    IDENTICAL = "identical"  # the same pixels
    COPY = "copy"  # saving the source again accounts for all of the other
    PROBABLE = "probable"  # no change was found, but too much is unexplained to rule one out
    RETOUCH = "retouch"  # it accounts for all but a spot
    FILTER = "filter"  # tone, colour or sharpness differ over the whole frame
    EDIT = "edit"  # it does so once it is turned or toned, or for all but a part
    LOOKALIKE = "lookalike"  # the next frame, or another page of the same form
    UNCLEAR = "unclear"  # not a copy; more cannot be said


class Comparison(NamedTuple):
    finding: Finding
    source: int | None = None  # the picture that came first; None if the pixels cannot tell
    misfit: float = 0  # grey levels that stay unexplained, on average

    @property
    def proves(self) -> bool:
        return self.finding in (Finding.IDENTICAL, Finding.COPY)

    @property
    def changed(self) -> bool:
        return self.finding in (Finding.RETOUCH, Finding.FILTER)


def pair_of(a: int, b: int) -> PicturePair:
    return (a, b) if a < b else (b, a)
