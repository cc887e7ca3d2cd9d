"""How many copies does the proof accept, and does any change pass for one?

    python -m benchmarks.copy_proof [FOLDER]

Takes the JPEGs in FOLDER, or else scikit-image's samples, at up to 900 px and with no metadata.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageDraw

from photoclust.files.decoding import decode
from photoclust.matching.copies.comparison import compare
from tests import samples
from tests.matching.variants import CHANGES, COPIES, jpeg, noisy, opened, retouched, saved
from tests.samples import scaled

CODECS = "WebP", "HEIC", "AVIF"
INKS = (255, 150, 30, 255), (255, 255, 255, 255), (255, 220, 40, 255), (230, 40, 30, 255)
FAINT_INKS = (20, 20, 20, 255), (255, 140, 30, 170), (255, 255, 255, 130)


def stamps(picture: Image.Image, rng: random.Random, *, hard: bool) -> list[Image.Image]:
    """Two that differ in one digit. A hard one may be small, faint and anywhere."""
    size, ink = rng.randint(11 if hard else 14, 26), rng.choice(INKS + FAINT_INKS * hard)
    corner = picture.width - 6 * size, picture.height - 2 * size
    place = [rng.randint(10, end) for end in corner] if hard else corner
    made = []
    for digit in rng.choice(["83", "38", "56", "17", "09", "68", "21"]):
        layer = Image.new("RGBA", picture.size, (*ink[:3], 0))
        ImageDraw.Draw(layer).text(place, f"'98 7 1{digit}", ink, font_size=size)
        made.append(Image.alpha_composite(picture.convert("RGBA"), layer).convert("RGB"))
    return made


def pairs(picture: Image.Image, number: int) -> Iterator[tuple[str, str, bytes, bytes]]:
    """Each with its class and kind. The first file came first."""
    rng, original = random.Random(number), jpeg(picture, (93, 85, 96)[number % 3])
    for title, kinds in ("Copies", COPIES), ("Slight changes", CHANGES):
        for kind, make in kinds.items():
            yield title, kind, original, make(opened(original))
    heic = COPIES["HEIC"](picture)
    for kind in "quality 98", "half size", "enlarged":
        yield "Copies", f"from HEIC, {kind}", heic, COPIES[kind](opened(heic))
    for codec in CODECS:
        save = COPIES[codec]
        yield "Copies", f"enlarged as {codec}", original, save(scaled(opened(original), 1.5))
        half = scaled(retouched(opened(original)), 0.5)
        yield "Slight changes", f"retouch at half size as {codec}", original, save(half)
        for title, hard in ("Another digit in a stamp", False), ("The same, hard", True):
            first, second = stamps(picture, rng, hard=hard)
            yield title, codec, jpeg(first, 93), save(scaled(second, rng.choice([1, 0.6])))
    for sigma in 2, 5:
        first, second = (jpeg(noisy(picture, sigma, seed), 93) for seed in (1, 2))
        for kind in "progressive", CODECS[number % 3]:
            half = COPIES[kind](scaled(opened(second), 0.5))
            yield f"Another frame at half size, noise {sigma}", kind, first, half


if __name__ == "__main__":
    paths = sorted(Path(sys.argv[1]).glob("*.jpg")) if sys.argv[1:] else []
    pictures = [Image.fromarray(decode(path, 900).pixels) for path in paths]
    tried, accepted, backwards = (Counter[tuple[str, str]]() for _ in range(3))
    for number, picture in enumerate(pictures or map(samples.photo, samples.UNRELATED)):
        for title, kind, *files in pairs(picture, number):
            first, second = map(saved, files)
            found = compare(1, first, 2, second)
            # Where the pixels leave a copy's order open, only tags could have it removed.
            counts = found.proves and (title != "Copies" or found.source is not None)
            for key in (title, ""), (title, kind):
                tried[key] += 1
                accepted[key] += counts
                backwards[key] += found.proves and found.source == 2
    for key in sorted(tried):
        name = f"  {key[1]}" if key[1] else key[0]
        print(f"{name:40}{accepted[key]:4} of {tried[key]:4} accepted, {backwards[key]} backwards")
