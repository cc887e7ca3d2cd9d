"""All that each photo can be found by, as one text. Made when asked for, so never out of date."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from photoclust.library.finding.terms import Term, folded, terms_of
from photoclust.model import Photo

Label = tuple[str, Iterable[int]]  # a text, and the ids of the photos that it describes


class WordIndex:
    def __init__(
        self, photos: Sequence[Photo], library_folders: Sequence[str], labels: Iterable[Label]
    ) -> None:
        described: dict[int, str] = defaultdict(str)
        for text, files in labels:
            line = f"\n{folded(text)}"
            for file in files:
                described[file] += line
        prefixes = sorted(os.path.join(folder, "") for folder in library_folders)

        @cache
        def shared(folder: str, camera: str | None) -> str:
            # The folders above the library's, such as the home folder, say nothing of a photo.
            root = next((prefix for prefix in prefixes if folder.startswith(prefix)), "")
            above = os.path.dirname(os.path.dirname(root))
            return folded(f"{camera or ''}\n{folder[len(above) :]}")

        def text_of(photo: Photo) -> str:
            cut = photo.path.rfind(os.sep) + 1
            own = folded(photo.path[cut:]) + described.get(photo.id, "")
            return shared(photo.path[:cut], photo.camera) + own

        self._ids = [photo.id for photo in photos]
        self._texts = [text_of(photo) for photo in photos]
        self._dates = [photo.date for photo in photos]

    def find(self, text: str, month_names: Mapping[str, int] | None = None) -> set[int]:
        """The ids of the photos that match every word."""
        rows: Iterable[int] = range(len(self._ids))
        for term in terms_of(text, month_names or {}):
            rows = self._matching(term, rows)
        return {self._ids[row] for row in rows}

    def _matching(self, term: Term, rows: Iterable[int]) -> Iterator[int]:
        first, *others = term.words
        for row in rows:
            text, date = self._texts[row], self._dates[row]
            # The year may still be a date's where the month is a name, as in "aunt may 2014".
            written = first in text or first == date[:4]
            if (written and all(word in text or word == date[:4] for word in others)) or (
                term.dates and term.dates.match(date)
            ):
                yield row
