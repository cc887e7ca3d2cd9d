"""One family of icons, in the theme's colours."""

from importlib.resources import files

import qtawesome
from PySide6.QtGui import QColor, QIcon

from photoclust.gui.look import theme


def icon(name: str, colour: QColor = theme.TEXT) -> QIcon:
    """A Phosphor icon by name."""
    return qtawesome.icon(f"ph.{name}", color=colour, color_disabled=theme.FAINT, scale_factor=1.1)


def app_icon() -> QIcon:
    return QIcon(str(files(__package__) / "photoclust.svg"))
