"""Makes the manual's screenshots from the real window: python resources/screenshots.py

The photos are those of scikit-image's samples that are in the public domain or under CC0.
"""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

from PIL import ExifTags, Image, ImageOps, ImageQt
from PySide6.QtCore import QDeadlineTimer, QEventLoop, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from photoclust.gui.assembly import open_window
from photoclust.gui.cleanup.page import CleanupPage
from photoclust.gui.gathering.dialog import GatherDialog
from photoclust.gui.pages.base import Page
from photoclust.gui.pages.duplicates import DuplicatesPage
from photoclust.gui.pages.photos import PhotosPage
from photoclust.gui.scanning import ScanState
from photoclust.gui.search.session import Session
from photoclust.gui.window import MainWindow
from photoclust.library.api import Library

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
WIDTH = 1120
PATIENCE_MS, POLL_MS = 300_000, 700
SAMPLES = {
    "cat": ("chelsea.png", "2023:07:14 16:20:00"),
    "coffee": ("coffee.png", "2023:07:02 09:05:00"),
    "astronaut": ("astronaut.png", "2021:03:20 11:40:00"),
    "rocket": ("rocket.jpg", "2021:03:21 18:10:00"),
    "galaxies": ("hubble_deep_field.jpg", "2019:11:09 23:30:00"),
    "photographer": ("camera.png", "2019:05:26 14:00:00"),
}
NOTE = "Old laptop/rocket (1).txt"  # which holds that copy back
BADGE = (125, 340), (215, 430)  # on the astronaut's suit


def make_photos(root: Path) -> None:
    def save(picture: Image.Image, name: str, quality: int = 95, taken: str = "") -> None:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        exif = Image.Exif()
        if taken:
            exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
        picture.save(root / name, quality=quality, exif=exif)

    photos = {}
    for name, (file, taken) in SAMPLES.items():
        with (files("skimage.data") / file).open("rb") as stream:
            photos[name] = Image.open(stream).convert("RGB")
        save(photos[name], f"Camera/{name}.jpg", taken=taken)
    (root / "Old laptop").mkdir()
    for name in "cat", "astronaut", "rocket":
        shutil.copy(root / f"Camera/{name}.jpg", root / f"Old laptop/{name} (1).jpg")
    (root / NOTE).write_text("Seen from the causeway.")
    for name in "cat", "coffee", "galaxies":
        save(ImageOps.scale(photos[name], 0.5), f"Messages/{name} small.jpg", quality=80)
    for name in "cat", "coffee", "astronaut":
        save(ImageOps.crop(photos[name], photos[name].height // 7), f"Edits/{name} crop.jpg")
    save(ImageOps.mirror(photos["cat"]), "Edits/cat mirrored.jpg")
    poster = ImageOps.scale(photos["rocket"], 1.5)
    portrait = ImageOps.scale(photos["astronaut"], 0.8).convert("RGBA")
    portrait = portrait.rotate(12, Image.Resampling.BICUBIC, expand=True)
    poster.paste(portrait, (20, 90), portrait)
    save(poster, "Edits/poster.jpg", taken="2021:04:03 10:00:00")


def wait_until(condition: Callable[[], object]) -> None:
    deadline, loop = QDeadlineTimer(PATIENCE_MS), QEventLoop()
    while not deadline.hasExpired():
        QTimer.singleShot(POLL_MS, loop.quit)
        loop.exec()
        if condition():
            return
    raise TimeoutError("The window did not settle")


def show(window: MainWindow, page: Page, height: int) -> None:
    workspace = window.workspace
    wait_until(lambda: workspace.catalog.settled and workspace.scanner.state == ScanState.IDLE)
    window.resize(WIDTH, height)
    window.go_to(page)
    wait_until(lambda: getattr(page, "settled", True) and not workspace.thumbnails.busy)


def shoot(widget: QWidget, name: str) -> None:
    picture = ImageQt.fromqpixmap(widget.grab()).convert("RGB")
    picture.save(IMAGES / f"{name}.jpg", quality=85, subsampling=0, optimize=True)


def draw_box(window: MainWindow) -> None:
    page = window.find_page(PhotosPage)
    show(window, page, 620)
    page.grid.select([photo.name for photo in page.grid.contents.photos].index("astronaut.jpg"))
    QTest.keyClick(page.grid, Qt.Key.Key_Return)
    view = window.viewer.view
    wait_until(lambda: view.picture and not view.loading)
    start, end = (view.to_view().map(QPointF(*corner)).toPoint() for corner in BADGE)
    QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(view, end)
    QTest.mouseRelease(view, Qt.MouseButton.LeftButton, pos=end)
    session = window.findChild(Session)
    assert session
    wait_until(lambda: session.results.result)
    wait_until(lambda: not window.workspace.thumbnails.busy)


def plan_gather(window: MainWindow) -> GatherDialog:
    window.workspace.commands.named["gather"].trigger()
    dialog = window.findChild(GatherDialog)
    assert dialog
    dialog.resize(WIDTH, 520)
    # A relative path keeps this computer's folders out of the picture.
    dialog.form.destination.set_folder("All our photos")
    wait_until(lambda: dialog.settled and not window.workspace.thumbnails.busy)
    return dialog


def main() -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    QApplication([])
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        Library("library") as library,
    ):
        make_photos(Path("Pictures"))
        library.scan("Pictures")
        window = open_window(library)
        show(window, window.find_page(DuplicatesPage), 672)
        shoot(window, "duplicates")
        show(window, window.find_page(CleanupPage), 560)
        shoot(window, "clean-up")
        Path("Pictures", NOTE).unlink()  # the plan would give its whole path
        shoot(dialog := plan_gather(window), "gather")
        dialog.reject()
        draw_box(window)
        shoot(window, "search")
        window.close()
        window.workspace.close()


if __name__ == "__main__":
    main()
