import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image, ImageFilter, ImageOps

from photoclust.cli.main import photoclust
from photoclust.library.api import Library
from photoclust.model import Lack, Mark
from tests import samples
from tests.with_model import use_model

CAT = np.asarray(samples.photo("cat"))
BOX = 60, 30, 400, 280


@pytest.fixture(scope="module")
def pets(tmp_path_factory):
    """The cat is in the top right of one photo, with none of the details that would prove it."""
    home = tmp_path_factory.mktemp("looks")
    other_side = ImageOps.mirror(samples.photo("cat")).resize((250, 330))
    room = samples.photo("rocket").resize((640, 640))
    room.paste(other_side.filter(ImageFilter.MedianFilter(5)), (360, 20))
    samples.save(room, home / "photos" / "room.jpg")
    for name in set(samples.UNRELATED) - {"cat", "rocket"}:
        samples.save(samples.photo(name), home / "photos" / f"{name}.jpg")
    with Library(home / "library") as library, pytest.MonkeyPatch.context() as patch:
        library.scan(home / "photos")
        use_model(patch)
        assert library.search(CAT, BOX).lacks is Lack.SCAN
        library.scan()
        yield library


def test_a_thing_that_cannot_be_proved_is_outlined_and_the_list_ends_there(pets):
    result = pets.search(CAT, BOX)
    assert result.lacks is None
    assert [(hit.photo.name, hit.verified) for hit in result.hits] == [("room.jpg", False)]
    (left, top), _, (right, bottom), _ = result.hits[0].quad
    assert 320 < left < 485 < right <= 640
    assert 0 <= top < 185 < bottom < 400


def test_a_whole_photo_finds_what_only_looks_like_it(pets):
    squeezed = samples.photo("coffee").resize((200, 640), Image.Resampling.BOX).transpose(0)
    assert [hit.photo.name for hit in pets.search(np.asarray(squeezed)).hits] == ["coffee.jpg"]


@pytest.mark.parametrize("box", [(450.5, 299.5, 451, 300), (0, 100, 451, 103), (200, 0, 230, 300)])
def test_any_box_and_any_marked_outline_can_be_searched_with(pets, box):
    room = next(photo for photo in pets.photos() if photo.name == "room.jpg")
    for quad in None, [(5, 5)] * 4, [(-900, -900), (-800, -900), (-800, -800), (-900, -800)]:
        result = pets.search(CAT, box, marks=[Mark(room, True, quad)])
        assert result.too_plain or result.hits[0].photo == room


def test_marks_on_the_command_line(pets):
    photos = pets.path.parent / "photos"
    marks = "--right", photos / "coins.jpg", "--wrong", photos / "room.jpg"
    arguments = "search", photos / "room.jpg", *marks, "--library", pets.path, "--json"
    hits = json.loads(CliRunner().invoke(photoclust, list(map(str, arguments))).stdout)
    names = [Path(hit["path"]).name for hit in hits]
    assert (names[0], "room.jpg" in names) == ("coins.jpg", False)
