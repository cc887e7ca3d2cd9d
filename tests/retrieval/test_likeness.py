import numpy as np
import pytest

from photoclust.features.appearance import Appearances, appearance_of, unit
from photoclust.features.network import WIDTH, Tokens
from photoclust.retrieval import likeness
from photoclust.retrieval.likeness import Look, Looks, mean_code

BOX = np.array([[4, 3], [8, 3], [8, 6], [4, 6]]) / (16, 12)
RANDOM = np.random.default_rng(0)
KIND, OURS, THEIRS, BACK = RANDOM.normal(size=(4, WIDTH))
KIND *= 1.7
# Pictures 0 to 2 show our dog, 3 to 5 another dog, and 6 and 7 ours from behind.
THINGS = [KIND + OURS] * 3 + [KIND + THEIRS] * 3 + [BACK] * 2 + [None] * 40


def tokens(thing):
    patches = RANDOM.normal(size=(12, 16, WIDTH))
    if thing is not None:
        patches[3:6, 4:8] = thing + 0.4 * patches[3:6, 4:8]
    return Tokens(RANDOM.normal(size=WIDTH), patches.astype(np.float32))


@pytest.fixture(scope="module")
def planted():
    wholes, codes = map(np.array, zip(*(appearance_of(tokens(t)) for t in THINGS), strict=True))
    count, query = len(THINGS), tokens(KIND + OURS + 0.4 * THEIRS)
    heights, counts = np.full(count, 12), np.full(count, 192)
    stored = Appearances(np.arange(count), wholes, heights, counts, codes.reshape(count, -1, 2))
    look = Look(unit(query.whole), unit(query.whole), mean_code([query.patches], BOX))
    return Looks(stored, np.arange(count) != 2), look


def found(planted, right=(), wrong=()):
    looks, look = planted
    marks = ([looks.thing_in(row, look, BOX) for row in rows] for rows in (right, wrong))
    return looks.alike(look, *marks, 50, map)


@pytest.mark.parametrize("finalists", [10, 2000])
def test_the_live_pictures_of_a_kind_are_outlined_and_no_others(planted, finalists, monkeypatch):
    monkeypatch.setattr(likeness, "FINALISTS", finalists)
    hits = found(planted)
    assert {hit.picture for hit in hits[:2]} == {0, 1}
    assert {hit.picture for hit in hits[2:]} == {3, 4, 5}
    assert all(np.abs(hit.outline - BOX).max() < 0.05 for hit in hits)


def test_a_wrong_mark_sends_its_like_away_and_a_right_one_brings_its_like(planted):
    assert {hit.picture for hit in found(planted, wrong=[3])} == {0, 1}
    assert 7 in {hit.picture for hit in found(planted, right=[6])}
