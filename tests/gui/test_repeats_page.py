import os
import shutil

from PySide6.QtCore import Qt

from tests import samples
from tests.gui.driving import LEFT, go, press, settle, wait
from tests.systems import odd_name


def test_a_repeated_folder_is_explained_viewed_and_offered_for_clean_up(
    qtbot, library, folder, launch
):
    for name in "cat", "coffee":
        samples.save(samples.photo(name), folder / "trip" / f"{name}.jpg")
    window = launch(library, folder)
    page = go(qtbot, window, "Repeated Folders")
    assert page.body.notice.title == "No repeated folders"

    old = odd_name("<b>old")
    shutil.copytree(folder / "trip", folder / old, copy_function=shutil.copy)
    window.workspace.scanner.rescan()
    wait(qtbot, lambda: len(window.workspace.catalog.duplicates.value.items) == 2)
    settle(qtbot, window)
    wait(qtbot, lambda: page.model.folders and len(page.model.folders[0].pairs) == 2)
    assert page.model.index(0).data() == (
        f"photos{os.sep}{old}. Holds the same photos as photos{os.sep}trip. Identical files"
    )
    qtbot.keyClick(page.list, Qt.Key.Key_Return)
    assert window.viewer.view.viewable.source == str(folder / old / "cat.jpg")
    press(qtbot, Qt.Key.Key_Escape)

    qtbot.mouseClick(page.buttons[-1], LEFT)
    wait(qtbot, lambda: window.page.title == "Clean Up")
    assert len(list(folder.rglob("*.jpg"))) == 4
