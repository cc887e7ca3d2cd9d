import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from photoclust.cli.main import photoclust
from tests import samples


def repeats(library, folder):
    library.scan([folder], quick=True)
    return {
        os.path.relpath(found.path, folder): (os.path.relpath(found.holder, folder), found.likeness)
        for found in library.organise.repeated_folders()
    }


def test_real_folders_of_identical_files_and_of_copies(library, folder):
    for name in "astronaut", "coffee":
        samples.save(samples.photo(name), folder / "trip" / f"{name}.jpg")
        samples.save(samples.scaled(samples.photo(name), 0.5), folder / "web" / f"{name}.jpg")
    shutil.copytree(folder / "trip", folder / "backup", copy_function=shutil.copy)
    (folder / "backup" / "notes.txt").write_text("not a photo")
    assert repeats(library, folder) == {
        "backup": ("trip", "Identical files"),
        "web": ("trip", "Copies"),
    }
    result = CliRunner().invoke(photoclust, ["repeats", "--json", "--library", str(library.path)])
    facts = [(f["photos"], f["mutual"], f["other_files"]) for f in json.loads(result.stdout)]
    assert facts == [(2, True, 1), (2, False, 0)]


def test_originals_are_not_repeated_by_smaller_copies(library, folder):
    samples.save(samples.photo("astronaut"), folder / "full" / "a.jpg")
    samples.save(samples.scaled(samples.photo("astronaut"), 0.5), folder / "web" / "a.jpg")
    samples.save(samples.photo("coffee"), folder / "web" / "b.jpg")
    assert repeats(library, folder) == {}
    assert len(library.groups("duplicates")) == 1


def test_a_file_with_a_caption_is_not_repeated_by_one_without(library, folder):
    exif = samples.camera_exif()
    samples.save(samples.photo("coffee"), folder / "full" / "a.jpg", exif=exif)
    samples.save(samples.photo("cat"), folder / "full" / "b.jpg")
    exif[0x010E] = "The last morning in Rome"
    samples.save(samples.scaled(samples.photo("coffee"), 0.5), folder / "told" / "a.jpg", exif=exif)
    assert repeats(library, folder) == {}
    assert len(library.groups("duplicates")) == 1


def test_another_application_s_library_neither_goes_nor_holds(library, folder):
    samples.save(samples.photo("coffee"), folder / "trip" / "a.jpg")
    shutil.copytree(folder / "trip", folder / "Photos.photoslibrary" / "originals")
    assert repeats(library, folder) == {}


@pytest.mark.parametrize(
    ("layout", "expected"),
    [
        ({"trip": "abc", "best": "ab"}, {"best": "trip"}),
        ({"trip": "abc", "best": "abd"}, {}),
        ({"1": "ab", "2": "ab", "3": "ab"}, {"2": "1", "3": "1"}),
        (
            {"all/x": "ab", "all/y": "cd", "all/z": "e", "old/deep/x": "ab", "old/deep/y": "c"},
            {"old/deep": "all"},
        ),
        ({"trip": "ab", "trip/more": "ab"}, {"trip/more": "trip"}),
        ({"a": "cd", "a/in": "ef", "a b": "ce"}, {"a b": "a"}),
    ],
)
def test_the_listed_folders_are_those_that_a_clean_up_empties(library, folder, layout, expected):
    for name, letters in layout.items():
        for letter in letters:
            path = samples.save(samples.painting(ord(letter)), folder / name / f"{letter}.jpg")
            os.utime(path, (1e9 + 10 * [*layout].index(name),) * 2)
    found = repeats(library, folder)
    assert {Path(k).as_posix(): Path(v[0]).as_posix() for k, v in found.items()} == expected
    listed = {pair for own in library.organise.repeated_folders() for pair in own.pairs}
    assert listed <= {(r.photo, r.keeper) for r in library.cleanup.plan().removals}


def test_photos_spread_over_library_folders_have_no_one_holder(library, folder):
    for name, letters in {"x": "ab", "y": "cd", "z": "ac"}.items():
        for letter in letters:
            samples.save(samples.painting(ord(letter)), folder / name / f"{letter}.jpg")
    library.scan(folder.iterdir(), quick=True)
    assert [(Path(f.path).name, f.holder) for f in library.organise.repeated_folders()] == [
        ("z", "")
    ]
