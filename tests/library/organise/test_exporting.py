import base64
import csv
import errno
import io
import json
import os
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from photoclust.cli.main import photoclust
from photoclust.errors import Cancelled, PhotoclustError
from photoclust.library.organise import exporting
from photoclust.library.organise.naming import safe_name
from photoclust.library.organise.parcels import Entry, Parcel, Section
from photoclust.runtime.tasks import Task
from tests import samples
from tests.systems import SYMLINKS, odd_name

ODD = odd_name('=<b>"caf\udce9",\n.jpg')
THEN = 1_000_000_000_123_000_000


@pytest.fixture
def photos(library, folder):
    for seed, name in enumerate(["a/IMG_1.jpg", "b/img_1.jpg", f"b/{ODD}"]):
        os.utime(samples.save(samples.painting(seed), folder / name), ns=(THEN, THEN))
    for name in "b/img_1.xmp", "b/img_1.jpg.json", "b/notes.txt":
        (folder / name).write_text(name)
    library.scan([folder], quick=True)
    return sorted(library.photos(), key=lambda photo: (photo.name == ODD, photo.path))


def parcel_of(photos, *names):
    return Parcel("Mine", [Section(name, [Entry(photo) for photo in photos]) for name in names])


def contents(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def test_copies_keep_their_bytes_dates_and_companions(library, photos, folder, tmp_path):
    before = contents(folder)
    done = library.organise.export(parcel_of(photos, ""), "folders", tmp_path / "out")
    assert contents(done.path) == {
        "IMG_1.jpg": before["a/IMG_1.jpg"],
        "img_1 (2).jpg": before["b/img_1.jpg"],
        "img_1 (2).xmp": b"b/img_1.xmp",
        "img_1 (2).jpg.json": b"b/img_1.jpg.json",
        ODD: before[f"b/{ODD}"],
    }
    assert (done.path / "IMG_1.jpg").stat().st_mtime_ns == THEN
    assert (done.photos, done.failed, contents(folder)) == (3, [], before)


@pytest.mark.parametrize("kind", ["folders", "csv", "html"])
def test_nothing_is_overwritten(library, photos, tmp_path, kind):
    out, suffix = tmp_path / "out", exporting.SUFFIXES[kind]
    out.mkdir()
    (out / f"Mine{suffix}").write_text("precious")
    second = out / f"Mine (2){suffix}"
    second.symlink_to(tmp_path / "nowhere") if SYMLINKS else second.touch()
    paths = [library.organise.export(parcel_of(photos, "x"), kind, out).path for _ in range(2)]
    assert [path.name for path in paths] == [f"Mine (3){suffix}", f"Mine (4){suffix}"]
    assert (out / f"Mine{suffix}").read_text() == "precious"
    assert not (tmp_path / "nowhere").exists()


def test_group_names_become_plain_distinct_folders(library, photos, tmp_path):
    names = "../../up", "..", "Rome: day 1/2?", "NUL", "Trip", "trip", "é" * 200
    done = library.organise.export(parcel_of(photos[:1], *names), "folders", tmp_path / "out")
    expected = "up", "Unnamed", "Rome day 1 2", "_NUL", "Trip", "trip (2)", "é" * 60
    assert set(contents(done.path)) == {f"{name}/IMG_1.jpg" for name in expected}


@given(st.text(st.characters() | st.sampled_from("./\\ \0")))
def test_any_text_makes_one_visible_name(text):
    name = safe_name(text)
    assert Path(name).parts == (name,)
    assert name == name.strip(". ")
    assert 0 < len(name.encode()) < 255


def test_a_file_that_has_gone_is_reported_and_the_rest_go_on(library, photos, tmp_path):
    os.remove(photos[0].path)
    with pytest.raises(FileNotFoundError) as gone:
        os.lstat(photos[0].path)
    done = library.organise.export(parcel_of(photos, ""), "folders", tmp_path / "out")
    assert [(file.path, file.reason) for file in done.failed] == [
        (photos[0].path, gone.value.strerror)
    ]
    assert (done.photos, len(contents(done.path))) == (2, 4)


def test_a_full_disk_stops_it_and_leaves_no_part_of_a_file(library, photos, tmp_path, monkeypatch):
    def fill(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill)
    with pytest.raises(PhotoclustError, match="No space left"):
        library.organise.export(parcel_of(photos, ""), "folders", tmp_path / "out")
    assert contents(tmp_path / "out") == {}


@pytest.mark.parametrize(("kind", "left"), [("folders", 1), ("csv", 0), ("html", 0)])
def test_cancelling_leaves_only_whole_files(library, photos, tmp_path, monkeypatch, kind, left):
    monkeypatch.setattr("photoclust.runtime.tasks.REPORT_SECONDS", 0)
    task = Task(lambda progress: progress.done and task.cancel())
    with pytest.raises(Cancelled):
        library.organise.export(parcel_of(photos, ""), kind, tmp_path / "out" / "mine", task)
    assert len(contents(tmp_path / "out")) == left


KILLED = """
import os, sys
from photoclust.library.api import Library
from photoclust.library.organise.parcels import Parcel

library, kind, target = sys.argv[1:]
library, os.fsync = Library(library), lambda handle: os._exit(9)
library.organise.export(Parcel.of_photos("Mine", library.photos()), kind, target)
"""


@pytest.mark.parametrize("kind", ["folders", "csv"])
def test_a_kill_leaves_nothing_unfinished_under_a_real_name(library, photos, tmp_path, kind):
    command = [sys.executable, "-c", KILLED, library.path, kind, tmp_path / "out" / "mine"]
    assert subprocess.run(command, check=False).returncode == 9
    (left,) = map(Path, contents(tmp_path / "out"))
    assert (left.name[0], left.suffix) == (".", ".part")


@pytest.mark.usefixtures("long_paths_resolve")
def test_the_longest_names_are_shortened_to_make_room_for_a_number(library, folder, tmp_path):
    stem = "é" * 125 + "x"
    for seed, place in enumerate("ab"):
        samples.save(samples.painting(seed), folder / place / f"{stem}.jpg")
        (folder / place / f"{stem}.xmp").write_text(place)
    library.scan([folder], quick=True)
    photos = sorted(library.photos(), key=lambda photo: photo.path)
    done = library.organise.export(Parcel.of_photos("", photos), "folders", tmp_path / "out")
    files, second = contents(done.path), "é" * 123 + " (2)"
    assert set(files) == {f"{each}.{end}" for each in (stem, second) for end in ("jpg", "xmp")}
    assert (files[f"{second}.xmp"], done.failed) == (b"b", [])


def test_refusals_say_why(library, photos, folder, tmp_path, monkeypatch):
    if SYMLINKS:
        (tmp_path / "link").symlink_to(folder)
    monkeypatch.setattr(exporting, "MOST_ON_A_SHEET", 2)
    huge = [photos[0]._replace(size=2**60)]
    for chosen, kind, target, why in [
        (photos, "folders", tmp_path / "link" if SYMLINKS else folder, "outside the library"),
        (photos, "html", tmp_path / "out", "up to 2 photos"),
        (huge, "folders", tmp_path / "out", "The copies need"),
        ([], "csv", tmp_path / "out", "no photos"),
        (photos, "csv", Path(photos[0].path, "x.csv"), "Cannot export"),
    ]:
        with pytest.raises(PhotoclustError, match=why):
            library.organise.export(parcel_of(chosen, ""), kind, target)
    assert not list(tmp_path.glob("out*"))


def test_csv_holds_no_formula_and_exact_paths(library, photos, tmp_path):
    done = library.organise.export(parcel_of(photos, "=1+1", " @x"), "csv", tmp_path / "list.csv")
    with done.path.open(encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["group"] for row in rows] == ["'=1+1"] * 3 + ["' @x"] * 3
    assert [row["path"] for row in rows] == [photo.path for photo in photos] * 2
    assert (rows[0]["width"], rows[0]["taken"]) == ("320", "")


def test_the_contact_sheet_needs_nothing_else_and_shows_names_as_text(library, photos, tmp_path):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    done = library.organise.export(parcel_of(photos, "<script>x</script>"), "html", tmp_path)
    parser.feed(done.path.read_text("utf-8"))
    assert {"<script>x</script>", ODD.replace("\udce9", "?")} <= set(texts)
    assert not {"script", "link", "b"} & {tag for tag, _ in tags}
    sources = [attributes["src"] for _, attributes in tags if "src" in attributes]
    jpegs = [base64.b64decode(s.removeprefix("data:image/jpeg;base64,")) for s in sources]
    assert [Image.open(io.BytesIO(jpeg)).size for jpeg in jpegs] == [(320, 240)] * 3


def test_the_command_exports_groups_and_matches(library, folder, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(photoclust, ["export", *arguments, "--library", library.path])

    shutil.copy(samples.save(samples.photo("coffee"), folder / "cup.jpg"), folder / "cup 2.jpg")
    samples.save(samples.photo("cat"), folder / "cat.jpg")
    library.scan([folder])
    answer = json.loads(run(str(tmp_path / "out"), "--json").stdout)
    assert answer == {"path": str(tmp_path / "out"), "photos": 2, "skipped": []}
    assert set(contents(tmp_path / "out")) == {"1 cup/cup.jpg", "1 cup/cup 2.jpg"}
    run(str(tmp_path / "hits.CSV"), "--search", str(folder / "cat.jpg"), "--box", "100,50,350,280")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "hits.CSV").read_text("utf-8-sig"))))
    assert [(row["path"], row["is"]) for row in rows] == [(str(folder / "cat.jpg"), "Match")]
    assert run(str(tmp_path), "--kind", "scenes").exit_code == 1
    assert run(str(tmp_path), "--box", "1,1,9,9").exit_code == 2
