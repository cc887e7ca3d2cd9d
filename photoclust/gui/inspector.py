"""The facts about the current photo."""

import os
import re

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from photoclust.files.facts import Facts
from photoclust.gui import wording
from photoclust.gui.desktop import show_in_folder
from photoclust.gui.grid.tiles import Tiles, fitted
from photoclust.gui.jobs import Latest
from photoclust.gui.widgets.boxes import STRETCH, column, frame
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.widgets.drawing import SMOOTH
from photoclust.gui.widgets.labels import Label
from photoclust.gui.widgets.notices import Notice, NoticeStack
from photoclust.gui.workspace import Workspace
from photoclust.model import Member, Photo

WIDTH = 272
MOST_ROWS = 10
TROUBLES = {
    "Offline": "Its drive is not connected. A stored preview is shown instead.",
    "Damaged": "The file ends early, so part of the picture may be missing.",
}
_LONG_WORD = re.compile(r"(\S{1,23}[/\\_-]|\S{24})(?=\S)")


def describe(photo: Photo, member: Member | None, facts: Facts | None) -> dict[str, str]:
    trouble = wording.trouble(photo)
    megapixels = photo.width * photo.height / 1e6
    rows = {
        trouble: TROUBLES.get(trouble),
        (member.label if member else ""): member.reason if member and member.label else None,
        "Taken" if photo.taken else "Modified": wording.day_and_time(wording.moment(photo)),
        "Camera": photo.camera,
        "Dimensions": f"{wording.dimensions(photo)}{wording.DOT}{megapixels:.1f} MP",
        "File": f"{photo.format}{wording.DOT}{wording.file_size(photo.size)}",
        "Folder": os.path.dirname(photo.path),
    }
    if facts:
        if facts.latitude is not None and facts.longitude is not None:
            rows["Location"] = f"{facts.latitude:.5f}, {facts.longitude:.5f}"
        rows["Software"] = facts.software
        rows["Also holds"] = ", ".join(sorted(facts.extras))
    return {name: wording.printable(value) for name, value in rows.items() if value}


class Inspector(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._reading = Latest(workspace.jobs)
        self._known: tuple[Photo, Facts] | None = None
        self.rows: dict[str, str] = {}
        self.setObjectName("inspector")
        self.setAccessibleName("Photo info")
        self.setFixedWidth(WIDTH)
        self._picture = _Picture(workspace)
        self.name = Label(scale=1.1, strong=True, wrap=True)
        self._labels = [(Label(scale=0.85, muted=True), Label(wrap=True)) for _ in range(MOST_ROWS)]
        self._frames = [frame(column(*pair, spacing=2)) for pair in self._labels]
        parts = self._picture, self.name, *self._frames, STRETCH
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        scroller.setAccessibleName("Facts about the photo")
        scroller.setWidget(frame(column(*parts, spacing=12, margins=(18, 18, 18, 8)), "facts"))
        button = column(push_button("Show in Folder", self._reveal), margins=(18, 8, 18, 14))
        self._body = NoticeStack(frame(column(scroller, button)))
        self.setLayout(column(self._body))
        workspace.selection.changed.connect(self._update)

    def showEvent(self, event: QShowEvent) -> None:
        self._update()

    def _reveal(self) -> None:
        if photo := self._workspace.selection.photo:
            show_in_folder(self._workspace.jobs, photo.path)

    def _update(self) -> None:
        if not self.isVisible():
            return
        photo, member = self._workspace.selection.photo, self._workspace.selection.member
        if photo is None:
            text = "Select a photo in your library to see its date, camera, size and folder."
            self._body.show_notice(Notice("info", "No photo selected", text))
            return
        facts = self._known[1] if self._known and self._known[0] == photo else None
        if facts is None:
            library = self._workspace.library
            # A photo that has just left the library has no further facts, which needs no dialog.
            self._reading.start(
                lambda task: (photo, library.facts(photo)), self._learn, lambda e: None
            )
        self.rows = describe(photo, member, facts)
        self.name.setText(_breakable(wording.printable(photo.name)))
        for (name, value), labels in zip(self.rows.items(), self._labels, strict=False):
            labels[0].setText(name)
            labels[1].setText(_breakable(value))
        for position, row_frame in enumerate(self._frames):
            row_frame.setVisible(position < len(self.rows))
        self._picture.update()
        self._body.show_notice(None)

    def _learn(self, known: tuple[Photo, Facts]) -> None:
        self._known = known
        self._update()


class _Picture(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._selection, self._tiles = workspace.selection, Tiles(workspace.thumbnails)
        self.setFixedHeight(160)
        workspace.thumbnails.arrived.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        if photo := self._selection.photo:
            area = fitted(photo.width, photo.height, QRectF(self.rect()))
            with QPainter(self) as painter:
                painter.setRenderHints(SMOOTH)
                self._tiles.paint_picture(painter, area, area, photo)


def _breakable(text: str) -> str:
    """Labels wrap only between words, and a path is one long word."""
    return _LONG_WORD.sub("\\1\u200b", text)
