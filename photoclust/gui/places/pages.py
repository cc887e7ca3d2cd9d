"""All places with their covers, and one place with all its views."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QFrame, QWidget

from photoclust.gui import wording
from photoclust.gui.catalog import Feed
from photoclust.gui.filters import Filter
from photoclust.gui.grid.contents import Contents
from photoclust.gui.pages.arranging import Order
from photoclust.gui.pages.grid_page import GridPage
from photoclust.gui.places.arranging import arrange_places, arrange_views, days
from photoclust.gui.places.feed import DatedPlace, PlacesFeed
from photoclust.gui.places.tiles import CoverTiles, ViewTiles
from photoclust.gui.widgets.boxes import Part
from photoclust.gui.widgets.buttons import tool_button
from photoclust.gui.widgets.notices import Notice
from photoclust.gui.workspace import Workspace
from photoclust.model import Photo

SAME_PLACE_DEGREES = 0.005  # how far new photos may shift an open place: about 500 m


class PlacesPage(GridPage):
    title, icon, kind = "Places", "map-pin", "places"
    orders = Order.LARGEST, Order.NEWEST, Order.OLDEST, Order.NAME
    while_scanning = Notice(icon, "Looking for places…", "They appear as photos are read.")
    when_empty = Notice(
        icon,
        "No places",
        "Places come from the location that a phone or camera stores in a photo. None of your "
        "photos has one.",
    )
    opened = Signal(object, object)  # DatedPlace, and the Photo to show or None

    def __init__(self, workspace: Workspace) -> None:
        self.places = places = PlacesFeed(workspace)
        super().__init__(workspace, places, CoverTiles(workspace))
        places.changed.connect(lambda: self.summarise(len(places.value)))
        self.grid.viewport().setMouseTracking(True)
        self.grid.viewport().installEventFilter(self)

    def enter(self) -> None:
        self.places.ask()
        super().enter()

    def arrangement(self, wanted: Filter, order: Order) -> Callable[[], Contents]:
        return partial(arrange_places, self.places.value, wanted, order)

    def describe(self, contents: Contents) -> str:
        total = wording.count(self.count, "place")
        if not self.count:
            return total
        if self.filtered:
            return f"{len(contents.starts) - 1:,} of {total}"
        photos = sum(len(dated.place.members) for dated in self.places.value)
        return total + wording.DOT + wording.count(photos, "photo")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A card's heading acts as a link."""
        if not isinstance(event, QMouseEvent):
            return False
        section = self._heading_at(event.position())
        shape = Qt.CursorShape.ArrowCursor if section is None else Qt.CursorShape.PointingHandCursor
        self.grid.viewport().setCursor(shape)
        released = event.type() == QEvent.Type.MouseButtonRelease
        if section is not None and released and event.button() == Qt.MouseButton.LeftButton:
            contents = self.grid.contents
            self.opened.emit(contents.details[contents.starts[section]].of, None)
        return False

    def _heading_at(self, point: QPointF) -> int | None:
        point = point + QPointF(0, self.grid.top)
        for section in self.grid.places.sections_between(point.y(), point.y()):
            heading = self.grid.places.section_rect(section)
            heading.setHeight(self.grid.tiles.metrics.header)
            if heading.contains(point):
                return section
        return None

    def _open(self, index: int) -> None:
        if self.grid.contents:
            cover = self.grid.contents.details[index]
            self.opened.emit(cover.of, cover.photo)


class PlacePage(GridPage):
    title, icon = "Place", PlacesPage.icon
    orders = Order.LARGEST, Order.NEWEST, Order.OLDEST
    while_scanning = when_empty = Notice(icon, "Loading…")
    names_albums = True
    closed = Signal()

    def __init__(self, workspace: Workspace, places: PlacesFeed) -> None:
        shown: Feed[DatedPlace | None] = Feed(lambda old: old, None, workspace)
        super().__init__(workspace, shown, ViewTiles(workspace))
        self._places = places
        self._sought: Photo | None = None
        # The second half of a double click on a place's heading lands on this page.
        interval = QApplication.doubleClickInterval()
        self._just_opened = QTimer(self, singleShot=True, interval=interval)
        places.changed.connect(self._follow)

    def header(
        self, *tools: Part, below: QBoxLayout | None = None, back: QWidget | None = None
    ) -> QFrame:
        self.back = tool_button("caret-left", "Back to Places (Esc)", self.closed.emit)
        self.back.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return super().header(*tools, below=below, back=self.back)

    def show_place(self, dated: DatedPlace, photo: Photo | None) -> None:
        self._sought = photo
        if photo is None:
            self._just_opened.start()
        self._take(dated)
        self.start_afresh()

    def enter(self) -> None:
        self._places.ask()
        super().enter()

    def arrangement(self, wanted: Filter, order: Order) -> Callable[[], Contents]:
        return partial(arrange_views, self.feed.value.place, wanted, order)

    def describe(self, contents: Contents) -> str:
        members = self.feed.value.place.members
        photos = wording.count(len(members), "photo")
        if self.filtered:
            return f"{len(contents):,} of {photos}"
        inferred = sum(member.relation == "inferred" for member in members)
        parts = photos, f"{inferred:,} inferred" if inferred else "", days(self.feed.value)
        return wording.DOT.join(filter(None, parts))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and not self.name_field.hasFocus():
            self.closed.emit()
        else:
            super().keyPressEvent(event)

    def _show(self, contents: Contents) -> None:
        super()._show(contents)
        if self._sought and self.settled:
            # From the end, the grid scrolls back just far enough, which leaves the view on top.
            bar = self.grid.verticalScrollBar()
            bar.setValue(bar.maximum())
            self.reveal(self._sought)
            self._sought = None

    def _open(self, index: int) -> None:
        if not self._just_opened.isActive():
            super()._open(index)

    def _take(self, dated: DatedPlace) -> None:
        self.title = wording.printable(dated.place.name)
        self.heading.setText(self.title)
        self.feed.deliver(dated)

    def _follow(self) -> None:
        """Places have no lasting identity, so the open one is found again by where it is."""
        if self.feed.value is None:
            return
        old = self.feed.value.place

        def shift(dated: DatedPlace) -> float:
            east = (dated.place.longitude - old.longitude + 180) % 360 - 180
            return max(abs(dated.place.latitude - old.latitude), abs(east))

        nearest = min(self._places.value, key=shift, default=None)
        if nearest and shift(nearest) <= SAME_PLACE_DEGREES:
            self._take(nearest)
        elif self.isVisible():
            self.closed.emit()
