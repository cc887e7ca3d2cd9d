import shutil

import numpy as np
import pytest

from photoclust.grouping.globe import to_points
from photoclust.library.places.towns import place_names
from photoclust.library.places.view_clusters import view_clusters
from photoclust.store import verdicts
from tests import journeys, samples
from tests.journeys import AREZZO, LUND, shoot

trips, travelled = journeys.trips, journeys.travelled


def relations(library):
    return [{m.photo.name: m.relation for m in p.members} for p in library.groups("places")]


def test_photos_are_grouped_by_place_and_named(travelled):
    assert relations(travelled) == [
        {"ride.jpg": "tagged", "ride untagged.jpg": "inferred", "coffee.jpg": "tagged"},
        {"west.jpg": "tagged", "east.jpg": "tagged"},
        {"astronaut.jpg": "tagged"},
    ]
    lund, fiji, arezzo = travelled.groups("places")
    assert (lund.name, arezzo.name) == ("Lund, Sweden", "Arezzo, Italy")
    assert fiji.name.endswith("Fiji")
    assert (fiji.latitude, abs(fiji.longitude)) == pytest.approx((-16.8, 180))
    assert lund.views == (2, 1)


def test_view_clusters_include_photos_in_no_place(travelled):
    names = {photo.picture: photo.name for photo in travelled.photos()}
    found = sorted(sorted(map(names.get, view)) for view in view_clusters(travelled._store))
    assert found == [["no fix.jpg", "nowhere.jpg"], ["ride untagged.jpg", "ride.jpg"]]


def test_a_different_verdict_takes_an_inferred_photo_out(travelled):
    pictures = {photo.name: photo.picture for photo in travelled.photos()}
    verdicts.add(travelled._store, pictures["ride.jpg"], pictures["ride untagged.jpg"], False)
    assert relations(travelled)[0] == {"ride.jpg": "tagged", "coffee.jpg": "tagged"}
    assert len(view_clusters(travelled._store)) == 1


def test_file_names_do_not_matter(travelled, trips, library, folder):
    for number, path in enumerate(sorted(trips.iterdir(), reverse=True)):
        shutil.copy(path, folder / f"{number}.jpg")
    library.scan([folder])

    def outline(of):
        return [
            (place.name, place.details(), [(m.photo.picture, m.label) for m in place.members])
            for place in of.groups("places")
        ]

    assert outline(library) == outline(travelled)


def test_a_stripped_copy_follows_its_original_and_a_retagged_one_its_tag(library, folder):
    shoot(samples.photo("coffee"), folder / "original.jpg", LUND)
    samples.save(samples.scaled(samples.photo("coffee"), 0.5), folder / "sent.jpg")
    shoot(samples.photo("cat"), folder / "cat here.jpg", LUND)
    shoot(samples.photo("cat"), folder / "cat there.jpg", AREZZO)
    library.scan([folder], quick=True)
    assert relations(library) == [
        {"original.jpg": "tagged", "sent.jpg": "inferred", "cat here.jpg": "tagged"},
        {"cat there.jpg": "tagged"},
    ]


def test_an_empty_library_has_no_places(library):
    assert library.groups("places") == []
    assert view_clusters(library._store) == []


def test_two_real_walks_are_two_places(library, shared_photos):
    library.scan([shared_photos / "geotagged"], quick=True)
    found = [(place.name, len(place.members)) for place in library.groups("places")]
    assert found == [("Lund, Sweden", 29), ("Arezzo, Italy", 9)]


@pytest.mark.parametrize(
    ("positions", "names"),
    [
        ([(40.758, -73.985)], ["Times Square, New York City, United States"]),
        ([(48.858, 2.294)], ["Paris, France"]),
        ([(40.72, -74.05)], ["Jersey City, United States"]),
        ([(36.06, -112.1)], ["Near Grand Canyon, United States"]),
        ([(-16.5, -179.99)], ["Near Labasa, Fiji"]),  # which is across the date line
        ([(52.345, 14.56)], ["Near Słubice, Poland"]),  # by the river that is the border
        ([(-40.5, -120.25)], ["40.50° S, 120.25° W"]),
        ([LUND, (55.724, 13.193)], ["Lund, Sweden", "Lund, Sweden (2 km N)"]),
    ],
)
def test_names(positions, names):
    assert place_names(to_points(np.array(positions))) == names
