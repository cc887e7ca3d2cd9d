import cv2
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, Qt

from photoclust.gui.organise.burst import Mark
from photoclust.gui.organise.cull_page import LAST_FRAME, CullPage
from photoclust.library.organise.bursts import Frame
from tests import samples
from tests.gui.driving import LEFT, click_tile, go, press, wait

Key, SHIFT, CONTROL = Qt.Key, Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
BLURS = 2.0, 1.0, 1.5, 0.1, 2.5, 1.2, 3.0, 1.8


def start_culling(qtbot, window):
    press(qtbot, Key.Key_C)
    wait(qtbot, lambda: isinstance(window.page, CullPage) and not window.page.burst.measuring)
    return window.page


def shown(page):
    return [pane.frame.photo.name for pane in page.table.in_use]


def marks(page):
    return "".join(page.burst.marks.get(frame, "-")[0] for frame in page.burst.frames)


@pytest.fixture
def page(qtbot, library, folder, launch):
    """Eight selected frames, of which the fourth is sharp and the second twice as large."""
    for number, sigma in enumerate(BLURS):
        pixels = np.asarray(samples.photo("coffee"))[5 * number :, 56 - 8 * number :][:360, :540]
        frame = Image.fromarray(cv2.GaussianBlur(pixels, (0, 0), sigma))
        samples.save(samples.scaled(frame, 2 if number == 1 else 1), folder / f"{number}.jpg")
    window = launch(library, folder)
    go(qtbot, window, "All Photos").grid.select_all()
    return start_culling(qtbot, window)


def test_keys_mark_frames_and_turn_the_page(qtbot, page):
    assert page.burst.sharpest.photo.name == "3.jpg"
    assert shown(page) == [f"{number}.jpg" for number in range(6)]
    for key in Key.Key_X, Key.Key_Delete, Key.Key_Right, Key.Key_K, Key.Key_X, Key.Key_X:
        press(qtbot, key)
    assert (marks(page), shown(page)[-1]) == ("DD-KDD--", "7.jpg")
    press(qtbot, Key.Key_Left)
    press(qtbot, Key.Key_U)
    assert marks(page) == "DD-KD---"
    press(qtbot, Key.Key_X, SHIFT)
    assert marks(page) == "DDDKDDDD"
    press(qtbot, Key.Key_Z, CONTROL)
    assert marks(page) == "DD-KD---"

    window = page.window()
    press(qtbot, Key.Key_Escape)
    assert window.page.title == "All Photos"
    assert marks(start_culling(qtbot, window)) == "DD-KD---"


def test_the_last_frame_cannot_be_dropped(qtbot, page):
    press(qtbot, Key.Key_A, CONTROL)
    press(qtbot, Key.Key_X)
    assert (marks(page), page.window().toast.text()) == ("--------", LAST_FRAME)
    qtbot.mouseClick(page.rest_button, LEFT)
    drop = page.table.panes[3].buttons[Mark.DROP]
    qtbot.mouseClick(drop, LEFT)
    assert (marks(page), drop.isChecked()) == ("DDD-DDDD", False)


def test_zoom_shows_one_detail_whatever_the_frame_s_size_drift_and_page(qtbot, page):
    def seen(pane):
        """The centre and width of the view, in pixels of the photo that the frame is cut from."""
        number, view = int(pane.frame.photo.name[0]), pane.view
        unit = 540 / view.bounds.width()
        x, y = view.centre.x() * unit + 56 - 8 * number, view.centre.y() * unit + 5 * number
        return [x, y, view.width() / view.scale * unit]

    wait(qtbot, lambda: not page.table.loading)
    leader = page.table.panes[2]
    leader.view.zoom_by(5, QPointF(140, 100))
    wanted = seen(leader)
    assert wanted[2] < 150
    for key in Key.Key_Home, Key.Key_End:
        press(qtbot, key)
        wait(qtbot, lambda: not page.table.loading)
        assert list(map(seen, page.table.in_use)) == [pytest.approx(wanted, abs=2)] * 6
    press(qtbot, Key.Key_0, CONTROL)
    assert all(pane.view.fitted for pane in page.table.in_use)


def test_two_thousand_frames_show_a_few_at_a_time(qtbot, page):
    photo = page.frames[0].photo
    page.cull([Frame((photo._replace(id=n, offline=n > 3),)) for n in range(2000)])
    press(qtbot, Key.Key_End)
    assert [pane.frame.photo.id for pane in page.table.in_use] == list(range(1994, 2000))
    wait(qtbot, lambda: not page.burst.measuring)
    press(qtbot, Key.Key_X, SHIFT)
    assert len(page.burst.dropped) == 1999


def test_a_scene_of_two_goes_from_one_photo_to_the_confirmation(qtbot, browsing, album):
    click_tile(qtbot, go(qtbot, browsing, "Scenes").grid, "ride 10.jpg")
    page = start_culling(qtbot, browsing)
    assert (shown(page), page.finish_button.isEnabled()) == (["ride 9.jpg", "ride 10.jpg"], False)
    press(qtbot, Key.Key_X)
    with qtbot.waitSignal(page.finished) as finished:
        press(qtbot, Key.Key_Return, CONTROL)
    assert [(a.name, b.name) for a, b in finished.args[0]] == [("ride 9.jpg", "ride 10.jpg")]
    wait(qtbot, lambda: browsing.page.title == "Clean Up")
    assert (album / "ride 9.jpg").exists()


def test_a_lone_photo_says_what_culling_needs(qtbot, browsing):
    click_tile(qtbot, go(qtbot, browsing, "All Photos").grid, "cat.jpg")
    press(qtbot, Key.Key_C)
    wait(qtbot, lambda: "several photos" in browsing.toast.text())
    assert browsing.page.title == "All Photos"
