import errno
import os
from contextlib import nullcontext

import pytest

from photoclust.files import copying
from photoclust.library import scan
from photoclust.library.gathering import outside
from photoclust.runtime.workers import Workers
from tests.library.gathering.home import Home


@pytest.fixture(scope="package", autouse=True)
def shared_workers():
    with Workers(2) as workers, pytest.MonkeyPatch.context() as patch:
        for module in scan, outside:
            patch.setattr(module, "Workers", lambda: nullcontext(workers))
        yield


@pytest.fixture
def home(folder, library):
    return Home(folder, library)


@pytest.fixture
def other_volume(monkeypatch):
    """Call it, and no file can be renamed into another folder."""
    real = copying.rename

    def rename(source, target):
        if os.path.dirname(source) != os.path.dirname(target):
            raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))
        real(source, target)

    return lambda: monkeypatch.setattr(copying, "rename", rename)
