"""A few photos with GPS tags, whose places and views are known."""

import pytest
from PIL.ExifTags import GPS, IFD

from tests import samples
from tests.scanned_once import copied_library, scan_once

LUND, AREZZO, TAVEUNI = (55.7047, 13.1910), (43.4633, 11.8797), (-16.8, 179.9995)


def shoot(picture, path, position=None, taken="2021:06:14 12:30:00"):
    exif = samples.camera_exif(taken)
    if position:
        latitude, longitude = position
        exif.get_ifd(IFD.GPSInfo).update(
            {
                GPS.GPSLatitudeRef: "S" if latitude < 0 else "N",
                GPS.GPSLatitude: (abs(latitude), 0.0, 0.0),
                GPS.GPSLongitudeRef: "W" if longitude < 0 else "E",
                GPS.GPSLongitude: (abs(longitude), 0.0, 0.0),
            }
        )
    return samples.save(picture, path, exif=exif)


def make_trips(root):
    photo = samples.photo
    shoot(photo("motorcycle"), root / "ride.jpg", LUND)
    shoot(photo("motorcycle right"), root / "ride untagged.jpg", taken="2021:06:16 09:00:00")
    shoot(photo("coffee"), root / "coffee.jpg", (55.7060, 13.1930))
    shoot(photo("astronaut"), root / "astronaut.jpg", AREZZO, "2023:01:01 10:00:00")
    shoot(photo("cat"), root / "west.jpg", TAVEUNI, "2019:01:01 10:00:00")
    shoot(photo("rocket"), root / "east.jpg", (-16.8, -179.9995), "2019:01:01 11:00:00")
    shoot(photo("tissue"), root / "no fix.jpg", (0.0, 0.0))
    shoot(samples.other_view(photo("tissue"))[0], root / "nowhere.jpg", taken="2020:01:01 10:00:00")
    return root


@pytest.fixture(scope="module")
def trips(tmp_path_factory):
    root = make_trips(tmp_path_factory.mktemp("places") / "trips")
    return scan_once(root)


@pytest.fixture
def travelled(trips, tmp_path):
    with copied_library(trips, tmp_path / "copy") as library:
        yield library
