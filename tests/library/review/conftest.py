import shutil

import pytest

from tests import samples
from tests.gui.conftest import launch  # noqa: F401
from tests.library.review.album import Album
from tests.scanned_once import copied_library, scan_once


@pytest.fixture(scope="session")
def scanned(tmp_path_factory):
    """Scenes a1 to a3, b1 and b2, c1 and c2; a copy of a1; and x, y and z, which are alone."""
    root = tmp_path_factory.mktemp("review") / "photos"
    for seed, (letter, views) in enumerate({"a": 3, "b": 2, "c": 2}.items()):
        picture = samples.painting(seed, (480, 360))
        samples.save(picture, root / letter / f"{letter}1.jpg", exif=samples.camera_exif())
        for view in range(2, views + 1):
            turned = samples.other_view(picture, view)[0]
            turned = samples.other_view(turned, view)[0] if view == 3 else turned
            samples.save(turned, root / letter / f"{letter}{view}.jpg")
    samples.save(samples.scaled(samples.painting(0, (480, 360)), 0.6), root / "a" / "copy.jpg")
    for letter, sample in zip("xyz", ["cat", "rocket", "coins"], strict=True):
        samples.save(samples.photo(sample), root / f"{letter}.jpg")
    return scan_once(root)


@pytest.fixture
def album(scanned, tmp_path):
    """Its files are shared between tests, and must stay as they are."""
    with copied_library(scanned, tmp_path / "library") as library:
        yield Album(library, scanned)


@pytest.fixture
def own_album(scanned, folder, library):
    library.scan([shutil.copytree(scanned, folder, dirs_exist_ok=True)])
    return Album(library, folder)
