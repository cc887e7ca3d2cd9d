"""CPU time of planning a gather at two sizes, and the window's longest stall meanwhile.

The libraries are those of `catalogs.py`.
"""

import argparse
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from benchmarks import catalogs
from benchmarks.timing import cpu_seconds
from benchmarks.window_scale import SCROLL_PIXELS, longest_stall
from benchmarks.window_search import run_until
from photoclust.gui.assembly import open_window
from photoclust.gui.gathering.dialog import GatherDialog
from photoclust.gui.smoothness import smooth_interpreter
from photoclust.library.api import Library
from tests import samples

CARD = 200


def fill(home: Path, count: int) -> None:
    catalogs.build(home, count)
    for seed in range(CARD):
        samples.save(samples.painting(seed, (64, 48)), home / "card" / f"{seed}.jpg")


def time_plans(library: Library, home: Path) -> dict[str, float]:
    plan = library.gathering.plan
    return {
        "an unchanged rescan": cpu_seconds(lambda: library.scan(quick=True)),
        "planning a gather": cpu_seconds(lambda: plan(home / "tidy", move=True)),
        f"planning an import of {CARD}": cpu_seconds(lambda: plan(home / "tidy", home / "card")),
    }


def measure_window(library: Library, home: Path) -> None:
    window = open_window(library)
    window.workspace.scanner.cancel()  # the made-up photos have nothing to index
    run_until(lambda: window.workspace.catalog.photos.loaded and window.workspace.catalog.settled)
    dialog = GatherDialog(window.workspace, importing=False)
    dialog.show()
    bar = dialog.listing.brought.verticalScrollBar()

    def scroll() -> None:
        bar.setValue((bar.value() + SCROLL_PIXELS) % (bar.maximum() + 1))

    for what, change in (
        ("arrives", lambda: dialog.form.destination.set_folder(str(home / "tidy"))),
        ("is replaced", dialog.form.moving.click),
    ):
        change()
        stall = longest_stall(scroll, lambda: dialog.settled, time.process_time)
        assert dialog.plan
        print(f"longest stall while the plan {what}: {stall * 1000:.0f} ms of CPU time")
    window.close()
    window.workspace.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--window", action="store_true", help="also measure the stalls")
    options, times = parser.parse_args(), []
    for count in options.items // 10, options.items:
        with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "library")) as library:
            fill(home := Path(scratch).resolve(), count)
            times.append(time_plans(library, home))
            if options.window and count == options.items:
                QApplication([])
                with smooth_interpreter():
                    measure_window(library, home)
    for what, seconds in times[1].items():
        print(f"{what}: {seconds:.1f} s, {seconds / times[0][what]:.1f} times that of a tenth")


if __name__ == "__main__":
    main()
