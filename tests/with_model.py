"""Tests run without the model, which is slow, unless they ask for it."""

import os
from pathlib import Path

import pytest

from photoclust.library.search import model_file

_INSTALLED = model_file.path()
os.environ[model_file.FOLDER_VARIABLE] = str(Path(os.devnull, "no-model"))


def use_model(monkeypatch):
    if _INSTALLED is None:
        pytest.skip("The model is not installed")
    monkeypatch.setenv(model_file.FOLDER_VARIABLE, str(_INSTALLED.parent))


@pytest.fixture
def with_model(monkeypatch):
    use_model(monkeypatch)
