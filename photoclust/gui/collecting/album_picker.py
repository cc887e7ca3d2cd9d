"""One field that finds an album to add to, or names a new one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QWidget

from photoclust.gui import wording
from photoclust.gui.widgets.boxes import STRETCH, column, row
from photoclust.gui.widgets.buttons import Chip, push_button
from photoclust.gui.widgets.dialogs import button_box
from photoclust.gui.widgets.labels import Label
from photoclust.gui.widgets.tables import Table
from photoclust.library.albums.naming import tidied
from photoclust.library.finding.terms import folded
from photoclust.library.review.rearranging import LONGEST_NAME
from photoclust.model import Album, Photo

MOVES = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown


class Offer(NamedTuple):
    """Photos that could be added."""

    text: str
    photos: Callable[[], Sequence[Photo]]  # work for another thread
    name: str = ""  # proposed for a new album


class AlbumPicker(QDialog):
    picked = Signal(object, object)  # an offer's `photos`, and an Album or a new one's name

    def __init__(self, parent: QWidget, offers: Sequence[Offer], albums: Sequence[Album]) -> None:
        """The first of `albums` is the likeliest."""
        super().__init__(parent)
        self._albums, self._proposed = albums, ""
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Add to Album")
        self.chip = Chip("What to add", lambda: [(o.text, o) for o in offers], highlight=False)
        self.chip.setAutoDefault(False)
        self.field = QLineEdit(placeholderText="Find an album, or name a new one")
        self.field.setAccessibleName("Album")
        self.field.setMaxLength(LONGEST_NAME)
        self.table = Table("Albums", ["Album", "Photos"], _cells)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        header = self.table.horizontalHeader()
        header.hide()
        header.setSectionResizeMode(1, header.ResizeMode.Fixed)
        self.table.setColumnWidth(1, 120)
        self.add_button = push_button("Add", self._add, primary=True)
        buttons = button_box(push_button("Cancel", self.close), self.add_button)
        title = row(Label("Add to an album", scale=1.25, strong=True), STRETCH, self.chip)
        parts = title, self.field, self.table, buttons
        self.setLayout(column(*parts, spacing=12, margins=(20, 18, 20, 16)))
        self.add_button.setDefault(True)
        self.resize(460, 420)
        self.field.installEventFilter(self)
        self.field.textChanged.connect(self._list)
        self.table.doubleClicked.connect(self._add)
        self.chip.chosen.connect(self._propose)
        self._propose()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        pressed = event.type() == QEvent.Type.KeyPress
        if moves := pressed and isinstance(event, QKeyEvent) and event.key() in MOVES:
            QApplication.sendEvent(self.table, event)
        return moves

    def _propose(self) -> None:
        if self.field.text() == self._proposed:
            self.field.setText(self.chip.value.name)
            self._proposed = self.field.text()
        self.field.selectAll()
        self.field.setFocus()
        self._list()

    def _list(self) -> None:
        name = tidied(self.field.text())
        same = [album for album in self._albums if album.name.casefold() == name.casefold()]
        # A name that was only proposed hides no album.
        words = [] if self.field.text() == self._proposed else folded(name).split()
        others = (album for album in self._albums if album not in same)
        alike = [album for album in others if all(word in folded(album.name) for word in words)]
        new = [name] if name and not same else []
        self.table.show_rows([*same, *alike, *new] if words else [*same, *new, *alike])
        self.table.selectRow(0)
        self.add_button.setEnabled(bool(self.table.rows))

    def _add(self) -> None:
        if self.table.current:
            self.picked.emit(self.chip.value.photos, self.table.current)
            self.accept()


def _cells(album: Album | str) -> tuple[str, str]:
    if isinstance(album, str):
        return album, "New album"
    return album.name, wording.count(len(album.files), "photo")
