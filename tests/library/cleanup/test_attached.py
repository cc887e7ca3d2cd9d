"""What lies beside a file counts as much as what is in it."""

import json
import os
import struct
import sys

import pytest

from tests.files.made import exif_of, listed, with_segment, xmp_of
from tests.library.cleanup.pictures import CAT, SMALL_CAT

GPS = {1: "N", 2: (55.0, 42.0, 0.0), 3: "E", 4: (13.0, 12.0, 0.0), 6: 35.5}
EXIF = exif_of({270: "Felix"}, detail={36867: "2021:06:14 12:30:00"}, gps=GPS)
TAGGED = with_segment(CAT, 0xE1, EXIF)


def takeout(**fields):
    nowhere = {"latitude": 0.0, "longitude": 0.0, "altitude": 0.0, "latitudeSpan": 0.0}
    plain = {"title": "cat.jpg", "description": "", "imageViews": "7", "geoData": nowhere}
    return json.dumps(plain | {"creationTime": {"timestamp": "1700000000"}} | fields).encode()


def apple_double(name, value):
    entry = struct.pack(">IIHB", 200, len(value), 0, len(name) + 1) + name + b"\0"
    finder = bytes(34) + b"ATTR" + bytes(30) + b"\0\1" + entry
    head = b"\0\5\x16\7" + bytes(20) + struct.pack(">HIII", 1, 9, 38, 162 + len(value))
    return (head + finder).ljust(200, b"\0") + value


NOTES = {
    ".picasa.ini": (b"[Picasa]\nname=B\n[SMALL.jpg]\r\nbackuphash=1\r\nstar=yes\r\n", "rating"),
    "Picasa.ini": (b"[small.jpg]\nfaces=rect64(1),2\ncaption=Tom\n", "caption, face regions"),
    "descript.ion": ('"small.jpg" Кот\n'.encode("cp1251"), "caption"),
    "captions.csv": ("small.jpg,Our cat\n".encode("utf-16"), "captions.csv"),
    "index.xml": (b'<image file="small.jpg">\n<value>Tom</value></image>', "index.xml"),
    ".comments/small.jpg.xml": (b'<comment><category value="cats"/></comment>', "keywords"),
    ".metadata/small.jpg.gq.xmp": (xmp_of(listed("dc:subject", "cats")), "keywords"),
    "CaptureOne/Settings153/small.jpg.cos": (b"<SL/>", "small.jpg.cos"),
    "._small.jpg": (apple_double(b"com.apple.metadata:_kMDItemUserTags", b"Red"), "keywords"),
    "small.txt": (b"The story of this photo", "small.txt"),
    "small_1.mov": (b"motion", "Live Photo video"),
    "small.jpg.json": (takeout(people=[{"name": "Tom"}], favorited=True), "people's names, rating"),
    "small.json": (takeout(photoTakenTime={"timestamp": "946728000"}), "capture time"),
    "small.xmp": (xmp_of(attributes='crs:Exposure2012="+1"'), "editing history"),
}


@pytest.mark.parametrize("name", NOTES)
def test_what_only_lies_beside_the_lesser_file_holds_it_back(album, name):
    content, words = NOTES[name]
    plan = album.scan({"a/cat.jpg": TAGGED, "b/small.jpg": SMALL_CAT, f"b/{name}": content})
    assert not plan.removals
    assert words in album.held(plan)["b/small.jpg"]


def test_what_says_nothing_new_holds_nothing_back(album):
    place = {"latitude": 55.7000004, "longitude": 13.2, "altitude": 35.4999999}
    moment = {"timestamp": "1623666600", "formatted": "14 Jun 2021, 10:30:00 UTC"}
    beside = {
        "b/small.jpg.json": takeout(description="Felix", geoData=place, photoTakenTime=moment),
        "b/small.jpg.xmp": xmp_of(
            listed("dc:subject", "cats"), 'exif:DateTimeOriginal="2021-06-14T12:30:00.000+02:00"'
        ),
        "a/cat.jpg.xmp": xmp_of(listed("dc:subject", "pets", "cats")),
        "b/.picasa.ini": b"[small.jpg]\nbackuphash=1\nstar=yes\n[other.jpg]\ncaption=No\n",
        "a/.picasa.ini": b"[cat.jpg]\nbackuphash=2\nstar=yes\n",
        "b/descript.ion": b"small.jpg Felix\nnot-small.jpg Another\n",
        "b/sums.txt": b"0123456789abcdef0123456789abcdef *small.jpg\n",
        "b/plan.json": json.dumps([str(album.folder / "b/small.jpg")]).encode(),
        "b/._small.jpg": apple_double(b"com.apple.quarantine", b"0081;Safari"),
        "b/small.txt": b"story",
        "a/cat.txt": b"story",
    }
    plan = album.scan({"a/cat.jpg": TAGGED, "b/small.jpg": SMALL_CAT} | beside)
    assert album.apply(plan) == (["b/small.jpg", "b/small.jpg.json", "b/small.jpg.xmp"], {})


def test_the_keepers_sidecar_stands_in_only_while_it_is_there(album):
    sidecar = xmp_of(listed("dc:description", "Tom", form="Alt"))
    small = with_segment(SMALL_CAT, 0xFE, b"Tom")
    plan = album.scan({"cat.jpg": CAT, "cat.xmp": sidecar, "small.jpg": small})
    assert album.removals(plan) == {"small.jpg": "cat.jpg"}
    (album.folder / "cat.xmp").unlink()
    assert album.apply(plan) == ([], {"small.jpg": "It holds what the best file lacks: caption."})


def set_attribute(path, name, value):
    try:
        if sys.platform == "win32":
            with open(f"{path}:{name}", "wb") as stream:
                stream.write(value)
            if len(os.listdir(path.parent)) > 1:
                raise OSError("It became a file of its own")
        else:
            os.setxattr(path, f"user.{name}", value)
    except (OSError, AttributeError) as error:
        pytest.skip(f"No attributes here: {error}")


def test_extended_attributes(album):
    album.put({"a/cat.jpg": CAT, "b/small.jpg": SMALL_CAT})
    cat, small = album.folder / "a/cat.jpg", album.folder / "b/small.jpg"
    set_attribute(small, "xdg.origin.url", b"https://example.org/cat.jpg")
    set_attribute(small, "Zone.Identifier", b"[ZoneTransfer]")
    assert album.scan().removals
    set_attribute(small, "xdg.tags", b"cats,pets")
    assert "attributes hold what the best file lacks: keywords" in album.held()["b/small.jpg"]
    set_attribute(cat, "xdg.tags", b"pets,cats,home")
    assert album.scan().removals
    set_attribute(small, "anything", b"else")
    assert not album.scan().removals
