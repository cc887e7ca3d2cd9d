import numpy as np
import pytest
from PIL import Image, ImageOps

from photoclust.errors import Unreadable
from photoclust.files.decoding import decode
from photoclust.files.glimpsing import glimpse
from tests import samples
from tests.files.made import encoded, exif_of, exif_with_thumbnail
from tests.filming import film

PICTURE = samples.photo("coffee").resize((600, 400))


def seen(path, data, longest=320):
    path.write_bytes(data)
    return glimpse(str(path), longest)


def test_a_jpeg_shows_its_thumbnail_upright_and_without_bars(tmp_path):
    padded = ImageOps.pad(Image.new("RGB", (600, 400), "red"), (160, 120))
    exif = exif_with_thumbnail(encoded(padded, quality=95), orientation=6)
    shown = seen(tmp_path / "a.jpg", encoded(PICTURE, exif=exif))
    assert shown.size == (107, 160)
    assert np.asarray(shown)[:, 2:-2, 0].min() > 200


def test_so_does_a_heic(tmp_path):
    data = encoded(PICTURE, "HEIF", thumbnails=[120], exif=exif_of({274: 6}))
    shown = seen(tmp_path / "a.heic", data)
    assert shown.size == (80, 120)
    assert np.abs(np.asarray(shown, int) - decode(data, 120).pixels).mean() < 12


def test_without_a_sound_thumbnail_the_picture_is_shown(tmp_path):
    broken = encoded(PICTURE, exif=exif_with_thumbnail(b"no picture"))
    for data in encoded(PICTURE), broken, encoded(PICTURE, "PNG"), encoded(PICTURE, "HEIF"):
        assert seen(tmp_path / "a", data).size == (320, 213)
    film(tmp_path / "a.mp4", seconds=1)
    assert max(glimpse(str(tmp_path / "a.mp4"), 100).size) == 100
    with pytest.raises(Unreadable):
        seen(tmp_path / "a.jpg", b"\xff\xd8\xff\xe0 not really")


def test_those_of_cameras_look_like_their_photos(shared_photos):
    paths = [*(shared_photos / "camera").iterdir(), shared_photos / "formats/heif/arrow.heic"]
    for path in paths:
        shown, whole = glimpse(str(path), 160), Image.fromarray(decode(path, 160).pixels)
        assert shown.width / shown.height == pytest.approx(whole.width / whole.height, rel=0.02)
        ours, theirs = (np.asarray(each.resize((8, 8)), int) for each in (shown, whole))
        assert np.abs(ours - theirs).mean() < 15, path
