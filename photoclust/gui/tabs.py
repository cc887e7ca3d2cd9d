"""The switch between pages that share a line of the sidebar."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QFrame

from photoclust.gui.pages.base import Page
from photoclust.gui.widgets.boxes import STRETCH, row
from photoclust.gui.widgets.buttons import push_button, segmented

TAB_PADDING = 36


class Tabs(QFrame):
    def __init__(self, pages: Sequence[Page], go_to: Callable[[Page], object]) -> None:
        super().__init__()
        self.buttons = {page: push_button(page.title, partial(go_to, page)) for page in pages}
        self.setLayout(row(segmented(*self.buttons.values()), STRETCH, margins=(22, 12, 22, 0)))
        for page in pages:
            page.summary_changed.connect(partial(self._label, page))
            self._label(page)

    def follow(self, page: Page) -> None:
        self.setVisible(page in self.buttons)
        if page in self.buttons:
            self.buttons[page].setChecked(True)

    def _label(self, page: Page) -> None:
        button = self.buttons[page]
        button.setText(f"{page.title}  {page.count:,}" if page.count else page.title)
        button.setMinimumWidth(button.fontMetrics().horizontalAdvance(button.text()) + TAB_PADDING)
