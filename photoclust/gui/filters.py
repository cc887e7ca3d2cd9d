"""Narrowing photos down by folder, date and any further tests."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import (
    QDateEdit,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from photoclust.gui import wording
from photoclust.gui.catalog import Catalog
from photoclust.gui.look import theme
from photoclust.gui.look.icons import icon
from photoclust.gui.widgets.buttons import Chip, Choice
from photoclust.model import Photo


@dataclass(frozen=True)
class Filter:
    folder: str = ""  # ends with a separator
    days: tuple[str, str] | None = None  # first and last, in ISO 8601
    group_size: int = 0  # at least
    tests: tuple[Callable[[Photo], bool], ...] = ()  # called on a worker

    def also(self, test: Callable[[Photo], bool] | None) -> "Filter":
        return replace(self, tests=(*self.tests, test)) if test else self

    def accepts(self, photo: Photo) -> bool:
        if not photo.path.startswith(self.folder):
            return False
        if self.days and not self.days[0] <= wording.moment(photo)[:10] <= self.days[1]:
            return False
        return not self.tests or all(test(photo) for test in self.tests)


def folder_chip(catalog: Catalog, parent: QWidget) -> Chip:
    def ask() -> Choice | None:
        start = next((folder.path for folder in catalog.folders.value), "")
        path = QFileDialog.getExistingDirectory(parent, "Show Only This Folder", start)
        return _folder_choice(os.path.normpath(path)) if path else None

    def choices() -> Iterator[Choice]:
        yield "All folders", ""
        yield from (_folder_choice(folder.path) for folder in catalog.folders.value)
        yield "Choose a subfolder…", ask

    return Chip("Filter by folder", choices)


def date_chip(catalog: Catalog, parent: QWidget) -> Chip:
    def choices() -> Iterator[Choice]:
        yield "Any date", None
        for year in catalog.photos.value.years:
            yield year, (f"{year}-01-01", f"{year}-12-31")
        yield "Choose dates…", lambda: _ask_for_days(parent, chip.value)

    chip = Chip("Filter by date", choices)
    return chip


def _folder_choice(path: str) -> Choice:
    return wording.folder_name(path), os.path.join(path, "")


def _ask_for_days(parent: QWidget, days: tuple[str, str] | None) -> Choice | None:
    iso, today = Qt.DateFormat.ISODate, QDate.currentDate()
    dates = [QDate.fromString(day, iso) for day in days] if days else [today.addYears(-1), today]
    dialog = QDialog(parent)
    dialog.setWindowTitle("Choose Dates")
    form = QFormLayout(dialog)
    form.setContentsMargins(20, 20, 20, 16)
    form.setSpacing(12)
    fields = [QDateEdit(date) for date in dates]
    for label, field in zip(["&From", "&To"], fields, strict=True):
        field.setCalendarPopup(True)
        field.setDisplayFormat("d MMM yyyy")
        form.addRow(label, field)
    kinds = QDialogButtonBox.StandardButton
    buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    form.addRow(buttons)
    accepted = dialog.exec()
    first, last = sorted(field.date().toString(iso) for field in fields)
    dialog.deleteLater()
    return (f"{wording.day(first)} – {wording.day(last)}", (first, last)) if accepted else None


def filter_field(name: str) -> QLineEdit:
    field = QLineEdit(placeholderText=name, clearButtonEnabled=True)
    field.setAccessibleName(name)
    field.setMaximumWidth(220)
    field.addAction(icon("magnifying-glass", theme.MUTED), QLineEdit.ActionPosition.LeadingPosition)
    return field
