"""The main thread's longest stall on the Clean Up page, in a library of `catalogs.py`."""

import argparse
from itertools import cycle

from PySide6.QtWidgets import QApplication

from benchmarks import catalogs
from benchmarks.catalogs import Unscanned
from benchmarks.window_scale import SCROLL_PIXELS, longest_stall
from benchmarks.window_search import run_until
from photoclust.gui.assembly import open_window
from photoclust.gui.cleanup.page import CleanupPage
from photoclust.gui.smoothness import smooth_interpreter

TURNS_A_STEP = 25  # of the event loop, between two things that the user does


def measure(library: Unscanned) -> None:
    window = open_window(library)
    window.resize(1280, 720)
    run_until(lambda: window.workspace.catalog.folders.value and window.workspace.catalog.settled)
    page = window.find_page(CleanupPage)
    window.go_to(page)
    page.lists.remove_tab.click()
    bar = page.table.verticalScrollBar()

    def report(what: str, *deeds: object) -> None:
        turns = cycle(each for deed in deeds or [None] for each in [deed, *[None] * TURNS_A_STEP])
        clock = iter(range(40 * TURNS_A_STEP))

        def step() -> None:
            bar.setValue((bar.value() + SCROLL_PIXELS) % (bar.maximum() + 1))
            if next(clock, None) is not None and callable(deed := next(turns)):
                deed()

        print(f"longest stall {what}: {longest_stall(step, lambda: page.settled) * 1000:.0f} ms")

    report("while the plan arrives")
    report("scrolling")
    report("ticking and unticking all", page.none_button.click, page.all_button.click)
    report("filtering", lambda: page.lists.name_field.setText("IMG_1"), page.lists.name_field.clear)
    page.reload()
    report("while the plan is replaced")
    window.close()
    window.workspace.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    catalogs.add_options(parser)
    options = parser.parse_args()
    QApplication([])
    with (
        catalogs.home_for(options) as home,
        smooth_interpreter(),
        Unscanned(home / "library") as library,
    ):
        measure(library)


if __name__ == "__main__":
    main()
