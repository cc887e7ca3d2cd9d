"""Likely copies are shown early, proved in turns, and never pass for proved ones."""

import shutil

import pytest

from photoclust.errors import Cancelled
from photoclust.library.api import Library
from photoclust.library.duplicates import looking_ahead, proving
from photoclust.library.duplicates.likely import with_likely_copies
from photoclust.runtime.tasks import Activity, Task
from tests import samples

SAMPLES = "astronaut", "coffee", "cat"
PAIRS = [[f"{name}.jpg", f"{name} small.jpg"] for name in SAMPLES]
TWINS = ["rocket.jpg", "rocket 2.jpg"]


@pytest.fixture
def copies(folder, monkeypatch):
    monkeypatch.setattr(proving, "TURN", 0)
    monkeypatch.setattr(looking_ahead, "REST_FACTOR", 0)
    for sample, (original, copy) in zip(SAMPLES, PAIRS, strict=True):
        samples.save(samples.photo(sample), folder / original)
        samples.save(samples.scaled(samples.photo(sample), 0.5), folder / copy)
    shutil.copy(samples.save(samples.photo("rocket"), folder / TWINS[0]), folder / TWINS[1])
    samples.save(samples.photo("motorcycle"), folder / "alone.jpg")
    return folder


def likely(library):
    return sorted([photo.name for photo in photos] for photos in library.likely_copies())


def grouped(library):
    return sorted([m.photo.name for m in group.members] for group in library.groups("duplicates"))


def scan_until(library, folder, condition, in_view=tuple):
    task = Task(on_change=lambda: condition() and task.cancel(), in_view=in_view)
    with pytest.raises(Cancelled):
        library.scan([folder], quick=True, task=task)


def test_likely_copies_are_known_while_photos_are_read_and_are_no_duplicates_yet(library, copies):
    stages = []
    task = Task(
        lambda progress: stages.append(progress.stage),
        lambda: len(library.photos()) == 9 and task.cancel(),
        in_view=tuple,
    )
    with pytest.raises(Cancelled):
        library.scan([copies], task=task)
    assert stages[-1] == Activity.READING
    assert likely(library) == sorted([*PAIRS, TWINS])
    assert grouped(library) == []
    assert {removal.photo.name for removal in library.cleanup.plan().removals} <= {TWINS[1]}


@pytest.mark.parametrize("pair", PAIRS)
def test_those_in_view_are_proved_first_and_a_stopped_scan_keeps_only_what_is_proved(
    library, copies, pair
):
    def in_view():
        return [photo.picture for photo in library.photos() if photo.name == pair[1]]

    scan_until(library, copies, lambda: len(grouped(library)) > 1, in_view)
    with Library(library.path) as reopened:
        assert grouped(reopened) == sorted([pair, TWINS])
        assert likely(reopened) == sorted(other for other in PAIRS if other != pair)
        assert {r.photo.name for r in reopened.cleanup.plan().removals} == {pair[1], TWINS[1]}


def test_a_watched_scan_in_parts_comes_to_the_groups_of_a_plain_one(library, copies, tmp_path):
    scan_until(library, copies, lambda: len(grouped(library)) > 1)
    library.scan(quick=True, task=Task(in_view=tuple))
    with Library(tmp_path / "plain") as plain:
        plain.scan([copies], quick=True)
        assert grouped(library) == grouped(plain) == sorted([*PAIRS, TWINS])
        assert likely(library) == likely(plain) == []


def test_a_new_copy_joins_its_proved_group_as_unchecked(library, copies):
    library.scan([copies], quick=True)
    samples.save(samples.scaled(samples.photo("cat"), 0.7), copies / "new.jpg")
    scan_until(library, copies, lambda: likely(library))
    shown = with_likely_copies(library.groups("duplicates"), library.likely_copies())
    assert len(shown) == 4
    (waiting,) = (group for group in shown if group.unchecked)
    assert [(m.photo.name, m.relation) for m in waiting.members] == [
        ("cat.jpg", "keeper"),
        ("cat small.jpg", "copy"),
        ("new.jpg", "unchecked"),
    ]


def test_photos_that_the_user_set_apart_are_no_likely_copies(library, copies):
    scan_until(library, copies, lambda: len(likely(library)) == 4)
    library.decide(*(copies / name for name in PAIRS[0]), False)
    assert PAIRS[0] not in likely(library)
    assert PAIRS[1] in likely(library)
