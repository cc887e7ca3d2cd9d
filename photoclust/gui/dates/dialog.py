"""Setting or shifting the dates of some photos."""

from datetime import timedelta

from PySide6.QtCore import QRegularExpression, Qt, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton, QRadioButton, QWidget

from photoclust.errors import PhotoclustError
from photoclust.gui import wording
from photoclust.gui.dates.wording import date_text
from photoclust.gui.widgets.boxes import STRETCH, column, frame, row
from photoclust.gui.widgets.buttons import push_button, segmented
from photoclust.gui.widgets.dialogs import button_box
from photoclust.gui.widgets.labels import Label
from photoclust.library.dating.api import shifted, written_date
from photoclust.model import Photo

WIDTH = 500
INDENT = (26, 0, 0, 0)
UNITS = "days", "hours", "minutes"
HINT = "Such as 1962, 1962-07 or 1962-07-14 15:30"


class DateDialog(QDialog):
    chosen = Signal(object)  # a date to set, a timedelta to shift by, or None for the found dates

    def __init__(self, parent: QWidget, photos: list[Photo], example: Photo) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Change Date")
        self._example, several = example, len(photos) > 1
        self.setting = QRadioButton("&Set them all to one date" if several else "&Set the date")
        self.shifting = QRadioButton("S&hift each by the same time" if several else "S&hift it")
        self.clearing = QRadioButton("&Take back my correction")
        self.field = QLineEdit(wording.moment(example)[:19].replace("T", " "))
        self.field.setAccessibleName("New date")
        self.amounts = {unit: self._amount(unit) for unit in UNITS}
        self.earlier, self.later = QPushButton("Earlier"), QPushButton("Later")
        self.outcome = Label(wrap=True)
        self.save = push_button("Change", self.accept, primary=True)
        self._build(len(photos))
        self.clearing.setVisible(any(photo.date_source == "user" for photo in photos))
        (self.shifting if several else self.setting).setChecked(True)
        self.later.setChecked(True)
        for button in self.setting, self.shifting, self.clearing, self.later:
            button.toggled.connect(self._preview)
        self.field.textEdited.connect(lambda: self._edited(self.setting))
        for amount in self.amounts.values():
            amount.textEdited.connect(lambda: self._edited(self.shifting))
        self.accepted.connect(lambda: self.chosen.emit(self._choice()))
        first = self.amounts["hours"] if several else self.field
        first.setFocus()
        first.selectAll()
        self._preview()

    def _amount(self, unit: str) -> QLineEdit:
        field = QLineEdit(placeholderText="0", alignment=Qt.AlignmentFlag.AlignRight)
        field.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,5}"), field))
        field.setAccessibleName(unit.title())
        field.setFixedWidth(56)
        return field

    def _build(self, count: int) -> None:
        what = wording.count(count, "photo") if count > 1 else wording.printable(self._example.name)
        title = Label(f"Change the date of {what}", scale=1.15, strong=True)
        note = Label("The date is kept in your library. No file is changed.", muted=True)
        amounts = [part for unit in UNITS for part in (self.amounts[unit], Label(unit))]
        direction = segmented(self.earlier, self.later)
        for button in self.earlier, self.later:
            button.setAutoDefault(False)
        body = column(
            *(column(title, note, spacing=2), 8, self.setting),
            column(self.field, Label(HINT, scale=0.85, muted=True), spacing=4, margins=INDENT),
            *(6, self.shifting, row(*amounts, STRETCH, direction, spacing=6, margins=INDENT)),
            *(6, self.clearing, STRETCH),
            spacing=8,
            margins=(24, 20, 24, 16),
        )
        buttons = button_box(push_button("Cancel", self.reject), self.save)
        footer = row(self.outcome, buttons, spacing=16, margins=(24, 12, 24, 14))
        footer.setStretchFactor(self.outcome, 1)
        self.outcome.setMinimumHeight(2 * self.outcome.fontMetrics().lineSpacing())
        self.setLayout(column(frame(body, "bar"), footer))
        self.save.setDefault(True)
        self.setMinimumWidth(WIDTH)

    def _edited(self, way: QRadioButton) -> None:
        way.setChecked(True)
        self._preview()

    def _choice(self) -> str | timedelta | None:
        if self.shifting.isChecked():
            time = timedelta(**{unit: int(self.amounts[unit].text() or 0) for unit in UNITS})
            return time if self.later.isChecked() else -time
        return self.field.text() if self.setting.isChecked() else None

    def _preview(self) -> None:
        choice, now = self._choice(), wording.moment(self._example)
        try:
            if choice is None:
                outcome = "Back to the dates that were found."
            elif isinstance(choice, str):
                outcome = f"New date: {date_text(written_date(choice))}"
            else:
                outcome = f"{date_text(now)} becomes\n{date_text(shifted(now, choice))}"
        except PhotoclustError:
            self.outcome.setText("That is not a date.")
            self.save.setEnabled(False)
            return
        self.outcome.setText(outcome)
        self.save.setEnabled(choice != timedelta())
