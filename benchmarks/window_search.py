"""Time from releasing a box in the real window until its first results are painted.

    python -m benchmarks.window_search [FOLDER] [--library DIR]

Without a folder it generates photos, in pairs that show one picture from two standpoints.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from photoclust.gui.assembly import open_window
from photoclust.gui.scanning import ScanState
from photoclust.gui.search.session import Session
from photoclust.gui.smoothness import smooth_interpreter
from photoclust.gui.window import MainWindow
from photoclust.library.api import Library
from tests import samples

GENERATED_SIZE = 2048, 1536
LOOK_SECONDS = 1.0  # between opening a photo and releasing the box; a person takes longer
BOX_SIDES = 0.2, 0.5  # of the photo's


def run_until(condition: Callable[[], object]) -> None:
    loop, timer = QEventLoop(), QTimer(interval=2)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()


def generate(folder: Path, count: int) -> None:
    for seed in range(count // 2):
        picture = samples.painting(seed, GENERATED_SIZE)
        samples.save(picture, folder / f"{seed}a.jpg")
        samples.save(samples.other_view(picture, seed)[0], folder / f"{seed}b.jpg")


def search_once(window: MainWindow, rng: np.random.Generator) -> tuple[float, float, bool]:
    """Seconds taken by the clock and by the processor, and whether there was a verified hit."""
    session, view = window.findChild(Session), window.viewer.view
    contents, released = window.page.grid.contents, time.perf_counter() + LOOK_SECONDS
    window.workspace.view_requested.emit(contents, int(rng.integers(len(contents))))
    run_until(lambda: time.perf_counter() >= released)
    sides = rng.uniform(*BOX_SIDES, 2)
    first = rng.uniform(0, 1 - sides)
    start, end = (
        view.to_view().map(QPointF(*(corner * view.picture.size))).toPoint()
        for corner in (first, first + sides)
    )
    QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(view, end)
    released, spent = time.perf_counter(), time.process_time()
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=end)
    run_until(lambda: session.results.title.text() != "Searching…")
    session.results.repaint()
    run_until(lambda: not window.workspace.thumbnails.busy)
    session.results.repaint()
    seconds, spent = time.perf_counter() - released, time.process_time() - spent
    run_until(lambda: session.results.result or session.results.body.notice)
    found = any(hit.verified for hit in session.results.grid.contents.details)
    window.uncover()
    return seconds, spent, found


def measure(library: Library, searches: int) -> None:
    window = open_window(library)
    workspace, rng = window.workspace, np.random.default_rng(0)
    window.resize(1280, 720)
    run_until(lambda: workspace.catalog.photos.value.items)
    window.go_to(window.sidebar.pages[0])
    run_until(lambda: workspace.catalog.settled and workspace.scanner.state == ScanState.IDLE)
    run_until(lambda: window.page.settled)
    seconds, _, found = zip(*(search_once(window, rng) for _ in range(searches)), strict=True)
    print(f"{len(workspace.catalog.photos.value.items)} photos, {searches} boxes")
    print(f"boxes with a verified hit  {sum(found)}")
    print(f"first                      {seconds[0]:.3f} s")
    print(f"median                     {np.median(seconds):.3f} s")
    print(f"90th percentile            {np.percentile(seconds, 90):.3f} s")
    window.close()
    workspace.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--library", type=Path, help="keep the scan here for the next run")
    parser.add_argument("--photos", type=int, default=2000, help="how many to generate")
    parser.add_argument("--searches", type=int, default=40)
    options = parser.parse_args()
    QApplication([])
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch, "photos")
        if not options.folder:
            generate(folder, options.photos)
        with Library(options.library or Path(scratch, "library")) as library:
            library.scan([folder])
            with smooth_interpreter():
                measure(library, options.searches)


if __name__ == "__main__":
    main()
