"""Telling the user what is going on: in place of content, or floating over it."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from photoclust.gui.look import theme
from photoclust.gui.widgets.boxes import STRETCH, column, row
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.widgets.labels import Glyph, Label
from photoclust.gui.wording import breakable

TEXT_WIDTH = 420
TOAST_MS = 4000


class Notice(NamedTuple):
    icon: str
    title: str
    text: str = ""
    button: str = ""
    run: Callable[[], object] = lambda: None


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say `text`."""
    if QAccessible.isActive():
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


class NoticeStack(QStackedWidget):
    """Shows `content`, or a notice that says why there is none and what to do about it."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.notice: Notice | None = None
        self._glyph = Glyph(48, "image", theme.FAINT)
        self._title = Label(scale=1.25, strong=True, wrap=True)
        self._text = Label(muted=True, wrap=True)
        self._button = push_button("", lambda: self.notice and self.notice.run())
        self._text.setMaximumWidth(TEXT_WIDTH)
        for label in self._title, self._text:
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        text = row(STRETCH, self._text, STRETCH, spacing=0)
        text.setStretchFactor(self._text, 100)
        glyph, button = row(STRETCH, self._glyph, STRETCH), row(STRETCH, self._button, STRETCH)
        parts = STRETCH, glyph, 4, self._title, text, 8, button, STRETCH
        self._content, self._sheet = content, QWidget()
        self._sheet.setLayout(column(*parts, spacing=8, margins=(28, 0, 28, 48)))
        self.addWidget(content)
        self.addWidget(self._sheet)
        self.setFocusProxy(content)

    def show_notice(self, notice: Notice | None) -> None:
        self.notice = notice
        if notice:
            self._glyph.show_icon(notice.icon)
            self._title.setText(notice.title)
            self._text.setText(breakable(notice.text))
            self._button.setText(notice.button)
            self._button.setVisible(bool(notice.button))
        focused = self.hasFocus()
        shown = self._sheet if notice else self._content
        self.setCurrentWidget(shown)
        self.setFocusProxy(shown)
        if focused:
            self.setFocus()


class Toast(Label):
    """A line that floats at the foot of a window's pages for a moment."""

    def __init__(self, parent: QMainWindow) -> None:
        super().__init__()
        self._area = parent
        self.setParent(parent)
        self.setObjectName("toast")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        self._timer = QTimer(self, singleShot=True, interval=TOAST_MS)
        self._timer.timeout.connect(self.hide)

    def say(self, text: str) -> None:
        self.setText(text)
        self.adjustSize()
        left = (self._area.width() - self.width()) // 2
        pages = self._area.centralWidget() or self._area
        self.move(left, pages.geometry().bottom() - self.height() - 56)
        self.show()
        self.raise_()
        self._timer.start()
        announce(self, text)
