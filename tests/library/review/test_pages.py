import numpy as np
import pytest
from PySide6.QtCore import QEvent, QLineF, QPointF, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog

from photoclust.gui.images import to_pixels
from photoclust.gui.review.blend import Mode
from tests.gui.driving import (
    NO_KEYS,
    answer,
    click_tile,
    dialog,
    drag,
    go,
    names,
    press,
    settle,
    wait,
)
from tests.library.review.album import SCENES, stems

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def window(album, launch):
    album.plant({"x y": 0.45, "y z": 0.44, "b1 c1": 0.4})
    return launch(album.library)


@pytest.fixture
def page(qtbot, window):
    page = go(qtbot, window, "Review")
    page.setFocus()
    return page


def shown(page):
    return stems(*page.pair_view.photos) if page.pair else page.body.notice.title


def done(qtbot, window):
    editor = next(page for page in window.sidebar.pages if page.title == "Review").editor
    wait(qtbot, lambda: editor.stored == editor.asked)
    qtbot.wait(20)
    settle(qtbot, window)


def test_keys_judge_skip_and_undo(qtbot, album, window, page):
    assert (shown(page), page.count) == ("x y", 3)
    wait(qtbot, lambda: page.next_view.pictured)
    press(qtbot, Key.Key_1)
    assert shown(page) == "b1 c1"  # not y and z, which the verdict might have settled
    assert page.pair_view.pictured
    press(qtbot, Key.Key_N)
    done(qtbot, window)
    assert album.verdicts() == {"x y": True, "b1 c1": False}
    assert (shown(page), len(window.workspace.catalog.scenes.value.items)) == ("y z", 4)
    press(qtbot, Key.Key_S)
    done(qtbot, window)
    assert shown(page) == "1 skipped pair left"
    for expected in "y z", "b1 c1", "x y":
        press(qtbot, Key.Key_Z, CONTROL)
        done(qtbot, window)
        assert shown(page) == expected
    assert album.verdicts() == {}


def test_a_held_key_judges_nothing(page):
    QApplication.sendEvent(page, QKeyEvent(QEvent.Type.KeyPress, Key.Key_Y, NO_KEYS, "y", True))
    assert (shown(page), page.editor.asked) == ("x y", 0)


def test_answers_that_wait_are_stored_when_the_window_closes(qtbot, album, window, page):
    with album.library._store.writing():
        press(qtbot, Key.Key_Y)
        press(qtbot, Key.Key_0)
        wait(qtbot, page.editor._working.locked)
        window.close()
    window.workspace.jobs.wait()
    assert album.verdicts() == {"x y": True, "b1 c1": False}


def test_a_contradiction_is_named_and_can_be_overruled(qtbot, album, window, page):
    album.decide("x z", True)
    album.decide("y z", False)
    press(qtbot, Key.Key_Y)
    box = dialog(qtbot, window)
    assert "y.jpg and z.jpg are different" in box.informativeText()
    answer(box, "Overrule")
    done(qtbot, window)
    assert album.verdicts() == {"x z": True, "x y": True}


@pytest.fixture
def pair_view(qtbot, album, page):
    """On two views of one picture."""
    pair = next(pair for pair in album.library.pairs() if stems(pair.a, pair.b) == "b1 b2")
    pair_view = page.pair_view
    pair_view.load(pair)
    wait(qtbot, lambda: pair_view.alignment and not any(view.loading for view in pair_view.views))
    return pair_view


def test_zoom_and_pan_stay_on_the_same_detail(pair_view):
    for leader, follower in pair_view.views, pair_view.views[::-1]:
        leader.look_at(QPointF(260, 170), 5)
        assert QLineF(follower.centre, pair_view.onto(follower).map(leader.centre)).length() < 1
        assert follower.scale > 3
        leader.fit()
        assert follower.fitted


def test_each_comparison_shows_the_photos_aligned(qtbot, page, pair_view):
    def middle():
        pixels = to_pixels(pair_view.views[0].grab().toImage()).astype(float)
        y, x = np.array(pixels.shape[:2]) // 2
        return pixels[y - 90 : y + 90, x - 120 : x + 120]

    press(qtbot, Key.Key_M)
    assert len(pair_view.lines()) > 10
    press(qtbot, Key.Key_K)
    press(qtbot, Key.Key_Left)
    first = middle()
    press(qtbot, Key.Key_Right)
    assert 0 < np.abs(middle() - first).mean() < 8
    press(qtbot, Key.Key_W)
    view = pair_view.views[0]
    drag(qtbot, view, view.rect().center(), view.to_view().map(view.bounds.topLeft()).toPoint())
    assert pair_view.blend.wipe < 0.01
    press(qtbot, Key.Key_D)
    wait(qtbot, lambda: pair_view.blend.difference)
    assert middle().mean() < 30 < first.mean()
    assert page.mode_buttons[Mode.DIFFERENCE].isChecked()


def test_differing_facts_are_marked(album, page):
    page.facts.show_photos(album["a1"], album["copy"])
    marked = {text: differs for line in page.facts.lines(0) for text, differs in line}
    assert (marked["480 × 360"], marked["JPEG"]) == (True, False)


def test_drag_a_photo_to_another_scene_and_undo(qtbot, album, window):
    grid = go(qtbot, window, "Scenes").grid
    start, end = (grid.tile_rect(names(grid).index(n)).center() for n in ("a3.jpg", "b1.jpg"))
    drag(qtbot, grid.viewport(), start.toPoint(), end.toPoint())
    done(qtbot, window)
    assert album.groups() == ["a1 a2 copy", "a3 b1 b2", "c1 c2"]
    assert sorted(np.diff(grid.contents.starts)) == [2, 3, 3]
    press(qtbot, Key.Key_Z, CONTROL)
    done(qtbot, window)
    assert album.groups() == SCENES


def test_arrange_and_name_scenes_with_keys(qtbot, album, window):
    scenes = go(qtbot, window, "Scenes")

    def command(photos, key, modifier):
        scenes.grid.select_none()
        for name in photos.split():
            click_tile(qtbot, scenes.grid, f"{name}.jpg", CONTROL)
        press(qtbot, key, modifier)
        done(qtbot, window)

    scenes.slider.setValue(100)
    command("b1 c1", Key.Key_G, CONTROL)
    command("b2 c2", Key.Key_G, CONTROL | SHIFT)
    command("a2", Key.Key_X, CONTROL)
    command("c2", Key.Key_V, CONTROL | SHIFT)
    assert album.groups() == ["a1 a3 copy", "a2 b2 c2", "b1 c1"]
    command("b1", Key.Key_F2, NO_KEYS)
    naming = window.findChild(QInputDialog)
    naming.setTextValue("<b>Lake")
    naming.accept()
    done(qtbot, window)
    scenes.name_field.setText("lake")
    settle(qtbot, window)
    assert sorted(names(scenes.grid)) == ["b1.jpg", "c1.jpg"]
    assert scenes.grid.contents.heading(0).title == "<b>Lake"


def test_import_and_export_from_the_menu(qtbot, album, window, page, tmp_path, monkeypatch):
    source, target = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_text("x.jpg,y.jpg,0\ngone.jpg,y.jpg,1")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(source), ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(target), ""))
    actions = {
        a.iconText().rstrip("…"): a for a in window.workspace.commands.menus["File"].actions()
    }
    actions["Import Verdicts"].trigger()
    assert "gone.jpg is not in the library" in dialog(qtbot, window).informativeText()
    done(qtbot, window)
    assert shown(page) == "y z"
    actions["Export Verdicts"].trigger()
    wait(qtbot, lambda: target.exists() and album["x"].path in target.read_text("utf-8-sig"))
