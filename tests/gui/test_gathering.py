import threading

import pytest
from PySide6.QtCore import Qt

from photoclust.files import copying
from photoclust.gui.cleanup.history import HistoryPage
from photoclust.gui.cleanup.runner import Runner
from photoclust.gui.gathering.dialog import GatherDialog
from photoclust.library.gathering.plans import Why
from tests.gui.driving import LEFT, names, settle, wait
from tests.library.gathering.home import Home, shot

JULY = "2019/2019-07"


@pytest.fixture
def home(folder, library):
    return Home(folder, library)


@pytest.fixture
def scattered(home, launch):
    home.put({"old/a.jpg": shot(1), "old/z/a.jpg": shot(1), "old/b.jpg": shot(2), "old/x.txt": b""})
    return launch(home.library, home.top / "old")


def planned(qtbot, window, home, source=None):
    window.workspace.commands.named["import" if source else "gather"].trigger()
    dialog = next(each for each in window.findChildren(GatherDialog) if each.isVisible())
    assert not dialog.start_button.isEnabled()
    if source:
        dialog.form.source.set_folder(str(home.top / source))
    dialog.form.destination.set_folder(str(home.top / "tidy"))
    wait(qtbot, lambda: dialog.settled)
    return dialog


def carry_out(qtbot, dialog):
    wait(qtbot, lambda: dialog.settled)
    qtbot.mouseClick(dialog.start_button, LEFT)
    wait(qtbot, lambda: dialog.report)


def test_a_move_is_planned_carried_out_and_undone_from_history(qtbot, scattered, home):
    before, dialog = home.files(), planned(qtbot, scattered, home)
    assert (dialog.status.text(), dialog.start_button.text()) == ("2 photos", "Copy 2 Files")
    dialog.listing.reasons.choose("", Why.OTHER)
    assert [home.name(left.path) for left in dialog.listing.left.rows] == ["old/x.txt"]
    dialog.form.moving.click()
    assert not dialog.start_button.isEnabled()  # the plan in view was one for copying
    wait(qtbot, lambda: dialog.settled)
    qtbot.keyClick(dialog.form.pattern, Qt.Key.Key_Return)
    assert (dialog.settled, home.files()) == (True, before)
    carry_out(qtbot, dialog)
    assert set(home.files("tidy")) == {f"{JULY}/a.jpg", f"{JULY}/b.jpg"}
    assert (dialog.status.text(), dialog.undo_button.isVisible()) == ("Gathered 2 photos", True)
    qtbot.mouseClick(dialog.cancel_button, LEFT)

    scattered.go_to(history := scattered.find_page(HistoryPage))
    wait(qtbot, lambda: len(history.files.rows) == 2 and history.undo_button.isEnabled())
    assert history.runs.model().index(0, 1).data() == "Gather into tidy"
    qtbot.mouseClick(history.undo_button, LEFT)
    wait(qtbot, lambda: Runner.of(scattered.workspace).title.text() == "Put back 2 files")
    assert home.files() == before


def test_a_bad_pattern_is_explained_and_can_be_mended(qtbot, scattered, home):
    dialog = planned(qtbot, scattered, home)
    dialog.form.pattern.setText("../<b>")
    wait(qtbot, lambda: dialog.settled)
    assert ("cannot be" in dialog.body.notice.text, dialog.start_button.isEnabled()) == (
        True,
        False,
    )
    dialog.form.pattern.setText("{year}")
    carry_out(qtbot, dialog)
    assert set(home.files("tidy")) == {"2019/a.jpg", "2019/b.jpg"}


def test_an_import_shows_as_the_last_import(qtbot, scattered, home):
    home.put({"card/old.jpg": shot(1), "card/new.jpg": shot(3)})
    carry_out(qtbot, planned(qtbot, scattered, home, "card"))
    assert scattered.page.title == "Last Import"
    wait(qtbot, lambda: names(scattered.page.grid) == ["new.jpg"])
    assert "Last Import" in [entry.title for entry in scattered.sidebar.entries]


def test_an_empty_library_can_import(qtbot, window, home):
    home.put({"card/new.jpg": shot(3)})
    carry_out(qtbot, planned(qtbot, window, home, "card"))
    wait(qtbot, lambda: window.page.title == "Last Import" and names(window.page.grid))
    settle(qtbot, window)


def test_cancelling_reports_what_was_brought(qtbot, scattered, home, monkeypatch):
    reached, onward, copy = threading.Event(), threading.Event(), copying.copy

    def slowly(source, target, check, digest):
        reached.set()
        onward.wait(10)
        copy(source, target, lambda: None, digest)

    monkeypatch.setattr(copying, "copy", slowly)
    dialog = planned(qtbot, scattered, home)
    qtbot.mouseClick(dialog.start_button, LEFT)
    wait(qtbot, reached.is_set)
    dialog.close()
    onward.set()
    wait(qtbot, lambda: dialog.report)
    assert (dialog.isVisible(), dialog.status.text()) == (True, "Gathered 1 photo")
    assert (len(home.files("tidy")), dialog.warning.isVisible()) == (1, True)
