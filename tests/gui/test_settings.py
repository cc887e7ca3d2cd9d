from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

from photoclust.gui.scanning import ScanState
from photoclust.gui.settings.dialog import RESCAN, SettingsDialog
from photoclust.gui.wording import file_size
from photoclust.library.presets import PRESET_VALUES
from photoclust.library.setting_texts import LEARNT_SYNONYMS
from photoclust.model import Settings
from photoclust.store import settings
from tests.gui.driving import LEFT, press, settle, wait


def open_settings(qtbot, window):
    window.workspace.commands.named["settings"].trigger()
    wait(qtbot, lambda: window.findChild(SettingsDialog))
    dialog = window.findChild(SettingsDialog)
    with qtbot.waitActive(dialog):
        dialog.activateWindow()
    return dialog


def chosen(dialog):
    return [key for key, card in dialog.presets.items() if card.isChecked()]


def test_saving_a_change_rescans_with_it(qtbot, browsing, album_library):
    dialog = open_settings(qtbot, browsing)
    qtbot.mouseClick(dialog.presets["negatives"], LEFT)
    assert dialog.note.text() == RESCAN
    qtbot.mouseClick(dialog.save, LEFT)
    settle(qtbot, browsing)
    assert settings.applied(album_library._store) == Settings(**PRESET_VALUES["negatives"])


@pytest.mark.parametrize(
    "keys",
    [[Qt.Key.Key_Down, Qt.Key.Key_Escape], [Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Return]],
)
def test_cancelling_or_changing_nothing_starts_no_scan(qtbot, window, library, keys):
    dialog = open_settings(qtbot, window)
    with qtbot.waitSignal(dialog.finished):
        for key in keys:
            press(qtbot, key)
    assert window.workspace.scanner.state == ScanState.IDLE
    assert library.settings() == Settings()


def test_plain_choices_and_single_settings_follow_each_other(qtbot, window):
    dialog = open_settings(qtbot, window)
    assert chosen(dialog) == ["everyday"]
    press(qtbot, Qt.Key.Key_Down)
    assert (chosen(dialog), dialog.rows["descriptor"].chip.value) == (["negatives"], "wlsf-pi")
    dialog.rows["descriptor"].chip.choose("Compact", "wlsf")
    assert chosen(dialog) == []
    dialog.rows["descriptor"].chip.choose("Standard", "sift")
    assert chosen(dialog) == ["everyday"]
    assert not dialog.learning.isVisible()
    dialog.disclosure.click()
    assert dialog.learning.isVisible()
    dialog.learning.click()
    assert dialog.changes == {"synonyms": LEARNT_SYNONYMS}
    dialog.defaults.click()
    assert (dialog.changes, dialog.learning.isChecked(), dialog.note.text()) == ({}, False, "")


def test_stored_settings_are_shown_and_survive_the_switch(qtbot, window, library):
    stored = library.configure(**PRESET_VALUES["individuals"], synonyms="overlap")
    dialog = open_settings(qtbot, window)
    assert (chosen(dialog), dialog.learning.isChecked()) == (["individuals"], True)
    dialog.learning.click()
    assert Settings(**dialog.values) == replace(stored, synonyms="off")
    dialog.learning.click()
    assert dialog.changes == {}


def test_it_shows_the_room_that_the_library_takes(qtbot, browsing, album_library):
    before = album_library.size()
    (album_library.path / "cache" / "planted").write_bytes(bytes(40_000_000))
    (album_library.path / "not the library's").write_bytes(bytes(9_000_000))
    dialog = open_settings(qtbot, browsing)
    wait(qtbot, lambda: f"take {file_size(before + 40_000_000)}." in dialog.room.text())
