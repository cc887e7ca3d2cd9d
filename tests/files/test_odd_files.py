"""Files that break their format's rules, or that Pillow mistakes, and are good photos."""

import io
import struct

import numpy as np
import pytest
import tifffile
from PIL import Image

from photoclust.files.decoding import decode
from photoclust.files.facts import Extra
from photoclust.files.reading import read_content
from tests import samples
from tests.files.made import dng_of, encoded, exif_of, run

NOISE = np.random.default_rng(0).bytes(300_000)
VIDEO = b"\0\0\0\x18ftypmp42" + NOISE


def samsung_trailer(name, content):
    block = struct.pack("<HHI", 0, 0x0A30, len(name)) + name + content
    directory = b"SEFH" + struct.pack("<IIHHII", 106, 1, 0, 0x0A30, len(block), len(block))
    return block + directory + struct.pack("<I", len(directory)) + b"SEFT"


TRAILERS = {
    "panorama": samsung_trailer(b"Motion_Panorama_MP4_000", VIDEO),
    "time": samsung_trailer(b"Image_UTC_Data", b"1623673800000"),
    "video": VIDEO,
    "text": b"Maker's notes, in plain words. " * 400,
    "short": b"MAKER\1\2\3 v1.0",
    "noise": NOISE,
    "picture": encoded(samples.painting(2, (96, 64))),
}


@pytest.mark.parametrize("options", [{}, {"restart_marker_rows": 1}, {"optimize": True}])
@pytest.mark.parametrize("trailer", TRAILERS)
def test_a_trailer_in_place_of_the_end_marker_is_no_damage(trailer, options):
    whole = encoded(samples.photo("cat"), quality=90, **options)
    data = whole[:-2] + TRAILERS[trailer]
    reading = read_content(data)
    assert not reading.facts.damaged
    assert (decode(data).pixels == decode(whole).pixels).all()
    assert (Extra.VIDEO in reading.facts.extras) == (trailer in ("panorama", "video"))
    if trailer in ("panorama", "time", "video"):
        assert reading.picture == read_content(whole).picture


@pytest.mark.parametrize("trailer", [*TRAILERS.values(), bytes(90_000)], ids=[*TRAILERS, "zeros"])
def test_a_trailer_does_not_hide_that_the_picture_is_cut_short(trailer):
    whole = encoded(samples.photo("cat"), quality=90)
    assert read_content(whole[:-3000] + trailer).facts.damaged


def test_a_comment_may_stand_between_the_scan_and_the_end_marker():
    whole = encoded(samples.photo("cat"))
    reading = read_content(whole[:-2] + b"\xff\xfe\0\4Hi\xff\xd9")
    assert (reading.facts.damaged, reading.picture) == (False, read_content(whole).picture)


@pytest.mark.parametrize("layout", [{}, {"compression": "zlib", "tile": (32, 32)}])
@pytest.mark.parametrize("order", "<>")
def test_bigtiff_opens_in_either_byte_order(order, layout):
    pages = np.stack([np.asarray(samples.painting(seed, (96, 64))) for seed in (1, 2)])
    file = io.BytesIO()
    tifffile.imwrite(file, pages, bigtiff=True, byteorder=order, photometric="rgb", **layout)
    assert (decode(file.getvalue()).pixels == pages[0]).all()
    assert Extra.FRAMES in read_content(file.getvalue()).facts.extras


PICTURE = samples.painting(1, (96, 64))


def near(data, picture):
    pixels = decode(data).pixels.astype(int)
    return pixels.shape[1::-1] == picture.size and np.abs(pixels - np.asarray(picture)).mean() < 15


def test_a_heic_that_is_turned_only_by_its_exif():
    def heic(picture, detail):
        # The encoder would turn the tag into a rotation of its own.
        exif = exif_of({275: 6}, detail=detail)
        data = encoded(picture, "HEIF", quality=95, exif=exif)
        assert data.count(b"\x01\x13\0\3") == 1
        return data.replace(b"\x01\x13\0\3", b"\x01\x12\0\3")

    portrait = PICTURE.transpose(Image.Transpose.ROTATE_270)
    assert near(heic(PICTURE, {}), portrait)
    assert near(heic(portrait, {40962: 4000, 40963: 3000}), portrait)
    assert near(encoded(PICTURE, "HEIF", quality=95, exif=exif_of({274: 6})), portrait)


def test_a_real_one(shared_photos):
    facts = read_content(
        (shared_photos / "formats/cameras/Issue 437 (dotnet).heic").read_bytes()
    ).facts
    assert (facts.width, facts.height) == (1848, 4000)


@pytest.mark.parametrize("tag", [(50706, "B", 4, (1, 4, 0, 0)), (33422, "B", 4, (0, 1, 1, 2))])
def test_a_plain_tiff_with_a_leftover_raw_tag(tag):
    file = io.BytesIO()
    tifffile.imwrite(file, np.asarray(PICTURE), extratags=[tag, (271, "s", 0, "Maker")])
    assert read_content(file.getvalue()).facts.format == "TIFF"
    assert near(file.getvalue(), PICTURE)


@pytest.mark.parametrize("preview", [PICTURE, None])
def test_a_raw_file_whose_only_usable_picture_is_a_small_preview(preview):
    file = io.BytesIO(dng_of(samples.painting(1, (900, 600)), orientation=6, preview=preview))
    with tifffile.TiffFile(file) as tiff:
        tiff.pages[0].pages[0].tags[259].overwrite(52546)  # a coding that LibRaw lacks
    facts = read_content(file.getvalue()).facts
    assert (facts.format, facts.camera) == ("RAW", "Maker Model 1")
    assert (facts.width, facts.height) == ((64, 96) if preview else (12, 16))
    if preview:
        assert (
            decode(file.getvalue()).pixels == np.rot90(decode(encoded(preview)).pixels, -1)
        ).all()


@pytest.mark.parametrize(
    "options",
    [
        "out.psd",
        "-compress rle out.psd",
        "-compress rle -alpha set out.psb",
        "-depth 16 -compress none out.psd",
        "-colorspace cmyk -compress rle out.psd",
        "( +clone -negate ) ( +clone -flip ) out.psd",
    ],
)
def test_a_photoshop_documents_flattened_picture(options, tmp_path):
    PICTURE.save(tmp_path / "in.png")
    run("convert", "in.png", *options.split(), cwd=tmp_path)
    data = (tmp_path / options.split()[-1]).read_bytes()
    assert near(data, PICTURE)
    facts = read_content(data).facts
    assert (facts.format, Extra.LAYERS in facts.extras) == ("PSD", True)
