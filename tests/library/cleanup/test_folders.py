"""The keeper is in the right place, and folders stay whole."""

import json
import os
import random
import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner
from PIL import Image, ImageDraw

from photoclust.cli.main import photoclust
from photoclust.library.cleanup.by_folder import folder_pairs
from photoclust.library.cleanup.plans import Hold
from photoclust.library.duplicates import clues
from tests import samples
from tests.files.made import encoded
from tests.library.cleanup.pictures import CAT, CUP, SMALL_CAT
from tests.matching.variants import jpeg

SHOTS = {f"IMG_{n}.jpg": jpeg(samples.painting(n, (96, 72)), 90) for n in range(8)}


def tree(folder, names=SHOTS):
    return {f"{folder}/{name}": SHOTS[name] for name in names}


def losers(album):
    return {name.rpartition("/")[0] for name in album.removals()}


def summary(album):
    pairs = folder_pairs(album.cleanup.plan().removals)
    return [(album.name(p.loses), len(p.removals), album.name(p.keeps)) for p in pairs]


@pytest.mark.parametrize("copy", ["Backup/Old", "Old copy", "Old (1)", "A/Old", "A", "Old/again"])
def test_the_folder_that_was_there_first_keeps_its_files(album, copy):
    album.scan(tree("Old"))
    shutil.copytree(album.folder / "Old", album.folder / copy)  # with their dates
    if len({os.stat(album.folder / name / "IMG_0.jpg").st_ctime_ns for name in ("Old", copy)}) < 2:
        pytest.skip("This file system does not tell when a file was made")
    album.scan()
    assert album.removals() == {f"{copy}/{name}": f"Old/{name}" for name in SHOTS}


@pytest.mark.parametrize("spare", ["Backup/Old", "Old - Kopie", "Old (2)", "Downloads", "DCIM/100"])
def test_a_folder_named_as_spare_loses_even_if_it_is_older_and_fuller(album, spare):
    album.scan(tree(spare) | tree("Old", [*SHOTS][1:]))
    assert losers(album) == {spare}


@pytest.mark.parametrize("seed", range(4))
def test_of_twin_trees_one_stays_whole(album, seed):
    years = {name: f"{2018 + n % 3}/{name}" for n, name in enumerate(SHOTS)}
    files = [(f"{top}/{years[n]}", SHOTS[n]) for top in ("Laptop", "Tower") for n in SHOTS]
    random.Random(seed).shuffle(files)
    album.scan(dict(files))
    ((loses, count, keeps),) = summary(album)
    assert ({loses, keeps}, count) == ({"Laptop", "Tower"}, 8)
    (repeated,) = album.library.organise.repeated_folders()
    assert (album.name(repeated.path), album.name(repeated.holder)) == (loses, keeps)


def test_a_part_goes_and_the_whole_stays(album):
    album.scan(tree("Some", [*SHOTS][:3]) | tree("Trip"))
    assert summary(album) == [("Some", 3, "Trip")]


@pytest.mark.parametrize(
    "name",
    [
        *(f"{folder}/a.jpg" for folder in ["tmp", "Temp/x", "Cache", "app_cache", "Trash", "Bin"]),
        *(f"{folder}/a.jpg" for folder in ["snapshots/2020-01-01", "daily.0", "Papierkorb"]),
        *["a.tmp", "x.jpg.part", "x.jpg.crdownload", "Album/a.jpg.bak", "Album/a.jpg~"],
    ],
)
def test_a_passing_file_never_replaces_the_albums(album, name):
    album.scan({name: CAT, "Album/IMG_0001.jpg": CAT})
    assert album.removals() == {name: "Album/IMG_0001.jpg"}
    plan = album.scan({"Album/IMG_0001.jpg": SMALL_CAT})
    assert [row.holds for row in plan.held_back] == [{Hold.KEEPER}]
    assert not plan.removals


@pytest.mark.parametrize(
    "name", ["Cache Creek 2019", "Trash the dress", "Temple", "Binz", "Templin"]
)
def test_an_album_is_no_temporary_folder(name):
    assert not clues.temporary_marks(name)


@pytest.mark.parametrize(
    "written", ["1962-07 Lake house, first summer.jpg", "Бабушка.jpg", "京都.jpg", "rose1962.jpg"]
)
@pytest.mark.parametrize("folder_name", ["", "Sorted/"])
def test_a_written_name_outranks_a_counter(album, written, folder_name):
    album.scan({"scan0042.jpg": CAT, "other.jpg": CUP, folder_name + written: CAT})
    assert album.removals() == {"scan0042.jpg": folder_name + written}


@pytest.mark.parametrize(
    "name",
    [
        "IMG_0042 (1).JPG", "DSCF1234 - Copy.jpg", "IMG-20180311-WA0007.jpg", "_MG_1234.jpg",
        "PXL_20210101_101010.MP.jpg", "Screenshot 2020-01-01 at 10.10.10.png", "P1010001.JPG",
        "3fadecbeefab.jpg", "FxK3a_bXoAEq.jpg", "0a1b2c3d-fa0e-4abc-9def-0123456789ab.jpg",
    ],
)  # fmt: skip
def test_a_machines_name_has_no_written_word(name):
    assert clues.written_words(name) == []


def test_a_name_that_would_be_lost_holds_its_file_back(album):
    named = "Backup/Lake house, first summer.jpg"
    album.scan(tree("Old") | tree("Backup") | {"Old/scan1.jpg": CAT, named: CAT})
    assert losers(album) == {"Backup"}
    assert "name says" in album.held()[named]
    album.scan({"Sent/Aunt Rose.jpg": SMALL_CAT, "Sent/scan1 small copy.jpg": SMALL_CAT})
    assert album.held().keys() == {named, "Sent/Aunt Rose.jpg"}


def test_a_swap_turns_a_pair_round_and_no_other(album):
    album.scan(tree("Old/a", [*SHOTS][:4]) | tree("Old/b", [*SHOTS][4:]) | {"Old/cat.jpg": CAT})
    shutil.copytree(album.folder / "Old", album.folder / "Backup/Old")
    album.scan({"x/cup.jpg": CUP, "Backup/Old/y/cup.jpg": CUP, "Backup/Old/cat 2.jpg": SMALL_CAT})
    first, _ = folder_pairs(album.cleanup.plan().removals)
    assert (len(first.removals), first.swappable) == (10, 9)
    album.cleanup.swap(first.loses, first.keeps)
    assert summary(album) == [
        ("Old", 9, "Backup/Old"),
        ("Backup/Old", 1, "Backup/Old"),
        ("Backup/Old/y", 1, "x"),
    ]
    assert {name for (name, _), *_ in album.groups() if "Old" in name} == {
        keeper for keeper in album.removals().values() if "Old" in keeper
    }
    album.cleanup.swap(first.keeps, first.loses)
    assert summary(album)[0] == ("Backup/Old", 10, "Old")


def test_emptied_folders_go_only_if_asked_and_come_back(album):
    plan = album.scan(
        tree("Old") | tree("Backup/Old") | {"Backup/Old/Thumbs.db": b"x", "Copy/notes.txt": b"mine"}
        | tree("Copy")
    )  # fmt: skip
    assert list(map(album.name, album.cleanup.emptied(plan))) == ["Backup/Old", "Backup"]
    assert not album.cleanup.apply(plan).folders
    album.cleanup.undo()
    report = album.cleanup.apply(replace(album.cleanup.plan(), remove_empty=True))
    assert list(map(album.name, report.folders)) == ["Backup/Old", "Backup"]
    assert not (album.folder / "Backup").exists()
    assert os.listdir(album.folder / "Copy") == ["notes.txt"]
    assert not album.cleanup.undo().failed
    assert set(os.listdir(album.folder / "Backup/Old")) == {*SHOTS, "Thumbs.db"}


def test_held_back_files_are_picked_by_reason_and_by_folder(album):
    files = {
        "a/Aunt Rose.jpg": SMALL_CAT,
        "b/Uncle Will.jpg": SMALL_CAT,
        "b/Little Tom.jpg": SMALL_CAT,
    }
    album.scan({"x/IMG_1.jpg": CAT, **files, "b/Uncle Will.wav": b"a memo"})

    def removed(*options):
        arguments = ["clean", "--json", "--library", str(album.library.path), *map(str, options)]
        steps = json.loads(CliRunner().invoke(photoclust, arguments).stdout)["remove"]
        return {album.name(step["path"]): album.name(step["keeper"]) for step in steps}

    assert removed("--also", "name").keys() == files.keys() - {"b/Uncle Will.jpg"}
    both = removed("--also", "name", "--also", "attached", "--in", album.folder / "b")
    assert both == dict.fromkeys(["b/Uncle Will.jpg", "b/Little Tom.jpg"], "x/IMG_1.jpg")


def test_identical_says_to_which_file(album):
    album.scan({"Old/a.jpg": CAT, "Backup/a.jpg": CAT, "Old/b.jpg": CAT})
    (group,) = album.library.groups("duplicates")
    assert [member.reason.partition(". ")[0] for member in group.members[1:]] == [
        "Identical to a.jpg",
        f"Identical to {os.path.join('Old', 'a.jpg')}",
    ]


def test_probable_copies_are_listed_and_go_only_if_picked(album):
    page = Image.new("RGB", (900, 700), "white")
    lines = "\n".join(f"Item {n}    {n * 371 % 997}.00" for n in range(30))
    ImageDraw.Draw(page).multiline_text((40, 20), lines, "black", font_size=14)
    small = encoded(samples.scaled(page, 0.5), "WEBP", quality=30)
    plan = album.scan({"1.png": encoded(page, "PNG"), "2.webp": small, "3.webp": small})
    assert album.removals() == {"3.webp": "2.webp"}
    assert [(row.photo.name, row.holds) for row in plan.held_back] == [("2.webp", {Hold.PROBABLE})]
    picked = plan.including([Hold.PROBABLE])
    assert album.removals(picked) == {"2.webp": "1.png", "3.webp": "1.png"}
    assert album.apply(picked) == (["2.webp", "3.webp"], {})
