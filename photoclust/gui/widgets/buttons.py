"""The window's kinds of button."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QMenu,
    QPushButton,
    QStyle,
    QStyleOptionButton,
    QToolButton,
)

from photoclust.gui.look import theme
from photoclust.gui.look.icons import icon
from photoclust.gui.widgets.boxes import frame, row
from photoclust.gui.widgets.drawing import draw_text
from photoclust.gui.wording import menu_text

ICON = QSize(18, 18)
WIDEST_CHIP = 230
Choice = tuple[str, Any]


def push_button(text: str, run: Callable[[], object], *, primary: bool = False) -> QPushButton:
    button = QPushButton(text)
    button.setProperty("kind", "primary" if primary else "plain")
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: run())
    return button


def segmented(*buttons: QPushButton) -> QFrame:
    """Joins buttons into a switch, on which one is chosen at a time."""
    switch = frame(row(*buttons, spacing=2, margins=(2, 2, 2, 2)), "segments")
    group = QButtonGroup(switch)
    for button in buttons:
        button.setProperty("kind", "segment")
        button.setCheckable(True)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        group.addButton(button)
    return switch


def tool_button(
    icon_name: str, name: str, run: Callable[[], object], *, labelled: bool = False
) -> QToolButton:
    button = QToolButton()
    button.setIconSize(ICON)
    dress(button, icon_name, name)
    if labelled:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setToolTip("")
    button.clicked.connect(lambda: run())
    return button


def dress(button: QToolButton, icon_name: str, name: str) -> None:
    button.setIcon(icon(icon_name))
    button.setText(" " + menu_text(name))
    button.setToolTip(name)
    button.setAccessibleName(name)


def action_button(icon_name: str, action: QAction, *, labelled: bool = False) -> QToolButton:
    """A button for a menu's command, whose tooltip teaches the shortcut."""
    name = action.iconText().rstrip("…")
    button = tool_button(icon_name, name, action.trigger, labelled=labelled)
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    button.setToolTip(f"{name} ({keys})" if keys else name)
    button.setCheckable(action.isCheckable())
    button.setChecked(action.isChecked())
    button.setEnabled(action.isEnabled())
    action.toggled.connect(button.setChecked)
    action.enabledChanged.connect(button.setEnabled)
    return button


class Chip(QPushButton):
    """A drop-down choice. The first of `choices` is the default; they are listed on opening.

    A choice whose value is a function asks the user: it returns a `Choice`, or None.
    """

    chosen = Signal()

    def __init__(
        self, name: str, choices: Callable[[], Iterable[Choice]], *, highlight: bool = True
    ) -> None:
        super().__init__()
        self._choices, self._highlight = choices, highlight
        self.setProperty("kind", "chip")
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaximumWidth(WIDEST_CHIP)
        self._menu = QMenu(self)
        self.clicked.connect(self._list_choices)
        self.reset()

    def reset(self) -> None:
        self.choose(*self._default())

    def choose(self, text: str, value: Any) -> None:
        if callable(value):
            if answer := value():
                self.choose(*answer)
            return
        self.value = value
        self._label = str(text)
        self.setText(menu_text(text))
        self.setAccessibleDescription(text)
        self.setProperty("active", self._highlight and value != self._default()[1])
        self.style().polish(self)
        self.chosen.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        # The text is drawn here, so that a narrow window shortens it instead of cutting it off.
        option = QStyleOptionButton()
        self.initStyleOption(option)
        with QPainter(self) as painter:
            self.style().drawControl(
                QStyle.ControlElement.CE_PushButtonBevel, option, painter, self
            )
            ink = theme.ACCENT if self.property("active") else theme.TEXT
            ink = ink if self.isEnabled() else theme.FAINT
            room = QRectF(self.rect()).adjusted(12, 0, -23, 0)
            draw_text(painter, room, self._label, self.font(), ink)
            caret = QRect(self.width() - 21, self.height() // 2 - 6, 12, 12)
            icon("caret-down", theme.MUTED).paint(painter, caret)

    def _default(self) -> Choice:
        return next(iter(self._choices()))

    def _list_choices(self) -> None:
        self._menu.clear()
        for text, value in self._choices():
            if callable(value):
                self._menu.addSeparator()
            action = self._menu.addAction(menu_text(text), partial(self.choose, text, value))
            action.setCheckable(True)
            action.setChecked(value == self.value)
        self._menu.popup(self.mapToGlobal(QPoint(0, self.height() + 2)))
