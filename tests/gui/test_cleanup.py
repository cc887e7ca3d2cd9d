"""Cleaning up through the real window."""

import os
import shutil

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog, QPushButton

from photoclust.gui.cleanup.keepers import BestButton
from photoclust.gui.cleanup.roles import RoleOffer
from photoclust.gui.cleanup.runner import Runner
from photoclust.gui.collecting.delete_dialog import DeleteDialog
from photoclust.gui.widgets.labels import Label
from photoclust.gui.widgets.tables import Table
from tests.gui.driving import (
    LEFT,
    answer,
    click_tile,
    dialog,
    drop,
    go,
    names,
    press,
    sections,
    settle,
    shown_dialog,
    wait,
)
from tests.library.review.album import Album
from tests.trashing import snapshot, without_trash


@pytest.fixture
def photos(album, tmp_path):
    return shutil.copytree(album, tmp_path / "album")


@pytest.fixture
def cleaning(photos, library, launch):
    return launch(library, photos)


def listed(page):
    return [(row.photo.name, row.keeper.name) for row in page.table.rows]


def click_tick(qtbot, window, at):
    table = window.page.summary if window.page.summary.isVisible() else window.page.table
    spot = QPoint(18, table.rowViewportPosition(at) + table.rowHeight(at) // 2)
    qtbot.mouseClick(table.viewport(), LEFT, pos=spot)
    settle(qtbot, window)


def button(parent, text):
    return next(each for each in parent.findChildren(QPushButton) if each.text() == text)


def finish(qtbot, window):
    wait(qtbot, lambda: not Runner.of(window.workspace).busy)
    settle(qtbot, window)
    return Runner.of(window.workspace).title.text()


def move_to_trash(qtbot, window):
    qtbot.mouseClick(window.page.move_button, LEFT)
    answer(dialog(qtbot, window), "Move to Trash")
    return finish(qtbot, window)


def test_from_a_drop_through_review_and_cleanup_to_undo(qtbot, window, library, photos):
    before = snapshot(photos)
    drop(window, photos)
    wait(qtbot, lambda: window.page is not window.welcome)
    settle(qtbot, window)
    groups = sections(go(qtbot, window, "Duplicates").grid)
    assert len(groups) == 2

    album = Album(library, photos)
    album.plant({"cat rocket": 0.55})  # matching is sure about these samples, and would not ask
    window.workspace.catalog.refresh()
    review = go(qtbot, window, "Review")
    wait(qtbot, lambda: review.pair)
    press(qtbot, Qt.Key.Key_Y)
    wait(qtbot, lambda: album.verdicts() == {"cat rocket": True})

    go(qtbot, window, "Clean Up")
    assert move_to_trash(qtbot, window).startswith("Moved 2 files")
    assert before.keys() - snapshot(photos).keys() == {"astronaut 2.jpg", "sent/coffee small.jpg"}
    assert sections(go(qtbot, window, "Duplicates").grid) == []

    history = go(qtbot, window, "History")
    assert len(history.files.rows) == 2
    qtbot.mouseClick(history.undo_button, LEFT)
    assert finish(qtbot, window) == "Put back 2 files"
    assert snapshot(photos) == before
    assert sections(go(qtbot, window, "Duplicates").grid) == groups
    assert "cat rocket" in album.groups()


def test_only_what_is_ticked_goes(qtbot, cleaning, photos):
    qtbot.mouseClick(button(go(qtbot, cleaning, "Duplicates"), "Clean Up…"), LEFT)
    settle(qtbot, cleaning)
    page, before = cleaning.page, snapshot(photos)
    assert listed(page) == [
        ("astronaut 2.jpg", "astronaut.jpg"),
        ("coffee small.jpg", "coffee.jpg"),
    ]
    qtbot.mouseClick(page.lists.remove_tab, LEFT)
    settle(qtbot, cleaning)
    click_tick(qtbot, cleaning, 0)
    assert page.subheading.text().startswith("1 photo ticked")
    qtbot.mouseClick(page.move_button, LEFT)
    answer(dialog(qtbot, cleaning), "Cancel")
    assert snapshot(photos) == before
    assert move_to_trash(qtbot, cleaning).startswith("Moved 1 file")
    assert before.keys() - snapshot(photos).keys() == {"sent/coffee small.jpg"}
    assert listed(page) == [("astronaut 2.jpg", "astronaut.jpg")]
    assert page.subheading.text() == "Nothing is ticked"
    qtbot.mouseClick(Runner.of(cleaning.workspace).undo_button, LEFT)
    assert finish(qtbot, cleaning) == "Put back 1 file"
    assert snapshot(photos) == before


def test_the_plan_in_view_does_not_grow_and_failures_are_named(qtbot, cleaning, photos):
    page = go(qtbot, cleaning, "Clean Up")
    shutil.copy(photos / "cat.jpg", photos / "cat again.jpg")
    cleaning.workspace.scanner.rescan()
    wait(qtbot, page.update_button.isVisible)
    settle(qtbot, cleaning)
    assert len(listed(page)) == 2
    qtbot.mouseClick(page.move_button, LEFT)
    box = dialog(qtbot, cleaning)
    os.rename(photos / "coffee.jpg", photos.parent / "coffee.jpg")
    answer(box, "Move to Trash")
    assert finish(qtbot, cleaning).endswith("1 was not moved")
    assert (photos / "cat again.jpg").exists()
    qtbot.mouseClick(Runner.of(cleaning.workspace).failures_button, LEFT)
    (table,) = (t for d in cleaning.findChildren(QDialog) for t in d.findChildren(Table))
    assert [os.path.basename(row.path) for row in table.rows] == ["coffee small.jpg"]


def test_the_duplicates_of_a_picked_file_go_for_the_file_that_stays(qtbot, cleaning, photos):
    shutil.copy(photos / "coffee.jpg", photos / "coffee 2.jpg")
    cleaning.workspace.library.scan()
    cleaning.workspace.library.cleanup.choose_keeper(photos / "sent" / "coffee small.jpg")
    page = go(qtbot, cleaning, "Clean Up")
    assert ("coffee 2.jpg", "coffee.jpg") in listed(page)
    qtbot.mouseClick(page.lists.held_tab, LEFT)
    settle(qtbot, cleaning)
    assert listed(page) == [("coffee.jpg", "coffee small.jpg")]
    click_tick(qtbot, cleaning, 0)
    ticked = {page.ticks.sheet.rows[file].photo.name for file in page.ticks.files()}
    assert ticked == {"astronaut 2.jpg", "coffee.jpg", "coffee 2.jpg"}
    assert {page.ticks.keeper(row).name for row in page.ticks.sheet.rows.values()} == {
        "astronaut.jpg",
        "coffee small.jpg",
    }
    qtbot.mouseClick(page.move_button, LEFT)
    assert "You picked 1" in dialog(qtbot, cleaning).informativeText()


def test_a_picked_frame_goes_after_asking(qtbot, cleaning, photos, monkeypatch):
    without_trash(monkeypatch)
    scenes = go(qtbot, cleaning, "Scenes")
    click_tile(qtbot, scenes.grid, "ride 9.jpg")
    press(qtbot, Qt.Key.Key_Delete)
    question = shown_dialog(qtbot, cleaning, DeleteDialog)
    assert names(question.grid) == ["ride 9.jpg"]
    question.move_button.click()
    wait(qtbot, lambda: not scenes.grid.contents)
    settle(qtbot, cleaning)
    assert cleaning.page is scenes
    assert not (photos / "ride 9.jpg").exists()
    history = go(qtbot, cleaning, "History")
    assert history.quarantines.findChildren(Label)[0].text().startswith("Quarantine: 1 file")
    assert len(listed(go(qtbot, cleaning, "Clean Up"))) == 2


def test_one_click_changes_the_keeper(qtbot, cleaning):
    grid = go(qtbot, cleaning, "Duplicates").grid
    tile = grid.tile_rect(names(grid).index("astronaut 2.jpg"))
    qtbot.mouseMove(grid.viewport(), tile.center().toPoint())
    best = grid.findChild(BestButton)
    wait(qtbot, best.isVisible)
    qtbot.mouseClick(best, LEFT)
    wait(qtbot, lambda: ["astronaut 2.jpg", "astronaut.jpg"] in sections(grid))
    assert ("astronaut.jpg", "astronaut 2.jpg") in listed(go(qtbot, cleaning, "Clean Up"))


def test_protection_is_offered_for_a_new_folder_and_can_be_lifted(qtbot, window, photos, folder):
    offer, folders = window.findChild(RoleOffer), window.workspace.catalog.folders
    drop(window, folder)
    wait(qtbot, lambda: folders.value)
    settle(qtbot, window)
    assert not offer.isVisible()  # there is nothing to spare a library's only folder from
    drop(window, photos)
    wait(qtbot, offer.isVisible)
    qtbot.mouseClick(offer.protect_button, LEFT)
    wait(qtbot, lambda: [folder.role for folder in folders.value] == ["protected", "normal"])
    settle(qtbot, window)
    assert listed(go(qtbot, window, "Clean Up")) == []
    go(qtbot, window, "album")
    (menu,) = (
        action.menu() for action in window.workspace.commands.folder_actions if action.menu()
    )
    menu.actions()[0].trigger()
    wait(qtbot, lambda: folders.value[0].role == "normal")
    assert len(listed(go(qtbot, window, "Clean Up"))) == 2


def test_a_stopped_scan_stays_stopped_through_a_cleanup_and_its_undo(qtbot, cleaning):
    scanner, groups = cleaning.workspace.scanner, sections(go(qtbot, cleaning, "Duplicates").grid)
    scanner.cancel()
    states = []
    scanner.state_changed.connect(lambda: states.append(scanner.state))
    go(qtbot, cleaning, "Clean Up")
    assert move_to_trash(qtbot, cleaning).startswith("Moved 2 files")
    assert sections(go(qtbot, cleaning, "Duplicates").grid) == []
    qtbot.mouseClick(Runner.of(cleaning.workspace).undo_button, LEFT)
    assert finish(qtbot, cleaning) == "Put back 2 files"
    assert (sections(cleaning.page.grid), states) == (groups, [])
