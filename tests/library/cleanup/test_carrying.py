import json
import os

import pytest
from click.testing import CliRunner

from photoclust.cli.main import photoclust
from photoclust.files import trash, xmp_writing
from photoclust.files.sidecars import read_sidecar
from tests.files.made import exif_of, exiftool_reads, listed, with_iptc, with_segment, xmp_of
from tests.library.cleanup.pictures import CAT, SMALL_CAT
from tests.library.cleanup.test_attached import GPS, takeout

EXIF = exif_of(
    {270: "Felix 🐈".encode(), 271: "Maker", 272: "T1"},
    detail={36867: "2021:06:14 12:30:00", 36881: "+02:00", 37521: "25", 33434: 1 / 250},
    gps=GPS | {5: b"\1"},
)
TAGGED = with_iptc(with_segment(SMALL_CAT, 0xE1, EXIF), {25: b"cats", 90: b"Lund"})
THEIRS = xmp_of(listed("dc:subject", "pets"), 'crs:Exposure2012="+1" xmp:Rating="0"')


class Crash(BaseException):
    pass


def files(album):
    paths = (
        path
        for path in album.folder.rglob("*")
        if path.is_file() and trash.QUARANTINE not in path.parts
    )
    return {album.name(path): path.read_bytes() for path in paths}


def test_a_date_place_caption_and_tags_are_carried_and_undo_takes_them_back(album):
    beside = takeout(people=[{"name": "Tom"}], photoTakenTime={"timestamp": "1623666600"})
    plan = album.scan({"cat.jpg": CAT, "small.jpg": TAGGED, "small.jpg.json": beside})
    before, (held,) = files(album), plan.held_back
    assert set(held.carried) == {
        *("camera details", "caption", "capture time", "GPS position", "keywords"),
        *("people's names", "place names"),
    }
    assert album.apply(plan.carrying()) == (["small.jpg", "small.jpg.json"], {})
    after = files(album)
    assert (sorted(after), after["cat.jpg"]) == (["cat.jpg", "cat.jpg.xmp"], CAT)
    album.cleanup.undo()
    assert files(album) == before


def test_exiftool_reads_what_was_carried(album):
    album.apply(album.scan({"cat.jpg": CAT, "small.jpg": TAGGED}).carrying())
    expected = {
        **{"Description": "Felix 🐈", "Subject": "cats", "City": "Lund", "Model": "T1"},
        **{"DateTimeOriginal": "2021:06:14 12:30:00.25+02:00", "ExposureTime": 0.004},
        **{"GPSLatitude": 55.7, "GPSAltitude": 35.5, "GPSAltitudeRef": 1, "Validate": "0 0 0"},
    }
    read = exiftool_reads(album.folder / "cat.jpg.xmp")
    assert {key: read[key] for key in expected} == expected


@pytest.mark.parametrize("name", ["cat.xmp", "cat.jpg.xmp"])
def test_an_existing_sidecar_loses_nothing(album, name):
    plan = album.scan({"cat.jpg": CAT, name: THEIRS, "small.jpg": TAGGED})
    assert album.apply(plan.only([plan.held_back[0].photo.id], carry=True))[0] == ["small.jpg"]
    assert read_sidecar(str(album.folder / name)).texts("dc:subject") == ["pets", "cats"]
    assert b'crs:Exposure2012="+1"' in files(album)[name]
    album.cleanup.undo()
    assert files(album) == {"cat.jpg": CAT, name: THEIRS, "small.jpg": TAGGED}


def test_undo_spares_later_edits_to_the_sidecar(album):
    album.apply(album.scan({"cat.jpg": CAT, "small.jpg": TAGGED}).carrying())
    sidecar = album.folder / "cat.jpg.xmp"
    edits = {"dc:subject": ["pets"], "dc:description": "Felix at home"}
    sidecar.write_bytes(xmp_writing.amended(sidecar.read_bytes(), edits))
    album.cleanup.undo()
    said = read_sidecar(str(sidecar))
    assert ([each.text for each in said.statements], said.dates, said.positions) == (
        ["Felix at home", "pets"],
        [],
        [],
    )


def test_the_sidecar_stays_while_the_lesser_file_cannot_come_back(album):
    album.apply(album.scan({"cat.jpg": CAT, "small.jpg": TAGGED}).carrying())
    album.put({"small.jpg": b"another file"})
    assert album.cleanup.undo().failed
    assert "cat.jpg.xmp" in files(album)


@pytest.mark.parametrize(
    "others",
    [
        {"cat.jpg": with_segment(CAT, 0xE1, exif_of({270: "Another caption"}))},
        {"cat.xmp": xmp_of("", 'photoshop:DateCreated="1999-01-01"')},
        {"cat.xmp": xmp_of("", 'exif:GPSLatitude="1,0N" exif:GPSLongitude="1,0E"')},
        {"cat.jpg.xmp": b"not XMP"},
        {"small.jpg": with_iptc(SMALL_CAT, {120: "Кот".encode("cp1251")})},
        {"small.jpg": TAGGED + b"a maker's trailer"},
        {"small.mov": b"motion"},
    ],
)
def test_carrying_is_offered_only_if_it_removes_every_objection(album, others):
    plan = album.scan({"cat.jpg": CAT, "small.jpg": TAGGED} | others)
    assert [removal.carried for removal in plan.held_back] == [()]
    assert not plan.carrying().removals


def test_nor_if_something_else_speaks_against_it(album, tmp_path):
    album.put({"cat.jpg": CAT, "small.jpg": TAGGED})
    os.link(album.folder / "small.jpg", tmp_path / "elsewhere.jpg")
    assert [removal.carried for removal in album.scan().held_back] == [()]


def test_of_two_captions_the_second_file_stays(album):
    one, same, two = (with_iptc(SMALL_CAT, {120: t}) for t in (b"One", b"One ", b"Two"))
    plan = album.scan({"cat.jpg": CAT, "1.jpg": one, "2.jpg": same, "3.jpg": two})
    moved, failed = album.apply(plan.carrying())
    assert (moved, list(failed)) == (["1.jpg", "2.jpg"], ["3.jpg"])
    assert read_sidecar(str(album.folder / "cat.jpg.xmp")).caption == "One"


@pytest.mark.parametrize("error", [Crash(), OSError(28, "No space left on device")])
@pytest.mark.parametrize("step", [(os, "fsync"), (os, "replace"), (trash, "discard")])
@pytest.mark.parametrize("sidecar", [{}, {"cat.xmp": THEIRS}])
def test_a_crash_or_failure_at_any_step_leaves_all_as_it_was(album, step, sidecar, error):
    def fail(*_):
        raise error

    plan = album.scan({"cat.jpg": CAT, "small.jpg": TAGGED} | sidecar)
    before = files(album)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(*step, fail)
        if isinstance(error, Crash):
            patch.setattr(xmp_writing, "discard_unfinished", lambda path: None)
            with pytest.raises(Crash):
                album.apply(plan.carrying())
        else:
            assert "No space" in album.apply(plan.carrying())[1]["small.jpg"]
    assert album.cleanup.plan().held_back[0].carried
    assert files(album) == before


def test_the_command(album):
    def command(*words):
        options = "--library", str(album.library.path), "--json"
        return json.loads(CliRunner().invoke(photoclust, [*words, *options]).stdout)

    album.scan({"cat.jpg": CAT, "small.jpg": with_iptc(SMALL_CAT, {25: b"cats"})})
    plan = command("clean")
    assert (plan["remove"], plan["held_back"][0]["carried"]) == ([], ["keywords"])
    assert command("clean", "--carry")["remove"][0]["carried"] == ["keywords"]
    assert sorted(files(album)) == ["cat.jpg", "small.jpg"]
    pick = "--pick", str(album.folder / "small.jpg"), str(album.folder / "cat.jpg")
    for options in (), pick:
        assert len(command("clean", "--carry", "--apply", *options)["remove"]) == 1
        assert sorted(files(album)) == ["cat.jpg", "cat.jpg.xmp"]
        command("undo")
        assert sorted(files(album)) == ["cat.jpg", "small.jpg"]
