"""The facts about the current photo."""

import os

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from photoclust.files.facts import Extra, Facts
from photoclust.gui import wording
from photoclust.gui.dates.wording import SOURCES, date_text
from photoclust.gui.desktop import show_in_folder
from photoclust.gui.grid.tiles import Tiles, fitted
from photoclust.gui.jobs import Latest
from photoclust.gui.widgets.boxes import STRETCH, column, frame
from photoclust.gui.widgets.buttons import push_button
from photoclust.gui.widgets.drawing import SMOOTH
from photoclust.gui.widgets.labels import Label
from photoclust.gui.widgets.notices import Notice, NoticeStack
from photoclust.gui.workspace import Workspace
from photoclust.model import Details, Member, Photo

WIDTH = 272
MOST_ROWS = 16
LONGEST_TEXT = 600
TROUBLES = {
    "Offline": "Its drive is not connected. A stored preview is shown instead.",
    "Damaged": "The file ends early, so part of the picture may be missing.",
}
_SHOWN = {Extra.GPS, Extra.CAPTION, Extra.KEYWORDS, Extra.PEOPLE, Extra.PLACE}  # in rows above


def describe(
    photo: Photo, member: Member | None, facts: Facts | None, details: Details | None
) -> dict[str, str]:
    trouble = wording.trouble(photo)
    megapixels = photo.width * photo.height / 1e6
    rows = {
        trouble: TROUBLES.get(trouble),
        (member.label if member else ""): member.reason if member and member.label else None,
        "Taken": date_text(details.date if details else wording.moment(photo)),
        "Location": _position(details),
        "Caption": details.caption if details else None,
        "Keywords": ", ".join(details.keywords) if details else None,
        "Camera": photo.camera,
        "Length": photo.length,
        "Live Photo": photo.clip and os.path.basename(photo.clip),
        "Dimensions": f"{wording.dimensions(photo)}{wording.DOT}{megapixels:.1f} MP",
        "File": f"{photo.format}{wording.DOT}{wording.file_size(photo.size)}",
        "Folder": os.path.dirname(photo.path),
    }
    if facts:
        rows["Software"] = facts.software
        rows["Also holds"] = ", ".join(sorted(facts.extras - _SHOWN))
    return {name: wording.printable(_cut(value)) for name, value in rows.items() if value}


def sources(photo: Photo, details: Details | None) -> dict[str, str]:
    """For the rows that have one."""
    codes = {"Taken": (details or photo).date_source}
    if details:
        codes["Location"], codes["Caption"] = (
            details.position_source or "",
            details.caption_source or "",
        )
    return {name: SOURCES.get(code, "") for name, code in codes.items()}


def _position(details: Details | None) -> str | None:
    if details is None or details.latitude is None:
        return None
    return f"{details.latitude:.5f}, {details.longitude:.5f}"


def _cut(text: str) -> str:
    return " ".join(text[:LONGEST_TEXT].splitlines()) + "…" * (len(text) > LONGEST_TEXT)


class Inspector(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._reading = Latest(workspace.jobs)
        self._known: tuple[Photo, Facts, Details | None] | None = None
        self.rows: dict[str, str] = {}
        self.sources: dict[str, str] = {}
        self.setObjectName("inspector")
        self.setAccessibleName("Photo info")
        self.setFixedWidth(WIDTH)
        self._picture = _Picture(workspace)
        self.name = Label(scale=1.1, strong=True, wrap=True)
        self._labels = [
            (Label(scale=0.85, muted=True), Label(wrap=True), Label(scale=0.85, muted=True))
            for _ in range(MOST_ROWS)
        ]
        self._frames = [frame(column(*labels, spacing=2)) for labels in self._labels]
        parts = self._picture, self.name, *self._frames, STRETCH
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        scroller.setAccessibleName("Facts about the photo")
        scroller.setWidget(frame(column(*parts, spacing=12, margins=(18, 18, 18, 8)), "facts"))
        self._buttons = column(
            push_button("Show in Folder", self._reveal), spacing=6, margins=(18, 8, 18, 14)
        )
        self._body = NoticeStack(frame(column(scroller, self._buttons)))
        self.setLayout(column(self._body))
        workspace.selection.changed.connect(self._update)
        workspace.catalog.photos.changed.connect(self._read_again)
        workspace.catalog.albums.changed.connect(self._update)

    def add_button(self, text: str, action: QAction) -> None:
        self._buttons.insertWidget(0, push_button(text, action.trigger))

    def _read_again(self) -> None:
        self._known = None
        self._update()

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
        facts, details = (
            self._known[1:] if self._known and self._known[0] == photo else (None, None)
        )
        if facts is None:
            library = self._workspace.library
            # A photo that has just left the library has no further facts, which needs no dialog.
            self._reading.start(
                lambda task: (
                    photo,
                    library.facts(photo),
                    library.dates.details([photo]).get(photo.id),
                ),
                self._learn,
                lambda e: None,
            )
        self.rows, self.sources = describe(photo, member, facts, details), sources(photo, details)
        albums = self._workspace.catalog.albums.value
        if names := [album.name for album in albums if photo.id in album.files]:
            self.rows["Albums"] = wording.printable(_cut(", ".join(names)))
        self.name.setText(wording.breakable(wording.printable(photo.name)))
        for (name, value), labels in zip(self.rows.items(), self._labels, strict=False):
            labels[0].setText(name)
            labels[1].setText(wording.breakable(value))
            labels[2].setText(self.sources.get(name, ""))
            labels[2].setVisible(bool(labels[2].text()))
        for position, row_frame in enumerate(self._frames):
            row_frame.setVisible(position < len(self.rows))
        self._picture.update()
        self._body.show_notice(None)

    def _learn(self, known: tuple[Photo, Facts, Details | None]) -> None:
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
