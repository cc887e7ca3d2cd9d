from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps

from photoclust.files.decoding import decode
from photoclust.matching.copies.comparison import compare, examine_edit, prove_reduced
from photoclust.matching.copies.findings import Finding
from photoclust.matching.copies.pictures import CodedPicture, as_stored
from tests import samples
from tests.files.made import encoded, exif_of
from tests.matching import variants
from tests.matching.variants import CHANGES, COPIES, jpeg, noisy, opened, page, saved

ORIENTATION = 0x0112


@cache
def original(name):
    return jpeg(samples.photo(name).crop((3, 1, 420, 298)), 93)


def comparison(first, second):
    return compare(1, saved(first), 2, saved(second))


@pytest.mark.parametrize("kind", COPIES)
def test_a_copy_is_proved_and_comes_second(kind):
    found = comparison(original("cat"), COPIES[kind](opened(original("cat"))))
    assert found.proves
    assert found.source == 1


@pytest.mark.parametrize("name", ["cat", "astronaut"])
@pytest.mark.parametrize("kind", [*CHANGES, "greyscale"])
def test_a_change_is_no_copy_either_way(kind, name):
    make = CHANGES.get(kind, lambda picture: jpeg(picture.convert("L")))
    assert not comparison(original(name), make(opened(original(name)))).proves


@pytest.mark.parametrize("kind", ["enlarged", "quality 98", "half size", "retouch"])
def test_the_order_of_the_pictures_does_not_matter(kind):
    first, second = saved(original("cat")), saved((COPIES | CHANGES)[kind](opened(original("cat"))))
    assert compare(1, first, 2, second) == compare(2, second, 1, first)


@pytest.mark.parametrize("quality", [60, 88, 98])
def test_a_retouch_is_known_as_one(quality):
    edit = jpeg(variants.retouched(opened(original("coffee"))), quality)
    assert comparison(original("coffee"), edit)[:2] == (Finding.RETOUCH, 1)


@pytest.mark.parametrize("sigma", [2, 3])
def test_a_faint_edit_does_not_replace_the_coarser_original_that_it_accounts_for(sigma):
    coarse = jpeg(samples.photo("coffee"), 70)
    edit = variants.spotted(opened(coarse), lambda spot: noisy(spot, sigma))
    found = comparison(coarse, jpeg(edit, 97))
    assert found.source == 1
    assert sigma == 2 or not found.proves  # fainter grain is lost among the errors of clipping


@pytest.mark.parametrize("sigma", [1, 2, 5])
@pytest.mark.parametrize("name", ["cat", "rocket"])
def test_an_original_is_no_copy_of_its_edit_with_grain(name, sigma):
    assert not comparison(original(name), jpeg(noisy(opened(original(name)), sigma), 97)).proves


def test_a_reduced_decode_proves_a_small_copy_and_no_retouch():
    large = jpeg(noisy(samples.scaled(samples.photo("astronaut"), 2), 2), 95)
    reduced = CodedPicture.of(decode(large, 512), lossless=False)
    copy, edit = (
        saved(jpeg(samples.scaled(picture, 0.3), 80))
        for picture in (opened(large), variants.retouched(opened(large), 4))
    )
    assert prove_reduced(1, reduced, copy)[:2] == (Finding.COPY, 1)
    assert prove_reduced(1, reduced, edit) is None


def test_a_large_exact_copy_is_proved_but_not_with_a_speck_in_any_band():
    large = jpeg(noisy(samples.scaled(samples.photo("coffee"), 2.2), 4), 95)
    source = saved(large)
    assert compare(1, source, 2, saved(jpeg(opened(large), 80)))[:2] == (Finding.COPY, 1)
    for top in range(30, len(source.pixels) - 8, 200):
        specked = source.pixels.copy()
        specked[top : top + 6, 500:506] ^= 128
        assert not compare(1, source, 2, saved(jpeg(Image.fromarray(specked), 80))).proves


def test_a_large_finer_resave_does_not_replace_the_original_that_it_reproduces():
    coarse = jpeg(
        noisy(samples.scaled(samples.photo("coffee").convert("L"), 2.2).convert("RGB"), 6), 75
    )
    assert comparison(coarse, jpeg(opened(coarse), 100))[:2] == (Finding.COPY, 1)


def test_a_retouched_master_does_not_stand_for_the_smaller_unretouched_copy():
    picture = opened(original("astronaut"))
    master = jpeg(variants.retouched(picture), 95)
    assert comparison(master, jpeg(samples.scaled(picture, 0.6))).finding == Finding.RETOUCH


@pytest.mark.parametrize(
    "save",
    [
        lambda picture: jpeg(picture, 93),
        lambda picture: jpeg(picture, 75),
        lambda picture: encoded(picture, "PNG"),
        lambda picture: encoded(picture, "WEBP", quality=90),
    ],
)
def test_the_next_frame_is_a_lookalike_even_if_nothing_moved(save):
    first, second = (save(noisy(samples.photo("rocket"), 2, seed)) for seed in (1, 2))
    assert comparison(first, second).finding == Finding.LOOKALIKE


def test_coarse_frames_with_little_noise_in_which_something_moved_are_lookalikes():
    scene = samples.photo("rocket")
    moved = variants.spotted(scene, lambda spot: spot.rotate(180))
    frames = jpeg(noisy(scene, 1, 1), 85), jpeg(noisy(moved, 1, 2), 85)
    assert comparison(*frames).finding == Finding.LOOKALIKE


def test_two_frames_of_a_plain_sky_are_no_copies():
    sky = Image.fromarray(np.tile(np.linspace(120, 150, 320).astype("u1")[:, None], (240, 1, 3)))
    assert not comparison(*(jpeg(noisy(sky, 1.5, seed), 60) for seed in (1, 2))).proves


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
def test_one_changed_digit_makes_another_page(format):
    assert comparison(*(encoded(page(n), format) for n in (3, 8))).finding == Finding.LOOKALIKE


@pytest.mark.parametrize("save", [COPIES["half size"], COPIES["WebP"], COPIES["quality 40"]])
def test_a_copy_of_a_page_is_no_copy_of_its_sibling(save):
    found = comparison(encoded(page(3), "PNG"), save(page(3)))
    assert found.finding in (Finding.COPY, Finding.PROBABLE)
    assert found.source != 2
    assert not comparison(encoded(page(8), "PNG"), save(page(3))).proves


def test_one_changed_pixel_parts_lossless_files():
    first, second = samples.photo("cat"), samples.photo("cat")
    second.putpixel((99, 99), tuple(level + 3 for level in first.getpixel((99, 99))))
    assert not comparison(encoded(first, "PNG"), encoded(second, "PNG")).proves


@pytest.mark.parametrize("quality", [88, 90, 92])
@pytest.mark.parametrize("name", ["cat", "coffee", "astronaut"])
def test_a_resave_that_pillow_cannot_repeat_is_not_taken_for_the_original(name, quality):
    other = jpeg(opened(original(name)).convert("CMYK"), quality)
    assert comparison(original(name), other).source != 2


@pytest.mark.parametrize("name", ["cat", "coffee", "astronaut"])
def test_a_photo_with_a_coarse_past_is_no_copy_of_its_webp(name):
    first = jpeg(opened(jpeg(samples.photo(name), 30)), 93)
    assert comparison(first, COPIES["WebP"](opened(first))).source != 2


def test_a_lossless_master_comes_before_its_finest_jpeg():
    master = samples.photo("cat")
    assert comparison(encoded(master, "PNG"), jpeg(master, 100, subsampling=0))[:2] == ("copy", 1)


@pytest.mark.parametrize("quality", [70, 98, 100])
def test_a_heic_comes_before_its_export(quality):
    heic = COPIES["HEIC"](noisy(samples.photo("cat"), 2))
    assert comparison(heic, jpeg(opened(heic), quality))[:2] == (Finding.COPY, 1)


@pytest.mark.parametrize("orientation", range(2, 9))
def test_orientation_may_be_a_tag_in_either_file(orientation):
    def tagged(picture, quality):
        stored = Image.fromarray(as_stored(np.asarray(picture), orientation))
        return jpeg(stored, quality, exif=exif_of({ORIENTATION: orientation}))

    upright = opened(original("cat"))
    assert comparison(original("cat"), tagged(upright, 60))[:2] == (Finding.COPY, 1)
    camera = tagged(upright, 93)
    assert comparison(camera, jpeg(samples.scaled(opened(camera), 0.7)))[:2] == (Finding.COPY, 1)


@given(st.integers(1, 99), st.integers(1, 99), st.sampled_from([1, 0.7, 1.6]), st.integers(30, 85))
def test_any_size_can_be_compared(width, height, factor, quality):
    first = jpeg(samples.photo("coffee").crop((200, 200, 200 + width, 200 + height)), 95)
    found = comparison(first, jpeg(samples.scaled(opened(first), factor), quality))
    assert found.finding in (Finding.COPY, Finding.PROBABLE) or min(width, height) < 32


def captioned(picture):
    ImageDraw.Draw(picture).text((40, 30), "Hello", "white", font_size=40)
    return picture


@pytest.mark.parametrize("quality", [80, 88, 97])
@pytest.mark.parametrize(
    "edit",
    [
        ImageOps.mirror,
        lambda picture: picture.rotate(90, expand=True),
        lambda picture: picture.point(lambda level: 255 * (level / 255) ** 0.8),
        captioned,
    ],
)
def test_pixels_alone_show_which_came_before_an_edit(edit, quality):
    edited = saved(jpeg(edit(opened(original("cat"))), quality))
    assert examine_edit(1, edited, 2, saved(original("cat"))).source == 2


def test_two_edits_of_one_original_are_not_two_exposures():
    picture = opened(original("cat"))
    first, second = (saved(jpeg(edit(picture))) for edit in (ImageOps.mirror, ImageOps.flip))
    assert examine_edit(1, first, 2, second).finding != Finding.LOOKALIKE


def test_a_supposed_edit_with_noise_of_its_own_is_the_next_frame():
    scene = samples.photo("rocket")
    frames = noisy(scene, 2, 1), noisy(captioned(scene.copy()), 2, 2)
    first, second = (saved(jpeg(frame, 93)) for frame in frames)
    assert examine_edit(1, first, 2, second).finding == Finding.LOOKALIKE


@pytest.mark.parametrize("name", ["cat", "coffee", "rocket"])
def test_of_two_edits_of_a_lost_original_neither_came_first(name):
    picture = samples.photo(name)
    plain, mirrored = (saved(jpeg(each, 92)) for each in (picture, ImageOps.mirror(picture)))
    assert examine_edit(1, plain, 2, mirrored).source is None
