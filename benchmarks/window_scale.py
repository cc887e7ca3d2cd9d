"""How soon the window shows a large library, and the longest that it then stalls.

    python -m benchmarks.window_scale [--files N | --library DIR | --scan FOLDER]

--scan adds a folder to an empty library, and scrolls All Photos until the scan is over.
Without a library or folder it builds one with `catalogs.py`.
"""

import argparse
import itertools
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from benchmarks import catalogs
from benchmarks.window_search import run_until
from photoclust.gui.assembly import open_window
from photoclust.gui.pages.arranging import Order
from photoclust.gui.pages.duplicates import DuplicatesPage
from photoclust.gui.scanning import ScanState
from photoclust.gui.smoothness import smooth_interpreter
from photoclust.gui.window import MainWindow
from photoclust.library.api import Library
from photoclust.runtime.tasks import Activity

PHASE_SECONDS = 4
SCROLL_PIXELS = 60  # at each step
FRAME_MS = 16
NOTICEABLE_SECONDS = 0.05


def longest_stall(
    step: Callable[[], object],
    finished: Callable[[], object],
    clock: Callable[[], float] = time.perf_counter,
) -> float:
    """The longest gap between turns of the event loop, at each of which `step` is called."""
    turns = [clock()]

    def turn() -> bool:
        step()
        turns.append(clock())
        return turns[-1] - turns[0] > PHASE_SECONDS and bool(finished())

    run_until(turn)
    return max(later - earlier for earlier, later in itertools.pairwise(turns))


def scroll(window: MainWindow) -> None:
    bar = window.page.grid.verticalScrollBar()
    bar.setValue((bar.value() + SCROLL_PIXELS) % (bar.maximum() + 1))


def measure_scan(library: Library, folder: Path) -> None:
    window = open_window(library)
    catalog, scanner = window.workspace.catalog, window.workspace.scanner
    window.resize(1280, 720)
    run_until(lambda: catalog.skipped.loaded and scanner.state == ScanState.IDLE)
    stages, gaps = [Activity.LOOKING], defaultdict(list)
    scanner.progressed.connect(lambda progress: stages.append(progress.stage))
    last = time.perf_counter()

    def turn() -> bool:
        nonlocal last
        previous, last = last, time.perf_counter()
        gaps[stages[-1]].append(last - previous)
        return scanner.state != ScanState.RUNNING and catalog.settled

    # At a screen's pace: painting without a break would take the processor from the scan.
    wheel = QTimer(interval=FRAME_MS)
    wheel.timeout.connect(lambda: window.page is window.sidebar.pages[0] and scroll(window))
    wheel.start()
    scanner.add_folders([str(folder.absolute())])
    run_until(turn)
    wheel.stop()
    print(scanner.problem or f"{len(catalog.photos.value.items)} photos")
    print(f"{'stage':24}{'seconds':>8}{'longest stall':>16}{'over 50 ms':>12}")
    for stage, own in gaps.items():
        noticeable = sum(gap > NOTICEABLE_SECONDS for gap in own)
        print(f"{stage:24}{sum(own):8.1f}{max(own) * 1000:13.0f} ms{noticeable:12}")
    window.close()
    window.workspace.close()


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

    def report(what: str) -> None:
        stall = longest_stall(partial(scroll, window), lambda: window.page.settled)
        print(f"longest stall {what}: {stall * 1000:.0f} ms")

    report("scrolling")
    catalog.refresh()
    report("scrolling during a reload")
    photos.order_chip.choose(Order.NAME, Order.NAME)
    report("scrolling during a sort by name")
    photos.order_chip.reset()
    window.go_to(window.find_page(DuplicatesPage))
    report("scrolling duplicates")
    window.close()
    window.workspace.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    catalogs.add_options(parser)
    parser.add_argument("--library", type=Path, help="a real library, already scanned")
    parser.add_argument("--scan", type=Path, metavar="FOLDER", help="a real folder, to scan")
    options = parser.parse_args()
    QApplication([])
    if options.scan:
        with (
            tempfile.TemporaryDirectory() as scratch,
            Library(scratch) as library,
            smooth_interpreter(),
        ):
            measure_scan(library, options.scan)
    elif options.library:
        with Library(options.library) as library, smooth_interpreter():
            measure(library)
    else:
        with (
            catalogs.home_for(options) as home,
            catalogs.Unscanned(home / "library") as library,
            smooth_interpreter(),
        ):
            measure(library)


if __name__ == "__main__":
    main()
