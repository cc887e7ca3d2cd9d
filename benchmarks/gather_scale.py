"""CPU time of planning a gather at two sizes, and the window's longest stall meanwhile.

The files are real but tiny, and the catalog is filled without decoding them. One in five has an
identical file elsewhere, one in ten a sidecar, and names repeat as a camera's do.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from benchmarks.window_scale import SCROLL_PIXELS, longest_stall
from benchmarks.window_search import run_until
from photoclust.files import walking
from photoclust.files.content import digest_of
from photoclust.files.reading import read_content
from photoclust.gui.assembly import open_window
from photoclust.gui.gathering.dialog import GatherDialog
from photoclust.gui.smoothness import smooth_interpreter
from photoclust.library.api import Library
from photoclust.library.inventory.survey import row_for
from photoclust.store import catalog_updates
from photoclust.store.database import Store
from tests import samples

FILES_A_FOLDER, CARD = 500, 200


def fill(library: Library, home: Path, count: int) -> None:
    picture = samples.painting(0, (16, 12))
    reading = read_content(samples.save(picture, home / "one.jpg").read_bytes())
    (photos := home / "photos").mkdir()
    for number in range(count):
        folder = photos / str(number // FILES_A_FOLDER)
        folder.mkdir(exist_ok=True)
        (folder / f"IMG_{number % 9999}.jpg").write_text(str(number % (count * 5 // 6)))
        if number % 10 == 0:
            (folder / f"IMG_{number % 9999}.aae").write_text(str(number % (count * 5 // 6)))
    rng, changes = np.random.default_rng(0), catalog_updates.CatalogUpdate()
    listing = walking.walk([os.fsencode(photos)], os.fsencode(library.path), lambda files: None)
    for path, entry in listing.files.items():
        if path.endswith(b".jpg"):
            data = Path(os.fsdecode(path)).read_bytes()
            number, digest = int(data) + 1, digest_of(data)
            taken = f"{2005 + number % 20}-{1 + number // 20 % 12:02}-01T12:00:00"
            tiny = rng.integers(0, 256, (4, 4, 3), np.uint8).repeat(4, 0).repeat(4, 1).tobytes()
            facts = replace(reading.facts, taken=taken)
            changes.readings[digest] = replace(reading, picture=number, facts=facts, tiny=tiny)
            changes.files.append(row_for(entry, None, digest, number))
    catalog_updates.save(Store(library.path), changes)
    library.scan([photos], quick=True)
    for seed in range(CARD):
        samples.save(samples.painting(seed, (64, 48)), home / "card" / f"{seed}.jpg")


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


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
            fill(library, home := Path(scratch).resolve(), count)
            times.append(time_plans(library, home))
            if options.window and count == options.items:
                QApplication([])
                with smooth_interpreter():
                    measure_window(library, home)
    for what, seconds in times[1].items():
        print(f"{what}: {seconds:.1f} s, {seconds / times[0][what]:.1f} times that of a tenth")


if __name__ == "__main__":
    main()
