import os
import shutil
import threading

import cv2
import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QApplication

from photoclust.errors import PhotoclustError
from photoclust.gui.images import to_image
from photoclust.gui.search.results import CHECKING
from photoclust.gui.search.session import Session
from photoclust.library.api import Library
from photoclust.library.search.model_api import Model
from photoclust.retrieval.region_search import _Search
from tests import samples
from tests.gui.driving import LEFT, click_tile, drag, drop, go, names, press, view_photo, wait

CONTROL, ALT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.AltModifier
ENGINE = 290, 200, 480, 360  # in the upright motorcycle
BLANK_ROWS = 150
ELSEWHERE, HOMOGRAPHY = samples.other_view(samples.photo("motorcycle"))


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    root = tmp_path_factory.mktemp("search")
    upright = samples.photo("motorcycle")
    picture = Image.new("RGB", (upright.width, upright.height + BLANK_ROWS), "grey")
    picture.paste(upright)
    exif = samples.camera_exif()
    exif[0x0112] = 6  # stored on its side
    samples.save(
        picture.transpose(Image.Transpose.ROTATE_90), root / "photos/turned.jpg", exif=exif
    )
    exif = samples.camera_exif("2019:01:01 10:00:00")
    samples.save(ELSEWHERE, root / "photos/trip/elsewhere.jpg", exif=exif)
    for name in "astronaut", "coffee", "cat", "rocket", "coins":
        samples.save(samples.photo(name), root / "photos" / f"{name}.jpg")
    with Library(root / "library") as library:
        library.scan([root / "photos"])
    return root


@pytest.fixture
def copied(scanned, tmp_path):
    with Library(shutil.copytree(scanned / "library", tmp_path / "library")) as library:
        yield library


@pytest.fixture
def window(copied, launch):
    return launch(copied)


@pytest.fixture
def session(window):
    return window.findChild(Session)


def draw(qtbot, view, box):
    start, end = (view.to_view().map(QPointF(*at)).toPoint() for at in (box[:2], box[2:]))
    assert view.rect().contains(start)
    assert view.rect().contains(end)
    drag(qtbot, view, start, end)


def matches(qtbot, session):
    wait(qtbot, lambda: session.results.result)
    return [hit for hit in session.results.grid.contents.details if hit.verified]


def found(qtbot, session):
    return sorted(hit.photo.name for hit in matches(qtbot, session))


def test_a_box_on_a_zoomed_rotated_photo_finds_the_hit_and_its_outline(qtbot, window, session):
    view = view_photo(qtbot, window, "turned.jpg")
    assert view.picture.size == (741, 500 + BLANK_ROWS)
    fitted = view.scale
    for _ in range(2):
        press(qtbot, Qt.Key.Key_Plus)
    assert view.scale > 1.9 * fitted
    x0, y0, x1, y1 = ENGINE
    draw(qtbot, view, (x1, y1, x0, y0))
    assert session.band.box == pytest.approx(ENGINE, abs=1)

    [hit] = matches(qtbot, session)
    assert hit.photo.name == "elsewhere.jpg"
    corners = np.float32([[[x0, y0], [x1, y0], [x1, y1], [x0, y1]]])
    assert np.abs(hit.quad - cv2.perspectiveTransform(corners, HOMOGRAPHY)[0]).max() < 6
    assert session.results.title.text() == "Found in 1 photo"
    assert session.results.coverage.text() == "Searched 7 photos."


def test_the_box_is_moved_resized_and_cleared(qtbot, window, session):
    view = view_photo(qtbot, window, "turned.jpg")
    draw(qtbot, view, ENGINE)
    matches(qtbot, session)
    draw(qtbot, view, (380, 280, 360, 290))
    assert session.band.box == pytest.approx((270, 210, 460, 370), abs=3)
    draw(qtbot, view, (460, 370, 500, 400))
    draw(qtbot, view, (270, 300, 250, 250))
    assert session.band.box == pytest.approx((250, 210, 500, 400), abs=4)
    assert found(qtbot, session) == ["elsewhere.jpg"]

    box = session.band.box
    qtbot.mouseClick(view, LEFT, pos=QPoint(30, 30))
    assert session.band.box == session.history.current.box == box
    press(qtbot, Qt.Key.Key_Escape)
    assert session.band.box is None
    assert not session.results.isVisible()
    assert window.page is window.viewer


def test_a_hit_is_compared_and_searched_on_with_back_and_forward(qtbot, window, session):
    view = view_photo(qtbot, window, "turned.jpg")
    draw(qtbot, view, ENGINE)
    matches(qtbot, session)
    click_tile(qtbot, session.results.grid, "elsewhere.jpg")
    other = session.comparison.view
    wait(qtbot, lambda: other.picture.levels and other.x() + other.y() > 0)
    assert len(session.comparison.lines()) >= 8
    assert abs(other.width() - view.width()) + abs(other.height() - view.height()) <= 1

    draw(qtbot, other, (300, 180, 560, 380))
    assert view.viewable.name == "elsewhere.jpg"
    assert found(qtbot, session) == ["turned.jpg"]

    press(qtbot, Qt.Key.Key_Left, ALT)
    assert found(qtbot, session) == ["elsewhere.jpg"]
    assert session.band.box == pytest.approx(ENGINE, abs=2)
    assert session.comparison.hit.photo.name == "elsewhere.jpg"
    press(qtbot, Qt.Key.Key_Right, ALT)
    assert found(qtbot, session) == ["turned.jpg"]


def test_a_plain_box_replaces_the_search_before_it_and_gets_a_hint(qtbot, window, session):
    view = view_photo(qtbot, window, "turned.jpg")
    draw(qtbot, view, ENGINE)
    draw(qtbot, view, (100, 560, 300, 630))
    matches(qtbot, session)
    assert names(session.results.grid) == []
    assert session.results.body.notice.title == "Too little detail"


def test_no_match_explains_what_search_is_for(qtbot, window, session):
    draw(qtbot, view_photo(qtbot, window, "astronaut.jpg"), (150, 50, 320, 250))
    assert matches(qtbot, session) == []
    notice = session.results.body.notice
    assert "not faces" in notice.text if notice else "may show it" in session.results.title.text()


def test_hits_show_before_the_search_is_over(qtbot, window, session, monkeypatch):
    looked = threading.Event()
    monkeypatch.setattr(_Search, "_expansions", lambda search: looked.wait(20) and [])
    draw(qtbot, view_photo(qtbot, window, "turned.jpg"), ENGINE)
    wait(qtbot, lambda: "elsewhere.jpg" in names(session.results.grid))
    assert (session.results.result, session.results.coverage.text()) == (None, CHECKING)
    click_tile(qtbot, session.results.grid, "elsewhere.jpg")
    looked.set()
    matches(qtbot, session)
    assert session.comparison.hit.photo.name == "elsewhere.jpg"


def test_a_hit_is_marked_wrong_and_the_mark_taken_back(qtbot, window, session):
    draw(qtbot, view_photo(qtbot, window, "turned.jpg"), ENGINE)
    grid = session.results.grid

    def mark(key):
        matches(qtbot, session)
        click_tile(qtbot, grid, "elsewhere.jpg")
        press(qtbot, key)
        matches(qtbot, session)
        section = grid.contents.section_of(names(grid).index("elsewhere.jpg"))
        return grid.contents.heading(section).title, list(session.results.tiles.marks.values())

    assert mark(Qt.Key.Key_N) == ("Marked wrong", [False])
    assert mark(Qt.Key.Key_N) == ("Matches", [])
    assert mark(Qt.Key.Key_Y) == ("Matches", [True])


def test_the_model_is_offered_and_a_failed_download_can_be_tried_again(
    qtbot, window, session, monkeypatch
):
    outcomes = [PhotoclustError("No connection"), None]

    def fetch(model, task):
        if error := outcomes.pop(0):
            raise error

    monkeypatch.setattr(Model, "fetch", fetch)
    draw(qtbot, view_photo(qtbot, window, "turned.jpg"), ENGINE)
    assert found(qtbot, session) == ["elsewhere.jpg"]
    offer = session.results.offer
    assert offer.isVisible()
    assert len(outcomes) == 2  # nothing is downloaded unasked
    qtbot.mouseClick(offer.button, LEFT)
    wait(qtbot, lambda: offer.text.text() == "No connection.")
    with qtbot.waitSignal(window.workspace.scanner.finished, timeout=30_000):
        qtbot.mouseClick(offer.button, LEFT)
    assert not outcomes


def test_find_similar_and_its_filters(qtbot, window, session, scanned):
    grid, results = window.page.grid, session.results
    grid.select(names(grid).index("turned.jpg"))
    press(qtbot, Qt.Key.Key_F)
    assert found(qtbot, session) == ["elsewhere.jpg"]
    results.folder_chip.choose("trip", os.path.join(scanned, "photos", "trip", ""))
    assert names(results.grid) == ["elsewhere.jpg"]
    results.date_chip.choose("2021", ("2021-01-01", "2021-12-31"))
    assert found(qtbot, session) == []
    results.body.notice.run()
    assert found(qtbot, session) == ["elsewhere.jpg"]


def test_the_switch_shows_the_matched_region(qtbot, window, session):
    draw(qtbot, view_photo(qtbot, window, "turned.jpg"), ENGINE)
    matches(qtbot, session)
    grid, thumbnails = session.results.grid, window.workspace.thumbnails

    def tile():
        grid.repaint()
        wait(qtbot, lambda: not thumbnails.busy)
        return grid.viewport().grab(grid.tile_rect(0).toRect()).toImage()

    whole = tile()
    qtbot.mouseClick(session.results.region_button, LEFT)
    assert tile() != whole
    qtbot.mouseClick(session.results.whole_button, LEFT)
    assert tile() == whole


def test_dropped_and_pasted_pictures_do_not_join_the_library(qtbot, window, session, tmp_path):
    go(qtbot, window, "Search by Picture")
    drop(window, samples.save(samples.other_view(samples.photo("coffee"))[0], tmp_path / "q.jpg"))
    assert found(qtbot, session) == ["coffee.jpg"]

    QApplication.clipboard().setImage(to_image(np.asarray(samples.photo("astronaut"))))
    press(qtbot, Qt.Key.Key_V, CONTROL)
    QApplication.clipboard().clear()
    wait(qtbot, lambda: window.viewer.view.viewable.name == "Pasted image")
    assert found(qtbot, session) == ["astronaut.jpg"]
    assert len(window.workspace.library.photos()) == 7


def test_a_dropped_file_that_is_no_picture_says_so(qtbot, window, session, tmp_path):
    (tmp_path / "notes.txt").write_text("words")
    drop(window, tmp_path / "notes.txt")
    wait(qtbot, lambda: session.results.body.notice)
    assert session.results.body.notice.title == "Could not search"
