"""Files that break their format's rules, or that Pillow mistakes, and are good photos."""

import io
import struct

import numpy as np
import pytest
import tifffile

from photoclust.files.decoding import decode
from photoclust.files.facts import Extra
from photoclust.files.reading import read_content
from tests import samples
from tests.files.made import encoded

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
