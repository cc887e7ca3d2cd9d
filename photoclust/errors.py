"""Failures that are the user's to know about, as opposed to bugs."""


class PhotoclustError(Exception):
    """Something could not be done. The message is one line that says why."""


class Unreadable(PhotoclustError):
    """A file is not a photo that can be decoded. The message omits the path."""


class Cancelled(Exception):
    """The user stopped the work. What was finished is kept."""
