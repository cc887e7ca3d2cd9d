"""Files as people really have them, through a whole scan."""

import io

import numpy as np
import pytest
from PIL import Image, ImageCms

from photoclust.files import profiles
from tests import samples
from tests.files.made import deep_png, encoded, exif_of, flat_jpeg, png_of, with_segment
from tests.matching.variants import jpeg, opened
from tests.systems import odd_name

ORIGINAL = jpeg(samples.photo("coffee"), 93)
COFFEE = opened(ORIGINAL)


def scanned(library, folder, files, *, quick=False):
    """Each duplicate group as its names and labels, the best first."""
    for name, data in files.items():
        (folder / name).write_bytes(data)
    assert library.scan(folder, quick=quick).skipped == []
    return [[(m.photo.name, m.label) for m in g.members] for g in library.groups("duplicates")]


def removals(library):
    return {step.photo.name: step.keeper.name for step in library.cleanup.plan().removals}


def test_one_photo_saved_in_every_way_is_one_group(library, folder):
    see_through = COFFEE.convert("RGBA")
    see_through.paste((0, 0, 0, 0), (0, 0, 60, 60))
    files = {
        "a.JPG": ORIGINAL,
        "named.HEIC": ORIGINAL,
        "named.PNG": ORIGINAL,
        "broken exif.jpg": with_segment(ORIGINAL, 0xE1, b"Exif\0\0II*\0\xff\xff\xff\x7f"),
        "absurd exif.jpg": with_segment(ORIGINAL, 0xE1, exif_of({0x0112: 99, 0x0132: "0000:00"})),
        "progressive.jpeg": jpeg(COFFEE, 80, progressive=True),
        "cmyk.jpg": jpeg(COFFEE.convert("CMYK"), 90),
        "deep.png": deep_png(np.asarray(COFFEE).astype(np.uint16) * 257),
        "transparent.png": encoded(see_through, "PNG"),
    }
    (group,) = scanned(library, folder, files)
    assert {name for name, _ in group} == files.keys()
    assert {"named.HEIC", "named.PNG", "progressive.jpeg"} <= removals(library).keys()
    assert not {"cmyk.jpg", "deep.png", "transparent.png"} & removals(library).keys()


@pytest.mark.parametrize("lost", [2, 300, 12_000])
@pytest.mark.parametrize(
    "whole", [ORIGINAL, jpeg(samples.scaled(COFFEE, 0.6))], ids=["twin", "small"]
)
def test_a_truncated_jpeg_is_matched_and_never_the_keeper(library, folder, whole, lost):
    groups = scanned(library, folder, {"cut.jpg": ORIGINAL[:-lost], "whole.jpg": whole})
    assert groups == [[("whole.jpg", "Best"), ("cut.jpg", "Damaged")]]
    assert all(map(library.preview, library.photos()))
    assert removals(library) == {}


@pytest.mark.parametrize("quality", [85, 98])
@pytest.mark.parametrize("factor", [1, 0.5])
def test_a_wide_gamut_photo_comes_before_its_srgb_export(library, folder, factor, quality):
    display_p3 = profiles.profile_for_codes(12, 13)
    export = ImageCms.profileToProfile(
        COFFEE, io.BytesIO(display_p3), ImageCms.createProfile("sRGB")
    )
    files = {
        "wide.jpg": jpeg(samples.photo("coffee"), 93, icc_profile=display_p3),
        "export.jpg": jpeg(samples.scaled(export, factor), quality),
    }
    (group,) = scanned(library, folder, files)
    assert [name for name, _ in group] == ["wide.jpg", "export.jpg"]
    assert removals(library) == {"export.jpg": "wide.jpg"}


def test_huge_photos_are_scanned_and_one_past_the_limit_is_named(library, folder):
    (folder / "phone.jpg").write_bytes(flat_jpeg(16320, 12240))
    (folder / "panorama.jpg").write_bytes(jpeg(COFFEE.resize((30_000, 400))))
    (folder / "bomb.png").write_bytes(png_of(40_000, 40_000, 8, 0, []))
    (skipped,) = library.scan(folder).skipped
    assert skipped.path.endswith("bomb.png")
    assert "300 megapixels" in skipped.reason
    assert {photo.width for photo in library.photos()} == {16320, 30_000}
    for photo in library.photos():
        assert max(Image.open(io.BytesIO(library.preview(photo))).size) == 640


def test_copies_with_odd_names_are_proved(library, folder):
    names = ["😀.jpg", "a\nb.jpg", "<b>x.jpg", "=1+1.jpg", "-r.jpg", "\udce9.jpg"]
    names = list(map(odd_name, names))
    copies = {name: jpeg(samples.scaled(COFFEE, 0.4 + n / 20)) for n, name in enumerate(names)}
    scanned(library, folder, {"coffee.jpg": ORIGINAL, **copies})
    assert removals(library) == dict.fromkeys(names, "coffee.jpg")


def test_every_real_format_is_scanned(library, shared_photos):
    files = {str(path) for path in (shared_photos / "formats").resolve().rglob("*.*")}
    assert library.scan(shared_photos / "formats").skipped == []
    assert {photo.path for photo in library.photos()} == files
