"""Two photos to compare, zoomed and panned together."""

import math
from functools import partial

from PySide6.QtCore import QLineF, QPoint, QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPolygonF, QResizeEvent, QTransform
from PySide6.QtWidgets import QWidget

from photoclust.gui.jobs import Latest
from photoclust.gui.review.blend import Blend, Mode
from photoclust.gui.viewer.image_view import ImageView
from photoclust.gui.viewer.match_lines import draw_matches, match_lines
from photoclust.gui.viewer.pictures import Viewable
from photoclust.gui.widgets.boxes import row
from photoclust.gui.widgets.drawing import draw_outline
from photoclust.gui.workspace import Workspace
from photoclust.model import Alignment, Pair, Photo

UNALIGNED = "Too few details match to align these photos"
HINTS = {Mode.DIFFERENCE: "Dark where the photos agree, bright where they differ"}


class PairView(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.mode = workspace, Mode.PAIR
        self.photos: tuple[Photo, Photo] | None = None
        self.alignment: Alignment | None = None
        self.aligning = Latest(workspace.jobs)
        self.views = ImageView(workspace, "First photo"), ImageView(workspace, "Second photo")
        self.blend = Blend(*self.views, workspace.jobs)
        self._looks: dict[ImageView, object] = {}
        self._following = False
        self.setLayout(row(*self.views, spacing=1))
        self._sheet = _Sheet(self)
        for view, other in self.views, self.views[::-1]:
            view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            view.moved.connect(partial(self._follow, view, other))
            view.overlays.append(partial(self._paint_outline, view, other))
            view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            view.customContextMenuRequested.connect(partial(self._show_menu, view))

    @property
    def pictured(self) -> bool:
        return all(view.picture and view.picture.levels for view in self.views)

    def holds(self, pair: Pair) -> bool:
        return self.photos == (pair.a, pair.b)

    def load(self, pair: Pair | None) -> None:
        photos = (pair.a, pair.b) if pair else None
        if photos == self.photos:
            return
        self.photos, self.alignment = photos, None
        self.blend.forget()
        self.aligning.cancel()
        for view, photo in zip(self.views, photos or (None, None), strict=True):
            view.show_subject(Viewable.of(photo) if photo else None)
        if photos:
            review = self._workspace.library.review
            self.aligning.start(lambda task: review.align(*photos), self._aligned)
        self.set_mode(self.mode)

    def set_mode(self, mode: Mode) -> None:
        self.mode = mode
        self.views[1].setVisible(not mode.blended)
        self._sheet.setVisible(mode == Mode.MATCHES)
        unaligned = mode != Mode.PAIR and not (self.alignment or self.aligning.busy)
        self.views[0].hint = UNALIGNED if unaligned else HINTS.get(mode, "")
        self.blend.set(mode, self.onto(self.views[1]))
        self.update()

    def onto(self, target: ImageView) -> QTransform:
        """From the other view's photo to this one's. If unaligned, middle goes onto middle."""
        if self.alignment:
            h = self.alignment.homography
            forward = QTransform(h[0], h[3], h[6], h[1], h[4], h[7], h[2], h[5], h[8])
        else:
            a, b = (view.bounds for view in self.views)
            scale = max(b.width() / a.width(), b.height() / a.height())
            shift = b.center() - a.center() * scale
            forward = QTransform(scale, 0, 0, scale, shift.x(), shift.y())
        return forward if target is self.views[1] else forward.inverted()[0]

    def lines(self) -> list[QLineF]:
        return match_lines(self.views, self.alignment.matches if self.alignment else ())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._sheet.setGeometry(self.rect())

    def _aligned(self, alignment: Alignment | None) -> None:
        self.alignment = alignment
        self.set_mode(self.mode)

    def _follow(self, leader: ImageView, follower: ImageView) -> None:
        # A view also says that it moved when it gets a better picture, or has only been resized.
        look = leader.fitted or (leader.centre, leader.scale)
        moved, self._looks[leader] = look != self._looks.get(leader), look
        self._sheet.update()
        if not moved or self._following or leader.isHidden():
            return
        self._following = True
        if leader.fitted:
            follower.fit()
        else:
            across = self.onto(follower)
            steps = QPointF(), QPointF(1, 0), QPointF(0, 1)
            centre, right, down = (across.map(leader.centre + step) for step in steps)
            stretch = math.sqrt(QLineF(centre, right).length() * QLineF(centre, down).length())
            follower.look_at(centre, leader.scale / max(stretch, 1e-3))
        self._following = False

    def _paint_outline(self, view: ImageView, other: ImageView, painter: QPainter) -> None:
        """Of the part that the other photo shows too."""
        if self.mode == Mode.MATCHES and self.alignment:
            frame = self.onto(view).map(QPolygonF(other.bounds))
            draw_outline(painter, view.to_view().map(frame.intersected(QPolygonF(view.bounds))))

    def _show_menu(self, view: ImageView, point: QPoint) -> None:
        if view.viewable:
            self._workspace.selection.set(view.viewable.photo)
            self._workspace.commands.show_photo_menu(view.mapToGlobal(point))


class _Sheet(QWidget):
    """Lies clear over both views, for the lines between them."""

    def __init__(self, pair_view: PairView) -> None:
        super().__init__(pair_view)
        self._pair_view = pair_view
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_matches(painter, self._pair_view.lines())
