"""The application's icon as pixels."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

SVG = Path(str(files("photoclust") / "gui/look/photoclust.svg"))
LARGEST = 1024  # what macOS shows


def render(target: Path, side: int) -> None:
    reader = QImageReader(str(SVG))
    reader.setScaledSize(QSize(side, side))
    if not reader.read().save(str(target)):
        raise OSError(f"Could not draw {SVG} into {target}")
