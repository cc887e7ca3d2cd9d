"""How soon the window shows a large library, and the longest that it then stalls.

    python -m benchmarks.window_scale [--photos N | --library DIR]

Without --library the photos are synthetic records with one preview between them, so the figures
are the window's own share, without the database's.
"""

import argparse
import io
import itertools
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QApplication

from benchmarks.window_search import run_until
from photoclust.gui.assembly import open_window
from photoclust.gui.pages.arranging import Order
from photoclust.gui.pages.groups import DuplicatesPage
from photoclust.gui.smoothness import smooth_interpreter
from photoclust.library.api import Library
from photoclust.library.results import Group, Member
from photoclust.store.records import Folder, Photo
from tests import samples

PHASE_SECONDS = 4
SCROLL_PIXELS = 60  # at each turn of the event loop


class SyntheticLibrary(Library):
    """Grows at every look, as during a scan. A tenth of its photos are in pairs of copies."""

    def __init__(self, path: str, count: int) -> None:
        super().__init__(path)
        self._count, preview = count, io.BytesIO()
        samples.photo("coffee").save(preview, "JPEG")
        self._preview = preview.getvalue()

    def folders(self) -> list[Folder]:
        return [Folder("/photos", self._count, False)]

    def photos(self) -> list[Photo]:
        self._count += 1
        return [_photo(number) for number in range(self._count)]

    def groups(self, kind: str) -> list[Group]:
        return [
            Group(
                n, (Member(_photo(n), "keeper", "Best"), Member(_photo(n + 1), "copy", "Copy")), n
            )
            for n in range(0, self._count // 10, 2)
        ]

    def preview(self, photo: Photo) -> bytes:
        return self._preview


def _photo(n: int) -> Photo:
    path, taken = (
        f"/photos/{n % 997}/IMG_{n}.jpg",
        f"{2000 + n % 25}-0{1 + n % 9}-1{n % 7}T12:00:00",
    )
    return Photo(n, n, path, 4_000_000, 1e9, 6000, 4000, "JPEG", taken, None, False, False)


def longest_stall(step: Callable[[], object], finished: Callable[[], object]) -> float:
    """The longest gap between turns of the event loop, at each of which `step` is called."""
    turns = [time.perf_counter()]

    def turn() -> bool:
        step()
        turns.append(time.perf_counter())
        return turns[-1] - turns[0] > PHASE_SECONDS and bool(finished())

    run_until(turn)
    return max(later - earlier for earlier, later in itertools.pairwise(turns))


def measure(library: Library) -> None:
    started = time.perf_counter()
    window = open_window(library)
    catalog, photos = window.workspace.catalog, window.sidebar.pages[0]
    window.resize(1280, 720)
    run_until(lambda: catalog.folders.value)
    window.go_to(photos)
    run_until(lambda: photos.grid.contents)
    photos.grid.repaint()
    seconds = time.perf_counter() - started
    print(f"opening the window to a grid of {len(photos.grid.contents)} photos: {seconds:.2f} s")

    def scroll() -> None:
        bar = window.page.grid.verticalScrollBar()
        bar.setValue((bar.value() + SCROLL_PIXELS) % (bar.maximum() + 1))

    def report(what: str, step: Callable[[], object]) -> None:
        stall = longest_stall(step, lambda: window.page.settled)
        print(f"longest stall {what}: {stall * 1000:.0f} ms")

    report("scrolling", scroll)
    catalog.refresh()
    report("scrolling during a reload", scroll)
    photos.order_chip.choose(Order.NAME, Order.NAME)
    report("scrolling during a sort by name", scroll)
    photos.order_chip.reset()
    window.go_to(window.find_page(DuplicatesPage))
    report("scrolling duplicates", scroll)
    window.close()
    window.workspace.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--photos", type=int, default=100_000)
    parser.add_argument("--library", type=Path, help="a real library, already scanned")
    options = parser.parse_args()
    QApplication([])
    with tempfile.TemporaryDirectory() as scratch, smooth_interpreter():
        real = options.library
        with Library(real) if real else SyntheticLibrary(scratch, options.photos) as library:
            measure(library)


if __name__ == "__main__":
    main()
