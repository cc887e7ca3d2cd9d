"""Does the search for copies stay linear among thousands of near-identical pictures?

    python -m benchmarks.copies_in_series [COUNT]

Builds a time-lapse without capture times and screenshots of one app, at COUNT and at a quarter of
it, plants five copies in each, and times `find_copies` against reading the same files.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from photoclust.library.cleanup.planning import plan_cleanup
from photoclust.library.duplicates.proving import find_copies
from photoclust.library.inventory.updating import update_inventory
from photoclust.runtime.tasks import Task
from photoclust.runtime.workers import Workers
from photoclust.store.database import Store
from tests import samples

PLANTED = [(1, 60), (1, 80), (0.7, 70), (0.5, 85), (0.4, 85)]  # scale and quality


def frame(number: int, folder: Path) -> Path:
    scene = np.asarray(samples.photo("coffee"))
    noise = np.random.default_rng(number).standard_normal((*scene.shape[:2], 1), np.float32)
    picture = Image.fromarray((scene + 2 * noise).clip(0, 255).astype(np.uint8))
    return samples.save(picture, folder / f"{number}.jpg")


def screenshot(number: int, folder: Path) -> Path:
    screen = Image.new("RGB", (360, 780), "white")
    draw = ImageDraw.Draw(screen)
    draw.rectangle((0, 0, 360, 70), "navy")
    for row, amount in enumerate(np.random.default_rng(number).integers(0, 10_000, 6)):
        draw.text((20, 100 + 60 * row), f"Payment {row}: {amount}", "black", font_size=18)
    return samples.save(screen, folder / f"{number}.png", compress_level=1)


def processor_seconds(work: Callable[[], object]) -> float:
    before = sum(os.times()[:4])
    work()
    return sum(os.times()[:4]) - before


def measure(make: Callable[[int, Path], Path], count: int, root: Path) -> str:
    folder = root / "photos"
    paths = [make(number, folder) for number in range(count)]
    planted = {}
    for path, (scale, quality) in zip(paths[::7], PLANTED, strict=False):
        copy = folder / f"copy of {path.stem}.jpg"
        with Image.open(path) as picture:
            samples.save(samples.scaled(picture, scale), copy, quality=quality)
        planted[copy.name] = path.name
    store = Store(root / "library")
    reading = processor_seconds(partial(update_inventory, store, [folder], Task()))
    with Workers() as workers:
        finding = processor_seconds(partial(find_copies, store, Task(), workers))
    removals = {r.photo.name: r.keeper.name for r in plan_cleanup(store).removals}.items()
    store.close()
    return (
        f"{make.__name__:11}{count:6} files: {finding / reading:.1f} times reading them, "
        f"{len(removals & planted.items())} of {len(planted)} copies, "
        f"{len(removals - planted.items())} wrong"
    )


if __name__ == "__main__":
    most = int(sys.argv[1]) if sys.argv[1:] else 2000
    for make in frame, screenshot:
        for count in most // 4, most:
            with tempfile.TemporaryDirectory() as root:
                print(measure(make, count, Path(root)), flush=True)
