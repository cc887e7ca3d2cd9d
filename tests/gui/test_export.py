import csv
import os
import threading

from PySide6.QtCore import Qt

from photoclust.files import copying
from photoclust.gui.organise.export_dialog import ExportDialog
from tests.gui.driving import LEFT, click_tile, go, press, wait

CONTROL_SHIFT = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
COPIES, SHEET, LIST = range(3)


def start_export(qtbot, window, folder, what=0, how=COPIES):
    press(qtbot, Qt.Key.Key_E, CONTROL_SHIFT)
    dialog = window.findChild(ExportDialog)
    dialog.set_folder(str(folder))
    dialog.what.button(what).click()
    dialog.how.button(how).click()
    qtbot.mouseClick(dialog.start_button, LEFT)
    return dialog


def copies(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.jpg"))


def test_the_selected_group_is_copied(qtbot, browsing, folder):
    click_tile(qtbot, go(qtbot, browsing, "Duplicates").grid, "coffee small.jpg")
    dialog = start_export(qtbot, browsing, folder, what=1)
    wait(qtbot, lambda: dialog.exported)
    assert dialog.status.text() == "Exported 2 photos"
    assert copies(folder / "Duplicates") == ["1 coffee/coffee small.jpg", "1 coffee/coffee.jpg"]


def test_search_hits_are_listed(qtbot, browsing, folder):
    click_tile(qtbot, go(qtbot, browsing, "All Photos").grid, "ride 9.jpg")
    press(qtbot, Qt.Key.Key_F)
    wait(qtbot, lambda: browsing.viewer.panes.widget(1).result)
    dialog = start_export(qtbot, browsing, folder, how=LIST)
    wait(qtbot, lambda: dialog.exported)
    rows = csv.DictReader((folder / "Search results.csv").read_text("utf-8-sig").splitlines())
    assert [os.path.basename(row["path"]) for row in rows] == ["ride 10.jpg"]


def test_a_refusal_leaves_the_choices_open(qtbot, browsing, album, folder):
    go(qtbot, browsing, "Scenes")
    dialog = start_export(qtbot, browsing, album)
    wait(qtbot, lambda: "outside the library" in dialog.detail.text())
    dialog.set_folder(str(folder))
    qtbot.mouseClick(dialog.start_button, LEFT)
    wait(qtbot, lambda: dialog.exported)
    assert len(copies(folder)) == 2


def test_cancel_stops_after_the_file_in_hand(qtbot, browsing, folder, monkeypatch):
    reached, onward, copy = threading.Event(), threading.Event(), copying.copy

    def slowly(source, target, check):
        reached.set()
        onward.wait(10)
        copy(source, target, lambda: None)

    monkeypatch.setattr(copying, "copy", slowly)
    go(qtbot, browsing, "All Photos")
    dialog = start_export(qtbot, browsing, folder)
    wait(qtbot, lambda: reached.is_set() and dialog.detail.text() == "0 of 8")
    qtbot.mouseClick(dialog.cancel_button, LEFT)
    onward.set()
    wait(qtbot, lambda: browsing.toast.text().startswith("Export stopped"))
    assert len(copies(folder)) == 1
