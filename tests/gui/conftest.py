import gc
import shutil

import pytest
from PySide6.QtCore import QCoreApplication, QEvent

from photoclust.gui.assembly import open_window
from photoclust.library.api import Library
from tests import samples
from tests.gui.driving import settle, wait


@pytest.fixture(autouse=True)
def garbage_on_the_main_thread():
    """As in the application: a collection on a worker would destroy Qt's objects there."""
    gc.disable()
    yield
    gc.collect(1)
    gc.enable()


@pytest.fixture
def launch(qtbot):
    """Opens a window on a library, and waits for its first scan."""
    windows = []

    def launch(library, *folders):
        window = open_window(library, [str(folder) for folder in folders])
        windows.append(window)
        window.resize(1280, 720)
        with qtbot.waitActive(window):
            window.activateWindow()
        wait(qtbot, lambda: window.workspace.catalog.skipped.loaded)
        settle(qtbot, window)
        return window

    yield launch
    for window in windows:
        window.close()
        window.workspace.close()
        window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def window(library, launch):
    """On an empty library."""
    return launch(library)


@pytest.fixture(scope="session")
def album(tmp_path_factory):
    """Two groups of duplicates, one scene, two loners and two files that are no photos."""
    root = tmp_path_factory.mktemp("window") / "album"

    def shoot(sample, name, taken):
        return samples.save(samples.photo(sample), root / name, exif=samples.camera_exif(taken))

    shutil.copy(
        shoot("astronaut", "astronaut.jpg", "2021:06:14 12:00:00"), root / "astronaut 2.jpg"
    )
    shoot("coffee", "coffee.jpg", "2021:06:15 12:00:00")
    samples.save(samples.scaled(samples.photo("coffee"), 0.5), root / "sent" / "coffee small.jpg")
    shoot("motorcycle", "ride 9.jpg", "2019:03:01 12:00:00")
    shoot("motorcycle right", "ride 10.jpg", "2019:03:01 12:00:05")
    shoot("cat", "cat.jpg", "2020:01:01 12:00:00")
    shoot("rocket", "rocket.jpg", "2018:01:01 12:00:00")
    (root / "broken.jpg").write_bytes(b"\xff\xd8\xff\xe0 not really")
    return root


@pytest.fixture(scope="session")
def scanned_album(album):
    with Library(album.parent / "library") as library:
        library.scan([album])
    return library.path


@pytest.fixture
def album_library(scanned_album, tmp_path):
    with Library(shutil.copytree(scanned_album, tmp_path / "album library")) as library:
        yield library


@pytest.fixture
def browsing(album_library, launch):
    """A window on the scanned album."""
    return launch(album_library)
