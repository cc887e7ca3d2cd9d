"""The list of keyboard shortcuts, read off the menus."""

from PySide6.QtCore import QMargins, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QFrame, QScrollArea

from photoclust.gui.widgets.boxes import STRETCH, column, frame, row
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.widgets.dialogs import on_screen
from photoclust.gui.widgets.labels import Label
from photoclust.gui.workspace import Workspace

COLUMNS = 4
SURROUND = QMargins(28, 24, 44, 60)  # of the list: margins, a scroll bar and the button


def show_shortcuts(workspace: Workspace) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    topics = {
        title: {
            a.iconText(): a.shortcut().toString(native) for a in menu.actions() if a.shortcuts()
        }
        for title, menu in workspace.commands.menus.items()
    }
    columns = [column(spacing=6) for _ in range(COLUMNS)]
    for title, keys in (topics | workspace.commands.other_keys).items():
        shortest = min(columns, key=lambda layout: layout.count())
        shortest.addWidget(Label(title, strong=True))
        for what, key in keys.items():
            shortest.addLayout(row(Label(what), STRETCH, Label(key, muted=True), spacing=20))
        shortest.addSpacing(12)
    for layout in columns:
        layout.addStretch()
    dialog = QDialog(workspace.window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Keyboard Shortcuts")
    close = row(STRETCH, push_button("Close", dialog.accept))
    sheet, area = frame(row(*columns, spacing=36)), QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setWidget(sheet)
    dialog.setLayout(column(area, close, margins=(28, 24, 28, 20)))
    sheet.setMinimumWidth(sheet.sizeHint().width())  # scroll rather than shorten a key
    dialog.resize(on_screen(sheet.sizeHint().grownBy(SURROUND), workspace.window))
    dialog.open()
