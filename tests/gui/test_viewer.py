import threading

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColorSpace, QImage

from photoclust.gui.images import to_image, to_pixels
from photoclust.gui.jobs import Jobs, Latest
from photoclust.gui.viewer.pictures import FIRST_SIDE, finest_side
from tests import samples
from tests.gui.driving import drag, press, view_photo, wait

P3 = bytes(QColorSpace(QColorSpace.NamedColorSpace.DisplayP3).iccProfile().data())


def test_a_wide_gamut_photo_is_converted_for_the_screen(qtbot, library, launch, folder):
    red = Image.new("RGB", (700, 900), (234, 51, 35))  # sRGB's pure red, as Display P3 spells it
    samples.save(red, folder / "red.png", icc_profile=P3)
    view = view_photo(qtbot, launch(library, folder), "red.png")
    shown = to_pixels(view.grab().toImage())[100:-100, view.width() // 2]
    assert np.abs(shown - np.array([255, 0, 0])).max() <= 4


def test_pixels_survive_the_trip_through_an_image():
    pixels = np.random.default_rng(0).integers(0, 256, (900, 701, 3), np.uint8)
    assert np.array_equal(to_pixels(to_image(pixels)), pixels)


def test_a_transparent_pasted_image_lies_on_white():
    image = QImage(3, 2, QImage.Format.Format_ARGB32)
    image.fill(0)
    assert to_pixels(image).tolist() == [[[255] * 3] * 3] * 2


def test_huge_photos_are_shown_within_bounds():
    assert finest_side((6000, 4000)) == 6000
    assert finest_side((16320, 12240)) == 8160
    assert finest_side((500, 70_000)) == 17_500


def test_zooming_fetches_every_pixel_and_space_pans(qtbot, library, launch, folder):
    samples.save(samples.painting(1, (3600, 1500)), folder / "large.jpg")
    view = view_photo(qtbot, launch(library, folder), "large.jpg")
    assert view.picture.levels[0].width() == FIRST_SIDE

    spot = QPointF(500, 300)
    under = view.to_photo().map(spot)
    view.actual_size(spot)
    assert (view.to_view().map(under) - spot).manhattanLength() < 4
    wait(qtbot, lambda: view.picture.levels[0].width() == 3600)

    centre = view.centre
    qtbot.keyPress(view, Qt.Key.Key_Space)
    drag(qtbot, view, QPoint(500, 300), QPoint(400, 250))
    qtbot.keyRelease(view, Qt.Key.Key_Space)
    assert view.centre - centre == QPointF(100, 50) * view.devicePixelRatio()
    press(qtbot, Qt.Key.Key_0, Qt.KeyboardModifier.ControlModifier)
    assert view.rect().contains(view.to_view().mapRect(view.bounds).toRect())


def test_only_the_newest_request_is_answered(qtbot):
    jobs, gate, ran, answers = Jobs(), threading.Event(), [], []
    latest = Latest(jobs)

    def work(number, task):
        gate.wait()
        task.check()
        ran.append(number)
        return number

    for number in range(3):
        latest.start(lambda task, number=number: work(number, task), answers.append)
    gate.set()
    wait(qtbot, lambda: not latest.busy)
    jobs.wait()
    assert ran == answers == [2]
