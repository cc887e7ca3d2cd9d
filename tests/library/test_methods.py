"""Each way to learn words, score, find candidates and learn synonyms, through a real scan."""

import pytest
from PIL import Image

from photoclust.errors import PhotoclustError
from photoclust.library.scenes import matchables
from photoclust.library.search.indexing import index_parts, load_synonyms
from photoclust.model import Settings
from photoclust.store import links, settings
from photoclust.store.index_files import sweep
from photoclust.store.settings import CHOICES
from tests import samples
from tests.scanned_once import copied_library, scan_once
from tests.systems import WINDOWS

KEYS = "vocabulary", "scoring", "synonyms", "candidates"
OPTIONS = [
    (key, value) for key in KEYS for value in CHOICES[key] if value != getattr(Settings(), key)
]
SCENES = [[f"{number}a.jpg", f"{number}b.jpg"] for number in range(3)]
MIXES = [
    {
        "vocabulary": "agm",
        "scoring": "hierarchical",
        "synonyms": "overlap",
        "candidates": "minhash",
    },
    {"vocabulary": "kmeans", "scoring": "soft", "synonyms": "view-tracks", "candidates": "all"},
    {"vocabulary": "rakm", "scoring": "tfidf", "synonyms": "pair-tracks", "descriptor": "wlsf-pi"},
]


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    root = tmp_path_factory.mktemp("methods") / "photos"
    for number, (first, second) in enumerate(SCENES):
        samples.save(samples.painting(number), root / first)
        samples.save(samples.other_view(samples.painting(number), number)[0], root / second)
    samples.save(samples.painting(9), root / "alone.jpg")
    return scan_once(root)


@pytest.fixture
def scanned(photos, tmp_path):
    with copied_library(photos, tmp_path / "copy") as library:
        yield library


def scenes(library):
    return sorted(sorted(m.photo.name for m in group.members) for group in library.groups("scenes"))


def verified(library, photo, box=None):
    return sorted(hit.photo.name for hit in library.search(photo, box).hits if hit.verified)


def assert_works(library, photos):
    assert scenes(library) == SCENES
    assert verified(library, photos / "1a.jpg") == SCENES[1]
    assert verified(library, photos / "2a.jpg", (80, 60, 240, 180)) == SCENES[2]


@pytest.mark.parametrize(("key", "value"), OPTIONS)
def test_each_value_groups_and_searches_and_can_be_taken_back(
    scanned, photos, key, value, monkeypatch
):
    store, before = scanned._store, index_parts(scanned._store)
    found = links.scores(store)
    monkeypatch.setattr(matchables, "describe", lambda *_: pytest.fail("described again"))
    scanned.configure(**{key: value})
    assert verified(scanned, photos / "0a.jpg") == SCENES[0]  # as before, until the next scan
    scanned.scan()
    assert_works(scanned, photos)
    after = index_parts(store)
    assert getattr(after.settings, key) == value
    assert (after.vocabulary == before.vocabulary) == (key != "vocabulary")
    assert (after.segments == before.segments) == (key in ("synonyms", "candidates"))
    if key == "synonyms":
        assert load_synonyms(store, after).weights.any()

    scanned.configure(**{key: getattr(Settings(), key)})
    scanned.scan()
    assert links.scores(store) == found
    assert index_parts(store).synonyms is None
    if WINDOWS:  # which keeps mapped files until a search has let go of them
        assert_works(scanned, photos)
        sweep(store)
    assert len(list((store.cache / "index").iterdir())) == 2


@pytest.mark.parametrize("mix", MIXES)
def test_mixed_settings_follow_a_library_from_one_blank_photo(library, folder, photos, mix):
    library.configure(**mix)
    library.scan([folder])
    samples.save(Image.new("RGB", (64, 64)), folder / "blank.jpg")
    library.scan()
    assert verified(library, photos / "0a.jpg") == []
    library.scan([photos])
    assert_works(library, photos)


def test_plain_and_hierarchical_scoring_share_their_segments(scanned):
    segments = []
    for scoring in "tfidf", "hierarchical":
        scanned.configure(scoring=scoring)
        scanned.scan()
        segments.append(index_parts(scanned._store).segments)
    assert segments[0] == segments[1]


def test_synonyms_are_learnt_again_once_the_library_has_grown(scanned, folder):
    scanned.configure(synonyms="pair-tracks")
    learnt_from = []
    for seed in 20, 21, 22:
        samples.save(samples.painting(seed), folder / f"{seed}.jpg")
        scanned.scan([folder])
        learnt_from.append(index_parts(scanned._store).synonyms.pictures)
    assert learnt_from == [8, 8, 10]


def test_a_value_is_refused_for_too_many_pictures_and_nothing_is_lost(scanned, monkeypatch):
    scanned.configure(candidates="all")
    monkeypatch.setitem(settings.LIMITS, ("candidates", "all"), 6)
    message = "up to 6 pictures, and this library has 7; set candidates to index"
    with pytest.raises(PhotoclustError, match=message):
        scanned.scan()
    assert len(links.matched(scanned._store)) == 7
    scanned.configure(candidates="index")
    with pytest.raises(PhotoclustError, match=message):
        scanned.configure(candidates="all")
    assert scanned.settings() == Settings()
