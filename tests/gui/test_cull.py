import cv2
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, Qt

from photoclust.gui.collecting.delete_dialog import DeleteDialog
from photoclust.gui.organise.cull_page import LAST_FRAME, CullPage
from photoclust.library.organise.bursts import Frame
from photoclust.model import Flag
from tests import samples
from tests.gui.driving import LEFT, click_tile, go, names, press, settle, shown_dialog, wait

Key, SHIFT, CONTROL = Qt.Key, Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier
BLURS = 2.0, 1.0, 1.5, 0.1, 2.5, 1.2, 3.0, 1.8


def start_culling(qtbot, window):
    press(qtbot, Key.Key_C)
    wait(qtbot, lambda: isinstance(window.page, CullPage) and not window.page.burst.measuring)
    return window.page


def shown(page):
    return [pane.frame.photo.name for pane in page.table.in_use]


def marks(page):
    letters = {Flag.FAVOURITE: "K", Flag.REJECT: "D", None: "-"}
    return "".join(letters[page.burst.flag_of(frame)] for frame in page.burst.frames)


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
    wait(qtbot, lambda: marks(page) == "DD-KD---")

    window = page.window()
    press(qtbot, Key.Key_Escape)
    assert window.page.title == "All Photos"
    assert marks(start_culling(qtbot, window)) == "DD-KD---"
    assert sorted(window.workspace.library.flags.all().values()) == ["favourite", *["reject"] * 3]


def test_the_last_frame_cannot_be_dropped(qtbot, page):
    press(qtbot, Key.Key_A, CONTROL)
    press(qtbot, Key.Key_X)
    assert (marks(page), page.window().toast.text()) == ("--------", LAST_FRAME)
    qtbot.mouseClick(page.rest_button, LEFT)
    drop = page.table.panes[3].buttons[Flag.REJECT]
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
    page.cull(0, [Frame((photo._replace(id=n, offline=n > 3),)) for n in range(2000)])
    press(qtbot, Key.Key_End)
    assert [pane.frame.photo.id for pane in page.table.in_use] == list(range(1994, 2000))
    wait(qtbot, lambda: not page.burst.measuring)
    press(qtbot, Key.Key_X, SHIFT)
    assert len(page.burst.flagged(Flag.REJECT)) == 1999


def test_culling_steps_from_burst_to_burst_and_asks_once(qtbot, library, folder, launch):
    for day, sample in enumerate(["coffee", "cat", "astronaut"], 1):
        views = samples.photo(sample), samples.other_view(samples.photo(sample))[0]
        for second, view in enumerate(views):
            exif = samples.camera_exif(f"2020:01:0{day} 12:00:0{second}")
            samples.save(view, folder / f"{sample} {second}.jpg", exif=exif)
    window = launch(library, folder)
    click_tile(qtbot, go(qtbot, window, "Scenes").grid, "astronaut 1.jpg")
    page = start_culling(qtbot, window)
    for keys, frames in (
        ([Key.Key_X, Key.Key_N], "cat"),
        ([Key.Key_P], "astronaut"),
        ([Key.Key_N], "cat"),
        ([Key.Key_N], "coffee"),
    ):
        for key in keys:
            press(qtbot, key)
        settle(qtbot, window)
        assert shown(page) == [f"{frames} 0.jpg", f"{frames} 1.jpg"]
    for key in Key.Key_K, Key.Key_X, Key.Key_N:
        press(qtbot, key)
    question = shown_dialog(qtbot, window, DeleteDialog)
    assert names(question.grid) == ["astronaut 0.jpg", "coffee 1.jpg"]
    assert len(list(folder.iterdir())) == 6
    qtbot.mouseClick(question.move_button, LEFT)
    wait(qtbot, lambda: len(window.workspace.catalog.photos.value.items) == 4)
    assert (window.page.title, len(list(folder.glob("*.jpg")))) == ("Scenes", 4)


def test_a_lone_photo_says_what_culling_needs(qtbot, browsing):
    click_tile(qtbot, go(qtbot, browsing, "All Photos").grid, "cat.jpg")
    press(qtbot, Key.Key_C)
    wait(qtbot, lambda: "several photos" in browsing.toast.text())
    assert browsing.page.title == "All Photos"
