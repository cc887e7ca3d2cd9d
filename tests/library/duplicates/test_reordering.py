"""A keeper or a role rebuilds only its own groups, and gives what rebuilding all of them would."""

import os
import random

import pytest

from benchmarks import catalogs
from photoclust.library.api import Library
from photoclust.library.duplicates import groups
from photoclust.store import catalog_updates


@pytest.fixture
def library(tmp_path):
    catalogs.build(tmp_path, 900)
    with Library(tmp_path / "library") as library:
        yield library


def shown(library):
    return library.groups("duplicates"), library.items(), library.cleanup.plan()


def test_choices_give_the_groups_and_dates_of_a_full_regrouping(library, monkeypatch):
    rng, told, regroup = random.Random(0), [], groups.regroup_duplicates
    library.cleanup.on_reordered = told.extend
    monkeypatch.setattr(groups, "regroup_duplicates", lambda store: pytest.fail("all were rebuilt"))
    members = [member for group in library.groups("duplicates") for member in group.members]
    for relation in "identical", "copy", "probable", "edit", "keeper":
        photo = rng.choice([member.photo for member in members if member.relation == relation])
        role = rng.choice(["preferred", "protected"])
        before, told[:] = library.groups("duplicates"), []
        library.cleanup.choose_keeper(photo)
        [changed] = [group for group in library.groups("duplicates") if group not in before]
        assert told == [changed]
        assert changed.members[0].photo.id == photo.id
        library.cleanup.set_role(os.path.dirname(photo.path), role)
        if relation == "copy":
            library.cleanup.choose_keeper(photo, chosen=False)
        partly = shown(library)
        regroup(library._store)
        assert shown(library) == partly


def test_a_group_that_has_lost_a_file_since_is_rebuilt_with_all_others(library):
    group = next(group for group in library.groups("duplicates") if len(group.members) > 2)
    first, *_, last = (member.photo for member in group.members)
    catalog_updates.mark_missing(library._store, [first.id])
    library.cleanup.choose_keeper(last)
    partly = library.groups("duplicates")
    groups.regroup_duplicates(library._store)
    assert library.groups("duplicates") == partly
    assert last.id in {group.members[0].photo.id for group in partly}
