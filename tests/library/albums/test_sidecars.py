"""Sidecars are read back, and the other programs' ones made, by exiftool."""

import json
import shutil
import subprocess

import pytest

from photoclust.model import Flag
from tests.library.cleanup.pictures import CAT, CUP
from tests.trashing import snapshot

needs_exiftool = pytest.mark.skipif(not shutil.which("exiftool"), reason="needs exiftool")


def exiftool(*words):
    return subprocess.run(["exiftool", *map(str, words)], capture_output=True, check=True).stdout


def read(path):
    (fields,) = json.loads(exiftool("-json", "-XMP:all", "--XMPToolkit", path))
    del fields["SourceFile"]
    return {name: sorted(v) if isinstance(v, list) else v for name, v in fields.items()}


@needs_exiftool
def test_flags_albums_names_and_dates_are_where_other_programs_look(tree):
    tree.put({"cat.jpg": CAT, "cup.jpg": CUP, "mug.jpg": CUP})
    exiftool("-overwrite_original", "-Keywords=furry", tree.folder / "cat.jpg")
    tree.scan()
    library, before = tree.library, snapshot(tree.folder)
    library.flags.set(tree.paths("cat.jpg"), Flag.FAVOURITE)
    library.flags.set(tree.paths("mug.jpg"), Flag.REJECT)
    library.albums.create("Été <1/2>", tree.paths("cat.jpg"))
    library.dates.set(library.items_at(tree.paths("cat.jpg")), "1962-07")
    library.review.rename("duplicates", library.groups("duplicates")[0], "Coffee")
    assert library.sidecars.due() == library.sidecars.write().written
    assert read(tree.folder / "cat.jpg.xmp") == {
        "Rating": 5,
        "PickLabel": 3,
        "Subject": ["Favourites", "furry", "Été <1-2>"],
        "HierarchicalSubject": ["Albums|Été <1-2>", "Favourites", "furry"],
        "TagsList": ["Albums/Été <1-2>", "Favourites", "furry"],
        "DateTimeOriginal": "1962:07:01 00:00:00",
        "DateCreated": "1962:07:01 00:00:00",
    }
    mug = read(tree.folder / "mug.jpg.xmp")
    assert (mug["Rating"], mug["PickLabel"], mug["TagsList"]) == (-1, 1, "Names/Coffee")
    assert exiftool("-validate", "-s3", tree.folder / "cat.jpg.xmp").strip() == b"OK"
    assert before.items() <= snapshot(tree.folder).items()
    assert library.sidecars.due() == []


@needs_exiftool
def test_another_program_s_sidecar_is_as_it_was_once_all_is_taken_back(tree):
    tree.scan({"cat.jpg": CAT})
    library, sidecar, cat = tree.library, tree.folder / "cat.jpg.xmp", tree.paths("cat.jpg")
    exiftool(
        "-Rating=3", "-Subject=Pets", "-Title=Tom", "-DateTimeOriginal=2001:01:01 01:01:01", sidecar
    )
    before = read(sidecar)
    album = library.albums.create("Pets", cat)
    library.dates.set(library.items_at(cat), "1962")
    for flag, stars in (Flag.REJECT, -1), (Flag.FAVOURITE, 3), (Flag.REJECT, -1):
        library.flags.set(cat, flag)
        library.sidecars.write()
        assert (read(sidecar)["Rating"], read(sidecar)["Title"]) == (stars, "Tom")
    exiftool("-overwrite_original", "-Label=Red", sidecar)
    library.flags.set(cat, None)
    library.albums.delete(album)
    library.dates.clear(library.items_at(cat))
    library.sidecars.write()
    assert read(sidecar) == before | {"Label": "Red"}


def test_our_own_sidecar_goes_when_it_has_nothing_to_say_and_a_broken_one_is_left(tree):
    tree.scan({"cat.jpg": CAT, "cup.jpg": CUP, "cup.jpg.xmp": b"<x:xmpmeta"})
    library, before = tree.library, snapshot(tree.folder)
    library.flags.set(library.items(), Flag.FAVOURITE)
    report = library.sidecars.write()
    assert list(map(tree.name, report.written)) == ["cat.jpg.xmp"]
    assert list(tree.failures(report)) == ["cup.jpg.xmp"]
    library.flags.set(library.items(), None)
    library.sidecars.write()
    assert (snapshot(tree.folder), library.sidecars.due()) == (before, [])
