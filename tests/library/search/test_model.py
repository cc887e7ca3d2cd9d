import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from photoclust.cli.main import photoclust
from photoclust.errors import Cancelled
from photoclust.features.network import grid_for
from photoclust.library.search import model_file, model_installing
from photoclust.library.search.model_api import Model
from photoclust.runtime.tasks import Activity, Task
from photoclust.store import appearances
from tests import samples
from tests.with_model import use_model

# The first numbers of two tokens, from transformers' Dinov2Model in float32.
WHOLE = [-1.6, -1.1, -5.7, 1.1, 2.0, -1.2, 1.4, 3.4, 1.3, -2.0, 0.5, -1.0, -3.3, 2.6]
PATCH = [-0.1, 7.0, -5.6, -1.5, 3.3, 1.8, 3.3, 1.3, -0.6, -4.0, 2.8, -4.5, 1.7, -1.1]


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty folder for the model."""
    monkeypatch.setenv(model_file.FOLDER_VARIABLE, str(tmp_path / "model"))
    return tmp_path / "model"


def serve(monkeypatch, download):
    monkeypatch.setattr(model_installing.huggingface_hub, "hf_hub_download", download)


def run(*arguments):
    return CliRunner().invoke(photoclust, ["model", *map(str, arguments)])


def test_a_failed_download_is_one_line_and_leaves_nothing(home, monkeypatch):
    def download(*_, local_dir, **options):
        Path(local_dir, "half").write_bytes(b"half")
        raise ConnectionError

    serve(monkeypatch, download)
    result = run("--fetch")
    assert result.exit_code == 1
    assert "could not be downloaded" in result.stderr.splitlines()[-1]
    assert not list(home.iterdir())
    assert json.loads(run("--json").stdout) == {"installed": False}


def test_the_pinned_revision_is_asked_for_and_other_weights_are_refused(
    home, tmp_path, monkeypatch
):
    (weights := tmp_path / "model.safetensors").write_bytes(b"other weights")
    asked = []
    serve(monkeypatch, lambda *_, revision, **options: asked.append(revision) or weights)
    for result in run("--fetch"), run("--from", tmp_path):
        assert (result.exit_code, "checksum" in result.stderr) == (1, True)
    assert asked == [model_installing.REVISION]
    assert "cannot be installed" in run("--from", tmp_path / "nowhere").stderr
    assert not Model().is_installed()


def test_a_download_reports_and_can_be_cancelled(home, monkeypatch):
    monkeypatch.setattr("photoclust.runtime.tasks.REPORT_SECONDS", 0)

    def download(*_, tqdm_class, **options):
        with tqdm_class(total=10**8) as bar:
            for _ in range(10):
                bar.update(10**7)

    serve(monkeypatch, download)
    task = Task(lambda progress: progress.done == 30 and task.cancel())
    with pytest.raises(Cancelled):
        Model().fetch(task)
    assert not list(home.iterdir())


def test_a_damaged_model_counts_as_none(home, library, folder):
    home.mkdir()
    model_file.own_path().write_bytes(b"PK\x03\x04 cut short")
    samples.save(samples.painting(0), folder / "a.jpg")
    assert library.scan(folder).photos == 1
    assert not library.model.is_installed()


def test_a_bundle_brings_its_own(home, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path), raising=False)
    assert model_file.path() is None
    (tmp_path / model_file.FILE_NAME).touch()
    assert model_file.path() == tmp_path / model_file.FILE_NAME


@pytest.mark.parametrize(
    ("size", "grid"),
    [((640, 480), (12, 16)), ((480, 640), (16, 12)), ((9, 9), (13, 14)), ((9000, 1), (1, 192))],
)
def test_any_shape_fills_about_as_many_patches(size, grid):
    assert grid_for(*size, 192) == grid


def test_a_library_gains_appearance_once_the_model_is_installed(library, folder, monkeypatch):
    names = "motorcycle", "motorcycle right", "cat"
    paths = [samples.save(samples.photo(name), folder / f"{name}.jpg") for name in names]
    library.scan(folder, groups=True)
    by_path = {photo.path: photo.picture for photo in library.photos()}
    pictures = [by_path[str(path)] for path in paths]
    assert appearances.vectors(library._store, pictures) is None

    use_model(monkeypatch)
    stages = set()
    library.scan(groups=True, task=Task(lambda progress: stages.add(progress.stage)))
    assert {Activity.RECOGNISING, Activity.GROUPING} <= stages
    vectors = appearances.vectors(library._store, [*pictures, 1])
    assert (vectors @ vectors[0]).tolist() == pytest.approx([1, 0.95, 0, 0], abs=0.15)
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"

    paths[2].unlink()
    library.scan(groups=True)
    assert appearances.known(library._store) == set(pictures[:2])
    assert appearances.codes(library._store, pictures[2]) is None


def test_the_conversion_gives_what_transformers_gives(with_model):
    tokens = model_file.network().tokens(np.asarray(samples.photo("cat").resize((224, 168))))
    for ours, theirs in (tokens.whole, WHOLE), (tokens.patches[3, 11], PATCH):
        assert np.corrcoef(ours[: len(theirs)], theirs)[0, 1] > 0.97
