"""How soon the real application answers in a large library, from the start of its process on.

    python -m benchmarks.large_window DIR [--catalog-only] [--steps STEP...]

DIR is from `benchmarks.synthetic`, or with --catalog-only from `benchmarks.catalogs`, and is then
never scanned or searched by box. Each time ends when the page has been painted. The keepers and
roles that it chooses are taken back.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

STARTED = "PHOTOCLUST_BENCHMARK_STARTED"
CHOICES, BOXES = 3, 5


def watch(options: argparse.Namespace) -> None:
    """In the application's process. Nothing is imported early that it would not import."""
    from PySide6.QtCore import QTimer

    from photoclust.gui import app
    from photoclust.model import ScanReport

    open_window = app.open_window
    if options.catalog_only:
        app.Library.scan = lambda *folders, **named: ScanReport(0, 0, 0, 0, 0, [])

    def open_and_watch(*arguments: object) -> object:
        window = open_window(*arguments)
        grid = window.sidebar.pages[0].grid

        def look() -> None:
            if grid.contents and grid.isVisible() and not window.workspace.thumbnails.busy:
                timer.stop()
                grid.repaint()
                report(f"Start to a grid of {len(grid.contents):,}", [_since_start()])
                try:
                    Session(window).run(options)
                finally:
                    app.QApplication.quit()

        timer = QTimer(window, interval=5)
        timer.timeout.connect(look)
        timer.start()
        return window

    app.open_window = open_and_watch


def _since_start() -> tuple[float, float]:
    return time.time() - float(os.environ[STARTED]), time.process_time()


def report(what: str, times: list[tuple[float, float]]) -> None:
    clock, processor = map(statistics.median, zip(*times, strict=True))
    print(f"{what:44}{clock:7.2f} s{processor:7.2f} s of CPU", flush=True)


class Session:
    def __init__(self, window) -> None:
        from benchmarks.window_search import run_until

        self._window, self._workspace, self._until = window, window.workspace, run_until

    def run(self, options: argparse.Namespace) -> None:
        self._until(lambda: self._workspace.catalog.settled)
        report("… to all groups and albums", [_since_start()])
        self._rest()
        for step in options.steps:
            getattr(self, step)()

    def words(self) -> None:
        page = self._go_to(self._window.sidebar.pages[0])
        for text in "july 2014", "dejeuner":
            times = self._time(partial(page.name_field.setText, text), page)
            report(f"Finding “{text}”: {len(page.grid.contents):,}", [times])
        page.name_field.clear()

    def best(self) -> None:
        from photoclust.gui.cleanup.keepers import BestButton
        from photoclust.gui.pages.duplicates import DuplicatesPage

        page = self._go_to(self._window.find_page(DuplicatesPage))
        button, times = page.findChild(BestButton), []
        photos = [group.members[-1].photo for group in page.grid.contents.groups[:CHOICES]]
        for button._photo in photos:
            times.append(self._time(button.clicked.emit, page))
            assert page.grid.contents.member(page.grid.contents.find(button._photo)).chosen
            self._rest()
        report(f"Make Best, among {len(page.grid.contents.groups):,} groups", times)
        for photo in photos:
            self._workspace.library.cleanup.choose_keeper(photo, chosen=False)

    def role(self) -> None:
        from photoclust.gui.cleanup.roles import set_role
        from photoclust.gui.pages.duplicates import DuplicatesPage

        page = self._go_to(self._window.find_page(DuplicatesPage))
        tree = self._workspace.catalog.tree.value
        backup = next(root for root in tree.roots if root.endswith("Backup"))
        for folder in tree.children[tree.children[backup][0]][0], backup:
            times = []
            for role in "preferred", "normal":
                times.append(self._time(partial(set_role, self._workspace, [folder], role), page))
                self._rest()
            report(f"A role for a folder of {tree.counts[folder]:,}", times)

    def plan(self) -> None:
        from photoclust.gui.cleanup.page import CleanupPage

        page, before = self._window.find_page(CleanupPage), _since_start()
        self._window.go_to(page)
        self._until(lambda: page.settled)
        page.repaint()
        report(f"Clean Up, with {len(page.ticks.sheet.rows):,} files", [_since(before)])

    def boxes(self) -> None:
        import numpy as np

        from benchmarks.window_search import search_once

        page, rng = self._go_to(self._window.sidebar.pages[0]), np.random.default_rng(0)
        self._time(partial(page.name_field.setText, "real"), page)
        boxes = [search_once(self._window, rng) for _ in range(BOXES)]
        report("A box to its first results, the first time", [boxes[0][:2]])
        found = sum(box[2] for box in boxes)
        report(f"… and the median; {found} of {BOXES} verified", [box[:2] for box in boxes])
        page.name_field.clear()

    def _go_to(self, page):
        self._window.go_to(page)
        self._rest()
        return page

    def _rest(self) -> None:
        from photoclust.gui.scanning import ScanState

        workspace, window = self._workspace, self._window
        self._until(
            lambda: (
                workspace.scanner.state == ScanState.IDLE
                and workspace.catalog.settled
                and window.page.settled
            )
        )

    def _time(self, act: Callable[[], object], page) -> tuple[float, float]:
        old, before = page.grid.contents, _since_start()
        act()
        self._until(lambda: page.grid.contents is not old)
        page.grid.repaint()
        return _since(before)


def _since(before: tuple[float, float]) -> tuple[float, float]:
    clock, processor = _since_start()
    return clock - before[0], processor - before[1]


def main() -> None:
    steps = ["words", "best", "role", "plan", "boxes"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("home", type=Path, metavar="DIR")
    parser.add_argument("--catalog-only", action="store_true")
    parser.add_argument("--steps", nargs="*", choices=steps)
    options = parser.parse_args()
    if options.steps is None:
        options.steps = steps[:-1] if options.catalog_only else steps
    if STARTED not in os.environ:
        # Or it would open on the page where the last run left it.
        (options.home / "library" / "window.ini").unlink(missing_ok=True)
        command = [sys.executable, "-m", __spec__.name, *sys.argv[1:]]
        variables = {STARTED: str(time.time()), "OPENBLAS_NUM_THREADS": "1"}
        sys.exit(subprocess.run(command, env=os.environ | variables, check=False).returncode)
    from photoclust.__main__ import main as photoclust

    watch(options)
    sys.argv[1:] = "--library", str(options.home / "library")
    photoclust()


if __name__ == "__main__":
    main()
