"""The parts of a bundle that can be tried without building one."""

import os
import subprocess
import sys
from importlib.metadata import distribution

import pillow_heif
import PySide6
import pytest
from PIL import Image

from installer.bundle import ROOT, contents, icons, notices
from photoclust.files.opening import _PLUGINS
from photoclust.runtime import workers
from photoclust.runtime.tasks import Task

# As in a bundle, the source is not on disk and its path is relative.
LOOP = """
import sys
from photoclust.features.compiled import compiled
sys.frozen = True
exec(compile("def double(x): return 2 * x", "package/loops.py", "exec"))
double = compiled(double)
print(double(21), len(double.stats.cache_hits))
"""


def run_loop(place, home):
    place.mkdir()
    environment = os.environ | {"HOME": str(home), "XDG_CACHE_HOME": str(home)}
    command = [sys.executable, "-c", LOOP]
    return subprocess.check_output(command, cwd=place, env=environment, text=True).split()


@pytest.mark.skipif(sys.platform == "win32", reason="The cache folder cannot be moved")
def test_a_bundle_finds_its_compiled_loops_from_any_working_directory(tmp_path):
    assert run_loop(tmp_path / "here", tmp_path) == ["42", "0"]
    assert run_loop(tmp_path / "there", tmp_path) == ["42", "1"]


@pytest.mark.skipif(sys.platform == "win32", reason="The cache folder cannot be moved")
def test_loops_run_with_nowhere_to_keep_them(tmp_path):
    (tmp_path / "file").touch()
    assert run_loop(tmp_path / "here", tmp_path / "file") == ["42", "0"]


def test_the_bundles_entry_serves_as_a_worker_and_hides_its_libraries(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "frozen", True, raising=False)
        executable, *arguments = workers._command()
    entry = [executable, "-P", ROOT / "installer/bundle/entry.py", *arguments]
    monkeypatch.setattr(workers, "_command", lambda: entry)
    monkeypatch.setenv("QT_PLUGIN_PATH", "bundle")
    monkeypatch.setenv("LD_LIBRARY_PATH", "bundle:own")
    monkeypatch.setenv("LD_LIBRARY_PATH_ORIG", "own")
    with workers.Workers(1) as pool:
        seen = dict(pool.map(os.getenv, ["QT_PLUGIN_PATH", "LD_LIBRARY_PATH"], Task()))
    assert seen["QT_PLUGIN_PATH"] is None
    assert seen["LD_LIBRARY_PATH"] == "own" or sys.platform != "linux"


def test_decoders_from_outside_pillow_are_named_for_the_bundle():
    outside = {module for module, _ in _PLUGINS.values() if not module.startswith("PIL.")}
    assert outside <= set(contents.IMPORTED_BY_NAME)


def test_the_notices_cover_what_is_shipped_and_nothing_else():
    text = notices.notices([pillow_heif.__file__, PySide6.__file__])
    assert f"pillow_heif {pillow_heif.__version__}" in text
    assert distribution("pillow-heif").read_text("licenses/LICENSES_bundled.txt") in text
    assert f"PySide6_Essentials {PySide6.__version__}" in text
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text
    assert "Town names from GeoNames (geonames.org), CC BY 4.0" in text
    assert f"pytest {pytest.__version__}" not in text


def test_the_icon_is_drawn_with_clear_corners(tmp_path):
    icons.render(tmp_path / "icon.png", 64)
    with Image.open(tmp_path / "icon.png") as icon:
        assert icon.size == (64, 64)
        assert (icon.getpixel((0, 0))[3], icon.getpixel((32, 32))[3]) == (0, 255)
