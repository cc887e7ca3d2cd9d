import os

import pytest

from photoclust.files.companions import LIVE_VIDEO_BYTES, Companions, Kind

LONG = "Screenshot_20200101-120000_Some Application Name"


@pytest.mark.parametrize(
    ("photo", "companion"),
    [
        ("IMG_1234.HEIC", "img_1234.mov"),
        ("IMG_1234.HEIC", "IMG_1234_HEVC.MOV"),
        ("PXL_1.MP.jpg", "PXL_1.MP"),
        ("a.cr2", "A.XMP"),
        ("a.CR2", "a.cr2.xmp"),
        ("a.CR2", "a_01.CR2.xmp"),
        ("a.nef", "a.nef.pp3"),
        ("IMG_1234.JPG", "IMG_1234.AAE"),
        ("IMG_1234.JPG", "IMG_O1234.aae"),
        ("IMG_E1234.JPG", "IMG_1234.AAE"),
        ("caf\u00e9.jpg", "cafe\u0301.xmp"),
        ("a.jpg", "a.json"),
        ("a.jpg", "a.jpg.json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(1).jpg", "a.jpg.supplemental-metadata(1).json"),
        ("a-edited.jpg", "a.jpg.supplemental-metadata.json"),
        ("PXL_20230101_120000123.jpg", "PXL_20230101_120000123.jpg.supplemental-metada.json"),
        (f"{LONG}.jpg", f"{LONG[:46]}.json"),
        ("a.jpg", "a.jpg.metadonnées-supplémentaires.json"),
        ("a-bearbeitet.jpg", "a.jpg.json"),
        ("a-изменено.jpg", "a.jpg.supplemental-metadata.json"),
        ("a-ha editado.jpg", "a.jpg.suppl.json"),
        ("a-edi.jpg", "a.jpg.json"),
        ("a-.jpg", "a.jpg.json"),
        ("a-EFFECTS-redigerad(1).jpg", "a.jpg(1).json"),
        ("PXL_1.MP~2.jpg", "PXL_1.MP~2"),
        ("PXL_1.MP.jpg", "PXL_1.MP~2"),
        ("PXL_1.MP(1).jpg", "PXL_1(1).MP"),
        ("IMG_1234(1).HEIC", "IMG_1234_HEVC(1).MOV"),
        ("IMG_1234.HEIC", "IMG_1234_3.mov"),
        ("IMG_1234.HEIC", "IMG_1234 (1).MOV"),
        ("a.jpg", "a.jpg.out.pp3"),
    ],
)
def test_names_that_belong_together(tmp_path, photo, companion):
    for name in photo, companion, "other.jpg", "other.xmp":
        (tmp_path / name).touch()
    (found,) = Companions().of(str(tmp_path / photo))
    assert (found.path, found.owners) == (str(tmp_path / companion), (str(tmp_path / photo),))


def names_of(photo, *names, size=1):
    sizes = dict.fromkeys([photo, *names], size)
    return {os.path.basename(c.path): c for c in Companions(lambda _: sizes).of(photo)}


def test_names_that_do_not():
    others = "a.png", "a.png.xmp", "ab.xmp", "a.jpg(1).json", "a.b.jpg", "a.b.txt", "a_1234.mov"
    leftovers = "a.tmp", "a.jpg.part", "a.jpg_original", "a.jpg.md5"
    assert names_of("a.jpg", *others, *leftovers, "a_1.jpg", "a_1.mov") == {}
    assert names_of("a-2.jpg", "a.jpg.json") == {}
    assert list(names_of("a-party.jpg", "a.jpg.json", "a-party.jpg.json")) == ["a-party.jpg.json"]


def test_an_edit_in_another_format_owns_the_originals_json():
    assert list(names_of("a-muokattu.jpg", "a.HEIC", "a.HEIC.json")) == ["a.HEIC.json"]


@pytest.mark.parametrize("name", ["a.txt", "A.PDF", "a.jpg.aux.xml", "a.psd", "a.gpx", "a.mov"])
def test_any_other_file_of_its_stem_counts_and_never_moves_along(name):
    found = names_of("a.jpg", name, size=LIVE_VIDEO_BYTES + 1)[name]
    assert (found.kind, set(found.owners)) == (Kind.NAMESAKE, {name, "a.jpg"})
