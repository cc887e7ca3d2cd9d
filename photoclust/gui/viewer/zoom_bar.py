"""The zoom buttons of a page that shows photos large."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from photoclust.gui.commands import Commands
from photoclust.gui.viewer.image_view import ZOOM_STEP, ImageView
from photoclust.gui.widgets.boxes import row
from photoclust.gui.widgets.buttons import action_button
from photoclust.gui.widgets.labels import Label


class ZoomBar(QWidget):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._percent, named = Label(muted=True), commands.named
        self._percent.setFixedWidth(self.fontMetrics().horizontalAdvance("1600% "))
        self._percent.setAlignment(Qt.AlignmentFlag.AlignCenter)
        out, closer = (
            action_button("minus", named["zoom out"]),
            action_button("plus", named["zoom in"]),
        )
        fit = action_button("corners-out", named["fit"])
        self.setLayout(row(out, self._percent, closer, fit, spacing=0))

    def show_zoom(self, view: ImageView) -> None:
        self._percent.setText(f"{view.zoom:.0%}")


def zoom_handlers(view: Callable[[], ImageView]) -> dict[str, Callable[[], object]]:
    """A page's answers to the zoom commands. `view` says which view they are for."""
    return {
        "zoom in": lambda: view().zoom_by(ZOOM_STEP),
        "zoom out": lambda: view().zoom_by(1 / ZOOM_STEP),
        "fit": lambda: view().fit(),
        "actual size": lambda: view().actual_size(),
    }
