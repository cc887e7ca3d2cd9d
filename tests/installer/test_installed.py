"""A built or installed `photoclust`, named by PHOTOCLUST_TEST_COMMAND, with no Python in reach."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pillow_heif
import pillow_jxl  # noqa: F401  # lets Pillow save the format
import pytest
from PIL import ExifTags, Image
from platformdirs import user_cache_path
from skimage import data

from tests.files.made import dng_of
from tests.filming import film

COMMAND = os.environ.get("PHOTOCLUST_TEST_COMMAND")
SUFFIXES = "jpg", "png", "webp", "tif", "bmp", "avif", "heic", "jxl"
pytestmark = pytest.mark.skipif(not COMMAND, reason="PHOTOCLUST_TEST_COMMAND is not set")


def test_it_groups_names_and_searches_and_compiles_only_once(tmp_path, folder, monkeypatch):
    pillow_heif.register_heif_opener()
    photo, exif = Image.fromarray(data.astronaut()), Image.Exif()
    exif[ExifTags.IFD.GPSInfo] = {1: "N", 2: (64.0, 8.0, 48.0), 3: "W", 4: (21.0, 56.0, 0.0)}
    for suffix in SUFFIXES:
        photo.save(folder / f"photo.{suffix}", **({} if suffix == "tif" else {"quality": 95}))
    for number, other in enumerate([data.coffee(), data.chelsea(), data.rocket()]):
        Image.fromarray(other).save(folder / f"other{number}.jpg", exif=exif)
    (folder / "raw.dng").write_bytes(dng_of(Image.fromarray(data.immunohistochemistry())))
    film(folder / "film.mp4", "coffee")
    if sys.platform == "linux":
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    cache = user_cache_path("numba", appauthor=False)  # a bundle's, whatever NUMBA_CACHE_DIR says
    environment = os.environ | {"PATH": "", "NUMBA_CACHE_DIR": str(cache)}

    def use(place):
        def run(*arguments):
            command = [Path(COMMAND).absolute(), *arguments, "--library", "library", "--json"]
            return json.loads(subprocess.check_output(command, cwd=place, env=environment))

        place.mkdir()
        assert run("model")["installed"]  # its own: the tests hide the user's
        report = run("scan", folder)
        assert (report["photos"], report["videos"], report["skipped"]) == (12, 1, [])
        (group,) = run("groups")
        assert {Path(member["path"]).suffix[1:] for member in group["photos"]} == set(SUFFIXES)
        assert "Iceland" in run("groups", "--kind", "places")[0]["name"]
        assert "other0.jpg" in str(run("search", folder / "other0.jpg", "--box", "150,20,450,300"))
        return {path: path.stat().st_mtime_ns for path in cache.rglob("*.nb?")}

    compiled = use(tmp_path / "first")
    assert compiled
    assert use(tmp_path / "second") == compiled
