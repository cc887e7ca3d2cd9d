"""Failures that are the user's to know about, as opposed to bugs."""

from enum import Enum


class Problem(Enum):
    """Why a file was skipped. The library stores the name, and the details that fill the gaps."""

    SYSTEM = "{}"  # in the system's own words
    FOLDER = "The folder cannot be read: {}"
    IRREGULAR = "Not a regular file"
    IN_THE_CLOUD = "Stored in the cloud only; download it to have it scanned"
    LONG_PATH = "Windows cannot open it; shorten its path, or take a dot or space off its end"
    DEAD_LINK = "A link to something that is not there"
    LINK = "A link to {}; add that folder to have it scanned"
    EMPTY = "The file is empty"
    UNKNOWN_FORMAT = "Not a photo in a known format"
    VIDEO = "This is a video, not a photo"
    NO_PICTURE = "It holds no moving picture"
    DAMAGED = "The {} file is damaged, or of an unsupported kind"
    TOO_MANY_BYTES = "The file is larger than the limit of {} GB"
    TOO_MANY_PIXELS = "{} pixels is past the limit of {} megapixels"
    NO_MEMORY = "There is not enough memory to read it"
    BEING_WRITTEN = "The file was still being written; the next scan will read it"
    CHANGED = "The file has changed since it was read"
    TOO_SLOW = "Reading it took more than {} seconds"
    KILLED = "The system stopped the decoder, perhaps for lack of memory"
    CRASHED = "The decoder crashed on it"


class PhotoclustError(Exception):
    """Something could not be done. The message is one line that says why."""


class Unreadable(PhotoclustError):
    """A file is not a photo that can be decoded. The message omits the path."""

    def __init__(self, problem: Problem, *details: object) -> None:
        super().__init__(problem, *details)
        self.problem, self.details = problem, tuple(map(str, details))

    def __str__(self) -> str:
        return self.problem.value.format(*self.details)


class Cancelled(Exception):
    """The user stopped the work. What was finished is kept."""
