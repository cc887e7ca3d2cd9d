import numpy as np
import pytest
from PIL import Image

from photoclust.files import containers
from photoclust.files.decoding import decode
from photoclust.files.opening import open_photo
from photoclust.files.reading import read_content
from tests import samples
from tests.files.made import encoded, exif_of

PICTURE = Image.fromarray(np.asarray(samples.photo("astronaut").resize((1300, 900))))


def heic(picture=PICTURE, **options):
    fast = {"preset": "ultrafast"}
    return encoded(picture, "HEIF", **{"tile_size": 512, "enc_params": fast, **options})


def assert_like_libheif(data):
    rough, exact = open_photo(data, 640, rough=True), open_photo(data)
    assert rough.coded
    assert (rough.size, rough.orientation) == (exact.size, exact.orientation)
    assert (rough.profile, max(rough.image.size)) == (exact.profile, 640)
    expected = exact.image.resize(rough.image.size, Image.Resampling.HAMMING)
    errors = np.asarray(rough.image, int) - np.asarray(expected)
    assert np.abs(errors).mean() < 1.5
    assert np.abs(errors.mean(axis=(0, 1))).max() < 0.7


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"tile_size": 0},
        {"exif": exif_of({274: 6})},
        {"exif": exif_of({274: 3})},
        {"matrix_coefficients": 1},
        {"matrix_coefficients": 1, "full_range_flag": 0},
    ],
    ids=["tiles", "whole", "on its side", "upside down", "BT.709", "limited range"],
)
def test_a_reduced_heic_looks_like_the_full_one(options):
    assert_like_libheif(heic(**options))


def test_so_do_those_of_phones(shared_photos):
    paths = [p for p in (shared_photos / "formats").rglob("*") if p.suffix.lower() == ".heic"]
    assert paths
    for path in paths:
        assert_like_libheif(path.read_bytes())


def test_unusual_ones_are_left_to_libheif():
    clear = PICTURE.convert("RGBA")
    clear.putpixel((0, 0), (0, 0, 0, 0))
    for data in heic(clear), heic(chroma=444), heic(exif=exif_of({274: 2})):
        assert not open_photo(data, 640, rough=True).coded


def test_the_picture_goes_by_all_that_decides_the_pixels():
    spotted = PICTURE.copy()
    spotted.paste("red", (1290, 890, 1294, 894))
    plain = heic(matrix_coefficients=6)
    assert (
        read_content(plain).picture
        == read_content(heic(matrix_coefficients=6, xmp=b"<x/>")).picture
    )
    stated = plain[plain.index(b"nclx") :][:10]
    recoloured = plain.replace(stated, stated[:-1] + b"\1")
    assert_like_libheif(recoloured)
    turned = heic(matrix_coefficients=6, exif=exif_of({274: 3}))
    others = plain, recoloured, turned, heic(spotted, matrix_coefficients=6)
    assert len({read_content(data).picture for data in others}) == len(others)


@pytest.mark.parametrize("missing", [40, 5000])
def test_one_that_was_cut_short_is_damaged(missing):
    data = heic()
    assert not read_content(data).facts.damaged
    assert read_content(data[:-missing]).facts.damaged


def test_a_thumbnail_never_stands_in_for_the_picture():
    small = PICTURE.resize((400, 300))
    data = heic(small, tile_size=0, thumbnails=[200])
    thumbnail = bytes(containers.picture_items(data)[-1])
    spoilt = data.replace(thumbnail, thumbnail[:60] + b"\x55" * (len(thumbnail) - 60))
    assert spoilt != data
    assert open_photo(data, 100).image.size == small.size
    assert np.array_equal(decode(spoilt, 100).pixels, decode(data, 100).pixels)
