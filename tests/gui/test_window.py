import inspect
import os
import re
import shutil
import sys
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from photoclust.errors import PhotoclustError
from photoclust.gui import assembly
from photoclust.gui.assembly import PAGES
from photoclust.gui.failures import Failures
from photoclust.gui.look import theme
from photoclust.gui.pages.arranging import Order
from photoclust.gui.scanning import ScanState
from photoclust.gui.search.results import Results
from photoclust.gui.widgets.dialogs import message
from photoclust.gui.window import MainWindow
from photoclust.library.api import Library
from tests import samples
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
    view_photo,
    wait,
)

CONTROL = Qt.KeyboardModifier.ControlModifier


def test_a_dropped_folder_is_grouped(qtbot, window, album):
    assert window.page is window.welcome
    event = drop(window, album)
    assert event.isAccepted()
    assert event.dropAction() == Qt.DropAction.CopyAction
    wait(qtbot, lambda: window.page is not window.welcome)
    settle(qtbot, window)
    assert len(names(window.page.grid)) == 8

    grid = go(qtbot, window, "Duplicates").grid
    assert sorted(map(sorted, sections(grid))) == [
        ["astronaut 2.jpg", "astronaut.jpg"],
        ["coffee small.jpg", "coffee.jpg"],
    ]
    labels = {member.photo.name: member.label for member in grid.contents.details}
    assert (labels["coffee.jpg"], labels["coffee small.jpg"]) == ("Best", "Smaller copy")
    assert {labels["astronaut.jpg"], labels["astronaut 2.jpg"]} == {"Best", "Identical"}
    entry = next(entry for entry in window.sidebar.entries if entry.title == "Duplicates")
    assert entry.number == 2
    assert entry.note.endswith("kB in copies")

    scenes = sections(go(qtbot, window, "Scenes").grid)
    assert ["ride 10.jpg", "ride 9.jpg"] in map(sorted, scenes)
    assert not {"cat.jpg", "rocket.jpg"} & {name for scene in scenes for name in scene}

    skipped = go(qtbot, window, "Skipped")
    assert [os.path.basename(file.path) for file in skipped.table.rows] == ["broken.jpg"]
    assert "could not be read" in skipped.subheading.text()


def test_a_file_dropped_on_the_welcome_page_offers_its_folder(qtbot, window, folder):
    drop(window, samples.save(samples.painting(0), folder / "a.jpg"))
    answer(dialog(qtbot, window), "Add Folder")
    wait(qtbot, lambda: window.workspace.catalog.photos.value.items)


def test_sorting_and_filtering(qtbot, browsing, album):
    page = browsing.page

    def shown_with(chip, value):
        chip.choose("Chosen", value)
        settle(qtbot, browsing)
        return names(page.grid)

    assert names(page.grid)[-3:] == ["ride 10.jpg", "ride 9.jpg", "rocket.jpg"]
    assert page.grid.contents.heading(len(sections(page.grid)) - 2) == ("March 2019", "2 photos")
    assert shown_with(page.order_chip, Order.OLDEST)[0] == "rocket.jpg"
    assert shown_with(page.order_chip, Order.FOLDER)[-1] == "coffee small.jpg"
    assert shown_with(page.order_chip, Order.NAME)[-3:-1] == ["ride 9.jpg", "ride 10.jpg"]
    assert shown_with(page.date_chip, ("2020-01-01", "2020-12-31")) == ["cat.jpg"]
    assert shown_with(page.folder_chip, os.path.join(album, "sent", "")) == []
    assert page.body.notice.title == "No matches"
    page.body.notice.run()

    press(qtbot, Qt.Key.Key_F, CONTROL)
    qtbot.keyClicks(QApplication.focusWidget(), "SMALL coffee")
    settle(qtbot, browsing)
    assert names(page.grid) == ["coffee small.jpg"]
    assert page.subheading.text() == "1 of 8 photos"


def test_a_filter_keeps_groups_whole(qtbot, browsing):
    page = go(qtbot, browsing, "Duplicates")
    page.name_field.setText("small")
    settle(qtbot, browsing)
    assert sections(page.grid) == [["coffee.jpg", "coffee small.jpg"]]
    page.size_chip.choose("3 or more", 3)
    settle(qtbot, browsing)
    assert sections(page.grid) == []


def test_the_keyboard_leads_through_grid_viewer_and_inspector(qtbot, browsing, album):
    grid = browsing.page.grid
    for key in Qt.Key.Key_End, Qt.Key.Key_Return, Qt.Key.Key_Left, Qt.Key.Key_I:
        press(qtbot, key)
    assert browsing.viewer.view.viewable.name == "ride 9.jpg"
    assert browsing.inspector.isVisible()
    rows = browsing.inspector.rows
    assert rows["Taken"] == "1 March 2019, 12:00"
    assert "Model 1" in rows["Camera"]
    assert rows["Folder"] == str(album)
    assert rows["Dimensions"].startswith("741 × 500")
    press(qtbot, Qt.Key.Key_Escape)
    assert grid.hasFocus()
    assert [photo.name for photo in grid.picks.photos()] == ["ride 9.jpg"]


def test_several_photos_are_copied(qtbot, browsing):
    grid = browsing.page.grid
    click_tile(qtbot, grid, "coffee.jpg")
    click_tile(qtbot, grid, "astronaut.jpg", CONTROL)
    press(qtbot, Qt.Key.Key_C, CONTROL)
    urls = QApplication.clipboard().mimeData().urls()
    QApplication.clipboard().clear()
    assert [url.fileName() for url in urls] == ["coffee.jpg", "astronaut.jpg"]


def test_state_is_remembered_with_the_library(qtbot, browsing, album_library, launch):
    page = go(qtbot, browsing, "Duplicates")
    page.slider.setValue(240)
    page.order_chip.choose(Order.NAME, Order.NAME)
    browsing.workspace.commands.named["dark"].trigger()
    browsing.close()
    browsing.workspace.close()
    assert "dark" in (album_library.path / "window.ini").read_text()

    browsing.workspace.theme.choose("light")
    page = launch(album_library).page
    assert (page.title, page.slider.value(), page.order_chip.value) == (
        "Duplicates",
        240,
        Order.NAME,
    )
    assert theme.CANVAS.lightness() < 50 < theme.TEXT.lightness()


def test_removing_the_last_folder_keeps_its_files(qtbot, browsing, album):
    assert len(names(go(qtbot, browsing, "album").grid)) == 8
    browsing.workspace.commands.named["remove folder"].trigger()
    answer(dialog(qtbot, browsing), "Remove")
    wait(qtbot, lambda: browsing.page is browsing.welcome)
    assert len(list(album.rglob("*.jpg"))) == 9


def start_scan(qtbot, scanner, folder):
    # Not `waitSignal`: reports that a worker has queued would reach its blocker once that is freed.
    reports = []
    scanner.progressed.connect(lambda *report: reports.append(report))
    scanner.add_folders([str(folder)])
    wait(qtbot, lambda: reports)


def test_a_scan_is_paused_cancelled_and_continued(qtbot, window, folder):
    for seed in range(12):
        samples.save(samples.painting(seed), folder / f"{seed}.jpg")
    scanner, panel = window.workspace.scanner, window.sidebar.scan_panel
    start_scan(qtbot, scanner, folder)
    qtbot.mouseClick(panel.pause_button, LEFT)
    wait(qtbot, panel.isVisible)
    assert (panel.stage.text(), panel.pause_button.text()) == ("Paused", "Resume")
    qtbot.mouseClick(panel.cancel_button, LEFT)
    scanner.check_for_changes()
    assert scanner.state == ScanState.STOPPED
    qtbot.mouseClick(panel.pause_button, LEFT)
    settle(qtbot, window)
    assert len(names(window.page.grid)) == 12
    assert not panel.isVisible()


def test_closing_during_a_paused_scan_leaves_no_thread(qtbot, window, album):
    scanner = window.workspace.scanner
    start_scan(qtbot, scanner, album)
    scanner.pause()
    window.close()
    window.workspace.close()
    ours = [t.name for t in threading.enumerate() if t.name.startswith(("window", "watcher"))]
    assert not ours


def test_new_files_appear_and_an_unplugged_drive_is_marked(qtbot, library, launch, folder):
    samples.save(samples.painting(0), folder / "old.jpg")
    window = launch(library, folder)
    grid = window.page.grid
    wait(qtbot, lambda: window.workspace.watcher.watching)
    samples.save(samples.painting(1), folder / "new" / "new.jpg")
    wait(qtbot, lambda: "new.jpg" in names(grid))
    settle(qtbot, window)

    shutil.move(folder, folder.with_name("elsewhere"))
    window.workspace.scanner.rescan()
    settle(qtbot, window)
    assert window.sidebar.entries[-1].note == "Offline"
    assert "Offline" in " ".join(grid.tiles.describe(grid.contents, 0))
    assert "drive is not connected" in view_photo(qtbot, window, "old.jpg").status
    wait(qtbot, lambda: window.toast.text().startswith("1 folder is offline"))
    press(qtbot, Qt.Key.Key_F)
    body = window.findChild(Results).body
    wait(qtbot, lambda: body.notice and body.notice.text.startswith("Connect this photo’s drive"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_names_stay_text(qtbot, window, tmp_path):
    folder, name = tmp_path / os.fsdecode(b"caf\xe9"), os.fsdecode(b"<b>\xff\n&.jpg")
    samples.save(samples.painting(0), folder / name)
    drop(window, folder)
    wait(qtbot, lambda: window.workspace.catalog.photos.value.items)
    settle(qtbot, window)
    assert view_photo(qtbot, window, name).status == ""
    press(qtbot, Qt.Key.Key_I)
    labels = [label for label in window.findChildren(QLabel) if "<b>" in label.text()]
    assert [label.text() for label in labels] == ["<b>\ufffd\ufffd&.jpg"] * 2
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)


def test_the_main_thread_never_calls_the_library(qtbot, album_library, launch, monkeypatch):
    callers = {}

    def spy(name, method):
        def call(*arguments, **options):
            callers.setdefault(threading.current_thread(), set()).add(name)
            return method(*arguments, **options)

        return call

    for name, member in inspect.getmembers(Library):
        if callable(member) and not name.startswith("_") and name != "close":
            monkeypatch.setattr(Library, name, spy(name, member))
    window = launch(album_library)
    press(qtbot, Qt.Key.Key_I)
    go(qtbot, window, "Duplicates")
    view_photo(qtbot, window, "coffee.jpg")
    press(qtbot, Qt.Key.Key_F)
    expected = {"scan", "items", "groups", "preview", "decode", "facts", "search"}
    wait(qtbot, lambda: expected <= set().union(*list(callers.values())))
    assert threading.main_thread() not in callers


def test_everything_the_keyboard_reaches_has_a_name(qtbot, browsing):
    def check():
        for widget in browsing.findChildren(QWidget):
            if widget.isVisible() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
                text = widget.text() if isinstance(widget, QAbstractButton) else ""
                assert widget.focusProxy() or widget.accessibleName() or text, widget

    for title in "Skipped", "Search by Picture", "Albums", "All Photos", "Duplicates":
        go(qtbot, browsing, title)
        check()
    view_photo(qtbot, browsing, "coffee.jpg")
    press(qtbot, Qt.Key.Key_B)
    check()


def test_no_two_commands_share_a_shortcut(window):
    menus = window.workspace.commands.menus.values()
    keys = [key.toString() for menu in menus for a in menu.actions() for key in a.shortcuts()]
    assert len(keys) == len(set(keys)) > 20


@pytest.mark.parametrize(
    ("error", "title"),
    [(ValueError("<b>boom"), "Something went wrong"), (PhotoclustError("<b>boom"), "could not")],
)
def test_a_failed_job_is_shown_and_logged(qtbot, window, library, error, title):
    def fail():
        raise error

    with Failures(window, library.path).catching():
        window.workspace.jobs.start(fail)
        box = dialog(qtbot, window)
    assert title in box.text()
    assert "<b>" not in box.informativeText()
    assert "<b>boom" in (library.path / "photoclust.log").read_text()


def test_every_page_has_a_key_and_no_key_or_menu_letter_has_two_meanings(window):
    menus = window.workspace.commands.menus
    assert all(action.shortcuts() for action in menus["Go"].actions() if not action.isSeparator())
    keys = [k.toString() for menu in menus.values() for a in menu.actions() for k in a.shortcuts()]
    assert len(keys) == len(set(keys))
    for menu in menus.values():
        letters = re.findall("&(.)", " ".join(action.text() for action in menu.actions()).lower())
        assert sorted(letters) == sorted(set(letters))


def test_the_first_window_leaves_room_for_its_title_bar(library):
    window = MainWindow(library, PAGES)
    assert window.height() + 30 < window.screen().availableSize().height()
    window.workspace.close()
    window.deleteLater()


@pytest.mark.parametrize("title", ["Duplicates", "Review", "Repeated Folders", "Clean Up"])
def test_a_stopped_scan_is_not_taken_for_a_tidy_library(qtbot, library, launch, folder, title):
    samples.save(samples.painting(0), folder / "only.jpg")
    window = launch(library, folder)
    body = go(qtbot, window, title).body
    window.workspace.scanner.cancel()
    wait(qtbot, lambda: body.notice.title == "Scan not finished")
    body.notice.run()
    wait(qtbot, lambda: body.notice.icon == "check-circle")


def test_a_page_reached_by_its_key_has_the_focus(qtbot, browsing):
    for action in browsing.workspace.commands.menus["Go"].actions():
        if action.text() in (page.title for page in browsing.sidebar.pages):
            action.trigger()
            settle(qtbot, browsing)
            focus = QApplication.focusWidget()
            assert focus is browsing.page or browsing.page.isAncestorOf(focus), action.text()


def test_a_lost_cache_is_announced_and_rebuilt(qtbot, launch, folder, tmp_path, monkeypatch):
    for name in "a.jpg", "b.jpg":
        samples.save(samples.photo("cat"), folder / name)
    with Library(tmp_path / "lost") as library:
        library.scan(folder)
    shutil.rmtree(library.path / "cache")
    with Library(library.path) as library:
        told = []
        listen = [lambda window: window.workspace.notice_requested.connect(told.append)]
        monkeypatch.setattr(assembly, "FEATURES", assembly.FEATURES + listen)
        window = launch(library)
        wait(qtbot, lambda: len(window.workspace.catalog.duplicates.value.items) == 1)
        settle(qtbot, window)
        assert "is being rebuilt" in told[0]


@pytest.mark.parametrize("words", [3, 12, 40])
def test_a_dialogs_heading_is_never_clipped(window, words):
    box = message(window, "Move " * words + "?", "Some more")
    box.show()
    label, text = box.findChild(QLabel, "qt_msgbox_label"), QTextDocument()
    text.setDocumentMargin(0)
    text.setDefaultFont(label.font())
    text.setHtml(label.text())
    assert text.idealWidth() <= label.width()
    box.close()
