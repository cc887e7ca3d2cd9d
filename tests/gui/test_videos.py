import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices

from photoclust.errors import PhotoclustError
from photoclust.gui import desktop
from photoclust.gui.viewer.playing import PlayButton
from tests import samples
from tests.filming import film
from tests.gui.driving import names, press, view_photo, wait


@pytest.fixture
def played(monkeypatch):
    found = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not found.append(url.fileName()))
    return found


def test_videos_and_live_photos_are_shown_and_played(qtbot, library, launch, folder, played):
    film(folder / "day #1.mp4")
    film(folder / "live.mov", "coffee", seconds=2)
    samples.save(samples.photo("coffee"), folder / "live.jpg")
    window = launch(library, folder)
    assert sorted(names(window.page.grid)) == ["day #1.mp4", "live.jpg"]
    assert window.page.subheading.text() == "1 photo and 1 video"

    view = view_photo(qtbot, window, "day #1.mp4")
    button = view.findChild(PlayButton)
    assert (view.status, view.picture.size, button.isVisible()) == ("", (160, 96), True)
    assert "Video, 0:04" in window.viewer.subheading.text()
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    wait(qtbot, lambda: played == ["day #1.mp4"])

    press(qtbot, Qt.Key.Key_Escape)
    view_photo(qtbot, window, "live.jpg")
    assert not button.isVisible()
    press(qtbot, Qt.Key.Key_P)
    wait(qtbot, lambda: played == ["day #1.mp4", "live.mov"])


def test_a_video_named_as_a_program_is_not_handed_to_the_system(window, folder, played):
    with pytest.raises(PhotoclustError, match="needs a name"):
        desktop.play(window.workspace.jobs, str(film(folder / "film.bat", format="mp4")))
    assert played == []
