"""The window's copy of the library."""

import threading

from tests.gui.driving import settle, wait


def test_a_new_keeper_shows_before_the_groups_are_read_again(qtbot, launch, library, album):
    window = launch(library, album)
    catalog, read = window.workspace.catalog, library.groups
    group = read("duplicates")[0]
    library.review.rename("duplicates", group, "Ours")
    catalog.refresh()
    settle(qtbot, window)
    chosen, has_read, may_return = group.members[1].photo, threading.Event(), threading.Event()

    def slowly(kind):
        groups = read(kind)
        has_read.set()
        may_return.wait(60)
        return groups

    def keepers():
        return {group.name: group.members[0].photo.id for group in catalog.duplicates.value.shown}

    library.groups, seen = slowly, []
    catalog.duplicates.changed.connect(lambda: seen.append(keepers()["Ours"]))
    catalog.refresh_one(catalog.duplicates)
    assert has_read.wait(60)
    library.cleanup.choose_keeper(chosen)
    wait(qtbot, lambda: seen)
    may_return.set()  # with the order from before the choice
    settle(qtbot, window)
    assert set(seen) == {chosen.id}
    assert {group.id: group for group in catalog.duplicates.value.items} == {
        group.id: group for group in read("duplicates")
    }
