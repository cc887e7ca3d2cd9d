from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image

from photoclust.features.appearance import appearance_of
from photoclust.features.foreground import foreground
from photoclust.grouping.individuals import best_candidates, both_ways, spread
from photoclust.library.presets import PRESET_VALUES
from photoclust.library.search import model_file
from tests import samples

HERD = 14


def animal(individual, sighting):
    """Its own stripes and spots, bent anew at each sighting, before a ground that all share."""
    rng, coat = np.random.default_rng(individual), np.full((240, 320, 3), (150, 100, 60), np.uint8)
    for x in range(20, 320, 16):
        line = np.column_stack([x + rng.normal(0, 2, 9).cumsum(), np.linspace(0, 240, 9)])
        cv2.polylines(coat, [line.astype(np.int32)], False, (230, 220, 200), 1, cv2.LINE_AA)
    for spot in rng.uniform(0, 1, (60, 2)) * (320, 240):
        cv2.circle(coat, spot.astype(int).tolist(), 2, (240, 230, 220), -1, cv2.LINE_AA)
    bends = np.random.default_rng([individual, sighting]).normal(0, 4, (3, 4, 2))
    places = np.dstack(np.meshgrid(range(320), range(240)))
    places = (places + cv2.resize(bends, (320, 240), interpolation=cv2.INTER_CUBIC)).astype("f4")
    body = cv2.ellipse(np.zeros((240, 320, 1), np.uint8), (160, 120), (130, 95), 0, 0, 360, 1, -1)
    bent = cv2.remap(coat, places, None, cv2.INTER_LINEAR)
    return Image.fromarray(np.where(body, bent, np.asarray(samples.painting(sighting))))


def stem(photo):
    return Path(photo.path).stem


def test_a_catalogue_groups_and_finds_by_markings_not_by_the_ground(library, folder, tmp_path):
    library.configure(**PRESET_VALUES["individuals"])
    samples.save(animal(0, 0), folder / "0-0.jpg")
    library.scan([folder])
    assert [stem(hit.photo) for hit in library.search(folder / "0-0.jpg").hits] == ["0-0"]

    for individual, sighting in [*((each, 0) for each in range(1, HERD)), (0, 1), (1, 1)]:
        samples.save(animal(individual, sighting), folder / f"{individual}-{sighting}.jpg")
    samples.save(Image.new("RGB", (300, 2)), folder / "sliver.png")
    library.scan()
    scenes = [sorted(stem(member.photo) for member in g.members) for g in library.scenes()]
    assert sorted(scenes) == [["0-0", "0-1"], ["1-0", "1-1"]]
    assert stem(library.search(np.asarray(animal(5, 2))).hits[0].photo) == "5-0"

    (folder / "0-1.jpg").unlink()
    library.scan()
    assert len(library.scenes()) == 1


def test_each_picture_keeps_its_best_few_doubts_and_all_that_is_nearly_certain():
    crowd = [(a, b, 3.4) for a in range(1, 7) for b in range(a + 1, 7)]
    rows = np.array([*crowd, *((0, b, 2 + b / 10) for b in range(1, 7)), (7, 8, 1.1), (0, 9, 9)])
    links = best_candidates(rows[:, :2].astype(int), rows[:, 2])
    assert links["b"][links["a"] == 0].tolist() == [4, 5, 6, 9]
    assert 7 not in links["a"]


def test_a_standout_that_is_not_returned_counts_half():
    pairs, standouts = both_ways(np.array([[5, 2], [2, 5], [9, 2]]), np.array([4.0, 6, 7]))
    assert (pairs.tolist(), standouts.tolist()) == ([[2, 5], [2, 9]], [5, 4])


def test_a_hit_lifts_the_pictures_that_match_it():
    promises = spread(np.array([8.0, 1, 2]), np.array([[0, 1]]), np.array([8.0]))
    assert promises[0] > promises[1] > promises[2]


@pytest.mark.usefixtures("with_model")
def test_the_model_finds_a_subject_that_is_no_ellipse():
    picture = samples.photo("gravel").resize((640, 480))
    picture.paste(samples.photo("cat").resize((400, 240)), (200, 120))
    found = foreground(appearance_of(model_file.network().tokens(np.asarray(picture))).codes) > 0
    truth = np.zeros((12, 16), bool)
    truth[3:9, 5:15] = True
    assert (found == truth).mean() > 0.9
