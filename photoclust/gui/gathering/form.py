"""What the user chooses for a gather or an import. It is remembered for the next time."""

import os
from collections.abc import Iterator

from PySide6.QtCore import QSettings, QStandardPaths, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFileDialog, QFrame, QGridLayout, QLineEdit, QRadioButton

from photoclust.gui import wording
from photoclust.gui.widgets.boxes import STRETCH, row
from photoclust.gui.widgets.buttons import Chip, Choice, push_button
from photoclust.gui.widgets.labels import Label
from photoclust.library.gathering import patterns
from photoclust.library.gathering.plans import Request

LAYOUTS = {
    "By year and month": patterns.DEFAULT,
    "By year and day": "{year}/{year}-{month}-{day}",
    "By year": "{year}",
    "By year and old folder": "{year}/{folder}",
    "By year and camera": "{year}/{camera}",
    "Photos and videos apart": "{kind}/{year}/{year}-{month}",
}


class FolderField(QFrame):
    changed = Signal()

    def __init__(self, title: str, unchosen: str) -> None:
        super().__init__()
        self.folder, self._title = "", title
        self._label = Label(unchosen, muted=True)
        self.button = push_button("Choose…", self.ask)
        self.button.setAccessibleName(title)
        layout = row(self._label, self.button)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def ask(self) -> None:
        pictures = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.PicturesLocation)
        if folder := QFileDialog.getExistingDirectory(self, self._title, self.folder or pictures):
            self.set_folder(os.path.normpath(folder))

    def set_folder(self, folder: str) -> None:
        if folder:
            self.folder = folder
            self._label.setText(wording.printable(folder))
            self._label.setToolTip(wording.tooltip(folder))
            self._label.setProperty("muted", False)
            self._label.style().polish(self._label)
            self.changed.emit()


class Form(QFrame):
    changed = Signal()

    def __init__(self, settings: QSettings, *, importing: bool) -> None:
        super().__init__()
        self._settings, self._importing = settings, importing
        self.source = FolderField("Import From", "A card or a folder")
        self.destination = FolderField("Gather Into", "The folder that will hold your photos")
        self.destination.set_folder(str(settings.value("gather/folder", "")))
        self.pattern = QLineEdit(str(settings.value("gather/pattern", patterns.DEFAULT)))
        self.pattern.setAccessibleName("Pattern of folders")
        self.pattern.setToolTip(", ".join(f"{{{field}}}" for field in patterns.FIELDS))
        self._layouts = Chip("Folders", self._layout_choices, highlight=False)
        self._name_layout()
        self.copying, self.moving = QRadioButton("Copy"), QRadioButton("Move")
        self.copying.setChecked(True)  # every time, since it is the one that changes nothing
        self.probable = QCheckBox("Probable copies")
        self.probable.setChecked(True)
        self.probable.setToolTip("They look like copies of other files, but that is not proved")
        self.richer = QCheckBox("Lesser files that hold something more")
        self.richer.setToolTip("Such as a small copy with a caption that the best file lacks")
        self._build()
        self._layouts.chosen.connect(lambda: self.pattern.setText(self._layouts.value))
        self.pattern.textChanged.connect(self._name_layout)
        for signal in (
            *(self.source.changed, self.destination.changed, self.pattern.textChanged),
            *(self.moving.toggled, self.probable.toggled, self.richer.toggled),
        ):
            signal.connect(lambda *_: self.changed.emit())

    def request(self) -> Request | None:
        """None until the folders are chosen."""
        if not self.destination.folder or (self._importing and not self.source.folder):
            return None
        return Request(
            self.destination.folder,
            (self.source.folder,) if self._importing else (),
            self.moving.isChecked(),
            self.pattern.text(),
            self.probable.isChecked(),
            self.richer.isChecked(),
        )

    def remember(self) -> None:
        self._settings.setValue("gather/folder", self.destination.folder)
        self._settings.setValue("gather/pattern", self.pattern.text())

    def _layout_choices(self) -> Iterator[Choice]:
        yield from LAYOUTS.items()

    def _name_layout(self) -> None:
        text = self.pattern.text()
        name = next((name for name, own in LAYOUTS.items() if own == text), "Your own")
        self._layouts.blockSignals(True)
        self._layouts.choose(name, text)
        self._layouts.blockSignals(False)

    def _build(self) -> None:
        also = Label("Also bring", strong=True)
        how = self.copying, self.moving, STRETCH, also, self.probable, self.richer
        lines = {
            "From": row(self.source),
            "Into": row(self.destination),
            "Folders": row(self._layouts, self.pattern),
            "How": row(*how, spacing=16, margins=(0, 6, 0, 6)),
        }
        if not self._importing:
            del lines["From"]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(18)
        grid.setColumnStretch(1, 1)
        for number, (title, line) in enumerate(lines.items()):
            label = Label(title, strong=True)
            label.setFixedWidth(label.sizeHint().width())
            grid.addWidget(label, number, 0, Qt.AlignmentFlag.AlignLeft)
            grid.addLayout(line, number, 1)
