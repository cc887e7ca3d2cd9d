"""A page of thumbnails, with its filters, order and size slider."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QSlider

from photoclust.gui.catalog import Feed
from photoclust.gui.filters import Filter, date_chip, filter_field, folder_chip
from photoclust.gui.grid.contents import Contents
from photoclust.gui.grid.scrubber import Scrubber
from photoclust.gui.grid.tiles import Tiles
from photoclust.gui.grid.view import PhotoGrid
from photoclust.gui.jobs import Latest
from photoclust.gui.pages.arranging import Order
from photoclust.gui.pages.base import Page
from photoclust.gui.widgets.boxes import column, frame, row
from photoclust.gui.widgets.buttons import Chip, action_button
from photoclust.gui.widgets.flow import Flow
from photoclust.gui.widgets.labels import Glyph
from photoclust.gui.widgets.notices import Notice, NoticeStack
from photoclust.gui.workspace import Workspace
from photoclust.model import GroupKind, Photo

SMALLEST, LARGEST, SIZE_STEP = 96, 400, 32
LEAST_FIELD_WIDTH, FIELD_WIDTH, TITLE_AND_SLIDER = 140, 340, 520
SEARCH_HINT = "Search by name, folder, caption, keyword, place, album, camera or date (july 2014)."


class GridPage(Page):
    """Subclasses say how `feed` is arranged, counted, and explained when it is empty."""

    orders: Sequence[Order] = ()
    kind: GroupKind | None = None  # of its sections, if they are groups that can be named
    tile_size = 160
    has_photos = True
    has_everything = False  # set on the page that a search of all photos goes to
    names_albums = False  # its title is proposed for an album of its photos
    while_scanning: Notice
    when_empty: Notice

    def __init__(self, workspace: Workspace, feed: Feed[Any], tiles: Tiles) -> None:
        super().__init__(workspace)
        self.feed = feed
        self._arranging = Latest(workspace.jobs)
        self._stale, self._to_top = True, False
        self.grid = PhotoGrid(workspace, tiles, self.title, self.tile_size)
        self.body = NoticeStack(self.grid)
        self.name_field = filter_field("Search")
        self.name_field.setMaximumWidth(FIELD_WIDTH)
        self.name_field.setToolTip(SEARCH_HINT)
        self.scrubber = Scrubber(self.grid)
        self.folder_chip = folder_chip(workspace.catalog, self)
        self.date_chip = date_chip(workspace.catalog, self)
        self.chips = [self.folder_chip, self.date_chip, *self.extra_chips()]
        self.order_chip = Chip("Sort", lambda: [(o, o) for o in self.orders], highlight=False)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.tools = row()  # beside the title, for a subclass's buttons
        self._build()
        self._restore()
        self._connect()

    def extra_chips(self) -> list[Chip]:
        return []

    def filter(self) -> Filter:
        wanted, text = Filter(self.folder_chip.value, self.date_chip.value), self.name_field.text()
        return wanted.also(self.workspace.finder.matcher(text) if text.strip() else None)

    def arrangement(self, wanted: Filter, order: Order) -> Callable[[], Contents]:
        """Work for another thread."""
        raise NotImplementedError

    def describe(self, contents: Contents) -> str:
        """The line under the title."""
        raise NotImplementedError

    @property
    def settled(self) -> bool:
        return not (self._stale or self._arranging.busy)

    @property
    def filtered(self) -> bool:
        return bool(self.name_field.text().strip()) or any(chip.value for chip in self.chips)

    def enter(self) -> None:
        self._arrange()
        self.grid.publish()

    def reveal(self, photo: Photo) -> None:
        if (index := self.grid.contents.find(photo)) is not None:
            self.grid.select(index)

    def clear_filters(self) -> None:
        self.name_field.clear()
        for chip in self.chips:
            chip.reset()

    def start_afresh(self) -> None:
        """It is about to show other photos altogether."""
        self.grid.set_contents(Contents(), keep_place=False)
        self.clear_filters()
        self.rearrange()

    def outdate(self) -> None:
        """What it is arranged from has changed."""
        self._stale = True
        if not self._arranging.busy:
            self._arrange()

    def rearrange(self) -> None:
        """The user asked for other photos or another order, so start from the top."""
        self._stale = self._to_top = True
        self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.name_field.hasFocus():
            self.name_field.clear()
            self.body.setFocus()
        else:
            self.grid.select_none()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # The keys and the wheel still change the size.
        self._sizer.setVisible(self.width() - self.tools.sizeHint().width() >= TITLE_AND_SLIDER)

    def _build(self) -> None:
        self.slider.setRange(SMALLEST, LARGEST)
        self.slider.setFixedWidth(110)
        self.slider.setAccessibleName("Thumbnail size")
        self.slider.setToolTip("Thumbnail size")
        self.slider.setSingleStep(SIZE_STEP)
        self.slider.setPageStep(SIZE_STEP)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        filters = Flow(LEAST_FIELD_WIDTH, self.name_field, *self.chips, self.order_chip)
        info = action_button("info", self.workspace.commands.named["info"])
        self._sizer = frame(row(10, Glyph(12, "image"), self.slider, Glyph(18, "image"), 10))
        tools = self.tools, self._sizer, info
        self.bar = column(filters, spacing=12)  # below the title; a subclass may add rows
        layout = column(
            self.header(*tools, below=self.bar), below := row(self.body, self.scrubber, spacing=0)
        )
        layout.setStretchFactor(below, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.body)

    def _restore(self) -> None:
        settings, key = self.workspace.settings, type(self).__name__
        if (order := settings.value(f"{key}/order")) in self.orders:
            self.order_chip.choose(Order(order), Order(order))
        self.slider.valueChanged.connect(self.grid.set_tile_size)
        self.slider.setValue(int(str(settings.value(f"{key}/size", self.tile_size, int))))
        self.grid.set_tile_size(self.slider.value())
        self.slider.valueChanged.connect(lambda size: settings.setValue(f"{key}/size", size))
        self.order_chip.chosen.connect(
            lambda: settings.setValue(f"{key}/order", str(self.order_chip.value))
        )

    def _connect(self) -> None:
        self.feed.changed.connect(self.outdate)
        self.workspace.finder.outdated.connect(self._search_again)
        self.workspace.scanner.state_changed.connect(self._explain)
        self.name_field.textChanged.connect(self.rearrange)
        self.name_field.returnPressed.connect(self.body.setFocus)
        for chip in *self.chips, self.order_chip:
            chip.chosen.connect(self.rearrange)
        self.grid.activated.connect(self._open)
        self.grid.zoomed.connect(lambda angle: self._resize_by(angle * SIZE_STEP // 120))
        self.handlers = {
            "zoom in": lambda: self._resize_by(SIZE_STEP),
            "zoom out": lambda: self._resize_by(-SIZE_STEP),
            "select all": self.grid.select_all,
            "select none": self.grid.select_none,
            "filter": lambda: self.name_field.setFocus(Qt.FocusReason.ShortcutFocusReason),
            "open": lambda: self._open(self.grid.picks.leading or 0),
            "month above": partial(self.scrubber.step, -1),
            "month below": partial(self.scrubber.step, 1),
            "year above": partial(self.scrubber.step, -1, years=True),
            "year below": partial(self.scrubber.step, 1, years=True),
        }

    def _open(self, index: int) -> None:
        if self.grid.contents:
            self.workspace.view_requested.emit(self.grid.contents, index)

    def _resize_by(self, pixels: int) -> None:
        self.slider.setValue(self.slider.value() + pixels)

    def _search_again(self) -> None:
        if self.name_field.text().strip():
            self.outdate()

    def _search_everywhere(self) -> None:
        self.workspace.words_requested.emit(self.name_field.text())

    def _arrange(self) -> None:
        if self._stale and self.isVisible() and self.feed.loaded:
            self._stale = False
            work = self.arrangement(self.filter(), self.order_chip.value)
            self._arranging.start(lambda task: work(), self._show)
        self._explain()

    def _show(self, contents: Contents) -> None:
        self.grid.set_contents(contents, keep_place=not self._to_top)
        self._to_top = False
        self.subheading.setText(self.describe(contents))
        if self.isVisible():
            self.grid.publish()
        self._arrange()

    def _explain(self) -> None:
        notice: Notice | None
        if self.grid.contents:
            notice = None
        elif not self.settled:
            notice = self.body.notice or Notice(self.icon, "Loading…")
        elif self.name_field.text().strip() and not self.has_everything:
            text = "Nothing on this page matches."
            notice = Notice(
                "funnel", "No matches", text, "Search All Photos", self._search_everywhere
            )
        elif self.filtered:
            text = (
                SEARCH_HINT
                if self.name_field.text().strip()
                else "Nothing here passes these filters."
            )
            notice = Notice("funnel", "No matches", text, "Clear Filters", self.clear_filters)
        else:
            notice = self.why_empty(self.while_scanning, self.when_empty)
        self.body.show_notice(notice)
