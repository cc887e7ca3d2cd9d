import os
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from photoclust.errors import Problem
from photoclust.library.api import Library
from photoclust.library.search.indexing import Shelf, index_parts
from photoclust.runtime.tasks import Activity, Task
from photoclust.runtime.workers import Crashed, Workers
from tests import samples
from tests.with_fine_features import use_fine_features

BOX, PLACE, SIDE = (20, 20, 492, 492), (1500, 900), 190
OUTLINE = np.add(np.multiply([[20, 20], [492, 20], [492, 492], [20, 492]], SIDE / 512), PLACE)
QUERY = np.asarray(samples.photo("astronaut"))


def finely_indexed(library):
    store = library._store
    pictures = Shelf(store, index_parts(store).vocabulary, fine=True).pictures()
    return {photo.name for photo in library.photos() if photo.picture in pictures}


@pytest.fixture(scope="module")
def street(tmp_path_factory):
    """A library in which the astronaut spans a seventeenth of a photo, and the stages it met."""
    home, stages = tmp_path_factory.mktemp("small"), []
    wide = samples.painting(100, (3200, 2400))
    wide.paste(samples.photo("astronaut").resize((SIDE, SIDE), Image.Resampling.LANCZOS), PLACE)
    samples.save(wide, home / "photos" / "wide.jpg")
    for seed in range(6):
        samples.save(samples.painting(seed), home / "photos" / f"{seed}.jpg")
    with Library(home / "library") as library, pytest.MonkeyPatch.context() as patch:
        use_fine_features(patch)
        library.scan(home / "photos", groups=True)
        assert not finely_indexed(library)
        library.scan(task=Task(lambda progress: stages.append(progress.stage)))
        yield library, stages, home / "photos" / "wide.jpg"


def test_fine_features_come_last_and_only_from_large_photos(street):
    library, stages, _ = street
    assert stages[-1] == Activity.SHARPENING
    assert finely_indexed(library) == {"wide.jpg"}


def test_a_small_thing_shows_at_once_and_firms_up_on_its_original(street):
    steps = []
    result = street[0].search(QUERY, BOX, on_results=steps.append)
    first, last = steps[0].hits[0], result.hits[0]
    assert (first.photo.name, last.photo.name, last.verified) == ("wide.jpg", "wide.jpg", True)
    assert first.score < last.score
    assert np.abs(last.quad - OUTLINE).max() < 4
    assert steps[-1] == result


def test_a_search_does_without_an_original_that_is_away(street):
    library, _, path = street
    os.rename(path, away := path.with_suffix(".away"))
    try:
        assert library.search(QUERY, BOX).hits[0].photo.name == "wide.jpg"
    finally:
        os.rename(away, path)


def test_a_file_that_cannot_be_read_in_the_last_stage_is_tried_again(
    library, folder, with_fine_features
):
    path = samples.save(samples.painting(0, (1000, 750)), folder / "a.jpg")
    away = folder.parent / "away.jpg"

    def take_away(progress):
        if progress.stage == Activity.SHARPENING and path.exists():
            path.rename(away)

    library.scan(folder, task=Task(take_away))
    assert not finely_indexed(library)
    away.rename(path)
    library.scan()
    assert finely_indexed(library) == {"a.jpg"}


def test_so_is_one_that_ran_out_of_time_on_a_busy_computer(library, folder, with_fine_features):
    samples.save(samples.painting(0, (1000, 750)), folder / "a.jpg")
    library.scan(folder, groups=True)

    def starved(self, function, items, task, **options):
        return ((item, Crashed(Problem.TOO_SLOW, 120)) for item in items)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Workers, "map", starved)
        library.scan()
    assert not finely_indexed(library)
    library.scan()
    assert finely_indexed(library) == {"a.jpg"}


def sign(text):
    board = Image.new("RGB", (640, 400), "white")
    ImageDraw.Draw(board).multiline_text((25, 30), text, "black", ImageFont.load_default(80))
    return board


def test_lettering_that_only_shares_a_typeface_is_not_verified(library, folder):
    texts = (
        "Station parking\nresidents only\nno standing\nin the evening",
        "Nothing but the\npresident's own\nunderstanding\nof relations",
        "Marking these\nnations as the\noutstanding\nseven wonders",
    )
    for number, text in enumerate(texts):
        samples.save(samples.other_view(sign(text), number)[0], folder / f"{number}.jpg")
    library.scan(folder)
    for number, text in enumerate(texts):
        hits = library.search(np.asarray(sign(text)), (10, 10, 630, 390)).hits
        assert [hit.photo.name for hit in hits if hit.verified] == [f"{number}.jpg"]


def test_wider_descriptions_serve_until_a_scan_which_shrinks_the_library(library, folder):
    for seed in range(16):
        samples.save(samples.painting(seed), folder / f"{seed}.jpg")
    library.scan(folder)
    path = library.path / "cache" / "cache.db"
    with closing(sqlite3.connect(path)) as db:
        db.execute(
            "UPDATE descriptions SET frames = zeroblob(13600), descriptors = zeroblob(108800)"
        )
        db.execute("UPDATE methods SET method = 1 WHERE part = 'descriptions'")
        db.commit()
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    before = path.stat().st_size
    assert library.search(folder / "3.jpg").hits[0].verified
    library.scan()
    library.close()
    assert path.stat().st_size < before - 16 * 40_000
