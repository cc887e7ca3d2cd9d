"""A change rebuilds only its own groups, and gives what rebuilding all of them would."""

import os
import random
import shutil

import pytest

from benchmarks import catalogs
from photoclust.library.api import Library
from photoclust.library.duplicates import groups
from photoclust.store import catalog_updates, duplicates


@pytest.fixture
def library(tmp_path):
    catalogs.build(tmp_path, 900)
    with Library(tmp_path / "library") as library:
        yield library


def shown(library):
    return library.groups("duplicates"), library.items(), library.cleanup.plan()


def from_scratch(library, regroup=groups.regroup_duplicates):
    with library._store.writing() as db:
        for table in "duplicate_members", "grouped_pictures", "precedence", "folder_traits":
            db.execute(f"DELETE FROM {table}")
    regroup(library._store)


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
        from_scratch(library, regroup)
        assert shown(library) == partly


def test_a_group_that_has_lost_a_file_since_is_rebuilt_with_all_others(library):
    group = next(group for group in library.groups("duplicates") if len(group.members) > 2)
    first, *_, last = (member.photo for member in group.members)
    catalog_updates.mark_missing(library._store, [first.id])
    library.cleanup.choose_keeper(last)
    partly = library.groups("duplicates")
    from_scratch(library)
    assert library.groups("duplicates") == partly
    assert last.id in {group.members[0].photo.id for group in partly}


def test_a_rescan_rebuilds_few_groups_and_gives_those_of_a_full_regrouping(library, monkeypatch):
    rng, built, build = random.Random(1), [], groups.build_members
    monkeypatch.setattr(groups, "build_members", lambda *all: built.append(all[2]) or build(*all))
    members = [member for group in library.groups("duplicates") for member in group.members]

    def one(relation):
        members.remove(member := rng.choice([m for m in members if m.relation == relation]))
        return member

    def give_sidecars_to_a_spare():
        pairs = (group.members for group in library.groups("duplicates") if len(group.members) == 2)
        spare = next(own[1].photo.path for own in pairs if "Copy" in own[1].photo.name)
        for ending in ".pp3", ".dop":
            with open(spare + ending, "w") as sidecar:
                sidecar.write("settings")

    copy = one("copy")
    changes = [
        lambda: library.decide(copy.photo, copy.reference, False),
        lambda: library.decide(copy.photo, copy.reference, None),
        lambda: os.remove(one("keeper").photo.path),
        lambda: os.remove(one("edit").photo.path),
        lambda: shutil.copy(path := one("identical").photo.path, path.replace("IMG", "A walk")),
        lambda: os.rename(path := one("keeper").photo.path, path + ".tmp"),
        give_sidecars_to_a_spare,
    ]
    for change in changes:
        before, built[:] = library.groups("duplicates"), []
        change()
        library.scan(quick=True)
        partly = library.groups("duplicates"), duplicates.lookalikes(library._store)
        assert partly[0] != before
        assert max(map(len, built)) < len(before) / 4
        from_scratch(library)
        assert (library.groups("duplicates"), duplicates.lookalikes(library._store)) == partly
