"""How two pictures can be related."""

from dataclasses import dataclass
from enum import Flag, auto

import numpy as np

from photoclust.model import Relation

CERTAIN = 0.5  # the score from which a pair counts as verified
LEAST_SCORE = 0.015  # of a doubtful pair that is worth keeping
SUREST = 1 - 1e-15  # keeps the logarithm of a score's odds finite


class Change(Flag):
    """What would have to be done to one picture to get another."""

    NONE = 0
    CROPPED = auto()  # real content is cut away
    WIDENED = auto()  # the reverse of CROPPED, which no editor can do
    FRAMED = auto()  # a border or a screenshot's blank surround is added
    UNFRAMED = auto()
    GREYSCALE = auto()
    COLOURED = auto()  # the reverse of GREYSCALE
    MIRRORED = auto()
    TURNED = auto()  # by quarter turns
    STRAIGHTENED = auto()  # by any other angle
    FILTERED = auto()  # tones or colours differ over the whole frame
    MARKED = auto()  # a part differs plainly: a caption, a sticker, a heavy retouch
    TRIMMED = auto()  # a video's start or end is cut away
    EXTENDED = auto()
    MUTED = auto()
    VOICED = auto()
    DUBBED = auto()  # it has other sound

    def reversed(self) -> "Change":
        """The same difference, seen from the other picture."""
        result = Change.NONE
        for change in self:
            result |= _OPPOSITES.get(change, change)
        return result


_PAIRS = [
    (Change.CROPPED, Change.WIDENED),
    (Change.FRAMED, Change.UNFRAMED),
    (Change.GREYSCALE, Change.COLOURED),
    (Change.TRIMMED, Change.EXTENDED),
    (Change.MUTED, Change.VOICED),
]
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    """What feature matching found between pictures `a` and `b`, where a < b."""

    a: int
    b: int
    relation: Relation  # EDIT or SCENE: only a comparison of the full-size pixels proves a copy
    score: float  # confidence that they show one subject, from 0 to 1
    inliers: int
    # Maps a onto b, both with coordinates divided by the picture's longer side.
    homography: np.ndarray | None = None
    change: Change = Change.NONE  # for an edit: from a to b
    coverage: float = 1  # how much of the two frames the match explains
