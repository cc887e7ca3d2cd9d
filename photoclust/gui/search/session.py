"""Searching from the viewer: ties the box, the results, the comparison and the history."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from photoclust.errors import PhotoclustError
from photoclust.gui.filters import Filter
from photoclust.gui.jobs import Latest
from photoclust.gui.scanning import ScanState
from photoclust.gui.search.comparison import Comparison
from photoclust.gui.search.history import History, Query
from photoclust.gui.search.results import Results
from photoclust.gui.search.rubber_band import RubberBand
from photoclust.gui.viewer.page import Viewer
from photoclust.gui.viewer.pictures import Viewable
from photoclust.model import Box, Hit, Lack, Mark, Photo, SearchResult
from photoclust.runtime.tasks import Task

TOP = 200
PREPARE_DELAY_MS = 250  # not for photos that are only flicked past
REPEAT_MS = 5000  # while a scan is adding to what can be searched
DRAW_HINT = "Drag a box around anything to find it in your other photos"
PAN_HINT = "Drag a box to search  ·  Hold Space and drag to move around"


class Session(QObject):
    changed = Signal()  # the history has

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self._viewer, self._workspace = viewer, viewer.workspace
        self.history = History()
        self.results = Results(self._workspace)
        self.comparison = Comparison(viewer)
        self.band, self.hit_band = RubberBand(viewer.view), RubberBand(self.comparison.view)
        self._searching = Latest(self._workspace.jobs)
        self._preparing = Latest(self._workspace.jobs)
        self._prepare_timer = QTimer(self, singleShot=True, interval=PREPARE_DELAY_MS)
        self._repeat_timer = QTimer(self, singleShot=True, interval=REPEAT_MS)
        viewer.panes.addWidget(self.results)
        self.results.clear()
        self._connect()

    def search(self, viewable: Viewable, box: Box | None = None) -> None:
        self.history.add(Query(viewable, box))
        self._present()

    def move(self, by: int) -> None:
        if self.history.can_move(by):
            self.history.move(by)
            self._present()

    def end(self) -> None:
        self.history.leave()
        self._searching.cancel()
        self.band.set_box(None)
        self._compare(None)
        self.results.clear()
        if self._viewer.isVisible():
            self._viewer.view.setFocus()
        self.changed.emit()

    def is_listed(self, photo: Photo) -> bool:
        return self.results.grid.contents.find(photo) is not None

    def mark(self, photos: list[Photo], right: bool) -> None:
        """Refine the search. The same mark again takes it back."""
        contents = self.results.grid.contents
        hits = [hit for hit in contents.details if hit.photo in photos]
        if not (query := self.history.current) or not hits:
            return
        again = all(query.marks.get(hit.photo.id, (hit, None))[1] is right for hit in hits)
        for hit in hits:
            query.marks[hit.photo.id] = hit, right
            if again:
                del query.marks[hit.photo.id]
        if not right and not again:  # on to the next, so that a run of wrong ones is quick
            later = contents.photos[(contents.find(hits[-1].photo) or 0) + 1 :]
            query.opened = next((photo for photo in later if photo.id not in query.marks), None)
        self._run(keep_place=True)

    def draw_box(self) -> None:
        (self.hit_band if self.comparison.view.hasFocus() else self.band).draw_in_middle()

    def set_panning(self, panning: bool) -> None:
        self.band.panning = self.hit_band.panning = panning
        self._hint()

    def _connect(self) -> None:
        viewer, grid = self._viewer, self.results.grid
        self.band.drawn.connect(self._drawn)
        self.band.adjusted.connect(self._adjusted)
        self.hit_band.drawn.connect(self._drawn_on_hit)
        self.results.close_requested.connect(self.end)
        self.results.retry_requested.connect(self._run)
        self.results.filter_changed.connect(self._run)
        for signal in grid.picked, grid.activated:
            signal.connect(lambda index: self._compare(grid.contents.details[index]))
        self._prepare_timer.timeout.connect(self._prepare)
        self._workspace.scanner.finished.connect(self._search_again_if_partial)
        self._repeat_timer.timeout.connect(self._search_again_if_partial)
        self.comparison.close_requested.connect(lambda: self._compare(None))
        viewer.stepped.connect(self._stepped)
        viewer.left.connect(self._reset)
        viewer.view.moved.connect(self._hint)
        viewer.dismissals.append(self._dismiss)
        self.changed.connect(self._hint)

    def _drawn(self, box: Box) -> None:
        if viewable := self._viewer.view.viewable:
            self.search(viewable, box)

    def _drawn_on_hit(self, box: Box) -> None:
        if viewable := self.comparison.view.viewable:
            self.search(viewable, box)

    def _adjusted(self, box: Box) -> None:
        if query := self.history.current:
            query.box = box
            self._run()

    def _present(self) -> None:
        query = self.history.current
        assert query
        self.comparison.show_hit(None)
        self.hit_band.set_box(None)
        self._viewer.show_subject(query.viewable)
        self.band.set_box(query.box)
        self._run()
        self.changed.emit()

    def _run(self, *, keep_place: bool = False) -> None:
        if query := self.history.current:
            self._prepare_timer.stop()
            self.results.begin(query.marks.values())
            marks = [Mark(hit.photo, right, hit.quad) for hit, right in query.marks.values()]
            show = partial(self.results.show_so_far, keep_place=keep_place)
            work = partial(self._find, query.viewable, query.box, marks, self.results.filter, show)
            self._searching.start(work, partial(self._found, query, keep_place), self._failed)

    def _find(
        self,
        viewable: Viewable,
        box: Box | None,
        marks: list[Mark],
        wanted: Filter,
        show: Callable[[SearchResult], None],
        task: Task,
    ) -> SearchResult:
        own = viewable.source if isinstance(viewable.source, str) else None

        def others(result: SearchResult) -> SearchResult:
            return replace(result, hits=[hit for hit in result.hits if hit.photo.path != own])

        def firmed(result: SearchResult) -> None:
            self._searching.post(task, partial(show, others(result)))

        photos = self._workspace.catalog.photos.value.items
        among = None if wanted == Filter() else list(filter(wanted.accepts, photos))
        search = partial(self._workspace.library.search, top=TOP, marks=marks, among=among)
        return others(search(viewable.source, box, task=task, on_results=firmed))

    def _found(self, query: Query, keep_place: bool, result: SearchResult) -> None:
        self.results.finish(result, keep_place=keep_place)
        if self._workspace.scanner.state in (ScanState.RUNNING, ScanState.PAUSED):
            self._repeat_timer.start()
        grid = self.results.grid
        index = grid.contents.find(query.opened) if query.opened else None
        if index is not None and (not grid.picks.selected[index] or self.comparison.hit is None):
            grid.picks.select(index)
        if index is not None or self.comparison.hit or not grid.picks.selected.any():
            self._compare(None if index is None else grid.contents.details[index])
        if index is not None:
            grid.publish()

    def _failed(self, error: BaseException) -> None:
        query, known = self.history.current, isinstance(error, PhotoclustError)
        if known and query and query.viewable.photo and query.viewable.photo.offline:
            self.results.fail("Connect this photo’s drive to search from it.")
        else:
            self.results.fail(str(error) if known else "Something went wrong.")

    def _compare(self, hit: Hit | None) -> None:
        if query := self.history.current:
            query.opened = hit.photo if hit else None
        if not hit:
            self.results.grid.picks.clear()
            self.results.grid.viewport().update()
            if self._viewer.isVisible():
                self._viewer.enter()
        self.comparison.show_hit(hit)

    def _dismiss(self) -> bool:
        dragged = [band for band in (self.band, self.hit_band) if band.dragging]
        if dragged:
            dragged[0].abandon_drag()
        elif self.comparison.hit:
            self._compare(None)
        elif self.history.current:
            self.end()
        else:
            return False
        return True

    def _stepped(self) -> None:
        self.end()
        self._prepare_timer.start()

    def _reset(self) -> None:
        self.history = History()
        self._prepare_timer.stop()
        self.end()

    def _prepare(self) -> None:
        viewable, library = self._viewer.view.viewable, self._workspace.library
        if viewable and (photo := viewable.photo) and not photo.offline:
            # Whatever stops this is said by the search, if there is one.
            self._preparing.start(
                lambda task: library.prepare_search(photo.path), lambda _: None, lambda _: None
            )

    def _search_again_if_partial(self) -> None:
        result = self.results.result
        if result and (result.indexed < result.total or result.lacks is Lack.SCAN):
            self._run(keep_place=True)

    def _hint(self) -> None:
        view = self._viewer.view
        hint = "" if self.history.current else DRAW_HINT if view.fitted else PAN_HINT
        view.hint = "" if self.band.panning else hint
        view.update()
