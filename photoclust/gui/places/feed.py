"""The library's places, worked out only while a page shows them."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from PySide6.QtCore import QTimer

from photoclust.gui.catalog import REST_FACTOR, Feed
from photoclust.gui.jobs import raise_refusal
from photoclust.gui.scanning import ScanState
from photoclust.gui.workspace import Workspace
from photoclust.model import GUESSES, Place


@dataclass(frozen=True, slots=True)
class DatedPlace:
    place: Place
    first: str  # when its oldest and newest photo were taken, if any says
    last: str


class PlacesFeed(Feed[list[DatedPlace]]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(self._read, [], workspace)
        self.wanted: Callable[[], bool] = lambda: False
        self._workspace = workspace
        self._stale, self._loading = True, False
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self.ask)
        # A value that is new at every reload of the catalog, whatever caused it.
        workspace.catalog.feed(lambda old: object(), object()).changed.connect(self._outdate)

    @property
    def settled(self) -> bool:
        return not (self._stale or self._loading)

    def ask(self) -> None:
        resting = self._rest.isActive() and self._workspace.scanner.state == ScanState.RUNNING
        if not self._stale or self._loading or resting or not self.wanted():
            return
        self._stale, self._loading, started = False, True, time.monotonic()

        def done(places: list[DatedPlace]) -> None:
            self._loading = False
            self._rest.start(round(1000 * REST_FACTOR * (time.monotonic() - started)))
            self.deliver(places)
            self.ask()

        def failed(error: BaseException) -> None:
            done(self.value)
            raise_refusal(error)

        self._workspace.jobs.start(lambda: self.read(self.value), done, failed)

    def _outdate(self) -> None:
        self._stale = True
        self.ask()

    def _read(self, old: list[DatedPlace]) -> list[DatedPlace]:
        """What has not changed stays the same object, so that its page is left alone."""
        known = {dated.place.id: dated for dated in old}
        found = []
        for place in cast(list[Place], self._workspace.library.groups("places")):
            twin = known.get(place.id)
            found.append(twin if twin and twin.place == place else _dated(place))
        return old if found == old else found


def _dated(place: Place) -> DatedPlace:
    moments = [m.photo.date for m in place.members if m.photo.date_source not in GUESSES]
    return DatedPlace(place, min(moments, default=""), max(moments, default=""))
