"""Files that other programs and encoders made: copies, enlargements, and changes that hide."""

from functools import cache

import pytest
from PIL import Image, ImageDraw

from photoclust.files import profiles
from photoclust.files.decoding import decode
from photoclust.matching.copies.comparison import compare
from photoclust.matching.copies.findings import Finding
from tests import samples
from tests.files.made import encoded, exif_of, run
from tests.matching.variants import COPIES, jpeg, noisy, opened, page, retouched, saved

CODECS = ["WebP", "HEIC", "AVIF"]
PROGRAMS = {
    "ImageMagick": "convert a.jpg -auto-orient -resize 61% -strip b.jpg",
    "tag kept": "convert a.jpg -resize 50% -quality 80 b.jpg",
    "in linear light": "convert a.jpg -colorspace RGB -resize 45% -colorspace sRGB b.jpg",
    "sharpened": "convert a.jpg -resize 60% -unsharp 0x1 -quality 85 b.jpg",
    "box": "convert a.jpg -scale 40% -quality 85 b.jpg",
    "a pixel less": "convert a.jpg -auto-orient -resize 70% -chop 1x1 -quality 85 b.jpg",
    "saved again": "convert a.jpg -quality 80 b.jpg",
    "libvips": "vips thumbnail a.jpg b.jpg[Q=80,strip] 333",
    "FFmpeg": "ffmpeg -v error -i a.jpg -vf scale=302:-2 -q:v 4 b.jpg",
}


@cache
def original(name="coffee"):
    return jpeg(noisy(samples.photo(name), 1), 92)


def comparison(first, second):
    return compare(1, saved(first), 2, saved(second))


def through(command, data, folder):
    (folder / "a.jpg").write_bytes(data)
    run(*command.split(), cwd=folder)
    return next(folder.glob("b.*")).read_bytes()


@pytest.mark.parametrize("orientation", [1, 6])
@pytest.mark.parametrize("way", PROGRAMS)
def test_another_programs_copy_is_proved(way, orientation, tmp_path):
    if (way, orientation) == ("FFmpeg", 6):
        pytest.skip("Whether FFmpeg turns a photo depends on its version")
    first = jpeg(opened(original()), 95, exif=exif_of({0x0112: orientation}))
    assert comparison(first, through(PROGRAMS[way], first, tmp_path))[:2] == (Finding.COPY, 1)


@pytest.mark.parametrize("name", ["coffee", "cat", "astronaut"])
@pytest.mark.parametrize("way", [*CODECS, "sharpened"])
def test_an_enlargement_never_replaces_its_original(way, name, tmp_path):
    if way in CODECS:
        large = COPIES[way](samples.scaled(opened(original(name)), 1.5))
    else:
        large = through("convert a.jpg -resize 200% -unsharp 0x1 b.jpg", original(name), tmp_path)
    assert comparison(original(name), large)[:2] in [(Finding.COPY, 1), (Finding.PROBABLE, 1)]


@pytest.mark.parametrize("converted", [True, False], ids=["converted", "stripped"])
@pytest.mark.parametrize("factor", [1, 0.5])
def test_an_srgb_export_of_a_wide_gamut_heic_is_a_copy(converted, factor):
    options = {"quality": 60, "enc_params": {"preset": "ultrafast"}}
    p3 = profiles.profile_for_codes(12, 13)
    heic = encoded(opened(original()), "HEIF", icc_profile=p3, **options)
    export = samples.scaled(Image.fromarray(decode(heic, srgb=converted).pixels), factor)
    assert comparison(heic, jpeg(export))[:2] == (Finding.COPY, 1)


def test_an_iphones_heic_accounts_for_its_srgb_export(shared_photos):
    heic = (shared_photos / "formats" / "immich" / "IMG_2682.heic").read_bytes()
    assert comparison(heic, jpeg(samples.scaled(opened(heic), 0.4)))[:2] == (Finding.COPY, 1)


def stamped(digit, colour):
    picture = opened(original())
    draw = ImageDraw.Draw(picture)
    if colour != "white":
        draw.rectangle((400, 330, 600, 400), (165, 165, 160))  # as bright as the stamp
    draw.text((450, 360), f"'98 7 1{digit}", colour, font_size=18)
    return picture


def scanned(digit):
    return noisy(page(digit).point(lambda level: 40 + level * 0.75), 2)


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize(
    "make",
    [page, scanned, lambda n: stamped(n, "white"), lambda n: stamped(n, (255, 145, 30))],
    ids=["page", "scan", "white stamp", "orange stamp"],
)
def test_one_other_digit_is_never_a_copy(make, codec):
    assert not comparison(jpeg(make(8), 93), COPIES[codec](make(3))).proves


def faintly_stamped(digit, ground, ink, turned=False):
    picture = opened(original())
    draw = ImageDraw.Draw(picture)
    draw.rectangle((400, 330, 600, 400), ground)
    draw.text((450, 365), f"'98 7 1{digit}", ink, font_size=16)
    return picture.rotate(90 * turned, expand=True)


@pytest.mark.parametrize("way", [*CODECS, "quality 40"])
@pytest.mark.parametrize(
    "look",
    [
        ((165, 168, 155), (255, 150, 30)),
        ((165, 168, 155), (255, 150, 30), True),
        ((215, 210, 230), (240, 240, 245)),
    ],
    ids=["colour alone", "turned", "faint"],
)
def test_a_stamp_that_the_reduced_file_cannot_show_is_not_taken_on_trust(look, way):
    reduced = COPIES[way](samples.scaled(faintly_stamped(9, *look), 0.6))
    assert not comparison(jpeg(faintly_stamped(8, *look), 93), reduced).proves


@pytest.mark.parametrize("way", [*CODECS, "half size"])
def test_a_copy_with_a_legible_stamp_is_proved(way):
    first = jpeg(faintly_stamped(8, (40, 50, 60), (255, 200, 60)), 93)
    assert saved(first).lines
    assert comparison(first, COPIES[way](opened(first)))[:2] == (Finding.COPY, 1)


@pytest.mark.parametrize("format", ["WEBP", "AVIF", "JPEG"])
def test_the_size_in_the_exif_tells_an_enlargement_where_the_pixels_cannot(format):
    sky = Image.linear_gradient("L").resize((320, 240)).convert("RGB")
    exif = exif_of(detail={0xA002: 320, 0xA003: 240})
    camera = jpeg(sky, 90, exif=exif)
    large = encoded(samples.scaled(opened(camera), 1.5), format, exif=exif)
    assert comparison(camera, large).source == 1


def test_a_reduction_with_its_own_size_in_the_exif_is_still_a_copy():
    first = jpeg(opened(original()), 95, exif=exif_of(detail={0xA002: 600, 0xA003: 400}))
    half = jpeg(samples.scaled(opened(first), 0.5), exif=exif_of(detail={0xA002: 300, 0xA003: 200}))
    assert comparison(first, half)[:2] == (Finding.COPY, 1)


@pytest.mark.parametrize("name", ["rocket", "cat"])
def test_a_codec_that_kept_another_frames_grain_is_no_copy(name):
    first, second = (jpeg(noisy(samples.photo(name), 3, seed), 93) for seed in (1, 2))
    own, other = (encoded(opened(frame), "WEBP", quality=88) for frame in (first, second))
    assert comparison(first, own).proves
    assert not comparison(first, other).proves


@pytest.mark.parametrize("name", ["coffee", "cat", "astronaut"])
@pytest.mark.parametrize("codec", CODECS)
def test_a_retouch_at_half_size_is_never_a_copy(codec, name):
    half = samples.scaled(retouched(opened(original(name))), 0.5)
    assert not comparison(original(name), COPIES[codec](half)).proves


@pytest.mark.parametrize(
    ("sigma", "save"),
    [
        (2, lambda frame: jpeg(frame, 85)),
        (1.5, lambda frame: encoded(frame, "PNG")),
        (6, lambda frame: encoded(frame, "WEBP", quality=90)),
        (6, COPIES["HEIC"]),
        (6, COPIES["AVIF"]),
    ],
)
def test_noise_tells_a_reduced_frame_from_a_reduced_copy(sigma, save):
    first, second = (jpeg(noisy(samples.photo("rocket"), sigma, seed), 93) for seed in (1, 2))
    assert comparison(first, save(samples.scaled(opened(first), 0.5))).proves
    assert not comparison(first, save(samples.scaled(opened(second), 0.5))).proves


def test_a_blank_frame_is_no_enlargement_of_a_small_one():
    large, small = (jpeg(Image.new("RGB", size, "black")) for size in ((800, 600), (80, 60)))
    assert comparison(large, small).source != 2
