"""The switch between the ways to compare two photos."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton

from photoclust.gui.review.blend import Mode
from photoclust.gui.widgets.buttons import push_button

MODE_KEYS = dict(zip(Mode, "PMKWD", strict=True))


def mode_button(mode: Mode, choose: Callable[[Mode], object]) -> QPushButton:
    button = push_button(f"  {mode}  ", partial(choose, mode))
    button.setToolTip(f"{mode} ({MODE_KEYS[mode]})")
    return button
