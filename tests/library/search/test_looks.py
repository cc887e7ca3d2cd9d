import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageOps

from photoclust.library.api import Library
from photoclust.model import Lack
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
