"""A hit beside the photo that was searched for, with their matching details joined."""

from PySide6.QtCore import QEvent, QLineF, QObject, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from photoclust.gui.search.hit_tiles import outline_of
from photoclust.gui.viewer.image_view import ImageView
from photoclust.gui.viewer.match_lines import draw_matches, match_lines
from photoclust.gui.viewer.page import Viewer
from photoclust.gui.viewer.pictures import Viewable
from photoclust.gui.widgets.boxes import STRETCH, column, frame, row
from photoclust.gui.widgets.buttons import tool_button
from photoclust.gui.widgets.drawing import draw_outline
from photoclust.gui.widgets.labels import Label
from photoclust.gui.wording import printable
from photoclust.model import Hit


class Comparison(QWidget):
    """Adds a second view to the viewer, and is itself a clear sheet over both, for the lines."""

    close_requested = Signal()

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer.stage)
        self._stage, self._query = viewer.stage, viewer.view
        self.hit: Hit | None = None
        self.view = ImageView(viewer.workspace, "Found photo")
        self.view.overlays.append(self._paint_outline)
        self.view.hint = "Drag a box here to search from this photo"
        self._name = Label(strong=True)
        close = tool_button("x", "Close this photo", self.close_requested.emit)
        label = frame(row(self._name, close, spacing=4, margins=(10, 1, 1, 1)), "card")
        self.view.setLayout(column(row(STRETCH, label), STRETCH, margins=(10, 10, 10, 10)))
        self._box().addWidget(self.view, 1)
        self._box().setStretchFactor(self._query, 1)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        viewer.watch(self.view)
        self._stage.installEventFilter(self)
        for view in self._query, self.view:
            view.moved.connect(self.update)
        self.show_hit(None)

    def show_hit(self, hit: Hit | None) -> None:
        if not (hit and self.hit and hit.photo == self.hit.photo):
            self.view.show_subject(Viewable.of(hit.photo) if hit else None)
        if not hit and self.view.hasFocus():
            self._query.setFocus()
        if hit and not self.hit:
            self._query.fit()  # or the box might lie outside the half that is left to it
        self.hit = hit
        self._name.setText(printable(hit.photo.name) if hit else "")
        self._arrange()
        self.view.setVisible(bool(hit))
        self.setVisible(bool(hit))
        self.raise_()
        self.update()

    def lines(self) -> list[QLineF]:
        """Between matching details that are in view on both sides."""
        return match_lines((self._query, self.view), self.hit.matches if self.hit else ())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_matches(painter, self.lines())

    def _box(self) -> QBoxLayout:
        layout = self._stage.layout()
        assert isinstance(layout, QBoxLayout)
        return layout

    def _arrange(self) -> None:
        """Side by side, unless one above the other shows the photos much larger."""
        self.setGeometry(self._stage.rect())
        width, height = self.width(), self.height()

        def area(across: float, down: float) -> float:
            shapes = [view.bounds.size() for view in (self._query, self.view)]
            fits = [
                shape.scaled(across, down, Qt.AspectRatioMode.KeepAspectRatio) for shape in shapes
            ]
            return sum(fit.width() * fit.height() for fit in fits)

        stacked = area(width, height / 2) > 1.4 * area(width / 2, height)
        direction = QBoxLayout.Direction
        self._box().setDirection(direction.TopToBottom if stacked else direction.LeftToRight)

    def _paint_outline(self, painter: QPainter) -> None:
        if self.hit and self.hit.quad:
            to_view = self.view.to_view()
            painter.setClipRect(to_view.mapRect(self.view.bounds))
            draw_outline(painter, to_view.map(outline_of(self.hit.quad)))
            painter.setClipping(False)
