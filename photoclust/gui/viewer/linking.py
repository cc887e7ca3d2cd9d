"""Views that zoom and pan as one, whatever their photos' sizes."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject, QPointF

from photoclust.gui.viewer.image_view import ImageView
from photoclust.gui.viewer.pictures import Viewable


class LinkedViews(QObject):
    def __init__(self, views: Iterable[ImageView], parent: QObject) -> None:
        super().__init__(parent)
        self._views = list(views)
        # The centre as parts of the width and height, and the longer side on screen. None: fitted.
        self._look: tuple[float, float, float] | None = None
        self._known: dict[ImageView, tuple[QPointF, float]] = {}
        self._drifts: dict[ImageView, tuple[float, float]] = {}
        self._steering = False
        for view in self._views:
            view.moved.connect(partial(self._lead, view))

    def show_subject(self, view: ImageView, viewable: Viewable | None) -> None:
        """Change one view's photo, and show the same part of it as of the others."""
        self._steering = True
        view.show_subject(viewable)
        self.set_drift(view, (0, 0))

    def set_drift(self, view: ImageView, drift: tuple[float, float]) -> None:
        """Say how far the subject is off in one view, in parts of its width and height."""
        self._drifts[view] = drift
        self._follow(view)

    def _lead(self, view: ImageView) -> None:
        # A view also reports a move when finer pixels arrive.
        if self._steering or not view.picture or self._known.get(view) == (view.centre, view.scale):
            return
        self._known[view] = view.centre, view.scale
        (width, height), (right, low) = view.picture.size, self._drifts.get(view, (0, 0))
        across, down = view.centre.x() / width - right, view.centre.y() / height - low
        self._look = None if view.fitted else (across, down, view.scale * max(width, height))
        for other in self._views:
            if other is not view:
                self._follow(other)

    def _follow(self, view: ImageView) -> None:
        self._steering = True
        if self._look and view.picture:
            (across, down, side), (width, height) = self._look, view.picture.size
            right, low = self._drifts.get(view, (0, 0))
            centre = QPointF((across + right) * width, (down + low) * height)
            view.look_at(centre, side / max(width, height))
        else:
            view.fit()
        self._known[view] = view.centre, view.scale
        self._steering = False
