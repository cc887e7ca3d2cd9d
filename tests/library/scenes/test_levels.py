import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from photoclust.cli.listing import groups
from photoclust.errors import PhotoclustError
from photoclust.features.appearance import unit
from photoclust.library.scenes.resembling import _neighbour_lists
from photoclust.runtime.tasks import Task
from photoclust.runtime.threads import on_all_cores
from tests import samples

DOG = [f"dog{frame}" for frame in range(7)]


def blur(seed):
    """Always the same colours, and never the same details."""
    colours = np.random.default_rng(0).integers(0, 256, (3, 3), np.uint8)
    cells = np.random.default_rng(seed).permutation(colours.repeat(16, axis=0)).reshape(6, 8, 3)
    return Image.fromarray(cells).resize((320, 240), Image.Resampling.BICUBIC)


def shoot(folder, picture, name, taken):
    samples.save(picture, folder / f"{name}.jpg", exif=samples.camera_exif(f"2021:06:14 {taken}"))


def stems(found):
    return sorted(sorted(Path(member.photo.path).stem for member in g.members) for g in found)


@pytest.fixture
def outing(library, folder):
    for frame, name in enumerate(DOG):
        shoot(folder, blur(frame + 1), name, f"12:00:0{frame}")
    shoot(folder, samples.photo("rocket"), "rocket", "12:00:08")
    shoot(folder, samples.photo("motorcycle"), "ride1", "15:00:00")
    shoot(folder, samples.photo("motorcycle right"), "ride2", "16:00:00")
    shoot(folder, samples.photo("cat"), "cat", "18:00:00")
    library.scan([folder])
    return library


def test_the_three_levels_nest_and_obey_verdicts(outing, folder):
    assert stems(outing.scenes("burst")) == [DOG]
    assert stems(outing.scenes()) == [DOG, ["ride1", "ride2"]]
    assert stems(outing.scenes("place")) == [[*DOG, "rocket"], ["ride1", "ride2"]]

    outing.decide(folder / "cat.jpg", folder / "rocket.jpg", True)
    outing.decide(folder / "dog0.jpg", folder / "dog1.jpg", False)
    assert all({"dog0", "dog1"} - set(burst) for burst in stems(outing.scenes("burst")))
    assert stems(outing.scenes("place")) == [["cat", *DOG, "rocket"], ["ride1", "ride2"]]


def test_the_command_lists_a_level_of_scenes_only(outing):
    def run(*words):
        return CliRunner().invoke(groups, [*words, "--json", "--library", str(outing.path)])

    [burst] = json.loads(run("--kind", "scenes", "--level", "burst").stdout)
    assert len(burst["photos"]) == len(DOG)
    assert run("--level", "burst").exit_code == 2
    with pytest.raises(PhotoclustError, match="burst, subject, place"):
        outing.scenes("bursts")


def test_covers_on_one_tray_are_three_subjects_in_one_place(library, folder):
    for cover in range(3):
        tray = samples.painting(99, (480, 360))
        tray.paste(samples.painting(cover, (340, 260)), (70, 50))
        for view in range(4):
            picture = samples.other_view(tray, 4 * cover + view)[0]
            samples.save(picture, folder / f"{cover}{view}.jpg")
    library.scan([folder])
    covers = [[f"{cover}{view}" for view in range(4)] for cover in range(3)]
    assert stems(library.scenes()) == covers
    assert stems(library.scenes("place")) == [[name for cover in covers for name in cover]]


def test_neighbours_do_not_depend_on_how_the_library_grew(library):
    vectors = unit(np.random.default_rng(0).normal(size=(80, 16)))
    with on_all_cores(Task()) as threads:
        for pictures in (
            np.arange(1),
            np.arange(5),
            np.arange(0, 80, 2),
            np.arange(80),
            np.arange(9, 80),
        ):
            own = vectors[pictures]
            lists = _neighbour_lists(library._store, pictures, own, threads)
            expected = np.argsort(-own @ own.T, axis=1)[:, 1:11]
            assert lists[:, : expected.shape[1]].tolist() == expected.tolist()
