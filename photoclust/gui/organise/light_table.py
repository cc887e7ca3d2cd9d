"""Several frames side by side, each with its name and its buttons for the flags."""

from collections.abc import Sequence
from functools import partial
from math import ceil

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Signal
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from photoclust.gui import wording
from photoclust.gui.grid.tiles import measures
from photoclust.gui.grid.view import FLAG_NAMES
from photoclust.gui.jobs import Latest
from photoclust.gui.look import theme
from photoclust.gui.organise.burst import Burst
from photoclust.gui.organise.frame_tiles import sharpness_of
from photoclust.gui.viewer.image_view import ImageView
from photoclust.gui.viewer.linking import LinkedViews
from photoclust.gui.viewer.pictures import Viewable
from photoclust.gui.widgets.boxes import STRETCH, column, row
from photoclust.gui.widgets.buttons import tool_button
from photoclust.gui.widgets.drawing import draw_pill, stroke_rounded
from photoclust.gui.widgets.labels import Label
from photoclust.gui.workspace import Workspace
from photoclust.library.organise.bursts import Frame
from photoclust.model import Flag

MOST_PANES = 9
GAP = 6
BUTTONS = {Flag.FAVOURITE: ("heart", "Favourite", "K"), Flag.REJECT: ("x-circle", "Reject", "X")}
PILLS = {
    Flag.FAVOURITE: (theme.GOOD, theme.GOOD_WASH),
    Flag.REJECT: (theme.WARNING, theme.WARNING_WASH),
}


class Pane(QFrame):
    toggled = Signal(object)  # Flag

    def __init__(self, workspace: Workspace, burst: Burst, parent: QWidget) -> None:
        super().__init__(parent)
        self._burst = burst
        self.frame: Frame | None = None
        self.selected = False
        self.view = ImageView(workspace, "Frame")
        self.view.setMinimumSize(0, 0)
        self.view.overlays.append(self._paint_marks)
        self.name, self.facts = Label(scale=0.95), Label(scale=0.85, muted=True)
        self.buttons = {
            flag: tool_button(glyph, f"{name} ({key})", partial(self.toggled.emit, flag))
            for flag, (glyph, name, key) in BUTTONS.items()
        }
        for button in self.buttons.values():
            button.setCheckable(True)
        parts = column(self.name, self.facts), STRETCH, *self.buttons.values()
        layout = column(self.view, row(*parts, spacing=2, margins=(4, 3, 0, 1)))
        layout.setStretchFactor(self.view, 1)
        self.setLayout(layout)

    def describe(self) -> None:
        if frame := self.frame:
            photo = frame.photo
            self.name.setText(wording.printable(photo.name) + " + RAW" * (len(frame.files) > 1))
            self.name.setToolTip(wording.tooltip(*(file.path for file in frame.files)))
            self.facts.setText(" · ".join(filter(None, [wording.trouble(photo), measures(photo)])))
            for flag, button in self.buttons.items():
                button.setChecked(self._burst.flag_of(frame) is flag)
            self.view.update()

    def _paint_marks(self, painter: QPainter) -> None:
        if not self.frame:
            return
        area, font = QRectF(self.view.rect()), theme.font(0.9, strong=True)
        if text := sharpness_of(self._burst, self.frame):
            ink = theme.MARKER if self.frame == self._burst.sharpest else theme.WHITE
            draw_pill(painter, QPointF(8, 8), area.width() - 16, text, font, ink, theme.SCRIM)
        if flag := self._burst.flag_of(self.frame):
            mark, (ink, fill) = FLAG_NAMES[flag], PILLS[flag]
            painter.setFont(font)
            width = painter.fontMetrics().horizontalAdvance(mark) + 16
            draw_pill(painter, QPointF(area.right() - width - 8, 8), width, mark, font, ink, fill)
        if self.selected:
            stroke_rounded(painter, area.adjusted(1.5, 1.5, -1.5, -1.5), theme.ACCENT, 2, 3)


class LightTable(QWidget):
    def __init__(self, workspace: Workspace, burst: Burst) -> None:
        super().__init__()
        self.panes = [Pane(workspace, burst, self) for _ in range(MOST_PANES)]
        self._burst, self._library = burst, workspace.library
        self._aligning = Latest(workspace.jobs)
        self._link = LinkedViews((pane.view for pane in self.panes), self)
        self.show_frames(())

    @property
    def in_use(self) -> list[Pane]:
        return [pane for pane in self.panes if pane.frame]

    @property
    def loading(self) -> bool:
        return self._aligning.busy or any(pane.view.loading for pane in self.panes)

    def show_frames(self, frames: Sequence[Frame]) -> None:
        if list(frames) != [pane.frame for pane in self.in_use]:
            self._align(frames)
        for at, pane in enumerate(self.panes):
            frame = frames[at] if at < len(frames) else None
            if frame != pane.frame:
                pane.frame = frame
                self._link.show_subject(pane.view, None)  # frees what it has decoded
                self._link.show_subject(pane.view, Viewable.of(frame.photo) if frame else None)
            pane.setVisible(frame is not None)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _align(self, frames: Sequence[Frame]) -> None:
        """Make up for the camera's movement, so that zooming in shows one detail in each."""
        drift, origin = self._library.organise.drift, self._burst.frames[:1]

        def apply(drifts: list[tuple[float, float]]) -> None:
            for pane, own in zip(self.in_use, drifts, strict=True):
                self._link.set_drift(pane.view, own)

        self._aligning.start(lambda task: [drift(origin[0], frame) for frame in frames], apply)

    def _arrange(self) -> None:
        """In as many columns as show the first frame largest."""
        panes = self.in_use
        if not panes or not panes[0].frame:
            return
        photo, caption = panes[0].frame.photo, panes[0].minimumSizeHint().height()

        def cell(columns: int) -> QSize:
            rows = ceil(len(panes) / columns)
            return QSize((self.width() - GAP) // columns, (self.height() - GAP) // rows)

        def scale(columns: int) -> float:
            size = cell(columns)
            return min(size.width() / photo.width, (size.height() - caption) / photo.height)

        columns = max(range(1, len(panes) + 1), key=scale)
        width, height = cell(columns).width(), cell(columns).height()
        for at, pane in enumerate(panes):
            down, across = divmod(at, columns)
            pane.setGeometry(
                QRect(across * width, down * height, width, height).adjusted(GAP, GAP, 0, 0)
            )
