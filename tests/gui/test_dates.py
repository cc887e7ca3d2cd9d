from PySide6.QtCore import Qt

from photoclust.gui.dates.dialog import DateDialog
from tests import samples
from tests.files.made import encoded
from tests.gui.driving import click_tile, names, sections, wait
from tests.library.cleanup.test_attached import takeout

CTRL = Qt.KeyboardModifier.ControlModifier
CAKE, CHAT, SCAN = "cake.jpg", "IMG-20180311-WA0007.jpg", "scan.jpg"


def test_sources_are_shown_and_dates_are_corrected(qtbot, launch, library, folder):
    for seed, name in enumerate([CAKE, CHAT, SCAN]):
        (folder / name).write_bytes(encoded(samples.painting(seed, (96, 64))))
    said = {"description": "<b>Ten</b>", "geoData": {"latitude": 48.85, "longitude": 2.35}}
    (folder / "cake.json").write_bytes(takeout(photoTakenTime={"timestamp": "1405425600"}, **said))
    library.scan([folder], quick=True)
    window = launch(library)
    grid, info = window.page.grid, window.inspector
    info.show()
    assert sections(grid) == [[SCAN], [CHAT], [CAKE]]
    click_tile(qtbot, grid, CAKE)
    wait(qtbot, lambda: "Caption" in info.rows)
    assert (info.rows["Caption"], info.rows["Location"]) == ("<b>Ten</b>", "48.85000, 2.35000")
    assert set(info.sources.values()) == {"From Google Takeout"}

    def ask():
        qtbot.keyClick(grid, Qt.Key.Key_D, Qt.KeyboardModifier.ShiftModifier)
        return next(each for each in window.findChildren(DateDialog) if each.isVisible())

    def close(dialog):
        dialog.save.click()
        with qtbot.waitActive(window):
            window.activateWindow()

    click_tile(qtbot, grid, SCAN)
    assert "guess" in info.sources["Taken"]
    dialog = ask()
    qtbot.keyClicks(dialog.field, "19")
    assert not dialog.save.isEnabled()
    qtbot.keyClicks(dialog.field, "62-07")
    close(dialog)
    wait(qtbot, lambda: names(grid) == [CHAT, CAKE, SCAN] and info.rows["Taken"] == "July 1962")
    assert info.sources["Taken"] == "Set by you"

    click_tile(qtbot, grid, CHAT, CTRL)
    dialog = ask()
    qtbot.keyClicks(dialog.amounts["days"], "3653")
    dialog.earlier.click()
    close(dialog)
    wait(qtbot, lambda: names(grid) == [CAKE, CHAT, SCAN])
    assert [photo.date[:10] for photo in grid.contents.photos[1:]] == ["2008-03-10", "1952-06-30"]
    for order in [CHAT, CAKE, SCAN], [SCAN, CHAT, CAKE]:
        qtbot.keyClick(grid, Qt.Key.Key_Z, CTRL)
        wait(qtbot, lambda order=order: names(grid) == order)
