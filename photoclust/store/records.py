"""The folders and files that a library knows."""

import os
from dataclasses import dataclass
from typing import Literal, NamedTuple

# In a clean-up, a preferred folder's files are kept first, and a protected one's never go.
Role = Literal["normal", "preferred", "protected"]


class Photo(NamedTuple):
    """One file. A tuple, because a library loads hundreds of thousands at once."""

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

    @property
    def name(self) -> str:
        return os.path.basename(self.path)


@dataclass(frozen=True, slots=True)
class Folder:
    path: str
    photos: int
    offline: bool
    role: Role = "normal"


@dataclass(frozen=True, slots=True)
class Skipped:
    path: str
    reason: str
