"""The search for candidates, on a catalog that is filled without files."""

import io
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from photoclust.files.content import digest_of
from photoclust.files.facts import Facts, Reading
from photoclust.library.duplicates import candidates
from photoclust.library.duplicates.candidates import find_candidates
from photoclust.runtime.tasks import Task
from photoclust.store import catalog, catalog_updates
from photoclust.store.catalog_updates import CatalogUpdate, FileRow
from photoclust.store.database import Store


def put(store, files):
    """Each file id gets a grey level and a capture second, or goes if it has None."""
    changes = CatalogUpdate()
    for file, content in files.items():
        level, second = content or (0, 0)
        digest, preview = digest_of(bytes([level, second])), io.BytesIO()
        Image.new("RGB", (8, 8), (level,) * 3).save(preview, "JPEG")
        facts = Facts("JPEG", 40, 30, taken=f"2020-01-01T00:00:0{second}" if second else None)
        tiny, state = bytes([level]) * 768, "present" if content else "missing"
        changes.readings[digest] = Reading(level + 1, facts, preview.getvalue(), tiny)
        changes.files.append(
            FileRow(file, b"/%d" % file, 9, 0, 0, 0, b"/", digest, level + 1, state)
        )
    catalog_updates.save(store, changes)


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "library")) as opened:
        yield opened


CONTENTS = st.none() | st.tuples(st.integers(0, 40), st.integers(0, 2))


@given(st.lists(st.dictionaries(st.integers(1, 40), CONTENTS, min_size=1), min_size=2, max_size=5))
def test_after_any_changes_the_candidates_are_those_of_a_fresh_search(tmp_path_factory, steps):
    grown, fresh = (Store(tmp_path_factory.mktemp("library")) for _ in range(2))
    with closing(grown), closing(fresh):
        for files in steps:
            put(grown, files)
            put(fresh, files)
            found = find_candidates(grown, Task())
            catalog_updates.drop_unused(grown)
        assert found == find_candidates(fresh, Task())


def test_a_change_is_searched_only_in_its_neighbourhood(store, monkeypatch):
    put(store, {1: (10, 0), 2: (11, 0), 3: (100, 0)})
    assert find_candidates(store, Task()).pairs == {(11, 12)}
    searched, neighbours = [], candidates.neighbours
    monkeypatch.setattr(
        candidates,
        "neighbours",
        lambda looks, *rest: searched.extend(looks[:, 0]) or neighbours(looks, *rest),
    )
    put(store, {4: (102, 0), 5: (200, 0)})
    assert find_candidates(store, Task()).pairs == {(11, 12), (101, 103)}
    assert searched == [100, 102]


def test_a_preview_is_dropped_with_the_last_file_of_its_picture(store):
    put(store, {1: (10, 1), 2: (10, 2)})
    for file, kept in (1, True), (2, False):
        catalog_updates.mark_missing(store, [file])
        catalog_updates.drop_unused(store)
        assert bool(catalog.preview(store, 11)) == bool(catalog.tinies(store, [11])) == kept
