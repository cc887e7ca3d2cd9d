"""An album's name is one line of text."""

import unicodedata

_NOT_TEXT = "Cc", "Cs"  # control characters, and a file name's bytes that were not decoded


def tidied(name: str) -> str:
    text = "".join(" " if unicodedata.category(c) in _NOT_TEXT else c for c in name)
    return " ".join(unicodedata.normalize("NFC", text).split())
