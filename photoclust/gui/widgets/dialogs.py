"""Messages and questions."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from photoclust.gui.look import theme
from photoclust.gui.look.icons import app_icon
from photoclust.gui.wording import printable, tooltip

WIDTH, ICON_SIZE = 380, 52


def message(parent: QWidget | None, title: str, text: str) -> QMessageBox:
    """A dialog to `open`. Both texts are shown as they are, even if they look like markup."""
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle("photoclust")
    box.setIconPixmap(app_icon().pixmap(ICON_SIZE))
    box.setContentsMargins(8, 10, 8, 6)
    box.setTextFormat(Qt.TextFormat.RichText)
    box.setText(tooltip(title))
    box.setInformativeText(tooltip(text))
    box.setAccessibleName(printable(title))
    box.setStyleSheet(
        f"#qt_msgbox_label {{ font-weight: 600; min-width: {WIDTH}px; }}"
        f"#qt_msgbox_informativelabel {{ color: {theme.MUTED.name()}; }}"
    )
    return box


def confirm(parent: QWidget, title: str, text: str, verb: str, run: Callable[[], object]) -> None:
    box = message(parent, title, text)
    box.addButton(verb, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: run())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()
