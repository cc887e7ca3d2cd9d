"""Labels that never read their text as markup."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QToolTip, QWidget

from photoclust.gui.look import theme
from photoclust.gui.look.icons import app_icon, icon
from photoclust.gui.wording import tooltip


class Label(QLabel):
    """Wraps, or else shortens with an ellipsis, so that its text never widens the window."""

    def __init__(
        self,
        text: str = "",
        *,
        scale: float = 1.0,
        strong: bool = False,
        muted: bool = False,
        wrap: bool = False,
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setFont(theme.font(scale, strong=strong))
        self.setProperty("muted", muted)
        self.setWordWrap(wrap)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    @property
    def shortened(self) -> bool:
        return not self.wordWrap() and self.sizeHint().width() > self.width()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent) and self.shortened:
            QToolTip.showText(event.globalPos(), tooltip(self.text()), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.shortened:
            super().paintEvent(event)
            return
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class Glyph(QWidget):
    """An icon by itself: a named one, or the application's."""

    def __init__(self, size: int, name: str = "", colour: QColor = theme.MUTED) -> None:
        super().__init__()
        self._colour = colour
        self.setFixedSize(size, size)
        self.show_icon(name)

    def show_icon(self, name: str) -> None:
        self._icon = icon(name, self._colour) if name else app_icon()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())
