"""The library's folders and all those below them that hold photos."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from photoclust.files.exclusions import Exclusions
from photoclust.gui.wording import natural
from photoclust.model import Folder, Photo, Role


@dataclass(frozen=True)
class FolderTree:
    roots: list[str] = field(default_factory=list)  # the library's folders that lie in no other
    children: dict[str, list[str]] = field(default_factory=dict)  # by name
    counts: dict[str, int] = field(default_factory=dict)  # of photos, with those further down
    added: dict[str, Folder] = field(default_factory=dict)  # the library's own folders

    @classmethod
    def of(
        cls, folders: Sequence[Folder], photos: Sequence[Photo], excluded: Exclusions
    ) -> "FolderTree":
        added = {folder.path: folder for folder in folders}
        roots = [path for path in added if added.keys().isdisjoint(above(path))]
        outer = list(map(os.fsencode, roots))
        shown = (p for p in added if p in roots or not excluded.covers(os.fsencode(p), outer))
        direct = Counter(dict.fromkeys(shown, 0))
        direct.update(photo.path[: photo.path.rfind(os.sep) + 1] for photo in photos)
        counts, children = Counter[str](), dict[str, list[str]]()
        for prefix, count in direct.items():
            line = [folder := os.path.normpath(prefix), *above(folder)]
            top = next((at for at, path in enumerate(line) if path in roots), -1)
            for at, path in enumerate(line[: top + 1]):
                if path not in counts and at < top:
                    children.setdefault(line[at + 1], []).append(path)
                counts[path] += count
        for own in children.values():
            own.sort(key=lambda path: natural(os.path.basename(path)))
        return cls(roots, children, dict(counts), added)

    def holder_with(self, role: Role, folder: str) -> str | None:
        """The folder further up that gives it this role."""
        return next(
            (p for p in above(folder) if p in self.added and self.added[p].role == role), None
        )


def above(folder: str) -> list[str]:
    """The folders that it lies in, the innermost first."""
    found = []
    while (parent := os.path.dirname(folder)) != folder:
        found.append(folder := parent)
    return found
