import json
import shutil

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from photoclust.cli.main import photoclust
from photoclust.features.sharpness import sharpness
from photoclust.library.organise.bursts import Frame, frames_of, sharpest
from photoclust.matching.drift import drift
from photoclust.model import Photo
from tests import samples


def blurred(pixels, sigma=1.0):
    return cv2.GaussianBlur(pixels, (0, 0), sigma)


def noisy(pixels, amount, grain=0):
    noise = np.random.default_rng(0).normal(size=pixels.shape[:2])
    noise = blurred(noise, grain) if grain else noise
    return (pixels + (amount * noise / noise.std())[..., None]).clip(0, 255).astype(np.uint8)


def scaled(pixels, factor):
    return np.asarray(samples.scaled(Image.fromarray(pixels), factor))


WORSE = {
    "blurred": blurred,
    "blurred and noisy": lambda pixels: noisy(blurred(pixels), 15),
    "blurred and grainy": lambda pixels: noisy(blurred(pixels), 8, grain=1),
    "blurred and larger": lambda pixels: scaled(blurred(pixels), 2),
    "blurred and smaller": lambda pixels: scaled(blurred(pixels), 0.5),
    "smaller": lambda pixels: scaled(pixels, 0.5),
    "shaken across": lambda pixels: cv2.blur(pixels, (5, 1)),
    "shaken down": lambda pixels: cv2.blur(pixels, (1, 5)),
}


@pytest.mark.parametrize("name", ["astronaut", "coffee", "cat", "rocket", "gravel"])
def test_the_sharp_frame_wins_whatever_the_noise_size_and_exposure(name):
    pixels = np.asarray(samples.photo(name))
    side = max(pixels.shape)
    sharp = sharpness(pixels, side)
    worse = {how: sharpness(spoil(pixels), side) for how, spoil in WORSE.items()}
    assert {how for how, value in worse.items() if value > 0.95 * sharp} == set()
    assert sharp > sharpness(blurred(pixels, 0.6), side) > worse["blurred"]
    assert sharpness(pixels // 3, side) == pytest.approx(sharp, rel=0.03)
    assert sharpness(noisy(pixels, 8), side) == pytest.approx(sharp, rel=0.05)


@pytest.mark.parametrize("shape", [(1, 1, 3), (1, 900, 3), (60, 80, 3)])
def test_a_blank_frame_has_no_sharpness(shape):
    assert sharpness(np.full(shape, 90, np.uint8), 80) == 0


def test_drift_is_found_between_frames_and_not_between_strangers():
    def grey(name, left=0, top=0):
        return np.asarray(samples.photo(name).convert("L"))[top : top + 250, left : left + 400]

    assert drift(grey("coffee", 40, 0), grey("coffee", 0, 10)) == pytest.approx(
        (0.1, -0.04), abs=0.003
    )
    assert drift(grey("coffee"), grey("cat")) == (0, 0)


def photo(number, name=None, **fields):
    path = f"/card/{name or f'IMG_{number}.jpg'}"
    plain = Photo(number, number, path, 1, 0.0, 600, 400, "JPEG", None, None, False, False)
    return plain._replace(**fields)


def test_frames_are_in_order_and_a_raw_file_goes_with_its_jpeg():
    raw, lone = photo(1, "IMG_10.CR2", format="RAW"), photo(2, "IMG_11.CR2", format="RAW")
    frames = frames_of([lone, raw, photo(10), photo(9)])
    assert [frame.files for frame in frames] == [(photo(9),), (photo(10), raw), (lone,)]


def test_a_reduced_frame_does_not_win_a_tie():
    full, small = Frame((photo(1),)), Frame((photo(2, width=540, height=360),))
    assert sharpest({small: 1.01, full: 1.0}) == full
    assert sharpest({small: 1.2, full: 1.0}) == small
    assert sharpest({full: 0.0}) is None


def test_the_command_ranks_frames_and_never_suggests_a_duplicate(library, folder):
    pixels = np.asarray(samples.photo("coffee"))
    for number, sigma in enumerate([2, 0.1, 1, 0.1]):
        frame = blurred(pixels[8 * number :, 40 - 9 * number :][:360, :540], sigma)
        samples.save(Image.fromarray(frame), folder / f"{number}.jpg")
    shutil.copy(folder / "1.jpg", folder / "0 copy.jpg")
    library.scan([folder], quick=True)
    paths = [str(path) for path in folder.iterdir()]
    (folder / "3.jpg").write_bytes(b"spoilt since the scan")
    arguments = ["sharpest", *paths, "--json", "--library", str(library.path)]
    ranked = json.loads(CliRunner().invoke(photoclust, arguments).stdout)
    measured = [row["path"] for row in ranked if row["sharpness"]]
    assert measured == [str(folder / f"{number}.jpg") for number in (1, 2, 0)]
    assert len(ranked) == 5
