"""Each kind of damage to the cache costs only the time to rebuild that part."""

import json
import os
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest
from click.testing import CliRunner

from photoclust import Library, PhotoclustError, Task
from photoclust.cli.main import photoclust
from photoclust.library.duplicates import comparing
from photoclust.library.scenes import regrouping
from photoclust.runtime.locking import sole_writer
from photoclust.store import parts
from photoclust.store.parts import Part
from tests import samples
from tests.library.test_scan import paint


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Three scenes and a copy, with a verdict and a name; and a photo whose drive is away."""
    home = tmp_path_factory.mktemp("recovery")
    paint(home / "photos", range(3))
    samples.save(samples.scaled(samples.painting(2), 0.6), home / "photos/small.jpg")
    samples.save(samples.photo("cat"), home / "drive/cat.jpg")
    with Library(home / "library") as library:
        library.configure(synonyms="overlap")
        library.scan([home / "photos", home / "drive"])
        library.decide(home / "photos/0-0.jpg", home / "photos/1-0.jpg", True)
        library.review.rename("scenes", library.groups("scenes")[0], "Summer")
        (home / "drive").rename(home / "away")
        library.scan()
        before = answers(library, home)
    assert all(before)
    return home, before


@pytest.fixture
def copy(made, tmp_path):
    return shutil.copytree(made[0] / "library", tmp_path / "library")


def answers(library, home):
    hits = library.search(home / "photos/2-0.jpg").hits
    return (
        [(hit.photo.name, hit.quad) for hit in hits if hit.verified],
        *(
            [(g.name, [(m.photo.name, m.label) for m in g.members]) for g in library.groups(kind)]
            for kind in ("duplicates", "scenes")
        ),
        library.review.verdicts(),
    )


def offline_previews(library):
    return [bool(library.preview(photo)) for photo in library.photos() if photo.offline]


def overwrite(path, start, count=None):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xa5" * (count or path.stat().st_size - start))


def change(library, statement, *values):
    with closing(sqlite3.connect(library / "cache/cache.db")) as db, db:
        return db.execute(statement, values).fetchall()


HARM = {
    "missing": os.remove,
    "cut short": lambda path: os.truncate(path, path.stat().st_size // 2),
    "garbage": lambda path: overwrite(path, 128),  # past NumPy's header
}


@pytest.mark.parametrize("harm", HARM)
def test_each_index_file_in_turn(made, copy, harm, monkeypatch):
    home, before = made
    # Neither a file nor a pair is looked at again.
    monkeypatch.setattr("photoclust.runtime.workers.Workers.map", None)
    monkeypatch.setattr("photoclust.library.scenes.linking.verify", None)
    names = {path.name for path in copy.glob("cache/index/*/*")}
    assert {"owners.npy", "centres.npy", "weights.npy"} <= names
    for name in sorted(names):
        for path in copy.glob(f"cache/index/*/{name}"):
            HARM[harm](path)
        told = []
        with Library(copy) as library:
            library.on_damage = lambda message, told=told: (told.append(message), library.rebuild())
            assert answers(library, home) == before, name
            assert offline_previews(library) == [True]
        assert ["search index" in message for message in told] == [True]


def test_garbage_from_before_checksums_were_kept(made, copy):
    change(copy, "DELETE FROM index_checksums")
    overwrite(next(copy.glob("cache/index/*/owners.npy")), 128)
    with Library(copy) as library:
        assert answers(library, made[0]) == made[1]


def test_damage_while_the_library_is_open(made, copy):
    with Library(copy) as library:
        assert answers(library, made[0]) == made[1]
        overwrite(next(copy.glob("cache/index/*/owners.npy")), 128)
        assert answers(library, made[0]) == made[1]


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE previews SET jpeg = substr(jpeg, 1, 500) WHERE picture = ?",
        "UPDATE descriptions SET descriptors = substr(descriptors, 1, 641) WHERE picture = ?",
        "UPDATE descriptions SET frames = substr(frames, 1, 80) WHERE picture = ?",
    ],
)
def test_one_pictures_row(made, copy, statement):
    with Library(copy) as library:
        photo = library.review.photo(made[0] / "photos/2-1.jpg")
        preview = library.preview(photo)
    change(copy, statement, photo.picture)
    with Library(copy) as library:
        assert answers(library, made[0]) == made[1]
        assert library.preview(photo) == preview
        assert offline_previews(library) == [True]


def test_the_first_page_of_each_table_in_turn(made, copy, tmp_path):
    tables = "links", "copies", "duplicate_members", "scene_members", "descriptions", "segments"
    for table in tables:
        own = shutil.copytree(copy, tmp_path / table)
        [(page,)] = change(own, "SELECT rootpage FROM sqlite_schema WHERE name = ?", table)
        overwrite(own / "cache/cache.db", (page - 1) * 4096, 4096)
        with Library(own) as library:
            assert answers(library, made[0]) == made[1], table
            assert offline_previews(library) == [True]


@pytest.mark.parametrize(
    "harm",
    [
        lambda path: shutil.rmtree(path.parent),
        os.remove,
        lambda path: os.truncate(path, 0),
        HARM["cut short"],
        lambda path: overwrite(path, 0, 100),
        lambda path: overwrite(path, 100, 3000),
        lambda path: overwrite(path, 20 * 4096),
    ],
    ids=["no folder", "missing", "empty", "cut short", "header", "schema", "pages"],
)
def test_the_whole_database(made, copy, harm):
    harm(copy / "cache/cache.db")
    result = CliRunner().invoke(photoclust, ["groups", "--json", "--library", str(copy)])
    assert "is being rebuilt" in result.stderr
    assert len(json.loads(result.stdout)) == len(made[1][1])
    with Library(copy) as library:
        library.on_damage = pytest.fail
        assert answers(library, made[0]) == made[1]
    assert change(copy, "PRAGMA integrity_check") == [("ok",)]
    assert change(copy, "PRAGMA journal_mode") == [("wal",)]


def test_a_rebuild_that_was_stopped_goes_on_when_the_library_is_next_used(made, copy):
    shutil.rmtree(copy / "cache")
    with Library(copy) as library:
        library.on_damage = lambda message: None
        assert library.groups("scenes") == []
    with Library(copy) as library:
        assert answers(library, made[0]) == made[1]


def test_a_scan_mends_the_index_and_says_so(made, copy):
    os.remove(next(copy.glob("cache/index/*/owners.npy")))
    shown = []
    with Library(copy) as library:
        library.on_damage = pytest.fail
        library.scan(task=Task(lambda progress: shown.append(progress.stage)))
        assert answers(library, made[0]) == made[1]
    assert "damaged" in shown[0]


def test_nothing_is_cleared_away_while_another_writer_has_the_lock(made, copy):
    os.remove(next(copy.glob("cache/index/*/owners.npy")))
    found = []
    with Library(copy) as library:
        search = threading.Thread(target=lambda: found.append(answers(library, made[0])))
        with sole_writer(copy):
            search.start()
            search.join(0.5)
            assert not found
            assert change(copy, "SELECT count(*) FROM segments") == [(1,)]
        search.join()
    assert found == [made[1]]


def test_a_better_method_redoes_its_conclusions(made, copy, monkeypatch):
    change(copy, "UPDATE copy_comparisons SET finding = 'unclear'")
    old = parts._PARTS[Part.PROOFS]
    monkeypatch.setitem(parts._PARTS, Part.PROOFS, old._replace(method=old.method + 1))
    with Library(copy) as library:
        plan = library.cleanup.plan()
        assert (len(plan.removals), len(plan.held_back)) == (0, 1)
        library.scan(quick=True)
        assert [removal.photo.name for removal in library.cleanup.plan().removals] == ["small.jpg"]
        monkeypatch.setattr(comparing.Comparer, "_run", None)  # and only once
        library.scan()
        assert answers(library, made[0]) == made[1]


def test_a_better_reading_reads_again_and_keeps_what_is_offline(made, copy, monkeypatch):
    monkeypatch.setattr(parts, "READING", parts.READING + 1)
    with Library(copy) as library:
        assert not library.cleanup.plan().removals
        assert library.scan().changed == 0
        assert len(library.cleanup.plan().removals) == 1
        assert offline_previews(library) == [True]


def test_regrouping_touches_no_file(made, copy, monkeypatch):
    with Library(copy) as library:
        before = library.groups("duplicates")
        with monkeypatch.context() as patch:
            for name in "lstat", "listdir", "scandir":
                patch.setattr(os, name, None)
            regrouping.regroup(library._store)
        assert library.groups("duplicates") == before


def test_removing_a_folder_holds_the_lock_while_it_regroups(made, copy, monkeypatch):
    refused = []

    def take_the_lock():
        with pytest.raises(PhotoclustError, match="Another scan"), sole_writer(copy):
            pass
        refused.append(True)

    def regroup(store):
        other = threading.Thread(target=take_the_lock)
        other.start()
        other.join()

    monkeypatch.setattr("photoclust.library.scenes.regrouping.regroup", regroup)
    with Library(copy) as library:
        library.remove_folder(made[0] / "drive")
    assert refused == [True]
