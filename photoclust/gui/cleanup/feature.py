from photoclust.gui.pages.base import Page
from photoclust.gui.window import MainWindow

PAGES: list[type[Page]] = []


def add_to(window: MainWindow) -> None:
    pass
