"""Whether a whole scan stays linear, on generated photos.

python -m benchmarks.growth varied|copies|time-lapse|screenshots [--photos SMALL LARGE]
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from PIL import Image

from benchmarks.copies_in_series import frame, screenshot
from benchmarks.timing import command_seconds
from photoclust.library.api import Library
from tests import samples


def varied(number: int, folder: Path) -> Path:
    """Scenes of two."""
    picture = samples.painting(number // 2, (640, 480))
    view = samples.other_view(picture, number)[0] if number % 2 else picture
    return samples.save(view, folder / f"{number}.jpg")


def copy(number: int, folder: Path) -> Path:
    return samples.save(samples.photo("coffee"), folder / f"{number}.jpg")


KINDS = {"varied": varied, "copies": copy, "time-lapse": frame, "screenshots": screenshot}


def seconds_a_photo(make: Callable[[int, Path], Path], count: int, home: Path) -> float:
    with ThreadPoolExecutor() as pool:
        paths = list(pool.map(partial(make, folder=home / "photos"), range(count)))
    with Image.open(paths[7]) as picture:
        planted = samples.save(samples.scaled(picture, 0.7), home / "photos" / "planted.jpg")
    taken = command_seconds(home / "library", "scan", home / "photos") / count
    with Library(home / "library") as library:
        removed = {removal.photo.name for removal in library.cleanup.plan().removals}
        print(f"{count} photos: {1000 * taken:.1f} ms each; {len(removed)} to remove, ", end="")
        print("the planted copy", "among them" if planted.name in removed else "MISSED")
        for kind in "duplicates", "scenes":
            sizes = [len(group.members) for group in library.groups(kind)]
            print(f"  {kind}: {len(sizes)} groups of {sum(sizes)}, largest {max(sizes, default=0)}")
    shutil.rmtree(home)
    return taken


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--photos", type=int, nargs=2, default=[500, 2000])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (
            seconds_a_photo(KINDS[options.kind], count, Path(scratch, "run"))
            for count in options.photos
        )
    print(f"Time a photo, large against small: {large / small:.2f}")
