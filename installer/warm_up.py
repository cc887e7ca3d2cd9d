"""Scans and searches a few made-up pictures, so that numba compiles and stores its loops."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from photoclust.library.api import Library


def main() -> None:
    blobs = np.random.default_rng(0).integers(0, 256, (60, 80, 3), np.uint8)
    picture = Image.fromarray(blobs).resize((1024, 768), Image.Resampling.BICUBIC)
    versions = picture, picture.resize((320, 240)), picture.crop((60, 40, 560, 420))
    with tempfile.TemporaryDirectory() as temporary:
        photos = Path(temporary, "photos")
        photos.mkdir()
        for number, version in enumerate(versions):
            version.save(photos / f"{number}.jpg")
        with Library(Path(temporary, "library")) as library:
            library.scan([photos])
            library.search(photos / "0.jpg")
            library.search(photos / "0.jpg", (100, 100, 400, 400))


if __name__ == "__main__":
    main()
