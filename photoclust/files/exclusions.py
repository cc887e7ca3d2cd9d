"""The folders and patterns that a scan leaves out."""

import fnmatch
import os
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Exclusions:
    """A pattern is a name with `*`, `?` and `[]`, or several with `/` between. Case is ignored."""

    folders: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.folders or self.patterns)

    def names(self, path: bytes) -> bool:
        """Whether one of them is this very file or folder."""
        text = os.fsdecode(path)
        if text in self._folders:
            return True
        inner_first = unicodedata.normalize("NFC", text).split(os.sep)[::-1]
        for parts in self._patterns:
            fits = parts[0].match(inner_first[0]) and len(parts) <= len(inner_first)
            if fits and all(map(re.Pattern.match, parts, inner_first)):
                return True
        return False

    def covers(self, path: bytes, library_folders: list[bytes]) -> bool:
        """Whether it is left out. Patterns apply only below the outermost library folder."""
        prefixes = tuple(os.path.join(folder, b"") for folder in library_folders)
        while path.startswith(prefixes) and path not in prefixes:
            if self.names(path):
                return True
            path = os.path.dirname(path)
        inside = os.path.join(os.fsdecode(path), "")
        return inside.startswith(tuple(os.path.join(folder, "") for folder in self.folders))

    @cached_property
    def _folders(self) -> frozenset[str]:
        return frozenset(self.folders)

    @cached_property
    def _patterns(self) -> list[list[re.Pattern[str]]]:
        return [
            [re.compile(fnmatch.translate(part), re.IGNORECASE) for part in own.split("/")[::-1]]
            for own in self.patterns
        ]
