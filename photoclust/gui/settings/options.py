"""A radio button and a switch, each with a title and a few lines that explain it."""

from PySide6.QtCore import QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QRadioButton

from photoclust.gui.look import theme
from photoclust.gui.widgets.boxes import column
from photoclust.gui.widgets.drawing import SMOOTH, fill_rounded, stroke_rounded
from photoclust.gui.widgets.labels import Label
from photoclust.library.setting_texts import Wording

PADDING, RADIUS = 14, 10
DOT, TRACK = 16, QSize(36, 20)


class ChoiceCard(QRadioButton):
    def __init__(self, wording: Wording) -> None:
        super().__init__()
        _fill(self, wording, DOT + 12, 0)

    def hitButton(self, point: QPoint) -> bool:
        return self.rect().contains(point)

    def paintEvent(self, event: QPaintEvent) -> None:
        chosen = self.isChecked()
        dot = QRectF(PADDING, (self.height() - DOT) / 2, DOT, DOT)
        with QPainter(self) as painter:
            _paint_card(painter, self, chosen)
            if chosen:
                fill_rounded(painter, dot, theme.ACCENT_FILL, DOT / 2)
                fill_rounded(painter, dot.adjusted(5, 5, -5, -5), theme.WHITE, DOT / 2)
            else:
                stroke_rounded(painter, dot.adjusted(1, 1, -1, -1), theme.MUTED, DOT / 2, 1.5)


class SwitchCard(QCheckBox):
    def __init__(self, wording: Wording) -> None:
        super().__init__()
        _fill(self, wording, 0, TRACK.width() + 16)

    def hitButton(self, point: QPoint) -> bool:
        return self.rect().contains(point)

    def paintEvent(self, event: QPaintEvent) -> None:
        width, height, on = TRACK.width(), TRACK.height(), self.isChecked()
        track = QRectF(self.width() - PADDING - width, (self.height() - height) / 2, width, height)
        knob = QRectF(track.right() - height if on else track.left(), track.top(), height, height)
        with QPainter(self) as painter:
            _paint_card(painter, self, False)
            fill_rounded(painter, track, theme.ACCENT_FILL if on else theme.FAINT, height / 2)
            fill_rounded(painter, knob.adjusted(2, 2, -2, -2), theme.WHITE, height / 2)


def _fill(button: QAbstractButton, wording: Wording, left: int, right: int) -> None:
    labels = Label(wording.title, strong=True), Label(wording.text, muted=True, wrap=True)
    for label in labels:
        label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    button.setLayout(column(*labels, spacing=2, margins=(PADDING + left, 10, PADDING + right, 10)))
    button.setSizePolicy(labels[1].sizePolicy())
    button.setAttribute(Qt.WidgetAttribute.WA_Hover)
    button.setAccessibleName(wording.title)
    button.setAccessibleDescription(wording.text)


def _paint_card(painter: QPainter, button: QAbstractButton, chosen: bool) -> None:
    painter.setRenderHints(SMOOTH)
    rect = QRectF(button.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
    resting = theme.HOVER if button.underMouse() else theme.PANEL
    fill_rounded(painter, rect, theme.ACCENT_WASH if chosen else resting, RADIUS)
    if button.hasFocus():
        stroke_rounded(painter, rect, theme.ACCENT, RADIUS, 1)
