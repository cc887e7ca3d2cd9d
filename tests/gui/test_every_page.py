"""What holds on every page: Tab reaches all of it, and its labels are whole in a small window."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit

from photoclust.gui.focus import FocusRing
from photoclust.gui.look import theme
from photoclust.gui.pages.grid_page import GridPage
from photoclust.gui.widgets.buttons import Chip
from tests import samples
from tests.gui.driving import go, press, settle, wait

TAB, SHIFT = Qt.Key.Key_Tab, Qt.KeyboardModifier.ShiftModifier


def pages(qtbot, window):
    for page in window.sidebar.pages:
        window.go_to(page)
        settle(qtbot, window)
        yield page


def round_of_tabs(qtbot, key=TAB):
    stops = []
    press(qtbot, key)
    while (stop := QApplication.focusWidget()) not in stops:
        stops.append(stop)
        press(qtbot, key)
    return stops


def test_tab_reaches_every_button_and_field(qtbot, browsing):
    for page in pages(qtbot, browsing):
        stops = round_of_tabs(qtbot)
        for control in *page.findChildren(QAbstractButton), *page.findChildren(QLineEdit):
            in_a_switch = control.property("kind") == "segment"  # the arrows move within it
            in_a_field = isinstance(control.parent(), QLineEdit)
            if control.isVisible() and control.isEnabled() and not (in_a_switch or in_a_field):
                assert control in stops, (page.title, control.accessibleName())


def test_tab_goes_in_reading_order_and_a_ring_follows_it(qtbot, browsing):
    page = go(qtbot, browsing, "All Photos")
    page.name_field.setFocus()
    for chip in *page.chips, page.order_chip:
        press(qtbot, TAB)
        rings = [ring for ring in browsing.findChildren(FocusRing) if ring.isVisible()]
        assert [ring.parent() for ring in rings] == [chip]
    press(qtbot, TAB)
    assert page.grid.hasFocus()
    assert page.grid.picks.current == 0
    press(qtbot, Qt.Key.Key_Backtab, SHIFT)
    assert page.order_chip.hasFocus()


def test_titles_and_filters_are_whole_in_the_smallest_window(qtbot, browsing):
    browsing.workspace.commands.named["info"].trigger()
    browsing.resize(browsing.minimumSize())
    for page in pages(qtbot, browsing):
        qtbot.wait(30)
        assert not (page.heading.isVisible() and page.heading.shortened), page.title
        if isinstance(page, GridPage):
            assert page.name_field.width() >= 140
            for chip in filter(Chip.isVisible, page.findChildren(Chip)):
                assert chip.width() >= min(chip.sizeHint().width(), chip.maximumWidth())
                wait(qtbot, lambda chip=chip: chip.parent().rect().contains(chip.geometry()))


def test_a_white_picture_has_an_edge(qtbot, library, launch, folder):
    samples.save(samples.photo("cat").point(lambda level: 255), folder / "white.png")
    window = launch(library, folder)
    window.workspace.theme.choose("light")
    grid = go(qtbot, window, "All Photos").grid
    grid.grab()
    wait(qtbot, lambda: not window.workspace.thumbnails.busy)
    image, tile = grid.viewport().grab().toImage(), grid.tile_rect(0).toRect()
    assert image.pixelColor(tile.center()) == theme.CANVAS == QColor("white")
    assert image.pixelColor(tile.left(), tile.center().y()).lightness() < 230
