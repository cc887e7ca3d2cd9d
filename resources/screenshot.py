"""Makes the README's screenshot from the real window: python resources/screenshot.py

The photos are those of scikit-image's samples that are in the public domain or under CC0.
"""

import os
import shutil
import tempfile
from importlib.resources import files
from pathlib import Path

from PIL import Image, ImageOps
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from photoclust.gui.assembly import open_window
from photoclust.gui.pages.groups import DuplicatesPage
from photoclust.gui.scanning import ScanState
from photoclust.gui.window import MainWindow
from photoclust.library.api import Library

TARGET = Path(__file__).parents[1] / "docs" / "screenshot.png"
SIZE = 1120, 672
SAMPLES = {
    "cat": "chelsea.png",
    "coffee": "coffee.png",
    "astronaut": "astronaut.png",
    "rocket": "rocket.jpg",
    "galaxies": "hubble_deep_field.jpg",
    "photographer": "camera.png",
}


def make_photos(root: Path) -> None:
    def save(picture: Image.Image, name: str, quality: int = 95) -> None:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        picture.save(root / name, quality=quality)

    photos = {}
    for name, file in SAMPLES.items():
        with (files("skimage.data") / file).open("rb") as stream:
            photos[name] = Image.open(stream).convert("RGB")
        save(photos[name], f"Camera/{name}.jpg")
    (root / "Old laptop").mkdir()
    for name in "cat", "astronaut", "rocket":
        shutil.copy(root / f"Camera/{name}.jpg", root / f"Old laptop/{name} (1).jpg")
    for name in "cat", "coffee", "galaxies":
        save(ImageOps.scale(photos[name], 0.5), f"Messages/{name} small.jpg", quality=80)
    for name in "cat", "coffee", "astronaut":
        save(ImageOps.crop(photos[name], photos[name].height // 7), f"Edits/{name} crop.jpg")
    save(ImageOps.mirror(photos["cat"]), "Edits/cat mirrored.jpg")


def wait_until_drawn(window: MainWindow, page: DuplicatesPage) -> None:
    workspace, loop, timer = window.workspace, QEventLoop(), QTimer(interval=500)

    def look() -> None:
        idle = workspace.catalog.settled and workspace.scanner.state == ScanState.IDLE
        if window.page is not page:
            window.go_to(page)
        elif idle and page.settled and not workspace.thumbnails.busy:
            loop.quit()

    timer.timeout.connect(look)
    timer.start()
    loop.exec()


def main() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    QApplication([])
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "library")) as library:
        make_photos(root := Path(scratch, "Pictures"))
        library.scan([root])
        window = open_window(library)
        window.resize(*SIZE)
        wait_until_drawn(window, window.find_page(DuplicatesPage))
        window.grab().save(str(TARGET))
        window.close()
        window.workspace.close()


if __name__ == "__main__":
    main()
