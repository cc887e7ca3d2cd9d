"""Real photos from scikit-image's wheel, and the things that happen to photos."""

from functools import cache
from importlib.resources import files

import cv2
import numpy as np
from PIL import Image

# Only samples that ship in the wheel: the others would be downloaded.
FILES = {
    "astronaut": "astronaut.png",
    "coffee": "coffee.png",
    "cat": "chelsea.png",
    "rocket": "rocket.jpg",
    "motorcycle": "motorcycle_left.png",
    "motorcycle right": "motorcycle_right.png",  # the same scene from beside: a true retake
    "camera": "camera.png",
    "coins": "coins.png",
    "tissue": "ihc.png",
    "galaxies": "hubble_deep_field.jpg",
    "gravel": "gravel.png",
}
UNRELATED = [name for name in FILES if name != "motorcycle right"]


@cache
def _load(name):
    with (files("skimage.data") / FILES[name]).open("rb") as file:
        return Image.open(file).convert("RGB")


def photo(name):
    return _load(name).copy()


def save(picture, path, **options):
    """Save at a camera's quality unless told otherwise, and return the path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, **{"quality": 93, **options})
    return path


def camera_exif(taken="2021:06:14 12:30:00"):
    exif = Image.Exif()
    exif[0x010F], exif[0x0110] = "Maker", "Model 1"
    exif.get_ifd(0x8769)[0x9003] = taken
    return exif


def scaled(picture, factor):
    size = round(picture.width * factor), round(picture.height * factor)
    return picture.resize(size, Image.Resampling.LANCZOS)


def other_view(picture, seed=0):
    """The picture from another standpoint, and the homography that leads there."""
    width, height = picture.size
    frame = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    keystone = np.float32([[0.1, 0.06], [-0.06, -0.08], [0.08, 0.1], [0.12, -0.07]])
    jitter = np.random.default_rng(seed).uniform(-0.04, 0.04, (4, 2))
    moved = np.float32(frame + (keystone + jitter) * (width, height))
    homography = cv2.getPerspectiveTransform(frame, moved)
    pixels = cv2.warpPerspective(
        np.asarray(picture), homography, picture.size, borderMode=cv2.BORDER_REFLECT
    )
    return Image.fromarray(pixels), homography


def painting(seed, size=(320, 240)):
    """A picture of random shapes, unlike any other seed's: for libraries of any size."""
    rng = np.random.default_rng(seed)
    wash = rng.integers(0, 256, (3, 4, 3), np.uint8)
    pixels = cv2.resize(wash, size, interpolation=cv2.INTER_CUBIC)
    for _ in range(120):
        centre = rng.uniform(0, 1, 2) * size
        corners = centre + rng.normal(0, max(size) * rng.uniform(0.01, 0.05), (4, 2))
        colour = rng.integers(0, 256, 3).tolist()
        cv2.fillPoly(pixels, [corners.astype(np.int32)], colour, cv2.LINE_AA)
    return Image.fromarray(pixels)
