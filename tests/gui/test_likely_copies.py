"""The Duplicates page while its copies are being proved."""

import threading

import pytest
from PySide6.QtCore import Qt

from photoclust.errors import PhotoclustError
from photoclust.gui.pages.duplicates import DuplicatesPage
from photoclust.library.duplicates.comparing import Comparer
from tests import samples
from tests.gui.driving import click_tile, go, press, sections, settle, wait

# The first is the newest, and the second has more space to gain.
CARDS = [["cat.jpg", "cat copy.jpg"], ["astronaut.jpg", "astronaut copy.jpg"]]


@pytest.fixture
def proofs(monkeypatch):
    """They wait until this is set."""
    allowed, compare = threading.Event(), Comparer.compare
    monkeypatch.setattr(Comparer, "compare", lambda *values: allowed.wait() and compare(*values))
    yield allowed
    allowed.set()


@pytest.fixture
def page(qtbot, window, folder, proofs):
    for name, year in ("cat", 2020), ("astronaut", 2010):
        exif = samples.camera_exif(f"{year}:01:01 12:00:00")
        samples.save(samples.photo(name), folder / f"{name}.jpg", exif=exif)
        copy = samples.scaled(samples.photo(name), 0.5)
        samples.save(copy, folder / f"{name} copy.jpg", exif=exif)
    window.workspace.scanner.add_folders([str(folder)])
    page = window.find_page(DuplicatesPage)
    wait(qtbot, lambda: page.count == 2)
    window.go_to(page)
    wait(qtbot, lambda: page.settled)
    return page


def badges(grid):
    contents = grid.contents
    return [grid.tiles.relation_label(m, contents, at) for at, m in enumerate(contents.details)]


def test_cards_firm_up_where_they_are(qtbot, window, page, proofs):
    assert sections(page.grid) == CARDS
    assert badges(page.grid) == ["Checking…"] * 4
    assert page.subheading.text().endswith("2 groups being checked")
    assert set(window.workspace.scanner.in_view) == {p.picture for p in page.grid.contents.photos}
    proofs.set()
    settle(qtbot, window)
    assert sections(page.grid) == CARDS
    assert badges(page.grid) == ["Best", "Smaller copy"] * 2
    go(qtbot, window, "All Photos")
    assert window.workspace.scanner.in_view == ()
    assert sections(go(qtbot, window, "Duplicates").grid) == CARDS[::-1]


def test_a_likely_copy_cannot_be_removed_as_a_duplicate(qtbot, window, page):
    click_tile(qtbot, page.grid, "cat copy.jpg")
    press(qtbot, Qt.Key.Key_Delete)
    assert window.toast.text() == "Likely copies can be removed once they are checked"
    assert window.page is page


def test_after_a_stopped_scan_nothing_claims_to_be_checking(qtbot, window, page, proofs):
    window.workspace.scanner.cancel()
    proofs.set()
    settle(qtbot, window)
    assert badges(page.grid) == ["Not checked"] * 4
    assert page.subheading.text().endswith("2 groups not checked yet")
    assert not go(qtbot, window, "Clean Up").ticks.files()


def test_a_scan_that_fails_says_why_on_the_pages_that_it_left_empty(
    qtbot, window, page, proofs, monkeypatch
):
    def fail(*values):
        raise PhotoclustError("The disk is full")

    monkeypatch.setattr(Comparer, "count_as_done", fail)
    proofs.set()
    settle(qtbot, window)
    assert go(qtbot, window, "Scenes").body.notice[1:3] == ("The scan failed", "The disk is full")
    assert go(qtbot, window, "Clean Up").subheading.text().endswith("2 groups not checked yet")
