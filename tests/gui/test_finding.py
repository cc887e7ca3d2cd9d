"""The search field, the scrubber, the folder tree and exclusions, in the real window."""

from PySide6.QtCore import QPoint, Qt

from photoclust.gui.excluding import ExclusionsDialog
from tests.gui import driving
from tests.gui.driving import LEFT, go, names, press, settle, wait

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def titles(window):
    return [entry.title for entry in window.sidebar.entries if entry.target]


def test_one_field_searches_from_any_page_and_follows_changes(qtbot, browsing, album_library):
    go(qtbot, browsing, "History")
    press(qtbot, Key.Key_F, CONTROL)
    page = browsing.page
    qtbot.keyClicks(browsing.focusWidget(), "march 2019")
    settle(qtbot, browsing)
    assert (page.title, names(page.grid)) == ("All Photos", ["ride 10.jpg", "ride 9.jpg"])

    scenes = go(qtbot, browsing, "Scenes")
    scenes.name_field.setText("chats")
    settle(qtbot, browsing)
    scenes.body.notice.run()
    settle(qtbot, browsing)
    assert (browsing.page, page.body.notice.title) == (page, "No matches")
    album_library.albums.create("Châts", [p for p in album_library.items() if p.name == "cat.jpg"])
    browsing.workspace.catalog.refresh()
    wait(qtbot, lambda: names(page.grid) == ["cat.jpg"])


def test_the_scrubber_goes_to_months_and_years_only_in_time_order(qtbot, browsing):
    page = go(qtbot, browsing, "All Photos")
    scrubber = page.scrubber
    page.slider.setValue(400)
    months = [stop.month for stop in scrubber.stops]
    assert months[-4:] == ["2021-06", "2020-01", "2019-03", "2018-01"]
    page.grid.verticalScrollBar().setValue(scrubber.stops[-4].top)
    press(qtbot, Key.Key_BracketRight)
    assert scrubber.month == "2020-01"
    press(qtbot, Key.Key_BraceLeft)
    assert scrubber.month == "2021-06"
    share = (scrubber.stops[-2].top + 200) / page.grid.places.height
    qtbot.mouseClick(scrubber, LEFT, pos=QPoint(20, int(share * scrubber.height())))
    assert page.grid.top == scrubber.stops[-2].top
    page.order_chip.choose("By name", page.orders[2])
    settle(qtbot, browsing)
    assert not scrubber.isVisible()
    assert page.grid.verticalScrollBar().isVisible()


def test_a_subfolder_is_browsed_protected_excluded_and_included(qtbot, browsing, album_library):
    go(qtbot, browsing, "album")
    assert titles(browsing)[-1] == "album"
    browsing.sidebar.list.setFocus()
    for _ in range(2):
        press(qtbot, Key.Key_Right)
    settle(qtbot, browsing)
    assert (browsing.page.title, names(browsing.page.grid)) == ("sent", ["coffee small.jpg"])
    roles = driving.command(browsing, "File", "In a Clean-Up").menu()
    roles.actions()[2].trigger()
    wait(qtbot, lambda: browsing.sidebar.entries[-1].note == "Protected")
    assert titles(browsing)[-2:] == ["album", "sent"]

    driving.command(browsing, "File", "Exclude This Folder").trigger()
    driving.answer(driving.dialog(qtbot, browsing), "Exclude")
    wait(qtbot, lambda: browsing.page.title == "album" and len(names(browsing.page.grid)) == 7)
    assert "sent" not in titles(browsing)
    driving.command(browsing, "File", "Excluded Folders and Patterns").trigger()
    listing = driving.shown_dialog(qtbot, browsing, ExclusionsDialog)
    wait(qtbot, lambda: listing.table.rows)
    listing.include_button.click()
    qtbot.keyClicks(listing.field, "ride*")
    qtbot.keyClick(listing.field, Key.Key_Return)
    wait(qtbot, lambda: listing.table.rows == [("ride*", "Pattern")])
    wait(qtbot, lambda: "coffee small.jpg" in names(browsing.page.grid))
    wait(qtbot, lambda: len(names(browsing.page.grid)) == 6)  # it may show before they go


def test_pages_that_share_a_line_are_behind_tabs(qtbot, browsing):
    assert not {"History", "Repeated Folders", "Search by Picture"} & set(titles(browsing))
    assert go(qtbot, browsing, "History").title == "History"
    assert browsing.sidebar.marked.title == "Clean Up"
    go(qtbot, browsing, "Scenes")
    assert not any(tabs.isVisible() for tabs in browsing.tabs)
