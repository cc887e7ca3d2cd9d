import doctest
from pathlib import Path

import photoclust
from tests import samples


def test_the_manuals_examples(tmp_path, monkeypatch):
    pictures = tmp_path / "Pictures"
    with samples.Image.open(samples.save(samples.photo("cat"), pictures / "cat.jpg")) as cat:
        samples.save(samples.scaled(cat, 0.5), pictures / "cat small.jpg")
    samples.save(samples.photo("motorcycle"), pictures / "left.jpg")
    samples.save(samples.photo("motorcycle right"), pictures / "right.jpg")
    monkeypatch.chdir(tmp_path)
    outcome = doctest.testfile(
        str(Path(__file__).parents[1] / "docs/reference/api.md"), False, encoding="utf-8"
    )
    assert outcome.attempted > 10
    assert not outcome.failed


def test_every_public_name_loads():
    assert [getattr(photoclust, name).__name__ for name in photoclust.__all__] == photoclust.__all__
