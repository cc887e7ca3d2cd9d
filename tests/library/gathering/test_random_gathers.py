"""Seeded trees with colliding names, repeats and companions, gathered in every way."""

import os
import random
from collections import Counter

import pytest

from tests.library.gathering.home import shot

FOLDERS = "old", "old/x", "old/X y", "new", "new/2019/2019-07", "safe"
STEMS = "IMG_1", "img_1 (2)", "IMG_1-edited", "IMG_E1", "a.b", "a"
ENDINGS = ".xmp", ".jpg.xmp", ".jpg.json", ".aae", ".mov", ".txt"


@pytest.mark.parametrize("seed", range(12))
def test_each_photo_arrives_once_and_nothing_is_lost(home, other_volume, seed):
    rng, files = random.Random(seed), {"safe/z.jpg": shot(1), "new/z.jpg": shot(2)}
    for _ in range(14):
        stem = f"{rng.choice(FOLDERS)}/{rng.choice(STEMS)}"
        files[f"{stem}.jpg"] = shot(rng.randrange(8))
        files |= {stem + end: b"%d" % rng.randrange(3) for end in ENDINGS if rng.random() < 0.15}
    home.scan(files)
    home.library.cleanup.set_role(home.top / "safe", "protected")
    if rng.random() < 0.5:
        other_volume()
    into, move = rng.choice(["tidy", "old/tidy", ""]), seed % 3 > 0
    ids, plan = home.ids(), home.plan(into=into, move=move)
    assert {*home.targets(plan), *home.whys(plan)} == set(files)
    report = home.gathering.apply(plan)
    assert report.brought == plan.steps
    after = home.files()
    assert Counter(after.values()) >= Counter(files.values())
    assert all(after[name] == data for name, data in files.items() if name.startswith("safe/"))
    tidy = home.files(os.path.join(into, "2019"))
    photos = {data for name, data in files.items() if name.endswith(".jpg")}
    assert sorted(data for name, data in tidy.items() if name.endswith(".jpg")) == sorted(photos)
    assert home.targets(home.plan(into=into, move=move)) == {}
    if move:
        assert home.library.undo().failed == []
        assert (home.files(), home.ids()) == (files, ids)
