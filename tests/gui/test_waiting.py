"""Photos in the grid before the scan has read them."""

import threading

import pytest
from PySide6.QtCore import Qt

from photoclust.gui.pages.photos import PhotosPage
from photoclust.library.inventory.intake import Intake
from tests import samples
from tests.gui.driving import click_tile, names, settle, view_photo, wait


@pytest.fixture
def held(qtbot, window, folder, monkeypatch):
    """A window with one photo, whose scan has found two more. Set the event to let it read."""
    samples.save(samples.photo("cat"), folder / "known.jpg")
    window.workspace.scanner.add_folders([str(folder)])
    settle(qtbot, window)
    go_on, run = threading.Event(), Intake.run
    monkeypatch.setattr(Intake, "run", lambda *values: go_on.wait() and run(*values))
    (folder.parent / "more").mkdir()
    (folder.parent / "more" / "broken.jpg").write_text("no")
    samples.save(samples.photo("coffee"), folder.parent / "more" / "new.jpg")
    window.workspace.scanner.add_folders([str(folder.parent / "more")])
    try:
        wait(qtbot, lambda: len(window.page.grid.contents) >= 2 and window.page.settled)
        window.go_to(window.find_page(PhotosPage))
        wait(qtbot, lambda: len(window.page.grid.contents) == 3)
        yield go_on
    finally:
        go_on.set()


def test_they_show_at_once_and_give_way_to_what_is_read(qtbot, window, held):
    grid, thumbnails = window.page.grid, window.workspace.thumbnails
    new = grid.contents.photos[names(grid).index("new.jpg")]
    wait(qtbot, lambda: thumbnails.get(new, 160) is not None)
    assert [photo.name for photo in window.workspace.library.items()] == ["known.jpg"]
    read = new._replace(id=99, picture=99)
    assert thumbnails.get(read, 160) is not None  # the tile does not blink
    held.set()
    settle(qtbot, window)
    assert sorted(names(grid)) == ["known.jpg", "new.jpg"]
    assert not any(photo.is_waiting for photo in grid.contents.photos)


def test_they_can_be_viewed_and_nothing_can_be_attached_to_them(qtbot, window, held):
    grid, selection = window.page.grid, window.workspace.selection
    click_tile(qtbot, grid, "new.jpg")
    assert selection.photos() == []
    qtbot.keyClick(grid, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    assert [photo.name for photo in selection.photos()] == ["known.jpg"]
    assert view_photo(qtbot, window, "new.jpg").picture.size == samples.photo("coffee").size
    assert selection.photos() == []
