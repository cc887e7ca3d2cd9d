"""Flags, albums and Delete, in the real window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog

from photoclust.gui.cleanup.runner import Runner
from photoclust.gui.collecting.album_picker import AlbumPicker
from photoclust.gui.collecting.delete_dialog import DeleteDialog
from tests import samples
from tests.gui import driving
from tests.gui.driving import click_tile, go, names, press, settle, shown_dialog, wait

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def albums(window):
    known = {photo.id: photo.name for photo in window.workspace.catalog.photos.value.items}
    listed = window.workspace.catalog.albums.value
    return {album.name: sorted(known[file] for file in album.files) for album in listed}


def lines(window):
    return {entry.title: entry.number for entry in window.sidebar.entries}


def close(qtbot, window, dialog, key=Key.Key_Return):
    qtbot.keyClick(dialog.focusWidget(), key)
    with qtbot.waitActive(window):
        window.activateWindow()


def pick(qtbot, window, typed=""):
    press(qtbot, Key.Key_A)
    picker = shown_dialog(qtbot, window, AlbumPicker)
    qtbot.keyClicks(picker.field, typed)
    close(qtbot, window, picker)


def test_flags_show_at_once_last_and_can_be_undone(qtbot, browsing, album_library):
    grid = go(qtbot, browsing, "All Photos").grid
    click_tile(qtbot, grid, "cat.jpg")
    plain = grid.grab().toImage()
    press(qtbot, Key.Key_K)
    assert grid.grab().toImage() != plain
    assert "Rejected" not in lines(browsing)
    for name in "rocket.jpg", "ride 9.jpg":
        click_tile(qtbot, grid, name)
        press(qtbot, Key.Key_X)
    assert (lines(browsing)["Favourites"], lines(browsing)["Rejected"]) == (1, 2)
    page = go(qtbot, browsing, "Rejected")
    click_tile(qtbot, page.grid, "ride 9.jpg")
    press(qtbot, Key.Key_X)
    wait(qtbot, lambda: names(page.grid) == ["rocket.jpg"])
    assert browsing.workspace.selection.photo.name == "rocket.jpg"
    press(qtbot, Key.Key_Z, CONTROL)
    wait(qtbot, lambda: names(page.grid) == ["ride 9.jpg", "rocket.jpg"])
    assert sorted(album_library.flags.all().values()) == ["favourite", "reject", "reject"]


def test_albums_come_from_a_selection_a_search_a_scene_and_a_folder(qtbot, browsing):
    page = go(qtbot, browsing, "All Photos")
    click_tile(qtbot, page.grid, "cat.jpg")
    pick(qtbot, browsing, "Pets & <b>")
    wait(qtbot, lambda: albums(browsing))
    click_tile(qtbot, page.grid, "rocket.jpg")
    pick(qtbot, browsing, "pe")
    press(qtbot, Key.Key_F, CONTROL)
    qtbot.keyClicks(page.name_field, "coffee")
    press(qtbot, Key.Key_Return)
    settle(qtbot, browsing)
    pick(qtbot, browsing)
    click_tile(qtbot, go(qtbot, browsing, "Scenes").grid, "ride 9.jpg")
    pick(qtbot, browsing, "Ride")
    go(qtbot, browsing, "album")
    pick(qtbot, browsing)
    wait(qtbot, lambda: len(albums(browsing)) == 4)
    found = albums(browsing)
    assert len(found.pop("album")) == 8
    assert found == {
        "coffee": ["coffee small.jpg", "coffee.jpg"],
        "Pets & <b>": ["cat.jpg", "rocket.jpg"],
        "Ride": ["ride 10.jpg", "ride 9.jpg"],
    }


def test_an_album_is_filled_by_dragging_and_changed_with_undo(qtbot, album_library, launch):
    album_library.albums.create("Best")
    window = launch(album_library)
    grid = go(qtbot, window, "All Photos").grid
    click_tile(qtbot, grid, "coffee.jpg")
    click_tile(qtbot, grid, "astronaut.jpg", CONTROL)
    start = grid.tile_rect(names(grid).index("coffee.jpg")).center().toPoint()
    spot = window.sidebar.list.viewport().mapToGlobal(driving.line_of(window, "Best").center())
    driving.drag(qtbot, grid.viewport(), start, grid.viewport().mapFromGlobal(spot))
    wait(qtbot, lambda: albums(window) == {"Best": ["astronaut.jpg", "coffee.jpg"]})

    go(qtbot, window, "Albums").grid.select(0)
    assert window.workspace.selection.photo is None
    press(qtbot, Key.Key_Return)
    settle(qtbot, window)
    click_tile(qtbot, window.page.grid, "coffee.jpg")
    press(qtbot, Key.Key_I)
    assert window.inspector.rows["Albums"] == "Best"
    press(qtbot, Key.Key_A, Qt.KeyboardModifier.ShiftModifier)
    wait(qtbot, lambda: names(window.page.grid) == ["astronaut.jpg"])
    driving.command(window, "File", "Rename Album").trigger()
    asking = shown_dialog(qtbot, window, QInputDialog)
    asking.setTextValue("Space")
    close(qtbot, window, asking)
    wait(qtbot, lambda: window.page.heading.text() == "Space")
    driving.command(window, "File", "Delete Album").trigger()
    driving.answer(driving.dialog(qtbot, window), "Delete Album")
    wait(qtbot, lambda: window.page.title == "Albums")
    for _ in range(3):
        driving.command(window, "Edit", "Undo").trigger()
    wait(qtbot, lambda: albums(window) == {"Best": ["astronaut.jpg", "coffee.jpg"]})


@pytest.fixture
def owning(library, folder, launch):
    """A window on files that may be deleted."""
    for day, name in enumerate(["cat", "rocket", "safe/coffee"], 1):
        exif = samples.camera_exif(f"2020:01:0{day} 12:00:00")
        samples.save(samples.photo(name.split("/")[-1]), folder / f"{name}.jpg", exif=exif)
    library.scan([folder], quick=True)
    library.cleanup.set_role(folder / "safe", "protected")
    return launch(library)


def test_the_only_file_is_deleted_after_a_warning_and_comes_back(qtbot, owning, folder):
    grid = go(qtbot, owning, "All Photos").grid
    driving.view_photo(qtbot, owning, "rocket.jpg")
    press(qtbot, Key.Key_K)
    for key in Key.Key_Escape, Key.Key_Return:
        assert (folder / "rocket.jpg").exists()
        press(qtbot, Key.Key_Delete)
        question = shown_dialog(qtbot, owning, DeleteDialog)
        warning = "This is your only file of this picture. It is a favourite."
        assert (question.deletion.warning, names(question.grid)) == (warning, ["rocket.jpg"])
        close(qtbot, owning, question, key)
    assert owning.viewer.heading.text() == "cat.jpg"
    wait(qtbot, Runner.of(owning.workspace).undo_button.isVisible)
    assert not (folder / "rocket.jpg").exists()
    press(qtbot, Key.Key_Escape)
    wait(qtbot, lambda: len(names(grid)) == 2)
    press(qtbot, Key.Key_Z, CONTROL)
    wait(qtbot, lambda: len(names(grid)) == 3 and lines(owning)["Favourites"] == 1)


def test_deleting_all_rejects_spares_a_protected_folder(qtbot, owning, folder):
    go(qtbot, owning, "All Photos").grid.select_all()
    press(qtbot, Key.Key_X)
    page = go(qtbot, owning, "Rejected")
    page.tools.itemAt(page.tools.count() - 1).widget().click()
    question = shown_dialog(qtbot, owning, DeleteDialog)
    assert "1 file stays: it is in a protected folder." in question.deletion.notes
    close(qtbot, owning, question)
    wait(qtbot, lambda: names(page.grid) == ["coffee.jpg"])
    assert [path.name for path in folder.glob("*.jpg")] == []
    press(qtbot, Key.Key_A, CONTROL)
    press(qtbot, Key.Key_Delete)
    assert "Nothing was deleted" in driving.dialog(qtbot, owning).text()


def test_sidecars_are_written_after_asking(qtbot, owning, folder):
    click_tile(qtbot, go(qtbot, owning, "All Photos").grid, "cat.jpg")
    press(qtbot, Key.Key_K)
    wait(qtbot, owning.workspace.library.flags.all)
    driving.command(owning, "File", "Write XMP Sidecars").trigger()
    driving.answer(driving.dialog(qtbot, owning), "Write")
    wait(qtbot, lambda: owning.toast.text() == "Wrote 1 sidecar")
    assert "Favourites" in (folder / "cat.jpg.xmp").read_text("utf-8")
