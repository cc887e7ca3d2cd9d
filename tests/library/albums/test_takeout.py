import json

import pytest

from tests.library.cleanup.pictures import CAT, CUP


def described(title, **more):
    return json.dumps({"title": title, **more}).encode()


FULL = {"description": "", "access": "protected", "date": {"timestamp": "1560000000"}}
YEAR = {"G/Photos from 2019/cat.jpg": CAT, "G/Photos from 2019/cup.jpg": CUP}
PETS = {"G/Pets/cat.jpg": CAT, "G/Pets/metadata.json": described("Pets", **FULL)}


@pytest.mark.parametrize(
    ("place", "name", "content", "expected"),
    [
        ("Tom_s day", "metadata.json", described("Tom's day", **FULL), "Tom's day"),
        ("Kater", "Metadaten.json", described("Kater"), "Kater"),
        ("猫", "メタデータ.json", b'{"albumData": {"title": "Cat"}}', "Cat"),
        ("Pets(1)", "metadata.json", described("Pets", **FULL), "Pets (1)"),
        ("Untitled", "metadata.json", described("", **FULL), "Untitled"),
        ("Cat photos 2019", "metadata.json", described("Cat photos 2019"), "Cat photos 2019"),
        ("Italy 2018", "metadata.json", described("Italy 2018", **FULL), "Italy 2018"),
        ("Fotos von 2018", "Metadaten.json", described("Fotos von 2018", **FULL), None),
        ("2018 年の写真", "メタデータ.json", described("2018 年の写真"), None),
        ("Archive", "other.json", described("other.jpg", photoTakenTime={}), None),
        ("site", "package.json", described("My site", version="1.0"), None),
        ("broken", "metadata.json", b'{"title": ', None),
        ("list", "metadata.json", b"[1]", None),
    ],
)
def test_an_album_folder_is_known_by_its_content(tree, place, name, content, expected):
    tree.scan(YEAR | {f"G/{place}/cat.jpg": CAT, f"G/{place}/{name}": content})
    assert tree.albums() == ({expected: [f"G/{place}/cat.jpg"]} if expected else {})


def test_a_clean_up_after_a_quick_scan_keeps_the_album(tree):
    tree.scan(YEAR | PETS)
    tree.apply(tree.pick("G/Pets/cat.jpg", "G/Photos from 2019/cat.jpg"))
    assert tree.albums() == {"Pets": ["G/Photos from 2019/cat.jpg"]}


def test_an_album_in_two_parts_whose_description_comes_last(tree):
    tree.scan({"1/G/Pets/cup.jpg": CUP, "2/G/Pets/cat.jpg": CAT})
    tree.scan({"2/G/Pets/metadata.json": described("Pets")})
    assert tree.albums() == {"Pets": ["1/G/Pets/cup.jpg", "2/G/Pets/cat.jpg"]}


def test_what_the_user_changed_stays_changed(tree):
    tree.scan(PETS)
    albums = tree.library.albums
    albums.remove(albums.named("pets"), tree.paths("G/Pets/cat.jpg"))
    albums.rename(albums.named("pets"), "Animals")
    tree.scan({f"later/{name}": data for name, data in PETS.items()} | {"G/Pets/cup.jpg": CUP})
    assert tree.albums() == {"Animals": ["G/Pets/cup.jpg"]}
    albums.delete(albums.named("Animals"))
    tree.scan(YEAR)
    assert tree.albums() == {}
