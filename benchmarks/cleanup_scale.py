"""The main thread's longest stall on the Clean Up page, with a synthetic plan."""

import argparse
import tempfile
from functools import cached_property
from itertools import cycle

from PySide6.QtWidgets import QApplication

from benchmarks.window_scale import SCROLL_PIXELS, SyntheticLibrary, _photo, longest_stall
from benchmarks.window_search import run_until
from photoclust.gui.assembly import open_window
from photoclust.gui.cleanup.page import CleanupPage
from photoclust.gui.smoothness import smooth_interpreter
from photoclust.library.cleanup.api import Cleanup
from photoclust.library.cleanup.plans import Plan, Removal

TURNS_A_STEP = 25  # of the event loop, between two things that the user does


class SyntheticCleanup(Cleanup):
    count = 0

    def plan(self, *, other_volumes: bool = False) -> Plan:
        pairs = ((_photo(2 * n + 1), _photo(2 * n)) for n in range(self.count))
        return Plan(tuple(Removal(*pair, "The same pixels.", b"", b"") for pair in pairs))


class CleanableLibrary(SyntheticLibrary):
    @cached_property
    def cleanup(self) -> SyntheticCleanup:
        return SyntheticCleanup(self._store, self._recovery, self.rebuild)


def measure(library: CleanableLibrary) -> None:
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
    parser.add_argument("--removals", type=int, default=50_000)
    SyntheticCleanup.count = parser.parse_args().removals
    QApplication([])
    with (
        tempfile.TemporaryDirectory() as scratch,
        smooth_interpreter(),
        CleanableLibrary(scratch, 100) as library,
    ):
        measure(library)


if __name__ == "__main__":
    main()
