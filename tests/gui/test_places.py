import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QInputDialog

from photoclust.gui.places.pages import PlacesPage
from tests import journeys, samples
from tests.gui.driving import LEFT, click_tile, go, names, press, sections, settle, wait
from tests.journeys import AREZZO, shoot

trips, travelled = journeys.trips, journeys.travelled


@pytest.fixture
def touring(travelled, launch):
    return launch(travelled)


def towns(page):
    contents = page.grid.contents
    return [contents.heading(n).title.split(", ")[-1] for n in range(len(contents.starts) - 1)]


def open_place(qtbot, window, cover):
    click_tile(qtbot, go(qtbot, window, "Places").grid, cover)
    press(qtbot, Qt.Key.Key_Return)
    settle(qtbot, window)
    return window.page


def test_places_are_worked_out_only_when_shown_and_off_the_main_thread(
    qtbot, travelled, launch, monkeypatch
):
    asked, groups = [], travelled.groups

    def spy(kind):
        if kind == "places":
            asked.append(threading.current_thread())
        return groups(kind)

    monkeypatch.setattr(travelled, "groups", spy)
    window = launch(travelled)
    assert not asked
    assert towns(go(qtbot, window, "Places")) == ["Sweden", "Fiji", "Italy"]
    assert asked
    assert threading.main_thread() not in asked


def test_each_view_has_one_cover_and_opens_with_all_its_photos(qtbot, touring):
    overview = go(qtbot, touring, "Places")
    cover, other = sections(overview.grid)[0]
    assert other == "coffee.jpg"
    assert overview.grid.tiles.badge(overview.grid.contents, 0) == "2 photos"
    page = open_place(qtbot, touring, cover)
    assert page.heading.text() == "Lund, Sweden"
    assert page.subheading.text().startswith("3 photos  ·  1 inferred  ·  14 – 16")
    assert [sorted(own) for own in sections(page.grid)] == [
        ["ride untagged.jpg", "ride.jpg"],
        [other],
    ]
    assert touring.workspace.selection.photo.name == names(page.grid)[0] == cover
    untagged = names(page.grid).index("ride untagged.jpg")
    assert page.grid.tiles.badge(page.grid.contents, untagged).startswith("Inferred")
    press(qtbot, Qt.Key.Key_Escape)
    assert touring.page is overview


def test_a_heading_opens_its_place_and_the_sidebar_leads_back(qtbot, touring):
    overview = go(qtbot, touring, "Places")
    spot = overview.grid.places.section_rect(1).topLeft().toPoint() + QPoint(30, 20)
    qtbot.mouseClick(overview.grid.viewport(), LEFT, pos=spot)
    settle(qtbot, touring)
    assert sorted(names(touring.page.grid)) == ["east.jpg", "west.jpg"]
    assert go(qtbot, touring, "Places") is overview


def test_places_are_filtered_by_town_and_sorted_by_date(qtbot, touring):
    page = go(qtbot, touring, "Places")
    page.order_chip.choose("Newest first", page.orders[1])
    settle(qtbot, touring)
    assert towns(page) == ["Italy", "Sweden", "Fiji"]
    qtbot.keyClicks(page.name_field, "AREZ")
    settle(qtbot, touring)
    assert (towns(page), page.subheading.text()) == (["Italy"], "1 of 3 places")


def test_an_open_place_follows_the_library(qtbot, touring, folder, trips):
    page = open_place(qtbot, touring, "astronaut.jpg")
    shoot(samples.photo("coins"), folder / "coins.jpg", AREZZO)
    touring.workspace.scanner.add_folders([str(folder)])
    wait(qtbot, lambda: "coins.jpg" in names(page.grid))
    touring.workspace.scanner.remove_folder(str(trips))
    wait(qtbot, lambda: names(page.grid) == ["coins.jpg"])
    assert touring.page is page


def test_a_place_can_be_given_a_name(qtbot, touring):
    page = go(qtbot, touring, "Places")
    click_tile(qtbot, page.grid, "coffee.jpg")
    press(qtbot, Qt.Key.Key_F2)
    dialog = touring.findChild(QInputDialog)
    assert dialog.textValue() == "Lund, Sweden"
    dialog.setTextValue("Home")
    dialog.accept()
    wait(qtbot, lambda: towns(page) == ["Home", "Fiji", "Italy"])


def test_a_library_without_tags_says_why_it_has_no_places(qtbot, browsing):
    assert go(qtbot, browsing, "Places").body.notice == PlacesPage.when_empty
