import json
from fractions import Fraction

import pytest

from photoclust import Library
from photoclust.files.xmp_writing import amended
from tests import samples


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    root = tmp_path_factory.mktemp("above") / "Pictures"

    def shoot(sample, name, taken, *, camera="Model 1", caption=None, position=None):
        exif = samples.camera_exif(f"{taken} 12:00:00")
        exif[0x0110] = camera
        if caption:
            exif[0x010E] = caption
        if position:
            north, east = ((Fraction(degrees), 0, 0) for degrees in position)
            exif.get_ifd(0x8825).update({1: "N", 2: north, 3: "E", 4: east})
        return samples.save(samples.photo(sample), root / name, exif=exif)

    shoot("cat", "Tromsø/Straße.jpg", "2014:07:04", caption="Aunt May asleep")
    cup = shoot("coffee", "IMG_2014.jpg", "2020:07:14", camera="Pixel 4a")
    shoot("rocket", "ΑΘΉΝΑ/rocket.jpg", "2014:04:07", position=("47.3769", "8.5417"))
    shoot("coins", "東京旅行/coins.jpg", "2016:05:01")
    (root / "Tromsø/Straße.jpg.xmp").write_bytes(amended(None, {"dc:subject": ["Cafe\u0301"]}))
    takeout = {"photoTakenTime": {}, "description": "Second breakfast"}
    (root / "IMG_2014.jpg.json").write_text(json.dumps(takeout))
    twin = root / "twin.jpg"
    twin.write_bytes((root / "東京旅行/coins.jpg").read_bytes())
    with Library(root.parent / "library") as library:
        library.scan([root], quick=True)
        library.albums.create("Mornings", [cup])
        library.review.rename("duplicates", library.groups("duplicates")[0], "Treasure")
        library.review.rename("places", library.groups("places")[0], "Launch pad")
        yield library.word_index(items := library.items()), {p.id: p.name[:-4] for p in items}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "IMG_2014 Straße coins rocket twin"),
        ("tromso STRASSE", "Straße"),
        ("αθηνα", "rocket"),
        ("東京", "coins"),
        ("above", ""),
        ("asleep", "Straße"),
        ("café", "Straße"),
        ("breakfast", "IMG_2014"),
        ('"second breakfast"', "IMG_2014"),
        ('"breakfast second"', ""),
        ("pixel", "IMG_2014"),
        ("mornings", "IMG_2014"),
        ("treasure", "coins twin"),
        ("zurich switzerland", "rocket"),
        ("launch", "rocket"),
        ("july 2014", "Straße"),
        ("2014 Jul", "Straße"),
        ("juillet 2014", "Straße"),
        ("july", "IMG_2014 Straße"),
        ("July 14th, 2020", "IMG_2014"),
        ("4 july", "Straße"),
        ("2014", "IMG_2014 Straße rocket"),
        ("2014-07", "Straße"),
        ("7.4.2014", "rocket"),
        ("7/4/2014", "Straße rocket"),
        ("may", "Straße coins twin"),
        ("aunt may 2014", "Straße"),
        ("july rocket", ""),
        ("%' [(.* \udcff", ""),
    ],
)
def test_every_word_must_match_something(collection, text, expected):
    index, names = collection
    assert sorted(names[file] for file in index.find(text, {"Juillet": 7})) == expected.split()
