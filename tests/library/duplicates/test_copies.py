"""From files on disk to duplicate groups and the clean-up plan."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from photoclust.errors import Cancelled
from photoclust.library.cleanup.planning import plan_cleanup
from photoclust.library.cleanup.rules import Rules
from photoclust.library.duplicates.groups import duplicate_groups
from photoclust.library.inventory.updating import update_inventory
from photoclust.matching.relations import Change
from photoclust.runtime.tasks import Task
from photoclust.store import duplicates, verdicts
from tests import samples
from tests.files.made import dng_of, encoded, exif_of
from tests.matching.variants import CHANGES, COPIES, jpeg, noisy, opened

TAKEN = 0x9003
SUBSECONDS = 0x9291
CAPTION = 0x010E


ORIGINAL = jpeg(samples.photo("cat"), 93)
CAT = opened(ORIGINAL)
HALF = COPIES["half size"](CAT)


def test_a_family_without_metadata_is_labelled_and_planned(shelf):
    shelf.put("cat.jpg", ORIGINAL)
    shelf.put("cat copy.jpg", ORIGINAL)
    shelf.put("other.jpg", jpeg(samples.photo("coffee")))
    for kind in "half size", "enlarged", "quality 98", "PNG", "WebP", "retouch":
        shelf.put(f"{kind}.jpg", (COPIES | CHANGES)[kind](CAT))
    shelf.scan()
    copies = {
        "cat copy.jpg": "Identical",
        "PNG.jpg": "Identical",
        "half size.jpg": "Smaller copy",
        "enlarged.jpg": "Enlarged",
        "quality 98.jpg": "Recompressed",
        "WebP.jpg": "Converted",
    }
    assert shelf.labels() == [{"cat.jpg": "Best", "retouch.jpg": "Retouched", **copies}]
    assert shelf.removals() == dict.fromkeys(copies, "cat.jpg")
    (group,) = duplicate_groups(shelf.store)
    assert "made from it" in group.members[0].reason
    size = sum((shelf.folder / name).stat().st_size for name in copies)
    assert group.spare == plan_cleanup(shelf.store).gain == size


def test_a_rescan_follows_originals_that_come_and_go(shelf):
    shelf.put("fine.jpg", COPIES["quality 98"](CAT))
    shelf.put("half.jpg", HALF)
    assert shelf.scan() == 1
    assert shelf.removals() == {"half.jpg": "fine.jpg"}
    shelf.put("other.jpg", jpeg(samples.photo("coffee")))
    assert shelf.scan() == 0

    shelf.put("cat.jpg", ORIGINAL)
    assert shelf.scan() == 2
    assert shelf.removals() == {"half.jpg": "cat.jpg", "fine.jpg": "cat.jpg"}

    (shelf.folder / "cat.jpg").unlink()
    assert shelf.removals() == {}
    shelf.read()
    assert duplicates.originals(shelf.store) == {}
    assert shelf.labels() == []
    assert shelf.find() == 0
    assert shelf.removals() == {"half.jpg": "fine.jpg"}


def test_a_cancelled_search_resumes(shelf):
    for seed in range(12):
        original = jpeg(samples.painting(seed), 93)
        shelf.put(f"{seed}.jpg", original)
        shelf.put(f"{seed} half.jpg", COPIES["half size"](opened(original)))

    class Impatient(Task):
        def advance(self, steps=1):
            if duplicates.comparisons(shelf.store, "copy"):
                raise Cancelled

    with pytest.raises(Cancelled):
        shelf.scan(Impatient())
    assert shelf.scan() == 11
    assert len(shelf.removals()) == 12


def test_a_file_that_changed_after_reading_is_not_judged_by_its_new_pixels(shelf):
    retouch = CHANGES["retouch"](CAT)
    shelf.put("cat.jpg", ORIGINAL)
    shelf.put("half.jpg", HALF)
    shelf.put("edit.jpg", retouch)
    shelf.read()
    shelf.put("edit.jpg", COPIES["quality 40"](CAT))
    shelf.find()
    assert shelf.labels() == [{"cat.jpg": "Best", "half.jpg": "Smaller copy"}]
    shelf.put("edit.jpg", retouch)
    shelf.scan()
    assert shelf.labels()[0]["edit.jpg"] == "Retouched"


def test_a_copy_is_found_in_a_long_series_without_comparing_the_frames(shelf):
    scene = samples.painting(1)
    frames = [jpeg(noisy(scene, 2, seed), 93) for seed in range(60)]
    for number, frame in enumerate(frames):
        shelf.put(f"{number}.jpg", frame)
    shelf.put("copy.jpg", jpeg(opened(frames[17]), 70))
    assert shelf.scan() < 10
    assert shelf.removals() == {"copy.jpg": "17.jpg"}
    assert len({picture for pair in duplicates.lookalikes(shelf.store) for picture in pair}) == 60


def test_another_capture_time_is_another_exposure(shelf):
    shelf.put("a.jpg", jpeg(CAT, 95, exif=samples.camera_exif("2021:06:14 12:30:00")))
    shelf.put("b.jpg", jpeg(CAT, 70, exif=samples.camera_exif("2021:06:14 12:30:01")))
    assert shelf.scan() == 0
    shelf.link("a.jpg", "b.jpg", Change.NONE)
    assert shelf.labels() == []
    assert len(duplicates.lookalikes(shelf.store)) == 1


@pytest.mark.parametrize(
    "times", [[("00", ""), ("01", "")], [("00", "10"), ("00", "35")], [("00", "00"), ("00", "05")]]
)
def test_a_reduced_frame_is_told_by_a_second_or_a_part_of_one(shelf, times):
    first, second = (
        exif_of(detail={TAKEN: f"2021:06:14 12:30:{whole}", SUBSECONDS: part})
        for whole, part in times
    )
    shelf.put("a.jpg", jpeg(CAT, 95, exif=first))
    shelf.put("b.webp", encoded(samples.scaled(CAT, 0.5), "WEBP", quality=90, exif=second))
    shelf.scan()
    assert shelf.labels() == []


def test_a_reduced_frame_goes_only_for_the_frame_that_it_clearly_fits_best(shelf):
    frames = [jpeg(noisy(CAT, 2, seed), 93) for seed in range(3)]
    shelf.put("0.jpg", frames[0])
    shelf.put("1.jpg", frames[1])
    shelf.put("small.webp", COPIES["smaller WebP"](opened(frames[2])))
    shelf.scan()
    assert shelf.removals() == {}
    assert shelf.labels()[0]["small.webp"] == "Probable copy"
    shelf.put("2.jpg", frames[2])
    shelf.scan()
    assert shelf.removals() in ({}, {"small.webp": "2.jpg"})
    shelf.put("half.jpg", COPIES["half size"](opened(frames[2])))
    shelf.scan()
    assert shelf.removals()["half.jpg"] == "2.jpg"


def test_a_probable_copy_that_was_marked_as_different_is_none(shelf):
    shelf.put("a.png", encoded(CAT, "PNG"))
    speck = CAT.copy()
    speck.putpixel((99, 99), tuple(level + 3 for level in CAT.getpixel((99, 99))))
    shelf.put("b.png", encoded(speck, "PNG"))
    shelf.scan()
    ((copy, source),) = duplicates.probable(shelf.store).items()
    verdicts.add(shelf.store, copy, source, same=False)
    assert duplicates.probable(shelf.store) == {}


def test_the_full_size_look_overrules_a_link_between_frames(shelf):
    for seed in 1, 2:
        shelf.put(f"{seed}.jpg", jpeg(noisy(CAT, 2, seed), 93))
    shelf.scan()
    shelf.link("1.jpg", "2.jpg", Change.MARKED)
    assert shelf.labels() == []
    assert len(duplicates.lookalikes(shelf.store)) == 1


def test_a_larger_mirrored_file_is_not_the_keeper_and_keeps_its_own_copy(shelf):
    mirrored = jpeg(ImageOps.mirror(CAT), 98)
    shelf.put("cat.jpg", ORIGINAL)
    shelf.put("mirror.jpg", mirrored)
    shelf.put("small.jpg", COPIES["half size"](opened(mirrored)))
    shelf.scan()
    shelf.link("mirror.jpg", "cat.jpg", Change.MIRRORED)
    assert shelf.labels() == [
        {"cat.jpg": "Best", "mirror.jpg": "Mirrored", "small.jpg": "Smaller copy"}
    ]
    assert shelf.removals() == {"small.jpg": "mirror.jpg"}


@pytest.mark.parametrize(
    ("kept", "copied", "words"),
    [
        (b"", exif_of({CAPTION: "Tom"}), "caption"),
        (exif_of({CAPTION: "Felix"}), exif_of({CAPTION: "Tom"}), "caption"),
        (b"", exif_of(detail={TAKEN: "2021:06:14 12:30:00"}), "capture time"),
    ],
)
def test_a_copy_with_more_to_say_is_held_back_but_not_the_keeper(shelf, kept, copied, words):
    shelf.put("cat.jpg", jpeg(samples.photo("cat"), 93, exif=kept))
    shelf.put("half.jpg", jpeg(samples.scaled(CAT, 0.5), exif=copied))
    shelf.scan()
    assert shelf.labels() == [{"cat.jpg": "Best", "half.jpg": "Smaller copy"}]
    assert shelf.removals() == {}
    assert words in shelf.held()["half.jpg"]


def test_shapes_that_differ_only_in_transparency_are_no_duplicates(shelf):
    for name, shape in ("round", "ellipse"), ("square", "rectangle"):
        icon = Image.new("RGBA", (64, 64), (255, 255, 255, 0))
        getattr(ImageDraw.Draw(icon), shape)((8, 8, 56, 56), "white")
        shelf.put(f"{name}.png", encoded(icon, "PNG"))
    shelf.put("small.png", encoded(icon.resize((32, 32)).rotate(45), "PNG"))
    shelf.scan()
    assert shelf.removals() == {}
    assert not any({"round.png", "square.png"} <= group.keys() for group in shelf.labels())


def test_a_raw_file_goes_only_for_the_same_bytes_and_its_jpeg_never(shelf):
    raw = dng_of(CAT)
    shelf.put("a.dng", raw)
    shelf.put("a same.dng", raw)
    shelf.put("padded.dng", raw + bytes(16))
    shelf.put("a.jpg", jpeg(opened(raw)))
    shelf.scan()
    shelf.link("a.dng", "a.jpg", Change.NONE)
    assert shelf.removals() == {"a same.dng": "a.dng"}
    assert "RAW" in shelf.held()["padded.dng"]
    assert "a.jpg" not in shelf.labels()[0]


def test_an_export_does_not_beat_the_heic(shelf):
    exif = samples.camera_exif().tobytes()
    heic = encoded(CAT, "HEIF", quality=60, exif=exif, enc_params={"preset": "ultrafast"})
    shelf.put("shot.heic", heic)
    shelf.put("export.jpg", jpeg(opened(heic), 98, exif=exif))
    shelf.scan()
    assert shelf.removals() == {"export.jpg": "shot.heic"}
    shelf.put("developed otherwise.jpg", jpeg(CAT, 97, exif=exif))
    shelf.scan()
    assert "shot.heic" not in shelf.removals()


def test_a_damaged_file_is_never_a_keeper(shelf):
    shelf.put("cut.jpg", ORIGINAL[:-200])
    shelf.put("cut too.jpg", ORIGINAL[:-200])
    shelf.put("half.jpg", HALF)
    shelf.scan()
    assert shelf.removals() == {}
    assert "damaged" in shelf.held()["cut too.jpg"]


@pytest.mark.parametrize("package", ["Photos Library.photoslibrary", "Lightroom Library.LRLIBRARY"])
def test_nothing_goes_from_or_for_another_application(shelf, package):
    shelf.put(f"{package}/originals/cat.jpg", ORIGINAL)
    shelf.put(f"{package}/originals/again.jpg", ORIGINAL)
    shelf.put("half.jpg", HALF)
    shelf.scan()
    assert shelf.removals() == {}
    shelf.put("loose.jpg", ORIGINAL)
    shelf.scan()
    assert shelf.removals() == {"half.jpg": "loose.jpg"}


def test_a_backup_drive_keeps_one_file_of_its_own(shelf, monkeypatch):
    for name in "cat.jpg", "backup/cat 1.jpg", "backup/cat 22.jpg":
        shelf.put(name, ORIGINAL)
    shelf.put("backup/half.jpg", HALF)
    shelf.scan()
    monkeypatch.setattr(Rules, "volume", lambda _, f: os.path.dirname(f.path).endswith("backup"))
    assert shelf.removals() == {"cat 22.jpg": "cat 1.jpg", "half.jpg": "cat 1.jpg"}
    assert "another drive" in shelf.held()["cat 1.jpg"]


def test_an_offline_original_keeps_its_group_but_frees_nothing(shelf, tmp_path):
    drive = tmp_path / "drive"
    samples.save(samples.photo("cat"), drive / "cat.jpg")
    update_inventory(shelf.store, [drive], Task(), shelf.workers)
    shelf.put("half.jpg", HALF)
    shelf.scan()
    shutil.rmtree(drive)
    update_inventory(shelf.store, [], Task(), shelf.workers)
    shelf.find()
    assert shelf.labels() == [{"cat.jpg": "Best", "half.jpg": "Smaller copy"}]
    assert shelf.removals() == {}
    assert "offline" in shelf.held()["half.jpg"]


def test_a_textureless_photo_has_copies_too(shelf):
    sky = np.linspace((90, 140, 220), (200, 210, 240), 300)[:, None].repeat(400, axis=1)
    original = jpeg(noisy(Image.fromarray(sky.astype("u1")), 1.5), 93)
    shelf.put("sky.jpg", original)
    shelf.put("half.jpg", COPIES["half size"](opened(original)))
    shelf.scan()
    assert shelf.removals() == {"half.jpg": "sky.jpg"}


def test_without_candidates_nothing_heavy_is_imported(shelf):
    for name in "cat", "coffee":
        shelf.put(f"{name}.jpg", jpeg(samples.photo(name)))
    shelf.read()
    program = """
import sys
from photoclust import Library
library = Library(sys.argv[1])
library.scan(quick=True)
library.groups("duplicates")
assert not {"numba", "scipy"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program, shelf.store.root], check=True)
