"""Messages and questions."""

import textwrap
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QInputDialog,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QWidget,
)

from photoclust.gui.look import theme
from photoclust.gui.look.icons import app_icon
from photoclust.gui.wording import printable, tooltip

WIDTH, ICON_SIZE = 380, 52
HEADING_LETTERS = 70
SCREEN_SHARE = 0.94  # leaves room for a title bar, whose height is not known until it shows


def on_screen(size: QSize, window: QWidget) -> QSize:
    return size.boundedTo(window.screen().availableSize() * SCREEN_SHARE)


def message(parent: QWidget | None, title: str, *lines: str) -> QMessageBox:
    """A dialog to `open`. Its texts are shown as they are, even if they look like markup."""
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle("photoclust")
    box.setIconPixmap(app_icon().pixmap(ICON_SIZE))
    box.setContentsMargins(8, 10, 8, 6)
    box.setTextFormat(Qt.TextFormat.RichText)
    # Qt neither wraps nor makes room for a heading that has a least width.
    heading, metrics = (
        textwrap.wrap(printable(title), HEADING_LETTERS),
        QFontMetrics(theme.font(strong=True)),
    )
    width = max([WIDTH, *(metrics.horizontalAdvance(line) + 8 for line in heading)])
    box.setText(tooltip(*heading))
    box.setInformativeText("".join(map(tooltip, lines)))
    box.setAccessibleName(printable(title))
    box.setStyleSheet(f"#qt_msgbox_label {{ font-weight: 600; min-width: {width}px; }}")
    return box


def button_box(cancel: QPushButton, *onward: QPushButton) -> QDialogButtonBox:
    """A dialog's buttons, equally high and in the order that is usual on this system."""
    box = QDialogButtonBox()
    box.addButton(cancel, QDialogButtonBox.ButtonRole.RejectRole)
    for button in onward:
        box.addButton(button, QDialogButtonBox.ButtonRole.AcceptRole)
    cancel.setMinimumHeight(onward[0].sizeHint().height())
    return box


def confirm(
    parent: QWidget, title: str, text: str, verb: str, run: Callable[[], object]
) -> QMessageBox:
    box = message(parent, title, text)
    box.addButton(verb, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: run())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()
    return box


def ask_for_name(
    parent: QWidget, title: str, label: str, name: str, longest: int, save: Callable[[str], object]
) -> None:
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.setLabelText(label)
    dialog.setTextValue(name)
    dialog.setOkButtonText("Save")
    if field := dialog.findChild(QLineEdit):
        field.setMaxLength(longest)
        field.setMinimumWidth(320)
    dialog.textValueSelected.connect(save)
    dialog.open()
