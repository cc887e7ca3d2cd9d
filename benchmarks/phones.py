"""How soon the window's grid holds a phone's folder, and what its HEIC files cost.

    python -m benchmarks.phones FOLDER [--items N] [--real FOLDER] [--whole]

FOLDER is made if it is not there, and takes about 3 GB. It is synthetic: a few files of each kind,
repeated with other bytes at their ends, so that each must be decoded. --real takes the HEIC and
JPEG files from a folder of your own. --whole waits until every file is read.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtWidgets import QApplication

from benchmarks.timing import seconds
from benchmarks.window_search import run_until
from photoclust.files.opening import open_photo
from photoclust.files.reading import read_content
from photoclust.gui.assembly import open_window
from photoclust.gui.grid.view import PhotoGrid
from photoclust.gui.smoothness import smooth_interpreter
from photoclust.library.api import Library
from tests import samples
from tests.files.made import encoded, exif_with_thumbnail
from tests.filming import film

# Twenty items in a row. "live" is a HEIC with its clip, and "again" the file before it once more.
ROLL = [*["heic", "live"] * 6, *["jpg"] * 4, "again", "png", "png", "mp4"]
SUBJECTS = "astronaut", "coffee", "cat"
TWELVE_MEGAPIXELS, SCREEN = (4032, 3024), (1170, 2532)
SECONDS_APART = 6 * 3600


def originals(real: Path | None, scratch: Path) -> dict[str, list[bytes]]:
    made: dict[str, list[bytes]] = {kind: [] for kind in ("heic", "jpg", "png", "mp4", "mov")}
    for name in SUBJECTS:
        made["png"].append(encoded(samples.photo(name).resize(SCREEN), "PNG"))
        for kind, length in ("mp4", 6), ("mov", 2):
            film(scratch / f"film.{kind}", name, seconds=length, size=(1920, 1080))
            made[kind].append((scratch / f"film.{kind}").read_bytes())
        if not real:
            pixels = np.asarray(samples.photo(name).resize(TWELVE_MEGAPIXELS))
            noise = np.random.default_rng(0).integers(-6, 7, (*pixels.shape[:2], 1))
            picture = Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8))
            tiled = {"tile_size": 512, "thumbnails": [320], "enc_params": {"preset": "ultrafast"}}
            made["heic"].append(encoded(picture, "HEIF", quality=45, **tiled))
            exif = exif_with_thumbnail(encoded(picture.resize((160, 120))))
            made["jpg"].append(encoded(picture, quality=90, exif=exif))
    for path in sorted(real.rglob("*")) if real else ():
        if (kind := path.suffix.lower()[1:]) in ("heic", "jpg"):
            made[kind].append(path.read_bytes())
    return made


def build(folder: Path, items: int, made: dict[str, list[bytes]]) -> None:
    def write(number: int, kind: str, like: int) -> None:
        path = folder / f"IMG_{number:04}.{kind.upper()}"
        padding = b"\0\0\0\x10free" + like.to_bytes(8)
        path.write_bytes(made[kind][like % len(made[kind])] + padding)
        os.utime(path, (0, time.time() - (items - number) * SECONDS_APART))

    folder.mkdir(parents=True)
    for number in range(items):
        match ROLL[number % len(ROLL)]:
            case "live":
                write(number, "heic", number // 2 + items)
                write(number, "mov", number)
            case "again":
                write(number, "jpg", number - 1)
            case kind:
                write(number, kind, number)


def is_painted(grid: PhotoGrid) -> bool:
    tiles = grid.places.tiles_between(grid.top, grid.top + grid.viewport().height())
    shown = [grid.tiles.thumbnails.get(grid.contents.photos[at], box.width()) for at, box in tiles]
    return bool(shown) and None not in shown


def measure(folder: Path, items: int, library: Library, *, whole: bool) -> None:
    files = sorted(folder.glob("*.HEIC"))[:6]
    full, first_pass = (
        sum(_least_cpu(partial(work, path.read_bytes())) for path in files) / len(files)
        for work in (open_photo, read_content)
    )
    print(f"a HEIC's first pass: {first_pass * 1000:.0f} ms, {first_pass / full:.2f} full decodes")
    started = time.perf_counter()
    window = open_window(library, [str(folder)])
    window.resize(1440, 900)

    def report(what: str, condition: Callable[[], object]) -> None:
        run_until(condition)
        taken = time.perf_counter() - started
        print(f"{what}: {taken:.2f} s, {taken / full:.0f} full decodes of a HEIC")

    def holds_all() -> bool:
        return hasattr(window.page, "grid") and len(window.page.grid.contents) == items

    report(f"all {items:,} items are in the grid", holds_all)
    grid = window.page.grid
    report("every tile in view has its picture", partial(is_painted, grid))
    bar = grid.verticalScrollBar()
    bar.setValue(bar.maximum() // 2)
    print(f"again after a jump: {seconds(lambda: run_until(partial(is_painted, grid))):.2f} s")
    if whole:
        photos = window.workspace.catalog.photos
        report("all are read", lambda: len(photos.value.items) == items)
    window.close()
    window.workspace.close()


def _least_cpu(work: Callable[[], object]) -> float:
    times = []
    for _ in range(2):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--items", type=int, default=2000)
    parser.add_argument("--real", type=Path, metavar="FOLDER")
    parser.add_argument("--whole", action="store_true")
    options = parser.parse_args()
    QApplication([])
    with tempfile.TemporaryDirectory() as scratch:
        if not options.folder.exists():
            build(options.folder, options.items, originals(options.real, Path(scratch)))
        with smooth_interpreter(), Library(Path(scratch, "library")) as library:
            measure(options.folder.absolute(), options.items, library, whole=options.whole)


if __name__ == "__main__":
    main()
