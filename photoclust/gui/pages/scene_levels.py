"""How finely the Scenes page groups."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QPushButton

from photoclust.gui.widgets.buttons import push_button
from photoclust.model import SceneLevel


class Level(NamedTuple):
    title: str
    noun: str
    meaning: str
    none_title: str
    none_text: str


LEVELS: dict[SceneLevel, Level] = {
    "burst": Level(
        "Bursts",
        "burst",
        "Taken seconds apart, or nearly the same picture",
        "No bursts",
        "A burst is frames that one camera took within seconds of each other, or that are nearly "
        "the same picture.",
    ),
    "subject": Level(
        "Same Subject",
        "scene",
        "Yours to name, split and rearrange",
        "No scenes",
        "A scene is several shots of one subject: a burst, a retake, or the same thing from "
        "another side. None of your photos share one.",
    ),
    "place": Level(
        "Same Place",
        "place",
        "With one backdrop, or taken minutes apart",
        "No photos from one place",
        "None of your photos share a backdrop, or were taken within minutes of each other.",
    ),
}


def level_buttons(choose: Callable[[SceneLevel], object]) -> dict[SceneLevel, QPushButton]:
    buttons = {key: push_button(own.title, partial(choose, key)) for key, own in LEVELS.items()}
    for key, button in buttons.items():
        button.setToolTip(LEVELS[key].meaning)
    return buttons
