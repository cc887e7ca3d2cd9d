"""Time from a verdict's key in the real window until both photos of the next pair are painted.

    python -m benchmarks.review_keys FOLDER [--library DIR] [--look SECONDS] [--mode MODE]

FOLDER must be large enough to give suggestions. Every verdict is taken back.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.window_search import run_until
from photoclust.gui.assembly import open_window
from photoclust.gui.review.blend import Mode
from photoclust.gui.review.page import ReviewPage
from photoclust.gui.smoothness import smooth_interpreter
from photoclust.library.api import Library

ANSWERS = 40


def answer_once(page: ReviewPage, key: Qt.Key, look: float) -> float:
    ready = time.perf_counter() + look
    run_until(lambda: time.perf_counter() >= ready)
    pressed = time.perf_counter()
    QTest.keyClick(page, key)
    if not (page.pair and page.pair_view.pictured):
        run_until(lambda: page.pair_view.pictured or not page.questions.left)
    page.repaint()
    return time.perf_counter() - pressed


def measure(library: Library, mode: Mode, look: float) -> np.ndarray:
    window = open_window(library)
    window.resize(1280, 720)
    page = window.find_page(ReviewPage)
    run_until(lambda: page.questions.fresh)
    window.go_to(page)
    page.set_mode(mode)
    run_until(lambda: not page.pair_view.aligning.busy)
    seconds = []
    while page.questions.left > 1 and len(seconds) < ANSWERS:
        seconds.append(answer_once(page, Qt.Key.Key_N if len(seconds) % 2 else Qt.Key.Key_Y, look))
    for _ in seconds:
        page.editor.undo()
    run_until(lambda: page.questions.fresh)
    window.close()
    window.workspace.close()
    return np.array(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--library", type=Path)
    parser.add_argument("--look", type=float, default=0.5, help="seconds before each answer")
    parser.add_argument("--mode", type=Mode, choices=list(Mode), default=Mode.PAIR)
    args = parser.parse_args()
    _app = QApplication([])
    smooth_interpreter()
    with tempfile.TemporaryDirectory() as scratch, Library(args.library or scratch) as library:
        library.scan([args.folder])
        ms = 1000 * measure(library, args.mode, args.look)
    if not len(ms):
        raise SystemExit("That folder gives too few suggestions.")
    print(
        f"{len(ms)} answers, key to picture: median {np.median(ms):.0f} ms, "
        f"95% within {np.percentile(ms, 95):.0f} ms, longest {ms.max():.0f} ms"
    )


if __name__ == "__main__":
    main()
