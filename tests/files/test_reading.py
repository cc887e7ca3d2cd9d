import io
from contextlib import suppress

import numpy as np
import pytest
import tifffile
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image, ImageCms

from photoclust.errors import Unreadable
from photoclust.files import profiles
from photoclust.files.content import Heavy
from photoclust.files.decoding import decode, decode_preview
from photoclust.files.facts import Extra
from photoclust.files.reading import read_content
from tests import samples
from tests.files.made import deep_png, dng_of, encoded, exif_of, with_segment

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:PIL.*")

PICTURE, OTHER = samples.painting(1, (96, 64)), samples.painting(2, (96, 64))
JPEG = encoded(PICTURE)
VIDEO = b"\0\0\0\x18ftypmp42" + bytes(100)
GPS = {1: "S", 2: (33.0, 51.0, 36.0), 3: "E", 4: (151.0, 12.0, 0.0)}
DEEP = np.asarray(PICTURE).astype(np.uint16) * 256


def picture_of(data):
    return read_content(data).picture


def facts_of(data):
    return read_content(data).facts


def animated(format, second):
    return encoded(PICTURE, format, save_all=True, append_images=[second.copy()])


def tiff_of(pixels, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, pixels, metadata=None, **options)
    return file.getvalue()


def with_alpha(alpha):
    picture = PICTURE.convert("RGBA")
    picture.putpixel((0, 0), (255, 255, 255, alpha))
    return picture


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF", "JXL"])
def test_rewritten_metadata_leaves_all_that_is_derived_from_the_picture(format):
    plain = read_content(encoded(PICTURE, format))
    tagged = read_content(encoded(PICTURE, format, exif=samples.camera_exif().tobytes()))
    assert 0 < plain.picture < 2**63
    assert (plain.picture, plain.preview, plain.tiny) == (
        tagged.picture,
        tagged.preview,
        tagged.tiny,
    )
    assert (tagged.facts.camera, tagged.facts.taken) == ("Maker Model 1", "2021-06-14T12:30:00")
    assert tagged.facts.metadata_fields > plain.facts.metadata_fields
    assert plain.facts.extras == tagged.facts.extras == set()


def test_a_jpeg_is_the_same_picture_whatever_surrounds_its_coded_data():
    noise = np.random.default_rng(0).integers(0, 256, (600, 800, 3), np.uint8)
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for options in {}, {"progressive": True}, {"restart_marker_rows": 1}:
        jpeg = encoded(Image.fromarray(noise), **options)
        variants = [
            jpeg + bytes(200_000),
            jpeg + VIDEO + b"\xff\xd9",
            jpeg[:2] + jpeg[20:],  # without its JFIF segment
            with_segment(jpeg, 0xFE, b"\xff\xd9" * 30_000),
            encoded(Image.fromarray(noise), icc_profile=srgb, **options),
        ]
        plain = read_content(jpeg)
        for reading in map(read_content, variants):
            assert (reading.picture, reading.preview) == (plain.picture, plain.preview)
            assert not reading.facts.damaged


def test_lossless_files_of_the_same_pixels_are_one_picture():
    files = [encoded(PICTURE, format) for format in ("PNG", "BMP", "TIFF")]
    files += encoded(PICTURE, "WEBP", lossless=True), encoded(PICTURE.convert("RGBA"), "PNG")
    readings = [read_content(file) for file in files]
    assert len({(each.picture, each.preview, each.tiny) for each in readings}) == 1
    assert all(each.facts.lossless for each in readings)
    assert picture_of(dng_of(PICTURE)) == picture_of(dng_of(PICTURE, description="Rewritten"))


def test_a_deep_heic_is_known_by_its_coded_data():
    grey, step = DEEP[..., 0].copy(), np.zeros(DEEP.shape[:2], np.uint16)
    grey[0, 0], step[0, 0] = 0, 64  # the least of 10 bits
    plain, deeper = (encoded(Image.fromarray(v), "HEIF", quality=-1) for v in (grey, grey + step))
    tagged = encoded(Image.fromarray(grey), "HEIF", quality=-1, exif=exif_of(gps=GPS), xmp=b"<x/>")
    assert (decode(plain).pixels == decode(deeper).pixels).all()
    assert picture_of(tagged) == picture_of(plain) != picture_of(deeper)


def test_any_difference_in_what_is_shown_is_another_picture():
    deeper = DEEP.copy()
    deeper[5, 5, 0] += 1
    large = samples.painting(3, (1600, 1200))
    touched = large.copy()
    touched.putpixel((900, 1199), (1, 2, 3))
    as_rgb = with_segment(JPEG[:2] + JPEG[20:], 0xEE, b"Adobe\0\x64\0\0\0\0\0")
    files = [JPEG, as_rgb, encoded(PICTURE, exif=exif_of({274: 3})), JPEG[:-40]]
    files += encoded(PICTURE, icc_profile=profiles.adobe_rgb()), encoded(PICTURE, "PNG")
    files += deep_png(DEEP), deep_png(deeper), tiff_of(DEEP), tiff_of(deeper)
    files += encoded(large, "BMP"), encoded(touched, "BMP"), dng_of(PICTURE), dng_of(OTHER)
    files += [encoded(with_alpha(alpha), "PNG") for alpha in (0, 100, 255)]
    for format in "GIF", "PNG", "WEBP", "TIFF", "MPO", "AVIF", "HEIF":
        files += animated(format, OTHER), animated(format, OTHER.rotate(180))
    assert len(set(map(picture_of, files))) == len(files)


def test_preview_and_thumbnail():
    picture = samples.painting(4, (1500, 1000))
    reading = read_content(encoded(picture, quality=95, exif=exif_of({274: 6})))
    assert decode_preview(reading.preview).shape == (640, 427, 3)
    assert (reading.facts.width, reading.facts.height) == (1000, 1500)
    assert decode_preview(read_content(JPEG).preview).shape == (64, 96, 3)
    small = samples.painting(5, (50, 37))
    fine = np.asarray(small).repeat(16, 0).repeat(16, 1)
    means = fine.reshape(16, 37, 16, 50, 3).mean((1, 3))
    tiny = np.frombuffer(read_content(encoded(small, "PNG")).tiny, np.uint8)
    assert np.abs(tiny - means.ravel()).max() <= 1


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("lost", [1, 2, 1000])
def test_a_jpeg_that_ends_early_is_shown_and_marked(progressive, lost):
    thumbnail = b"Exif\0\0II*\0\x08\0\0\0\0\0\0\0\0\0" + JPEG  # with an end marker of its own
    whole = with_segment(encoded(samples.photo("cat"), progressive=progressive), 0xE1, thumbnail)
    assert facts_of(whole[:-lost]).damaged
    assert not facts_of(whole).damaged
    top, whole_top = (decode(data).pixels[:200].astype(int) for data in (whole[:-lost], whole))
    assert np.abs(top - whole_top).mean() < 1


def test_a_raw_file_that_ends_early_is_marked():
    data = dng_of(samples.painting(1, (900, 600)), preview=samples.painting(1, (900, 600)))
    assert (facts_of(data).damaged, facts_of(data[:-10]).damaged) == (False, True)
    assert facts_of(data).camera == "Maker Model 1"


DAMAGE = st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 255)), min_size=1, max_size=8)


def damaged(data, damage, start):
    data = bytearray(data)
    for position, value in damage:
        data[start + position % min(len(data) - start, 400)] = value
    return bytes(data)


@given(DAMAGE)
@example([(478, 1)])
def test_broken_exif_never_costs_the_photo(damage):
    exif = exif_of({271: "Maker", 274: 1, 282: 72.0}, detail={36867: "2021:06:14"}, gps=GPS)
    facts = facts_of(with_segment(JPEG, 0xE1, damaged(exif, damage, 6)))
    assert {facts.width, facts.height} == {96, 64}


@pytest.mark.parametrize("orientation", [0, 9, 65535])
def test_an_absurd_orientation_is_ignored(orientation):
    assert picture_of(encoded(PICTURE, exif=exif_of({274: orientation}))) == picture_of(JPEG)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP", "AVIF"])
@given(damage=DAMAGE)
def test_a_damaged_file_is_read_or_refused(format, damage):
    with suppress(Unreadable):
        reading = read_content(damaged(encoded(PICTURE, format), damage, 0), budget=10**6)
        assert len(reading.tiny) == 16 * 16 * 3


def test_the_budget_counts_the_pixels_that_decoding_holds():
    picture = Image.new("RGB", (2560, 1280))
    assert read_content(encoded(picture), budget=10**6).facts.width == 2560
    for data in encoded(picture, "PNG"), encoded(picture, progressive=True):
        with pytest.raises(Heavy):
            read_content(data, budget=10**6)


def test_real_files(shared_photos):
    paths = [p for part in ("formats", "camera") for p in (shared_photos / part).rglob("*.*")]
    facts = {path.name: facts_of(path.read_bytes()) for path in paths}
    assert not any(each.damaged for each in facts.values())
    assert facts["Apple iPhone 6.jpg"].taken == "2014-09-16T14:05:12.133"
    assert facts["Canon EOS 20D (1).jpg"].camera == "Canon EOS 20D"
    assert facts["Nokia Lumia 800.jpg"].extras >= {Extra.KEYWORDS, Extra.RATING, Extra.GPS}
    assert facts["IMG_2682.heic"].extras >= {Extra.GAMUT, Extra.GPS}
    assert facts["sugarshack.mpo"].extras == {Extra.FRAMES}
    assert facts["colorchart.dng"].format == "RAW"
