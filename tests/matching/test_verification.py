from itertools import combinations

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from photoclust.features.description import DESCRIPTORS, describe
from photoclust.features.local import Describer
from photoclust.matching.geometries import same_framing
from photoclust.matching.relations import CERTAIN, Change
from photoclust.matching.verification import Matchable, verify, verify_mirrored, with_standout
from tests import samples


def subject(picture):
    pixels = np.asarray(picture.convert("RGB"))
    return Matchable(describe(pixels, Describer(DESCRIPTORS["sift"])), lambda: pixels)


def stamped(picture, text="© Harbour Lane Photography", at=(0.1, 0.8)):
    picture = picture.copy()
    font = ImageFont.load_default(picture.width // 16)
    place = at[0] * picture.width, at[1] * picture.height
    ImageDraw.Draw(picture).text(place, text, "white", font, stroke_width=2, stroke_fill="black")
    return picture


EDITS = {
    Change.CROPPED: lambda p: p.crop((90, 60, 420, 330)),
    Change.FRAMED: lambda p: ImageOps.expand(p, 40, "white"),
    Change.TURNED: lambda p: p.rotate(90, expand=True),
    Change.GREYSCALE: lambda p: p.convert("L"),
    Change.FILTERED: lambda p: p.point(lambda value: 255 * (value / 255) ** 0.6),
    Change.MARKED: lambda p: stamped(p, at=(0.1, 0.4)),
    Change.CROPPED | Change.STRAIGHTENED: lambda p: ImageOps.crop(
        p.rotate(4, Image.Resampling.BICUBIC), 50
    ),
}


@pytest.mark.parametrize("change", EDITS, ids=lambda change: change.name)
def test_an_edit_is_named_from_either_side(change):
    picture = samples.photo("coffee")
    original, edited = subject(picture), subject(EDITS[change](picture))
    assert verify(original, edited).change == change
    assert verify(edited, original).change == change.reversed()


def test_a_caption_on_a_plain_picture_is_an_edit():
    picture = Image.new("RGB", (640, 480), "skyblue")
    picture.paste(samples.photo("gravel").crop((0, 0, 32, 320)), (64, 160))
    assert (
        verify(subject(picture), subject(stamped(picture, at=(0.1, 0.2)))).change == Change.MARKED
    )


def test_a_mirrored_crop_is_an_edit():
    picture = samples.photo("astronaut")
    edited = ImageOps.mirror(picture.crop((40, 20, 400, 380)))
    evidence = verify_mirrored(subject(picture), subject(edited))
    assert evidence.change == Change.MIRRORED | Change.CROPPED


def test_a_mirrored_retake_is_not():
    retake = ImageOps.mirror(samples.photo("motorcycle right"))
    assert verify_mirrored(subject(samples.photo("motorcycle")), subject(retake)) is None


RETAKES = {
    "a step aside": lambda p: (p, samples.photo("motorcycle right")),
    "a step aside, zoomed in": lambda p: (p, ImageOps.crop(samples.photo("motorcycle right"), 90)),
    "panned": lambda p: (p.crop((0, 0, 700, 480)), p.crop((30, 12, 730, 492))),
    "another standpoint": lambda p: (p, samples.other_view(p)[0]),
}


@pytest.mark.parametrize("kind", RETAKES)
def test_a_retake_is_a_scene(kind):
    evidence = verify(*map(subject, RETAKES[kind](samples.photo("motorcycle"))))
    assert evidence.confidence > 0.99
    assert evidence.change is None


@pytest.mark.parametrize(
    "treated",
    [
        lambda p: p,
        lambda p: p.convert("L"),
        stamped,
        lambda p: stamped(p.convert("L").convert("RGB")),
    ],
    ids=["plain", "grey", "watermarked", "grey and watermarked"],
)
def test_unrelated_photos_are_not_verified_however_they_stand_out(treated):
    subjects = {name: subject(treated(samples.photo(name))) for name in samples.UNRELATED}
    for a, b in combinations(subjects, 2):
        evidence = verify(subjects[a], subjects[b])
        support = evidence.match.support if evidence.match else 0
        assert with_standout(evidence.confidence, support, 1000) < CERTAIN, (a, b)


def test_a_watermark_does_not_join_pictures_of_the_same_colours():
    gravel = samples.photo("gravel")
    a, b = (stamped(gravel.crop((x, 0, x + 256, 256)).resize((512, 512))) for x in (0, 256))
    assert verify(subject(a), subject(b)).confidence < CERTAIN


def test_a_scene_is_found_beneath_a_watermark():
    picture = samples.photo("rocket")
    a, b = stamped(picture), stamped(samples.other_view(picture)[0])
    assert verify(subject(a), subject(b)).confidence > 0.9


def test_a_thing_seen_at_a_slant_on_another_wall_is_no_watermark():
    thing, wall = samples.photo("astronaut").crop((0, 60, 512, 200)), (640, 480)
    slanted = thing.transform((400, 140), Image.Transform.AFFINE, (1.3, 0.3, -20, 0, 1, 0))
    a, b = Image.new("RGB", wall, "orange"), Image.new("RGB", wall, "teal")
    a.paste(thing, (60, 170))
    b.paste(slanted, (120, 170))
    assert verify(subject(a), subject(b)).confidence > 0.9


def test_same_framing_rejects_a_close_up():
    picture = samples.photo("astronaut")
    pair = subject(picture), subject(ImageOps.crop(samples.other_view(picture)[0], 130))
    assert verify(*pair).confidence > CERTAIN > verify(*pair, same_framing).confidence
