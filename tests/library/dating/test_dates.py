import json
import os
import shutil
from datetime import datetime, timedelta

import pytest
from click.testing import CliRunner

from photoclust.cli.main import photoclust
from photoclust.errors import PhotoclustError
from photoclust.library.api import Library
from photoclust.library.dating import resolving
from tests import samples
from tests.files.made import encoded, exif_of, listed, with_iptc, with_segment, xmp_of
from tests.library.cleanup.conftest import album, shared_workers  # noqa: F401
from tests.library.cleanup.pictures import CAT, SMALL_CAT
from tests.library.cleanup.test_attached import GPS, takeout

# ruff: noqa: F811  (the fixture is imported)
NOON = datetime(2004, 4, 4, 12)
TAKEOUT = takeout(
    photoTakenTime={"timestamp": str(int(NOON.timestamp()))},
    geoData={"latitude": 48.85, "longitude": 2.35},
    description="From Takeout",
)
SIDECAR = xmp_of(
    listed("dc:description", "From XMP", form="Alt") + listed("dc:subject", "sea"),
    'exif:DateTimeOriginal="2001-05-05T10:00:00" '
    'exif:GPSLatitude="40,25N" exif:GPSLongitude="3,42W"',
)
EXIF = exif_of({270: "From EXIF"}, detail={36867: "2002:02:02 10:00:00"}, gps=GPS)


def picture(seed, **options):
    return encoded(samples.painting(seed, (96, 64)), **options)


def photos(album):
    return {album.name(photo.path): photo for photo in album.library.photos()}


def dated(album):
    return {name: (photo.date, photo.date_source) for name, photo in photos(album).items()}


def test_each_source_in_its_turn(album):
    xmp, iptc = xmp_of("", 'xmp:CreateDate="2003-03"'), {55: b"20030707"}
    album.scan(
        {
            **{"a.jpg": picture(1, exif=EXIF), "a.xmp": SIDECAR, "a.jpg.json": TAKEOUT},
            **{"b.jpg": picture(2, exif=EXIF, xmp=xmp), "b.jpg.json": TAKEOUT},
            **{"c.jpg": with_iptc(picture(3, xmp=xmp), iptc), "d.jpg": with_iptc(picture(4), iptc)},
            **{"e_20050505.jpg": picture(5), "e_20050505.json": TAKEOUT},
            **{"cat.jpg": with_segment(CAT, 0xE1, EXIF), "IMG-20180311-WA0007.jpg": SMALL_CAT},
            "Screenshot_20200914-081122.jpg": picture(6, exif=exif_of({306: "2021:01:02 10:00"})),
            "g.jpg": picture(7, exif=exif_of({306: "2021:01:02 10:00"})),
            "h.jpg": picture(8, exif=exif_of({272: "T1"}, detail={36867: "2000:01:01 00:00:00"})),
        }
    )
    found = photos(album)
    assert dated(album) == {
        "a.jpg": ("2001-05-05T10:00:00", "sidecar"),
        "b.jpg": ("2002-02-02T10:00:00", "exif"),
        "c.jpg": ("2003-03-01T00:00:00", "xmp"),
        "d.jpg": ("2003-07-07T00:00:00", "iptc"),
        "e_20050505.jpg": (NOON.isoformat(), "takeout"),
        "cat.jpg": ("2002-02-02T10:00:00", "exif"),
        "IMG-20180311-WA0007.jpg": ("2002-02-02T10:00:00", "duplicate"),
        "Screenshot_20200914-081122.jpg": ("2020-09-14T08:11:22", "name"),
        "g.jpg": ("2021-01-02T10:00:00", "saved"),
        "h.jpg": (datetime.fromtimestamp(found["h.jpg"].modified).isoformat(), "file"),
    }
    assert (found["a.jpg"].taken, found["e_20050505.jpg"].taken) == ("2002-02-02T10:00:00", None)
    details = album.library.dates.details(found.values())
    said = {name: details[photo.id] for name, photo in found.items()}
    assert said["a.jpg"][3:] == (-3.7, "sidecar", "From XMP", "sidecar", ("sea",))
    assert said["b.jpg"][3:7] == (13.2, "exif", "From EXIF", "exif")
    assert said["e_20050505.jpg"][3:7] == (2.35, "takeout", "From Takeout", "takeout")
    assert said["IMG-20180311-WA0007.jpg"][3:6] == (13.2, "duplicate", None)
    assert said["c.jpg"][:3] == ("2003-03", "xmp", None)
    places = {
        album.name(m.photo.path): p.name for p in album.library.groups("places") for m in p.members
    }
    assert "Madrid" in places["a.jpg"]
    assert "Paris" in places["e_20050505.jpg"]


def test_only_what_changed_is_read_again(album, monkeypatch):
    read, original = [], resolving.read_sidecar
    monkeypatch.setattr(
        resolving, "read_sidecar", lambda p: read.append(album.name(p)) or original(p)
    )
    album.scan({"a.jpg": picture(1), "a.json": TAKEOUT, "b.jpg": picture(2), "b.json": TAKEOUT})
    read.clear()
    album.scan({"c.jpg": picture(3)})
    assert read == []
    album.scan({"a.xmp": SIDECAR})
    assert (read, dated(album)["a.jpg"][1]) == (["a.xmp", "a.json"], "sidecar")
    album.scan({"a.xmp": SIDECAR.replace(b"2001", b"1999")})
    assert dated(album)["a.jpg"][0].startswith("1999")
    os.remove(album.folder / "a.xmp")
    os.rename(album.folder / "b.jpg", album.folder / "2011-11-11.jpg")
    album.scan()
    assert (dated(album)["a.jpg"][1], dated(album)["2011-11-11.jpg"][1]) == ("takeout", "name")


def test_a_sidecars_date_lasts_while_its_drive_is_away(album):
    album.scan({"a.jpg": picture(1), "a.json": TAKEOUT})
    os.rename(album.folder, album.folder.with_name("away"))
    album.library.scan(quick=True)
    assert [(p.offline, p.date_source) for p in album.library.photos()] == [(True, "takeout")]


def test_setting_shifting_and_undoing(album):
    tagged = with_segment(CAT, 0xE1, EXIF)
    album.scan(
        {"cat.jpg": tagged, "again.jpg": tagged, "small.jpg": SMALL_CAT, "b.jpg": picture(2)}
    )
    dates, before, cat = album.library.dates, dated(album), [photos(album)["cat.jpg"]]
    first = dates.shift(cat, timedelta(hours=-11))
    shifted = dated(album)
    assert shifted == before | {
        **dict.fromkeys(["cat.jpg", "again.jpg"], ("2002-02-01T23:00:00", "user")),
        "small.jpg": ("2002-02-01T23:00:00", "duplicate"),
    }
    second = dates.set([photos(album)["again.jpg"]], "1962-07")
    assert dated(album)["cat.jpg"] == ("1962-07-01T00:00:00", "user")
    for wrong in lambda: dates.set(cat, "soon"), lambda: dates.shift(cat, timedelta(-999_999)):
        with pytest.raises(PhotoclustError):
            wrong()
    dates.undo(second)
    assert dated(album) == shifted
    dates.undo(first)
    assert dated(album) == before


def test_a_correction_outlasts_a_rename_and_the_cache(folder, tmp_path):
    (folder / "a.jpg").write_bytes(picture(1))
    with Library(tmp_path / "own") as library:
        library.scan([folder], quick=True)
        library.dates.set(library.photos(), datetime(1962, 7, 14, 15, 30))
    os.rename(folder / "a.jpg", folder / "b.jpg")
    shutil.rmtree(tmp_path / "own/cache")
    with Library(tmp_path / "own") as library:
        library.scan(quick=True)
        assert [photo.date for photo in library.photos()] == ["1962-07-14T15:30:00"]


def test_a_clean_up_does_not_lose_a_correction(album):
    album.scan({"cat.jpg": CAT, "small.jpg": SMALL_CAT})
    album.library.dates.set([photos(album)["small.jpg"]], "1962-07-14")
    assert "Your correction" in album.held()["small.jpg"]
    album.apply(album.cleanup.plan().carrying())
    assert dated(album) == {"cat.jpg": ("1962-07-14T00:00:00", "sidecar")}


def test_the_commands(album):
    def run(*words, status=0):
        options = "--library", str(album.library.path), "--json"
        result = CliRunner().invoke(photoclust, [*words, *options], catch_exceptions=False)
        assert result.exit_code == status
        return None if status else json.loads(result.stdout)[0]

    album.scan({"a.jpg": picture(1), "a.json": TAKEOUT})
    path = str(album.folder / "a.jpg")
    expected = {"path": path, "kind": "photo", "taken": NOON.isoformat(), "taken_from": "takeout"}
    assert run("photos").items() >= (expected | {"latitude": 48.85, "longitude": 2.35}).items()
    assert run("date", path, "--shift", "-1d2h")["taken"] == "2004-04-03T10:00:00"
    assert run("date", path, "--set", "1962")["taken_from"] == "user"
    assert run("date", path, "--clear")["taken_from"] == "takeout"
    run("date", path, "--shift", "soon", status=2)
    run("date", path, "--set", "soon", status=1)


def test_a_date_in_utc_takes_the_zone_of_a_photo_from_that_day(album):
    album.scan({"PXL_20230731_200000000.jpg": picture(1), "PXL_20230805_200000000.jpg": picture(2)})
    at_home = dated(album)
    in_tokyo = exif_of(detail={36867: "2023:08:01 07:00:00", 36881: "+09:00"})
    album.scan({"camera.jpg": picture(3, exif=in_tokyo)})
    assert dated(album) == at_home | {
        "camera.jpg": ("2023-08-01T07:00:00", "exif"),
        "PXL_20230731_200000000.jpg": ("2023-08-01T05:00:00", "name"),
    }
