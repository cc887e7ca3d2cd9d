"""Which of a grid's photos are selected, and which one the keyboard is on."""

import numpy as np

from photoclust.gui.grid.contents import Contents
from photoclust.model import Photo


class Picks:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self.selected = np.zeros(len(contents), bool)
        self.current: int | None = None
        self._anchor: int | None = None  # where a Shift range starts

    def carried_to(self, contents: Contents) -> "Picks":
        """The same photos, wherever they are in new contents."""
        picks, old = Picks(contents), self._contents
        if self.selected.any():
            picks.selected = np.isin(contents.ids, old.ids[self.selected])
        picks.current, picks._anchor = (
            None if index is None else contents.find(old.photos[index])
            for index in (self.current, self._anchor)
        )
        return picks

    def successor_in(self, contents: Contents) -> int | None:
        """Where the photo after the leading one is in new contents, or else the one before."""
        if (at := self.leading) is None:
            return None
        staying = np.flatnonzero(np.isin(self._contents.ids, contents.ids))
        if not len(staying):
            return None
        nearest = int(staying[min(int(staying.searchsorted(at)), len(staying) - 1)])
        return contents.find(self._contents.photos[nearest])

    @property
    def leading(self) -> int | None:
        """The selected photo that stands for them all."""
        if self.current is not None and self.selected[self.current]:
            return self.current
        return int(self.selected.argmax()) if self.selected.any() else None

    def files(self) -> list[int]:
        return self._contents.ids[self.selected].tolist()

    def photos(self) -> list[Photo]:
        return [self._contents.photos[index] for index in np.flatnonzero(self.selected).tolist()]

    def clear(self) -> None:
        self.selected[:] = False
        self.current = self._anchor = None

    def select(self, index: int) -> None:
        self.selected[:] = False
        self.toggle(index)

    def select_all(self) -> None:
        self._add(slice(None))

    def toggle(self, index: int) -> None:
        self.selected[index] ^= not self._contents.photos[index].is_waiting
        self.current = self._anchor = index

    def extend(self, index: int) -> None:
        if self._anchor is None:
            self._anchor = index
        first, last = sorted((self._anchor, index))
        self.selected[:] = False
        self._add(slice(first, last + 1))
        self.current = index

    def _add(self, tiles: slice) -> None:
        self.selected[tiles] = self._contents.ids[tiles] >= 0  # the others are waiting to be read
