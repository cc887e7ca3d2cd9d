"""The words that photos are found by, indexed on a worker when a search first needs them."""

import threading
from collections.abc import Callable
from functools import cache

from PySide6.QtCore import QLocale, QObject, Signal

from photoclust.gui.catalog import Catalog
from photoclust.library.api import Library
from photoclust.library.finding.word_index import WordIndex
from photoclust.model import Photo


class Finder(QObject):
    outdated = Signal()

    def __init__(self, library: Library, catalog: Catalog, parent: QObject) -> None:
        super().__init__(parent)
        self._library, self._photos = library, catalog.photos
        self._index: WordIndex | None = None
        self._version = self._indexed = 0
        self._indexing = threading.Lock()
        locale = QLocale()
        namings = locale.monthName, locale.standaloneMonthName
        self._months = {name(month): month for month in range(1, 13) for name in namings}
        # A caption can change without any other feed noticing, so every reload counts.
        for feed in catalog.feed(lambda old: object(), object()), catalog.albums:
            feed.changed.connect(self._outdate)

    def matcher(self, text: str) -> Callable[[Photo], bool]:
        """A test for a worker to call, whose first call does the search."""
        found = cache(lambda: self.index().find(text, self._months))
        return lambda photo: photo.id in found()

    def index(self) -> WordIndex:
        """For a worker."""
        with self._indexing:
            if self._index is None or self._indexed != self._version:
                version = self._version
                self._index = self._library.word_index(self._photos.value.items)
                self._indexed = version
            return self._index

    def _outdate(self) -> None:
        self._version += 1
        self.outdated.emit()
