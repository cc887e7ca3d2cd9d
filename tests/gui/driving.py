"""Using the real window the way a person does."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from photoclust.gui.scanning import ScanState

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
PATIENCE_MS = 120_000  # a first scan compiles


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromEncoded(path.as_uri().encode()) for path in paths])
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    shift = Qt.KeyboardModifier.ShiftModifier  # proposes a move
    events = [
        QDragEnterEvent(QPointF(400, 300), actions, data, LEFT, shift),
        QDropEvent(QPointF(400, 300), actions, data, LEFT, shift),
    ]
    for event in events:
        QApplication.sendEvent(window, event)
    return events[-1]


def wait(qtbot, condition):
    qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)


def settle(qtbot, window):
    """Wait until no scan runs and the page shows what the library holds."""
    workspace = window.workspace
    wait(
        qtbot,
        lambda: (
            workspace.scanner.state in (ScanState.IDLE, ScanState.STOPPED)
            and workspace.catalog.settled
            and getattr(window.page, "settled", True)
        ),
    )


def go(qtbot, window, title):
    """Click an entry of the sidebar and then its tab, or use the Go menu. Returns the page."""
    tabs = {p.title: (own, p) for own in window.tabs for p in own.buttons}
    line = next(iter(tabs[title][0].buttons)).title if title in tabs else title
    if any(entry.title == line for entry in window.sidebar.entries):
        qtbot.mouseClick(window.sidebar.list.viewport(), LEFT, pos=line_of(window, line).center())
    else:
        command(window, "Go", title).trigger()
    if title in tabs and window.page is not tabs[title][1]:
        qtbot.mouseClick(tabs[title][0].buttons[tabs[title][1]], LEFT)
    settle(qtbot, window)
    return window.page


def line_of(window, title):
    """Where an entry lies in the sidebar's list."""
    listing = window.sidebar.list
    row = next(at for at, entry in enumerate(window.sidebar.entries) if entry.title == title)
    listing.scrollToItem(listing.item(row))
    return listing.visualItemRect(listing.item(row))


def command(window, menu, text):
    actions = window.workspace.commands.menus[menu].actions()
    return next(action for action in actions if action.iconText().rstrip("…") == text)


def names(grid):
    return [photo.name for photo in grid.contents.photos]


def sections(grid):
    starts = grid.contents.starts
    return [names(grid)[starts[at] : starts[at + 1]] for at in range(len(starts) - 1)]


def click_tile(qtbot, grid, name, modifier=NO_KEYS):
    spot = grid.tile_rect(names(grid).index(name)).center().toPoint()
    qtbot.mouseClick(grid.viewport(), LEFT, modifier, spot)


def press(qtbot, key, modifier=NO_KEYS):
    qtbot.keyClick(QApplication.focusWidget(), key, modifier)


def view_photo(qtbot, window, name):
    """Open a photo of the page in view, and wait until it is decoded."""
    window.page.grid.select(names(window.page.grid).index(name))
    qtbot.keyClick(window.page.grid, Qt.Key.Key_Return)
    view = window.viewer.view
    wait(qtbot, lambda: view.picture.levels and not view.loading)
    return view


def drag(qtbot, widget, start, end):
    qtbot.mousePress(widget, LEFT, pos=start)
    qtbot.mouseMove(widget, (start + end) / 2)
    qtbot.mouseMove(widget, end)
    qtbot.mouseRelease(widget, LEFT, pos=end)


def dialog(qtbot, window):
    return shown_dialog(qtbot, window, QMessageBox)


def shown_dialog(qtbot, window, kind):
    def shown():
        return [box for box in window.findChildren(kind) if box.isVisible()]

    wait(qtbot, shown)
    return shown()[0]


def answer(box, text):
    next(button for button in box.buttons() if button.text() == text).click()
