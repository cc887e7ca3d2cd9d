import os

import pytest

from photoclust.files.companions import LIVE_VIDEO_BYTES, Companions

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
    ],
)
def test_names_that_belong_together(tmp_path, photo, companion):
    for name in photo, companion, "other.jpg", "other.xmp":
        (tmp_path / name).touch()
    (found,) = Companions().of(str(tmp_path / photo))
    assert (found.path, found.owners) == (str(tmp_path / companion), (str(tmp_path / photo),))


def test_names_that_do_not(tmp_path):
    for name in "a.jpg", "a.png.xmp", "ab.xmp", "a.jpg(1).json", "a.txt", "a.mov":
        (tmp_path / name).touch()
    os.truncate(tmp_path / "a.mov", LIVE_VIDEO_BYTES + 1)
    (tmp_path / "a.json").mkdir()
    assert Companions().of(str(tmp_path / "a.jpg")) == []
