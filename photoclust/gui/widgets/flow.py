"""A row that goes on in a further line, rather than squeeze its widgets' texts."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QSizePolicy, QWidget

GAP = 8


class Flow(QWidget):
    """The first widget takes the room that is left over, and the last one keeps to the right."""

    def __init__(self, first_width: int, *widgets: QWidget) -> None:
        """The first widget gets at least `first_width`, if its size hint asks for as much."""
        super().__init__()
        self._first_width, self._widgets, self._height = first_width, widgets, 0
        for widget in widgets:
            widget.setParent(self)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(0, self._height)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self._lay_out()
        return super().event(event)

    def _lay_out(self) -> None:
        top = 0
        for line in self._lines():
            height = max(widget.sizeHint().height() for widget in line)
            left, spare = 0, self.width() + GAP - sum(width + GAP for width in line.values())
            for widget, width in line.items():
                if widget is self._widgets[0]:
                    grown = min(spare, widget.maximumWidth() - width)
                    width, spare = width + grown, spare - grown
                elif widget is self._widgets[-1] and (len(line) > 1 or not top):
                    left += spare
                own = widget.sizeHint().height()
                widget.setGeometry(left, top + (height - own) // 2, width, own)
                left += width + GAP
            top += height + GAP
        if top - GAP != self._height:
            self._height = top - GAP
            self.updateGeometry()

    def _lines(self) -> list[dict[QWidget, int]]:
        """With each widget's width."""
        lines: list[dict[QWidget, int]] = []
        room = 0
        for widget in (each for each in self._widgets if each.isVisibleTo(self)):
            limit = self._first_width if widget is self._widgets[0] else widget.maximumWidth()
            width = min(widget.sizeHint().width(), limit, self.width())
            if width > room or not lines:
                lines.append({})
                room = self.width()
            lines[-1][widget] = width
            room -= width + GAP
        return lines
