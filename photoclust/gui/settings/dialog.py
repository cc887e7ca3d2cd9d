"""Choosing how the library matches photos."""

from dataclasses import asdict
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QButtonGroup, QDialog, QFrame, QScrollArea, QWidget

from photoclust.gui.settings.options import ChoiceCard, SwitchCard
from photoclust.gui.widgets.boxes import STRETCH, column, frame, row
from photoclust.gui.widgets.buttons import Chip, dress, push_button, tool_button
from photoclust.gui.widgets.dialogs import button_box
from photoclust.gui.widgets.labels import Label
from photoclust.gui.wording import file_size
from photoclust.library import setting_texts
from photoclust.library.presets import PRESET_VALUES
from photoclust.model import Settings

WIDTH, HEIGHT = 640, 470
MANY = 100  # with fewer photos, the empty library is much of the size
RESCAN = "Your photos will be matched again. Your decisions and names are kept."


class SettingsDialog(QDialog):
    saved = Signal(dict)  # the settings that changed, if any did

    def __init__(self, parent: QWidget, current: Settings) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Settings")
        self._before, self.values = asdict(current), asdict(current)
        self.presets = {key: ChoiceCard(text) for key, text in setting_texts.PRESETS.items()}
        self._preset_group = QButtonGroup(self)
        for key, card in self.presets.items():
            self._preset_group.addButton(card)
            card.toggled.connect(partial(self._choose_preset, key))
        self.learning = SwitchCard(setting_texts.LEARNING)
        self.learning.clicked.connect(self._switch_learning)
        self.disclosure = tool_button("caret-right", "Advanced", self._unfold, labelled=True)
        self.rows = {key: _SettingRow(key) for key in setting_texts.SETTINGS}
        for setting_row in self.rows.values():
            setting_row.picked.connect(self._change)
        self.defaults = push_button("Restore Defaults", partial(self._change, asdict(Settings())))
        self.defaults.setAutoDefault(False)
        self._custom = Label("Your own mix, under Advanced", muted=True)
        self.note = Label(muted=True, wrap=True)
        self.room = Label("Measuring…", muted=True, wrap=True)
        self._build()
        self._change({})
        if chosen := self._preset_group.checkedButton():
            chosen.setFocus()
        else:
            self.disclosure.setFocus()
        self.accepted.connect(self._report)

    @property
    def changes(self) -> dict[str, str]:
        return {key: value for key, value in self.values.items() if value != self._before[key]}

    def show_size(self, size: int, items: int) -> None:
        each = f", about {file_size(size // items)} a photo" if items >= MANY else ""
        self.room.setText(
            f"This library's previews and index take {file_size(size)}{each}. "
            "The photos themselves stay in your folders."
        )

    def _report(self) -> None:
        if self.changes:
            self.saved.emit(self.changes)

    def _build(self) -> None:
        singles = column(
            *self.rows.values(), self.learning, row(STRETCH, self.defaults), spacing=14
        )
        singles.setContentsMargins(14, 4, 0, 0)
        self._advanced = frame(singles)
        self._advanced.hide()
        question = Label("What is in this library?", scale=1.15, strong=True)
        cards = column(*self.presets.values(), spacing=8)
        parts = row(question, STRETCH, self._custom), 2, cards
        storage = 10, Label("Storage", scale=1.15, strong=True), self.room
        rest = 4, row(self.disclosure, STRETCH), self._advanced, *storage, STRETCH
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFrameShape(QFrame.Shape.NoFrame)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setWidget(frame(column(*parts, *rest, spacing=8, margins=(24, 20, 24, 16))))
        self.save = push_button("Save", self.accept, primary=True)
        buttons = button_box(push_button("Cancel", self.reject), self.save)
        footer = row(self.note, buttons, spacing=16, margins=(24, 12, 24, 14))
        footer.setStretchFactor(self.note, 1)
        body = frame(column(self._scroller, margins=(0, 0, 0, 1)), "bar")
        self.setLayout(column(body, footer))
        self.save.setDefault(True)
        self.setMinimumSize(WIDTH - 80, HEIGHT - 190)
        self.resize(WIDTH, HEIGHT)

    def _change(self, changes: dict[str, str]) -> None:
        self.values |= changes
        self._preset_group.setExclusive(False)  # or the last one could not be cleared
        for key, card in self.presets.items():
            card.setChecked(self._fits(key))
        self._preset_group.setExclusive(True)
        self._custom.setVisible(not any(map(self._fits, self.presets)))
        self.learning.setChecked(self.values["synonyms"] != "off")
        for key, setting_row in self.rows.items():
            setting_row.show_value(self.values[key])
        self.note.setText(RESCAN if self.changes else "")

    def _choose_preset(self, key: str, chosen: bool) -> None:
        if chosen and not self._fits(key):
            self._change(PRESET_VALUES[key])

    def _fits(self, preset: str) -> bool:
        return PRESET_VALUES[preset].items() <= self.values.items()

    def _switch_learning(self, on: bool) -> None:
        before = self._before["synonyms"]
        method = setting_texts.LEARNT_SYNONYMS if before == "off" else before
        self._change({"synonyms": method if on else "off"})

    def _unfold(self) -> None:
        unfolded = self._advanced.isHidden()
        self._advanced.setVisible(unfolded)
        dress(self.disclosure, "caret-down" if unfolded else "caret-right", "Advanced")
        # The scroll bar learns of the new height only after this event.
        bar = self._scroller.verticalScrollBar()
        QTimer.singleShot(0, self, lambda: bar.setValue(self.disclosure.y() - 8))


class _SettingRow(QWidget):
    picked = Signal(dict)

    def __init__(self, key: str) -> None:
        super().__init__()
        self._key, self._setting = key, setting_texts.SETTINGS[key]
        choices = [(wording.title, value) for value, wording in self._setting.values.items()]
        self.chip = Chip(self._setting.title, lambda: choices, highlight=False)
        self.chip.setAutoDefault(False)
        self.chip.setFixedWidth(self.chip.maximumWidth() - 20)
        self.chip.chosen.connect(lambda: self.picked.emit({key: self.chip.value}))
        self.text = Label(scale=0.9, muted=True, wrap=True)
        words = column(Label(self._setting.title), self.text, spacing=2)
        line = row(words, self.chip, spacing=16)
        line.setStretchFactor(words, 1)
        self.setLayout(line)

    def show_value(self, value: str) -> None:
        wording = self._setting.values[value]
        if self.chip.value != value:
            self.chip.choose(wording.title, value)
        self.chip.setToolTip(f"photoclust config {self._key} {value}")
        self.text.setText(wording.text)
