import os
from pathlib import Path

import pytest
from hypothesis import settings

from photoclust.library.api import Library
from tests.systems import long_paths_resolve, symlinks_or_skip  # noqa: F401
from tests.trashing import own_trash  # noqa: F401  (no test may reach the real trash)
from tests.with_fine_features import with_fine_features  # noqa: F401
from tests.with_model import with_model  # noqa: F401

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path / "library") as opened:
        yield opened


@pytest.fixture
def folder(tmp_path):
    """An empty folder for a test's photos."""
    path = tmp_path / "photos"
    path.mkdir()
    return path


@pytest.fixture(scope="session")
def shared_photos():
    """Third-party photos, which may not be redistributed. CI sets the variable."""
    path = os.environ.get("PHOTOCLUST_TEST_PHOTOS")
    if not path:
        pytest.skip("PHOTOCLUST_TEST_PHOTOS is not set")
    return Path(path)
