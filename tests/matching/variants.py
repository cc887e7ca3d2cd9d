"""Ways of copying a photo, and changes that must never pass for one. Each gives a file's bytes."""

import io

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter

from photoclust.files.decoding import decode
from photoclust.matching.copies.pictures import CodedPicture
from tests.files.made import encoded
from tests.samples import scaled


def jpeg(picture, quality=88, **options):
    return encoded(picture, quality=quality, **options)


def opened(data):
    return Image.fromarray(decode(data).pixels)


def saved(data):
    found = decode(data, srgb=False)
    return CodedPicture.of(found, lossless=found.format == "PNG")


def noisy(picture, sigma, seed=0):
    noise = np.random.default_rng(seed).normal(0, sigma, (picture.height, picture.width, 1))
    return shifted(picture, noise)


def shifted(picture, levels):
    return Image.fromarray(
        np.rint(np.asarray(picture) + np.array(levels)).clip(0, 255).astype("u1")
    )


def spotted(picture, change, parts=12):
    """Change the busiest square of a grid, `parts` to the width."""
    side = picture.width // parts
    boxes = [
        (x, y, x + side, y + side)
        for x in range(3, picture.width - side, side)
        for y in range(5, picture.height - side, side)
    ]
    edges = picture.convert("L").filter(ImageFilter.FIND_EDGES)
    box = max(boxes, key=lambda box: np.asarray(edges.crop(box)).mean())
    picture = picture.copy()
    picture.paste(change(picture.crop(box)), box)
    return picture


def retouched(picture, radius=1.5, parts=12):
    return spotted(picture, lambda spot: _blurred(spot, radius), parts)


def page(digit):
    sheet = Image.new("RGB", (620, 880), "white")
    lines = [f"Line {n}    {n * 37 % 101}.50" for n in range(14)] + [f"Account 10{digit}"]
    ImageDraw.Draw(sheet).multiline_text(
        (50, 50), "\n".join(lines), "black", font_size=18, spacing=24
    )
    return sheet


def _opencv(picture, factor, way):
    size = scaled(picture, factor).size
    return Image.fromarray(cv2.resize(np.asarray(picture), size, interpolation=way))


def _blurred(picture, radius):
    return picture.filter(ImageFilter.GaussianBlur(radius))


def _thumbnail(picture):
    small = Image.open(io.BytesIO(jpeg(picture, 100, subsampling=0)))
    small.thumbnail((111, 111))
    return small


COPIES = {
    "quality 40": lambda p: jpeg(p, 40),
    "quality 90 with full colour": lambda p: jpeg(p, 90, subsampling=0),
    "quality 98": lambda p: jpeg(p, 98),
    "progressive": lambda p: jpeg(p, 75, progressive=True),
    "saved twice": lambda p: jpeg(opened(jpeg(p, 70)), 90),
    "half size": lambda p: jpeg(scaled(p, 0.5), 85),
    "nearly full size": lambda p: jpeg(scaled(p, 0.97), 95),
    "reduced without smoothing": lambda p: jpeg(_opencv(p, 0.43, cv2.INTER_LINEAR)),
    "reduced by area": lambda p: jpeg(_opencv(p, 0.61, cv2.INTER_AREA)),
    "reduced and saved twice": lambda p: jpeg(opened(jpeg(scaled(p, 0.6), 70)), 85),
    "reduced twice": lambda p: jpeg(scaled(opened(jpeg(scaled(p, 0.8))), 0.5), 80),
    "thumbnail": lambda p: jpeg(_thumbnail(p), 80),
    "enlarged": lambda p: jpeg(scaled(p, 1.4), 90),
    "enlarged to PNG": lambda p: encoded(_opencv(p, 1.5, cv2.INTER_CUBIC), "PNG"),
    "PNG": lambda p: encoded(p, "PNG"),
    "smaller PNG": lambda p: encoded(scaled(p, 0.5), "PNG"),
    "WebP": lambda p: encoded(p, "WEBP", quality=75),
    "smaller WebP": lambda p: encoded(scaled(p, 0.5), "WEBP", quality=80),
    "AVIF": lambda p: encoded(p, "AVIF", quality=75, speed=9),
    "HEIC": lambda p: encoded(p, "HEIF", quality=50, enc_params={"preset": "ultrafast"}),
}
CHANGES = {
    "retouch": lambda p: jpeg(retouched(p)),
    "retouch at quality 98": lambda p: jpeg(retouched(p), 98),
    "faint retouch": lambda p: jpeg(retouched(p, 0.7, 25), 90),
    "retouch at half size": lambda p: jpeg(scaled(retouched(p), 0.5), 85),
    "retouch enlarged": lambda p: jpeg(scaled(retouched(p), 1.3), 90),
    "retouch as WebP": lambda p: encoded(retouched(p), "WEBP", quality=80),
    "spot 4 levels darker": lambda p: jpeg(spotted(p, lambda s: shifted(s, -4))),
    "spot 3 levels darker as PNG": lambda p: encoded(spotted(p, lambda s: shifted(s, -3)), "PNG"),
    "spot less red": lambda p: jpeg(spotted(p, lambda s: shifted(s, [-25, 10, 10]), 40)),
    "2 levels warmer": lambda p: jpeg(shifted(p, [2, 0, -2])),
    "3 levels warmer as WebP": lambda p: encoded(shifted(p, [3, 0, -3]), "WEBP", quality=80),
    "4% more contrast at half size": lambda p: jpeg(
        scaled(ImageEnhance.Contrast(p).enhance(1.04), 0.5)
    ),
    "sharpened": lambda p: jpeg(p.filter(ImageFilter.UnsharpMask(1, 60, 0))),
    "blurred as WebP": lambda p: encoded(_blurred(p, 0.8), "WEBP", quality=80),
    "blurred as smaller WebP": lambda p: encoded(scaled(_blurred(p, 2), 0.5), "WEBP", quality=80),
    "grain": lambda p: jpeg(noisy(p, 2), 96),
}
