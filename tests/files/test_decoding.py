import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from photoclust.errors import Unreadable
from photoclust.files import profiles
from photoclust.files.decoding import decode, decode_preview
from tests import samples
from tests.files.made import deep_png, dng_of, encoded, exif_of, flat_jpeg, png_of
from tests.systems import needs_pipes

FORMATS = {
    "JPEG": "JPEG",
    "PNG": "PNG",
    "WEBP": "WebP",
    "TIFF": "TIFF",
    "GIF": "GIF",
    "BMP": "BMP",
    "AVIF": "AVIF",
    "HEIF": "HEIC",
    "JXL": "JPEG XL",
}


@pytest.fixture
def cat():
    return samples.photo("cat").resize((150, 100))


def error(a, b):
    return np.abs(np.asarray(a, float) - np.asarray(b, float)).mean()


@pytest.mark.parametrize("format", FORMATS)
def test_a_format_is_known_by_content(format, cat, tmp_path):
    path = tmp_path / "IMG_1.HEIC"
    path.write_bytes(encoded(cat, format))
    decoded = decode(path)
    assert (decoded.format, decoded.size) == (FORMATS[format], (150, 100))
    assert error(decoded.pixels, cat) < 6
    assert (decoded.jpeg is not None) == (format == "JPEG")
    assert decode(path, 60).pixels.shape == (40, 60, 3)
    assert decode(path, 600).pixels.shape == (100, 150, 3)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_is_applied_exactly_once(format, orientation, cat):
    stored = cat.resize((72, 48))
    data = encoded(
        stored, format, exif=exif_of({274: orientation}), quality=95 if format != "TIFF" else None
    )
    stored.getexif()[274] = orientation
    expected = ImageOps.exif_transpose(stored)
    assert decode(data, 30).size == expected.size
    assert error(decode(data).pixels, expected) < 4


def test_a_jpeg_wrapped_in_jpeg_xl_keeps_its_orientation(cat, tmp_path):
    path = samples.save(cat, tmp_path / "cat.jpg", exif=exif_of({274: 6}))
    with Image.open(path) as opened:
        wrapped = encoded(opened, "JXL", lossless_jpeg=True)
    assert error(decode(wrapped).pixels, decode(path).pixels) == 0


def test_reduced_decoding_does_not_shift_the_picture():
    odd = samples.painting(1, (1203, 811))
    reduced = decode(encoded(odd, quality=98, subsampling=0), 140).pixels
    frames = [(0, 0, 1203, 811), (0, 0, 1200, 808), (3, 3, 1203, 811), (0, 0, 1208, 816)]
    errors = [error(reduced, odd.crop(frame).resize((140, 94))) for frame in frames]
    assert errors[0] == min(errors)


def test_jpeg_coding_reproduces_the_file(cat):
    data = encoded(cat, quality=61, subsampling=1)
    coding = decode(data).jpeg
    assert encoded(cat, qtables=coding.tables, subsampling=coding.subsampling) == data


def test_progressive_and_cmyk_jpeg(cat):
    assert error(decode(encoded(cat, progressive=True, quality=95)).pixels, cat) < 3
    assert error(decode(encoded(cat.convert("CMYK"), quality=95)).pixels, cat) < 3


def test_sixteen_bits_are_scaled(cat):
    deep = np.asarray(cat).astype(np.uint16) * 257
    assert error(decode(deep_png(deep)).pixels, cat) == 0
    for format in "PNG", "TIFF":
        grey = decode(encoded(Image.fromarray(deep[..., 1]), format)).pixels
        assert error(grey[..., 0], cat.getchannel("G")) == 0


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_transparency_shows_white(mode):
    picture = Image.new("RGBA", (8, 8), (0, 0, 0, 0))
    picture.paste((50, 50, 50, 255), (0, 0, 4, 8))
    pixels = decode(encoded(picture.convert(mode), "PNG")).pixels
    assert (pixels[0, 0].tolist(), pixels[0, 7].tolist()) == ([50] * 3, [255] * 3)


def test_a_wide_gamut_photo_looks_like_its_srgb_export():
    # CSS Color 4 gives sRGB's red as 0.9175, 0.2003, 0.1386 in Display P3.
    red, profile = Image.new("RGB", (16, 16), (234, 51, 35)), profiles.profile_for_codes(12, 13)
    data = encoded(red, "PNG", icc_profile=profile)
    assert error(decode(data).pixels, (255, 0, 0)) < 1
    assert decode(data).profile is None
    untouched = decode(data, srgb=False)
    assert (untouched.profile, error(untouched.pixels, red)) == (profile, 0)
    named = encoded(red, "HEIF", quality=100, color_primaries=12, transfer_characteristics=13)
    assert error(decode(named).pixels, (255, 0, 0)) < 5


def test_a_camera_names_adobe_rgb_without_a_profile():
    exif = exif_of(detail={0xA001: 0xFFFF, 0xA005: {1: "R03"}})
    red = encoded(Image.new("RGB", (16, 16), (219, 0, 0)), exif=exif, quality=100)
    assert error(decode(red).pixels, (255, 0, 0)) < 2


@pytest.mark.parametrize(("transfer", "paper_white"), [(16, 0.58), (18, 0.75)])
def test_hdr_paper_white_is_nearly_white(transfer, paper_white):
    grey = Image.new("RGB", (4, 4), (round(255 * paper_white),) * 3)
    data = encoded(grey, "PNG", icc_profile=profiles.profile_for_codes(9, transfer))
    assert 235 < decode(data).pixels.mean() < 250


def test_srgb_and_broken_profiles_change_nothing(cat):
    for profile in ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(), b"junk":
        decoded = decode(encoded(cat, "PNG", icc_profile=profile), srgb=False)
        assert (decoded.profile, error(decoded.pixels, cat)) == (None, 0)


def test_raw_is_developed_rather_than_shown_as_its_thumbnail():
    cat = samples.photo("cat").resize((448, 300))
    decoded = decode(dng_of(cat, orientation=6))
    assert (decoded.format, decoded.size) == ("RAW", (300, 448))
    turned = np.asarray(cat.transpose(Image.Transpose.ROTATE_270))
    assert np.corrcoef(decoded.pixels.ravel(), turned.ravel())[0, 1] > 0.95


def test_raw_uses_its_embedded_preview_only_if_that_shows_enough():
    cat, blue = samples.photo("cat").resize((448, 300)), (0, 0, 255)
    data = dng_of(cat, orientation=8, preview=Image.new("RGB", (224, 150), blue))
    small = decode(data, 200)
    assert (small.pixels.shape, small.size) == ((200, 134, 3), (300, 448))
    assert error(small.pixels, blue) < 2
    assert error(decode(data, 300).pixels, blue) > 50
    square = dng_of(cat, preview=Image.new("RGB", (224, 224), blue))
    assert error(decode(square, 200).pixels, blue) > 50


def test_a_tiff_from_a_camera_is_not_raw(cat):
    assert decode(encoded(cat, "TIFF", exif=samples.camera_exif())).format == "TIFF"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"Dear diary", "Not a photo"),
        (b"\0\0\0\x14ftypqt  \0\0\0\0qt  ", "video"),
        (b"\xff\xd8\xff\xe0 and no more", "JPEG file is damaged"),
        (b"FUJIFILM and no more", "RAW file is damaged"),
        (png_of(40_000, 30_000, 8, 0, []), "limit of 300 megapixels"),
        (b"\xff\x0a\xfe\xff\x7f\x00\x02" + bytes(20), "limit of 300 megapixels"),
    ],
)
def test_what_cannot_be_read_says_why(data, reason):
    with pytest.raises(Unreadable, match=reason):
        decode(data)


@needs_pipes
def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe.jpg")
    with pytest.raises(Unreadable, match="regular"):
        decode(tmp_path / "pipe.jpg")


def test_paths_that_cannot_be_read_say_why(tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as file:
        file.write(b"\xff\xd8\xff")
        file.truncate(3 * 10**9)
    for name, reason in ("gone", "No such file|not f(ou|i)nd"), ("huge", "limit of 2 GB"):
        with pytest.raises(Unreadable, match=reason):
            decode(tmp_path / f"{name}.jpg")


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("size", [(16320, 12240), (30000, 4000)])
def test_huge_jpegs_are_read_in_little_memory_and_without_plugins(size):
    program = """
import re, sys
from photoclust.files.reading import read_content
facts = read_content(sys.stdin.buffer.read()).facts
assert not {"numpy", "cv2", "rawpy", "pillow_heif", "pillow_jxl"} & sys.modules.keys()
peak = re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]
print(facts.width, facts.height, peak)
"""
    output = subprocess.check_output([sys.executable, "-c", program], input=flat_jpeg(*size))
    width, height, kilobytes = map(int, output.split())
    assert (width, height) == size
    assert kilobytes < 80_000


def test_previews_decode_in_colour_and_grey(cat):
    jpeg = encoded(cat, quality=95)
    assert error(decode_preview(jpeg), cat) < 3
    assert error(decode_preview(jpeg, grey=True), cat.convert("L")) < 3


def test_real_files_show_the_same_as_their_twins(shared_photos):
    def view(name):
        return decode(shared_photos / "formats" / name, 100).pixels

    twins = [(f"orientation/Landscape_{n}.jpg", "orientation/Landscape_1.jpg") for n in range(2, 9)]
    twins += [(f"avif/kimono{kind}.avif", "avif/kimono.jpg") for kind in ("", ".rotate90")]
    others = ".gif", ".webp", "_orientation_6.webp"
    twins += [(f"pillow/hopper{kind}", "pillow/hopper.bmp") for kind in others]
    twins += [("pillow/pil_sample_cmyk.jpg", "pillow/pil_sample_rgb.jpg")]
    assert [a for a, b in twins if error(view(a), view(b)) > 8] == []
    assert decode(shared_photos / "formats/avif/kimono.crop.avif").size == (385, 330)
    assert decode(shared_photos / "formats/heif/arrow.heic", 50).size == (3024, 4032)
    assert decode(shared_photos / "formats/dng/colorchart.dng", 50).size == (1734, 1156)
    assert 100 < view("heif/L_16__128x128.png").mean() < 155
