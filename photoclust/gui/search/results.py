"""The panel of hits beside the photo."""

from collections.abc import Collection

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar

from photoclust.gui import wording
from photoclust.gui.filters import Filter, date_chip, folder_chip
from photoclust.gui.grid.view import PhotoGrid
from photoclust.gui.search.hit_tiles import HitTiles, hit_contents
from photoclust.gui.search.model_offer import ModelOffer
from photoclust.gui.widgets.boxes import STRETCH, column, frame, inset, row
from photoclust.gui.widgets.buttons import push_button, segmented, tool_button
from photoclust.gui.widgets.labels import Label
from photoclust.gui.widgets.notices import Notice, NoticeStack, announce
from photoclust.gui.workspace import Workspace
from photoclust.model import Hit, SearchResult

TILE_SIZE = 160
WIDTH = 372
BUSY_DELAY_MS = 250  # most searches are over by then
SCOPE = "This finds the same object or place, and what looks like it, but not faces."
CHECKING = "Taking a closer look…"
MARKING = "Mark a photo right or wrong to refine the search"
TOO_PLAIN = Notice(
    "selection",
    "Too little detail",
    "There is not enough here to recognise. Try a larger box, or one around lettering, a "
    "pattern or sharp edges.",
)


class Results(QFrame):
    close_requested = Signal()
    retry_requested = Signal()
    filter_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._settings = workspace.settings
        self.result: SearchResult | None = None  # once the search is over
        self._shown: SearchResult | None = None
        self._wrong: list[Hit] = []
        self.offer = ModelOffer(workspace)
        self.marking = row(
            Label(MARKING, scale=0.9, muted=True, wrap=True), spacing=2, margins=(10, 4, 4, 4)
        )
        self._footer = inset(frame(self.marking, "card"), (8, 6, 8, 8))
        self.setMinimumWidth(WIDTH)
        self.tiles = HitTiles(workspace.thumbnails)
        self.grid = PhotoGrid(workspace, self.tiles, "Search results", TILE_SIZE)
        self.body = NoticeStack(self.grid)
        self.title = Label(scale=1.2, strong=True)
        self.coverage = Label(scale=0.9, muted=True, wrap=True)
        self.folder_chip = folder_chip(workspace.catalog, self)
        self.date_chip = date_chip(workspace.catalog, self)
        self.whole_button = push_button("Whole Photo", lambda: self._show_regions(False))
        self.region_button = push_button("Matched Region", lambda: self._show_regions(True))
        self._busy = QProgressBar(textVisible=False, maximum=0)
        self._busy.setAccessibleName("Searching")
        self._delay = QTimer(self, singleShot=True, interval=BUSY_DELAY_MS)
        self._delay.timeout.connect(self._busy.show)
        self.tools = row(spacing=2)  # beside the filters, for other features' buttons
        self._build()
        self._show_regions(bool(self._settings.value("search/regions", False, bool)))
        for chip in self.folder_chip, self.date_chip:
            chip.chosen.connect(self._list_hits)
            chip.chosen.connect(self.filter_changed)

    @property
    def filter(self) -> Filter:
        return Filter(folder=self.folder_chip.value, days=self.date_chip.value)

    def begin(self, marks: Collection[tuple[Hit, bool]]) -> None:
        """Keep the old hits meanwhile, so that adjusting a box does not make the panel flash."""
        self.result = self._shown = None
        self.tiles.marks = {hit.photo.id: right for hit, right in marks}
        self._wrong = [hit for hit, right in marks if not right]
        self.grid.viewport().update()
        self.title.setText("Searching…")
        self._delay.start()
        self.show()

    def show_so_far(self, result: SearchResult, *, keep_place: bool = False) -> None:
        """Only a search's first hits move the view: later ones firm up where they are."""
        keep_place, self._shown = keep_place or self._shown is not None, result
        if not keep_place:
            self.grid.picks.clear()
        self.offer.download.note(result.lacks)
        self._list_hits(keep_place=keep_place)

    def finish(self, result: SearchResult, *, keep_place: bool = False) -> None:
        self.result = result
        self._stop_waiting()
        self.show_so_far(result, keep_place=keep_place)
        announce(self, self.title.text())

    def fail(self, reason: str) -> None:
        self._stop_waiting()
        self.title.setText("Search")
        self.coverage.clear()
        self._footer.hide()
        text, retry = wording.printable(reason), self.retry_requested.emit
        self.body.show_notice(
            Notice("warning-circle", "Could not search", text, "Try Again", retry)
        )

    def clear(self) -> None:
        self.result = self._shown = None
        self._stop_waiting()
        self.hide()
        self.grid.set_contents(hit_contents([]))
        self.body.show_notice(None)

    def _build(self) -> None:
        close = tool_button("x", "Close the results", self.close_requested.emit)
        titles = row(column(self.title, self.coverage, spacing=2), close)
        titles.setAlignment(close, Qt.AlignmentFlag.AlignTop)
        filters = row(self.folder_chip, self.date_chip, STRETCH, self.tools)
        parts = titles, segmented(self.whole_button, self.region_button), filters
        header = frame(column(*parts, spacing=10, margins=(16, 12, 12, 12)), "bar")
        policy = self._busy.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._busy.setSizePolicy(policy)
        layout = column(header, self.offer, self._busy, self.body, self._footer)
        self.marking.setStretch(0, 1)
        layout.setStretchFactor(self.body, 1)
        self.setLayout(layout)

    def _stop_waiting(self) -> None:
        self._delay.stop()
        self._busy.hide()

    def _show_regions(self, regions: bool) -> None:
        self.tiles.regions = regions
        (self.region_button if regions else self.whole_button).setChecked(True)
        self._settings.setValue("search/regions", regions)
        self.grid.viewport().update()

    def _clear_filters(self) -> None:
        self.folder_chip.reset()
        self.date_chip.reset()

    def _list_hits(self, *, keep_place: bool = False) -> None:
        if (result := self._shown) is None:
            return
        wanted = self.filter
        hits = [hit for hit in result.hits if wanted.accepts(hit.photo) and not result.too_plain]
        self.grid.set_contents(hit_contents(hits, self._wrong), keep_place=keep_place)
        self._footer.setVisible(bool(self.grid.contents))
        matches = sum(hit.verified for hit in hits)
        if matches:
            self.title.setText(f"Found in {wording.count(matches, 'photo')}")
        elif hits:
            self.title.setText(f"{wording.count(len(hits), 'photo')} that may show it")
        elif self.result:
            searched = result.indexed and not result.too_plain
            self.title.setText("No matches" if searched else "Search")
        self.coverage.setText(_coverage(result) if self.result else CHECKING)
        is_empty = self.result and not self.grid.contents
        self.body.show_notice(self._why_empty(result) if is_empty else None)

    def _why_empty(self, result: SearchResult) -> Notice:
        if result.too_plain:
            return TOO_PLAIN
        if self.filter != Filter():
            text = "Nothing was found in that folder or at those dates."
            return Notice("funnel", "Nothing here", text, "Clear Filters", self._clear_filters)
        if result.total and not result.indexed:
            text = "The scan has not studied any photos yet. Results appear here once it has."
            return Notice("hourglass", "Not ready to search", text)
        return Notice("magnifying-glass", "Not in your other photos", SCOPE)


def _coverage(result: SearchResult) -> str:
    total = wording.count(result.total, "photo")
    if result.indexed < result.total:
        return f"{result.indexed:,} of {total} can be searched so far."
    return f"Searched {total}."
