"""Scans in tests index no fine features, which are slow, unless a test asks for them."""

import sys

import pytest

from photoclust.features import fine

_LEAST_SIDE, fine.LEAST_SIDE = fine.LEAST_SIDE, sys.maxsize


def use_fine_features(monkeypatch):
    monkeypatch.setattr(fine, "LEAST_SIDE", _LEAST_SIDE)


@pytest.fixture
def with_fine_features(monkeypatch):
    use_fine_features(monkeypatch)
