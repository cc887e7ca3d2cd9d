"""A bar along the foot of the window, which stays in view on every page."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QToolBar

from photoclust.gui.widgets.boxes import Part, column, frame, row
from photoclust.gui.widgets.labels import Label
from photoclust.gui.widgets.notices import announce
from photoclust.gui.wording import printable


class Strip(QToolBar):
    def __init__(self, window: QMainWindow, name: str) -> None:
        super().__init__(name, movable=False)
        self.setAccessibleName(name)
        self.toggleViewAction().setVisible(False)
        self.setStyleSheet(
            "QToolBar { border: 0; background: palette(alternate-base); padding: 0; }"
        )
        self.title, self.detail = Label(strong=True), Label(scale=0.9, muted=True)
        window.addToolBarBreak(Qt.ToolBarArea.BottomToolBarArea)
        window.addToolBar(Qt.ToolBarArea.BottomToolBarArea, self)
        self.hide()

    def build(self, *tools: Part) -> None:
        content = row(column(self.title, self.detail, spacing=2), *tools, margins=(14, 8, 8, 8))
        content.setStretch(0, 1)
        card = frame(column(frame(content, "card"), margins=(8, 6, 8, 6)))
        card.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.addWidget(card)

    def say(self, title: str, detail: str) -> None:
        if title != self.title.text() or self.isHidden():
            announce(self, title)
        self.title.setText(printable(title))
        self.detail.setText(printable(detail))
        self.show()
