import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from photoclust.errors import Cancelled, PhotoclustError
from photoclust.library.api import Library
from photoclust.model import Lack, Mark
from photoclust.runtime.tasks import Activity, Task
from tests import samples

BOX = 140, 40, 330, 250  # the astronaut's head
CORNERS = np.float32([[140, 40], [330, 40], [330, 250], [140, 250]])
STEEP = np.array([[0.38, 0.05, 180], [-0.12, 0.95, 60], [-0.0004, 0, 1]])


@pytest.fixture(scope="module")
def album(tmp_path_factory):
    """A scanned library, the query's path, and the true outlines by name."""
    home = tmp_path_factory.mktemp("search")
    folder, picture = home / "photos", samples.photo("astronaut")
    for name in set(samples.FILES) - {"astronaut"}:
        samples.save(samples.photo(name), folder / f"{name}.jpg")
    for seed in range(30):
        samples.save(samples.painting(seed), folder / f"{seed}.jpg")

    view, homography = samples.other_view(picture)
    with Image.open(samples.save(view, folder / "view.jpg")) as saved:
        samples.save(samples.scaled(saved, 0.5), folder / "view copy.jpg")
    busy = samples.scaled(samples.photo("motorcycle"), 2)
    busy.paste(samples.scaled(picture, 0.75), (900, 100))
    samples.save(busy, folder / "busy.jpg")
    steep = cv2.warpPerspective(np.asarray(picture), STEEP, (600, 640))
    samples.save(Image.fromarray(steep), folder / "steep.jpg")
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways = ImageOps.expand(picture, (100, 0, 0, 0)).rotate(90, expand=True)
    samples.save(sideways, folder / "sideways.jpg", exif=exif)

    in_view = cv2.perspectiveTransform(CORNERS[None], homography)[0]
    outlines = {
        "view.jpg": in_view,
        "view copy.jpg": in_view / 2,
        "busy.jpg": CORNERS * 0.75 + (900, 100),
        "steep.jpg": cv2.perspectiveTransform(CORNERS[None], STEEP)[0],
        "sideways.jpg": np.add(CORNERS, (100, 0)),
    }
    with Library(home / "library") as library:
        library.scan(folder)
        yield library, samples.save(picture, home / "query.png"), outlines


def verified(result):
    return {hit.photo.name: hit for hit in result.hits if hit.verified}


def test_a_box_is_outlined_in_every_photo_that_shows_it(album):
    library, query, outlines = album
    result = library.search(query, BOX)
    assert verified(result).keys() == outlines.keys()
    for name, hit in verified(result).items():
        assert np.abs(hit.quad - outlines[name]).max() < 8, name
        here, there = np.float32(hit.matches).transpose(1, 0, 2)
        planted = cv2.getPerspectiveTransform(CORNERS, np.float32(outlines[name]))
        assert np.median(np.abs(cv2.perspectiveTransform(here[None], planted)[0] - there)) < 3
    assert [hit.verified for hit in result.hits[:5]] == [True] * 5
    assert result.hits == sorted(result.hits, key=lambda hit: -hit.score)
    assert result.indexed == result.total == len(library.photos())


@pytest.mark.parametrize("box", [BOX, None])
@pytest.mark.parametrize("name", ["busy.jpg", "view copy.jpg"])
def test_a_search_among_some_photos_finds_what_better_hits_would_crowd_out(album, name, box):
    library, query, _ = album
    among = [p for p in library.photos() if p.name == name or p.name[0].isdigit()]
    assert library.search(query, box, top=1).hits[0].photo.name != name
    assert list(verified(library.search(query, box, top=1, among=among))) == [name]
    assert library.search(query, box, among=[]).hits == []


def test_a_box_is_found_in_a_mirrored_photo(album):
    cat = np.asarray(ImageOps.mirror(samples.photo("cat")))
    quad = verified(album[0].search(cat, (100, 50, 350, 250)))["cat.jpg"].quad
    assert np.abs(np.subtract(quad, [[351, 50], [101, 50], [101, 250], [351, 250]])).max() < 3


def test_the_wall_behind_a_thing_is_not_the_thing(album):
    wall = samples.photo("motorcycle")
    assert "motorcycle.jpg" in verified(album[0].search(np.asarray(wall), (150, 50, 600, 450)))
    wall.paste(samples.photo("coffee").resize((320, 280)), (215, 110))
    result = album[0].search(np.asarray(wall), (150, 50, 600, 450))
    assert verified(result).keys() == {"coffee.jpg"}
    assert "motorcycle.jpg" not in {hit.photo.name for hit in result.hits}


def test_without_the_model_a_search_says_so_and_still_obeys_marks(album):
    library, query, outlines = album
    photos = {photo.name: photo for photo in library.photos()}
    marks = Mark(photos["view copy.jpg"], False), Mark(photos["cat.jpg"], True, CORNERS.tolist())
    result = library.search(query, BOX, marks=marks)
    assert result.lacks is Lack.MODEL
    assert verified(result).keys() == outlines.keys() - {"view.jpg", "view copy.jpg"}
    assert result.hits[3].photo.name == "cat.jpg"


def test_only_what_is_in_the_box_counts(album):
    library, _, outlines = album
    both = Image.new("RGB", (1000, 512))
    both.paste(samples.photo("astronaut"))
    both.paste(samples.photo("cat"), (512, 0))
    assert verified(library.search(np.asarray(both), (520, 10, 950, 290))).keys() == {"cat.jpg"}
    assert verified(library.search(np.asarray(both), BOX)).keys() == outlines.keys()


def test_a_small_box_is_cut_from_the_full_size_photo(album, tmp_path):
    huge = Image.new("RGB", (9000, 1000), "grey")
    huge.paste(samples.photo("cat"), (8000, 500))
    result = album[0].search(samples.save(huge, tmp_path / "huge.jpg"), (8100, 550, 8350, 750))
    expected = [[100, 50], [350, 50], [350, 250], [100, 250]]
    assert np.abs(np.subtract(verified(result)["cat.jpg"].quad, expected)).max() < 2


def test_a_whole_photo_finds_its_retake_and_its_mirror_image(album):
    library = album[0]
    found = verified(library.search(np.asarray(samples.photo("motorcycle right"))))
    assert found.keys() == {"motorcycle right.jpg", "motorcycle.jpg", "busy.jpg"}
    mirrored = verified(library.search(np.asarray(ImageOps.mirror(samples.photo("cat")))))
    assert mirrored["cat.jpg"].quad[0] == pytest.approx((451, 0), abs=2)


def test_a_box_is_normalised_and_clipped(album):
    library, query, _ = album
    assert library.search(query, (330, 250, 140, 40)) == library.search(query, BOX)
    assert library.search(query, (-50, -9, 300, 999)) == library.search(query, (0, 0, 300, 512))


@pytest.mark.parametrize(
    ("box", "message"),
    [
        ((10, 10, 10, 90), "empty"),
        ((10, 10, float("nan"), 90), "empty"),
        ((512, 0, 700, 90), "outside the photo, which is 512 × 512"),
        ((-90, -90, -1, 90), "outside"),
    ],
)
def test_a_box_with_nothing_in_it_is_an_error(album, box, message):
    with pytest.raises(PhotoclustError, match=message):
        album[0].search(album[1], box)


@pytest.mark.parametrize(
    "box", [(5, 5, 600, 400), (20, 20, 50, 45), (9, 9, 9.2, 9.2), (0, 9, 640, 10)]
)
def test_a_blank_wall_gets_a_hint_and_no_hits(album, box):
    wall = np.random.default_rng(0).normal(170, 3, (480, 640, 3)).astype(np.uint8)
    result = album[0].search(wall, box)
    assert (result.too_plain, result.hits) == (True, [])


def test_a_file_that_is_no_photo_is_named(album, tmp_path):
    (tmp_path / "notes.jpg").write_text("no photo")
    for name in "notes.jpg", "gone.jpg":
        with pytest.raises(PhotoclustError, match=name):
            album[0].search(tmp_path / name)


def test_top_limits_the_hits_and_a_search_can_be_cancelled(album):
    library, query, _ = album
    assert len(library.search(query, BOX, top=2).hits) == 2
    (task := Task()).cancel()
    with pytest.raises(Cancelled):
        library.search(query, BOX, task=task)


def test_search_works_while_a_grown_library_relearns(library, folder, monkeypatch):
    monkeypatch.setattr("photoclust.runtime.tasks.REPORT_SECONDS", 0)
    cat = samples.save(samples.photo("cat"), folder / "cat.jpg")
    library.scan(folder, quick=True)
    assert (library.search(cat).indexed, library.search(cat).total) == (0, 1)
    library.scan()
    for seed in range(5):
        samples.save(samples.painting(seed), folder / f"{seed}.jpg")
    seen = set()

    def search(progress):
        if progress.stage in (Activity.DESCRIBING, Activity.MATCHING):
            result = library.search(cat, (50, 50, 300, 250))
            seen.add((result.indexed, result.total, *verified(result)))

    library.scan(task=Task(search))
    assert seen == {(1, 6, "cat.jpg"), (6, 6, "cat.jpg")}
