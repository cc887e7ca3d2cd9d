"""Whatever the tree and wherever the work stops, every picture survives and undo is exact."""

import itertools
import os
import random
from contextlib import suppress
from functools import cache

import pytest

from photoclust.files import trash
from photoclust.library.api import Library
from photoclust.store import journal
from tests import samples
from tests.files.made import encoded
from tests.matching.variants import jpeg, opened
from tests.systems import SYMLINKS
from tests.trashing import snapshot, without_trash

FOLDERS = ["", "a/", "a/deep/", "b/", "c/"]
# Each step of a move or of its record. A crash comes just before or just after one.
STEPS = [
    (os, "link"),
    (os, "unlink"),
    (os, "makedirs"),
    (trash, "_to_system_trash"),
    (journal, "add"),
    (journal, "update"),
]


class Crash(BaseException):
    """Nothing catches it, so nothing is cleared up."""


@cache
def files_of(picture):
    """Two files with the best pixels, then two lesser copies."""
    original = jpeg(samples.painting(picture, (160, 120)), 95)
    pixels = opened(original)
    return original, encoded(pixels, "PNG"), jpeg(pixels, 70), jpeg(samples.scaled(pixels, 0.5), 90)


def plant(album, rng):
    """Returns, for each picture and each sidecar, the contents of which one must survive."""
    needed, names = [], []
    for picture in range(4):
        kinds = [0, 0, *rng.choices(range(4), k=rng.randint(0, 3))]
        rng.shuffle(kinds)
        needed.append(set(files_of(picture)[:2]))
        for kind in kinds:
            names.append(name := f"{rng.choice(FOLDERS)}{rng.randint(1, 9)}")
            while (album.folder / f"{name}.jpg").exists():
                names[-1] = name = name + "x"
            album.put({f"{name}.jpg": files_of(picture)[kind]})
            if rng.random() < 0.4:
                sidecar = f"{picture} {rng.choice('aaab')}".encode()
                album.put({f"{name}.{rng.choice(['xmp', 'XMP', 'jpg.xmp'])}": sidecar})
                needed.append({sidecar})
    for number in range(rng.randint(1, 5)):
        target, link = album.folder / f"{rng.choice(names)}.jpg", album.folder / f"0link{number}"
        if not SYMLINKS:
            os.link(target, link.with_suffix(".jpg"))
        elif rng.random() < 0.3:
            link.symlink_to(target.parent)
        else:
            rng.choice([os.symlink, os.link])(target, link.with_suffix(".jpg"))
    return needed


def crashing(work, countdown):
    """Do `work`, and crash at the step with that number if it gets so far."""
    steps = itertools.count()

    def guarded(real):
        def call(*values, **named):
            if next(steps) == countdown:
                raise Crash
            result = real(*values, **named)
            if next(steps) == countdown:
                raise Crash
            return result

        return call

    with pytest.MonkeyPatch.context() as patch, suppress(Crash):
        for owner, name in STEPS:
            patch.setattr(owner, name, guarded(getattr(owner, name)))
        work()


@pytest.mark.parametrize("seed", range(int(os.environ.get("PHOTOCLUST_TEST_TREES", "30"))))
def test_every_picture_survives_and_undo_restores_the_tree(album, monkeypatch, own_trash, seed):
    rng = random.Random(seed)
    if seed % 2:
        without_trash(monkeypatch)
    needed = plant(album, rng)
    for entry in rng.sample(sorted(p for p in album.folder.iterdir() if p.is_dir()), 1):
        album.library.scan([entry], quick=True)
    album.scan()
    before, groups, moved = snapshot(album.folder), album.groups(), 0

    def check_survivors():
        tree = snapshot(album.folder).items()
        left = {v[0] for name, v in tree if isinstance(v, tuple) and trash.QUARANTINE not in name}
        assert all(contents & left for contents in needed)

    for _ in range(4):
        with Library(album.library.path) as restarted:
            cleanup = restarted.cleanup
            if moved and rng.random() < 0.4:
                crashing(cleanup.undo, rng.randrange(30))
            else:
                crashing(lambda: cleanup.apply(cleanup.plan()), rng.randrange(50))  # noqa: B023
                moved += 1
        check_survivors()
        if rng.random() < 0.3:
            album.scan()
    album.apply()
    check_survivors()
    assert album.cleanup.history()
    while any(run.away for run in album.cleanup.history()):
        assert album.cleanup.undo().failed == []
    assert snapshot(album.folder) == before
    assert list(own_trash.glob("*")) == []
    assert [sorted(group) for group in album.groups()] == [sorted(group) for group in groups]
