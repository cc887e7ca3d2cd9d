"""The plan by folder, in the real window."""

import os
import shutil

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from photoclust.gui import wording
from photoclust.gui.cleanup import summary
from photoclust.gui.cleanup.ticks import CARRIABLE
from photoclust.gui.review.blend import Mode
from tests import samples
from tests.gui.driving import LEFT, answer, dialog, go, press, settle, wait
from tests.gui.test_cleanup import click_tick, finish, listed, move_to_trash


@pytest.fixture
def window(qtbot, library, launch, folder):
    for n in range(3):
        samples.save(samples.painting(n), folder / "Old" / f"IMG_{n}.jpg")
    shutil.copytree(folder / "Old", folder / "Backup/Old")
    exif = samples.camera_exif()
    samples.save(samples.photo("cat"), folder / "Trip/IMG_9.jpg", exif=exif)
    small = samples.scaled(samples.photo("cat"), 0.5)
    for name in "Sent/Aunt Rose.jpg", "Mail/Uncle Will.jpg":
        samples.save(small, folder / name)
    exif[0x010E] = "Asleep in the sun"
    samples.save(small, folder / "Sent/IMG_9.jpg", exif=exif, quality=80)
    library.scan(folder, quick=True)
    window = launch(library)
    go(qtbot, window, "Clean Up")
    return window


def said(page):
    return [
        (wording.differing_part(lot.pair.loses, lot.pair.keeps).replace("\\", "/"), lot.total)
        if lot.pair
        else (lot.reason, lot.total)
        for lot in page.summary.rows
    ]


def click(qtbot, window, at, column):
    table = window.page.summary
    cell = table.visualRect(table.model().index(at, column))
    qtbot.mouseClick(table.viewport(), LEFT, pos=cell.center() + QPoint(4, 0))
    settle(qtbot, window)


def test_it_opens_on_the_folders_which_can_be_swapped(qtbot, window, folder):
    page = window.page
    assert page.summary.isVisible()
    assert said(page) == [("Backup/Old", 3), ("Has a name that says more", 2), (CARRIABLE, 1)]
    click(qtbot, window, 0, summary.SWAP)
    assert said(page)[0] == ("Old", 3)
    press(qtbot, Qt.Key.Key_S)
    settle(qtbot, window)
    assert said(page)[0] == ("Backup/Old", 3)

    qtbot.mouseClick(page.move_button, LEFT)
    box = dialog(qtbot, window)
    assert box.checkBox().text() == "Also remove 2 folders left empty"
    box.checkBox().click()
    answer(box, "Move to Trash")
    assert finish(qtbot, window).startswith("Moved 3 files")
    assert not (folder / "Backup").exists()


def test_a_subfolder_is_protected_in_place_and_the_plan_follows(qtbot, window):
    click(qtbot, window, 0, summary.MORE)
    menu = QApplication.activePopupWidget()
    (own,) = (action.menu() for action in menu.actions() if action.text().endswith("Backup"))
    own.actions()[-1].trigger()
    menu.close()
    wait(qtbot, lambda: said(window.page)[0] == ("Old", 3))
    assert not window.page.summary.rows[0].swappable


def test_held_back_files_are_ticked_by_reason_and_by_folder(qtbot, window, folder):
    page = window.page
    qtbot.mouseClick(page.none_button, LEFT)
    click_tick(qtbot, window, 2)
    click(qtbot, window, 1, summary.LOSES)
    press(qtbot, Qt.Key.Key_Return)
    settle(qtbot, window)
    assert [name for name, _ in listed(page)] == ["Uncle Will.jpg", "Aunt Rose.jpg"]
    page.lists.folder_chip.choose("Sent", str(folder.resolve() / "Sent"))
    settle(qtbot, window)
    qtbot.mouseClick(page.all_button, LEFT)
    settle(qtbot, window)
    assert move_to_trash(qtbot, window).startswith("Moved 2 files")
    assert list((folder / "Sent").iterdir()) == []
    assert (folder / "Mail/Uncle Will.jpg").exists()
    assert "Asleep in the sun" in (folder / "Trip/IMG_9.jpg.xmp").read_text("utf-8")


def test_a_row_opens_side_by_side_and_can_be_unticked_there(qtbot, window):
    page = window.page
    qtbot.mouseClick(page.lists.remove_tab, LEFT)
    settle(qtbot, window)
    page.table.setFocus()
    page.table.selectRow(0)
    press(qtbot, Qt.Key.Key_Return)
    compare = window.page
    wait(qtbot, lambda: compare.pair_view.pictured)
    press(qtbot, Qt.Key.Key_Down)
    assert compare.pair_view.photos == page.table.rows[1][:2]
    press(qtbot, Qt.Key.Key_K)
    assert compare.pair_view.mode == Mode.FLICKER
    press(qtbot, Qt.Key.Key_D)
    wait(qtbot, lambda: compare.pair_view.blend.difference)
    press(qtbot, Qt.Key.Key_Space)
    press(qtbot, Qt.Key.Key_Escape)
    settle(qtbot, window)
    assert window.page is page
    assert [row.photo.id in page.ticks for row in page.table.rows] == [True, False, True]


@pytest.mark.parametrize(
    ("folder_path", "other", "shown"),
    [
        ("/a/b/Backup/Old/x", "/a/b/Old/x", "Backup/Old/x"),
        ("/a/b/Old", "/a/b/Old/again", "Old"),
        ("/a/b/Old/again", "/a/b/Old", "Old/again"),
        ("/a/b/Old", "/a/b/Old", "Old"),
    ],
)
def test_a_path_is_shown_from_where_it_differs(folder_path, other, shown):
    paths = (path.replace("/", os.sep) for path in (folder_path, other))
    assert wording.differing_part(*paths) == shown.replace("/", os.sep)
