"""Large families, clocks, probable copies, and which file is the original."""

import pytest
from PIL import ImageFilter

from photoclust.library.duplicates.groups import duplicate_groups
from photoclust.library.scenes.pairs import ranked_pairs
from photoclust.matching.relations import Change
from photoclust.store import catalog, duplicates
from tests import samples
from tests.files.made import encoded, exif_of
from tests.matching.variants import COPIES, jpeg, noisy, opened, retouched

ORIGINAL = jpeg(samples.photo("cat"), 93)
CAT = opened(ORIGINAL)


def at(time, offset=None):
    return exif_of(detail={0x9003: f"2021:06:14 {time}", **({0x9011: offset} if offset else {})})


def probable(shelf):
    names = {photo.picture: photo.name for photo in catalog.photos(shelf.store)}
    return {names[a]: names[b] for a, b in duplicates.probable(shelf.store).items()}


@pytest.mark.parametrize(("sizes", "qualities"), [(1, 40), (10, 20)])
def test_every_copy_of_a_much_copied_photo_is_found(shelf, sizes, qualities):
    original = jpeg(samples.scaled(samples.photo("cat"), 0.6), 95)
    shelf.put("original.jpg", original)
    for size in range(sizes):
        smaller = samples.scaled(opened(original), 1 - size / 20)
        for quality in range(qualities):
            shelf.put(f"{size} {quality}.jpg", jpeg(smaller, 90 - quality * 40 // qualities))
    count = sizes * qualities
    assert shelf.scan() < 1.5 * count
    assert list(shelf.removals().values()) == ["original.jpg"] * count


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (at("12:30:07", "+02:00"), at("06:30:07", "-04:00")),
        (at("12:30:07"), at("18:00:07")),
        (at("12:30:07"), at("12:41:50")),
    ],
    ids=["offsets", "no offsets", "corrected"],
)
def test_a_copy_with_another_clock_is_still_a_copy(shelf, ours, theirs):
    shelf.put("cat.jpg", jpeg(samples.photo("cat"), 93, exif=ours))
    shelf.put("half.jpg", jpeg(samples.scaled(CAT, 0.5), exif=theirs))
    shelf.scan()
    assert shelf.labels() == [{"cat.jpg": "Best", "half.jpg": "Smaller copy"}]
    if theirs == at("12:41:50"):
        assert list(shelf.held()) == ["half.jpg"]


@pytest.mark.parametrize("later", ["12:30:08", "12:30:50", "12:41:50"])
def test_a_reduced_frame_that_only_its_time_gives_away_is_no_copy(shelf, later):
    shelf.put("first.jpg", jpeg(noisy(CAT, 1, 1), 93, exif=at("12:30:07")))
    frame = samples.scaled(noisy(CAT, 1, 2), 0.5)
    shelf.put("next.webp", encoded(frame, "WEBP", exif=at(later)))
    shelf.scan()
    assert duplicates.copies(shelf.store) == {}


def test_what_is_not_proved_is_a_probable_copy_and_never_the_keeper(shelf):
    shelf.put("first.jpg", jpeg(noisy(CAT, 2, 1), 93))
    shelf.put("next.jpg", jpeg(samples.scaled(noisy(CAT, 2, 2), 0.7), 90))
    shelf.scan()
    assert shelf.labels() == [{"first.jpg": "Best", "next.jpg": "Probable copy"}]
    assert (probable(shelf), shelf.removals()) == ({"next.jpg": "first.jpg"}, {})
    assert [pair.relation for pair in ranked_pairs(shelf.store)] == ["probable"]
    assert duplicate_groups(shelf.store)[0].spare == 0


def test_features_alone_make_an_edit_only_if_they_found_a_change(shelf):
    shelf.put("cat.jpg", ORIGINAL)
    shelf.put("trimmed.jpg", jpeg(CAT.crop((0, 0, CAT.width - 8, CAT.height))))
    shelf.scan()
    shelf.link("cat.jpg", "trimmed.jpg", Change.NONE)
    assert probable(shelf) == {"trimmed.jpg": "cat.jpg"}


def test_a_small_heic_with_the_cameras_tags_is_not_the_best(shelf):
    exif = samples.camera_exif().tobytes()
    shelf.put("cat.jpg", jpeg(samples.photo("cat"), 93, exif=exif))
    for name, picture in ("copy.heic", CAT), ("edit.heic", retouched(CAT, 4)):
        options = {"quality": 50, "exif": exif, "enc_params": {"preset": "ultrafast"}}
        shelf.put(name, encoded(samples.scaled(picture, 0.6), "HEIF", **options))
    shelf.scan()
    expected = {"cat.jpg": "Best", "copy.heic": "Smaller copy", "edit.heic": "Retouched"}
    assert shelf.labels() == [expected]


def test_a_reduction_with_camera_tags_does_not_beat_an_original_without(shelf):
    shelf.put("cat.jpg", ORIGINAL)
    shelf.put("half.jpg", jpeg(samples.scaled(CAT, 0.5), exif=samples.camera_exif()))
    shelf.scan()
    assert shelf.labels() == [{"cat.jpg": "Best", "half.jpg": "Smaller copy"}]


def test_an_enlarged_retouch_is_not_the_best(shelf):
    shelf.put("cat.jpg", ORIGINAL)
    shelf.put("large.jpg", jpeg(samples.scaled(retouched(CAT, 3), 1.5), 90))
    shelf.scan()
    assert shelf.labels() == [{"cat.jpg": "Best", "large.jpg": "Retouched"}]


def test_a_filter_is_an_edit_after_the_first_pass(shelf):
    shelf.put("cat.jpg", ORIGINAL)
    shelf.put("soft.jpg", COPIES["half size"](CAT.filter(ImageFilter.GaussianBlur(2))))
    shelf.scan()
    assert shelf.labels() == [{"cat.jpg": "Best", "soft.jpg": "Filtered"}]


def test_an_editors_resave_with_the_same_tables_does_not_beat_the_original(shelf, shared_photos):
    for path in (shared_photos / "formats" / "cameras").glob("Issue 600*"):
        shelf.put(path.name, path.read_bytes())
    shelf.scan()
    assert shelf.labels() == [{"Issue 600 (1).jpg": "Best", "Issue 600 (2).jpg": "Recompressed"}]
