import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from photoclust.features import colour, local
from photoclust.features.description import DESCRIPTORS, FEATURES, as_grey, describe
from photoclust.features.keypoints import detect
from photoclust.features.local import Describer
from photoclust.features.patches import SIDE, gradients
from photoclust.matching.correspondences import MAX_MATCHES, correspond
from photoclust.matching.homography import project
from photoclust.matching.ransac import fit_matches
from tests import samples

SIFT = Describer(DESCRIPTORS["sift"])
each_descriptor = pytest.mark.parametrize("name", DESCRIPTORS)


def features_of(picture, name="sift"):
    return describe(np.asarray(picture), Describer(DESCRIPTORS[name])).features


def support(a, b):
    match = fit_matches(*correspond(a, b))
    return match.support if match else 0


@pytest.mark.parametrize("blur", [2.0, 5.0, 11.0])
def test_a_blob_is_found_where_and_as_large_as_it_is(blur):
    y, x = np.mgrid[:200, :240]
    blob = 200 * np.exp(-((x - 101.3) ** 2 + (y - 87.6) ** 2) / (2 * blur**2))
    found = detect(blob.round().astype(np.uint8), 1)
    found_x, found_y, found_blur = found.spots[0] * 2 ** found.octaves[0]
    assert (found_x, found_y) == pytest.approx((101.3, 87.6), abs=0.1 * blur)
    assert found_blur == pytest.approx(blur, rel=0.2)


def test_a_faint_half_gets_its_share_of_the_features():
    gravel = as_grey(np.asarray(samples.photo("gravel")))
    picture = np.hstack([gravel[:, :256], gravel[:, 256:] // 6 + 100])
    assert np.mean(SIFT.features(picture, 600).frames[:, 0] > 0.5) > 0.4


@each_descriptor
@pytest.mark.parametrize("degrees", [30, 90, 180])
def test_features_outlast_turning_and_shrinking(name, degrees):
    picture = samples.photo("astronaut")
    turned = samples.scaled(picture.rotate(degrees, Image.Resampling.BICUBIC), 0.6)
    match = fit_matches(*correspond(features_of(picture, name), features_of(turned, name)))
    assert match.support > 80
    angle = np.radians(degrees)
    expected = 0.5 + 0.2 * np.array([np.cos(angle), -np.sin(angle)])
    assert project(match.homography, np.array([[0.7, 0.5]]))[0] == pytest.approx(
        expected, abs=0.004
    )


@each_descriptor
def test_rearranging_a_descriptor_equals_moving_its_patch(name):
    descriptor = DESCRIPTORS[name]
    patches = np.random.default_rng(0).uniform(0, 255, (50, SIDE, SIDE)).astype(np.float32)

    def encoded(moved):
        return descriptor.encode(*gradients(np.ascontiguousarray(moved)))

    for rearranged, moved in [
        (descriptor.mirrored, patches[:, ::-1]),
        (descriptor.turned, patches[:, ::-1, ::-1]),
    ]:
        assert np.mean(rearranged(encoded(patches)) == encoded(moved)) > 0.99
        assert np.mean(encoded(patches) == encoded(moved)) < 0.9


@each_descriptor
def test_mirrored_features_match_the_mirror_image(name):
    picture = samples.photo("coffee")
    ours, flipped = features_of(picture, name), features_of(ImageOps.mirror(picture), name)
    assert support(ours.mirrored(), flipped) > 0.7 * MAX_MATCHES > 50 > support(ours, flipped)


@each_descriptor
def test_only_wlsf_pi_matches_a_negative_as_it_does_the_print(name):
    picture = samples.photo("cat")
    ours, negative = features_of(picture, name), features_of(ImageOps.invert(picture), name)
    assert (support(ours, negative) > 0.8 * support(ours, ours)) == (name == "wlsf-pi")


def test_individuals_are_described_upright_in_the_middle_and_without_colour():
    describer = Describer(DESCRIPTORS["sift"], individuals=True)
    cat, coffee = (describe(np.asarray(samples.photo(n)), describer) for n in ("cat", "coffee"))
    offsets = cat.features.frames[:, :2] / cat.features.extent - 0.5
    assert np.linalg.norm(offsets, axis=1).max() < 0.37
    assert len(set(cat.features.frames[:, 3])) == 1
    assert np.array_equal(cat.palette, coffee.palette)


@each_descriptor
@given(width=st.integers(1, 60), height=st.integers(1, 60), top=st.sampled_from([1, 256]))
def test_any_picture_is_described_and_stored(name, width, height, top):
    pixels = np.random.default_rng(width).integers(0, top, (height, width, 3), np.uint8)
    features = features_of(pixels, name)
    stored = local.unpack(*local.pack(features), features.extent, features.describer)
    assert len(stored) <= FEATURES
    assert np.array_equal(stored.descriptors, features.descriptors)
    assert np.allclose(stored.frames[:, :2], features.frames[:, :2], atol=1e-4)
    assert np.allclose(stored.frames[:, 2], features.frames[:, 2], rtol=0.015)
    assert (np.cos(stored.frames[:, 3] - features.frames[:, 3]) > np.cos(0.013)).all()


def test_colour_speaks_for_a_retake_but_not_for_two_grey_pictures():
    left, right, cat, camera, coins = (
        colour.palette(np.asarray(samples.photo(name)))
        for name in ("motorcycle", "motorcycle right", "cat", "camera", "coins")
    )
    assert colour.similarity(left, right) > 0.95
    assert colour.similarity(left, cat) < 0.8
    assert colour.similarity(camera, coins) < 0.8
