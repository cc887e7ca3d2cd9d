"""The viewer: one photo filling the window, with the arrow keys leading through the rest."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QSplitter

from photoclust.gui import wording
from photoclust.gui.grid.contents import Contents, starts_of
from photoclust.gui.pages.base import Page
from photoclust.gui.viewer.image_view import ImageView
from photoclust.gui.viewer.pictures import Viewable
from photoclust.gui.viewer.zoom_bar import ZoomBar, zoom_handlers
from photoclust.gui.widgets.boxes import STRETCH, column, frame, row
from photoclust.gui.widgets.buttons import action_button, dress, tool_button
from photoclust.gui.widgets.labels import Label
from photoclust.gui.widgets.notices import announce
from photoclust.gui.workspace import Workspace
from photoclust.model import Photo


class Viewer(Page):
    title = "Viewer"
    has_photos = True
    closed = Signal()  # by the user, who wants the page beneath again
    left = Signal()  # for whatever reason
    stepped = Signal()  # to a photo of the grid that it was opened from

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.contents, self.index = Contents(), 0
        # Asked in turn when Esc is pressed, until one has had something to dismiss.
        self.dismissals: list[Callable[[], bool]] = []
        self.view = ImageView(workspace, "Photo")
        self.stage = frame(row(self.view, spacing=1))
        self.panes = QSplitter(childrenCollapsible=False, handleWidth=1)
        self.panes.addWidget(self.stage)
        self.panes.setStretchFactor(0, 1)
        self.heading, self.subheading = Label(strong=True), Label(scale=0.9, muted=True)
        self.tools = row(spacing=2)
        self._build_bar()
        self.setFocusProxy(self.view)
        self.watch(self.view)
        self.view.moved.connect(lambda: self._zoom_bar.show_zoom(self.view))
        workspace.commands.other_keys["In the viewer"] = {
            "Previous or next photo": "← →",
            "Move around": "Shift+Arrows",
            "Close": "Esc",
        }
        self.handlers = zoom_handlers(self._in_focus)

    def browse(self, contents: Contents, index: int) -> None:
        self.contents = contents
        self._go_to(index, 1)

    def leave_out(self, photos: Sequence[Photo]) -> None:
        """They are being deleted. If one is in view, go on to the next photo, or close."""
        old, shown = self.contents, self.view.viewable
        if not shown or shown.photo not in photos:
            return
        staying = np.flatnonzero(~np.isin(old.ids, [photo.id for photo in photos])).tolist()
        if not (staying and self._browsing(shown)):
            self.closed.emit()
            return
        details = [old.details[at] for at in staying] if old.details else ()
        kept = Contents(
            [old.photos[at] for at in staying], starts_of([len(staying)]), details=details
        )
        self.browse(kept, min(bisect_left(staying, self.index), len(staying) - 1))

    def show_subject(self, viewable: Viewable) -> None:
        """Show something that need not be among the photos being browsed."""
        if viewable is not self.view.viewable:
            self.view.show_subject(viewable)
        self._introduce()

    def set_origin(self, title: str) -> None:
        dress(self._close, "arrow-left", title)
        self._close.setToolTip("Close the viewer (Esc)")
        self._close.setAccessibleName(f"Back to {title}")

    def watch(self, view: ImageView) -> None:
        """Let the photo menu and the inspector follow a view while it has the focus."""

        def show_menu(point: QPoint) -> None:
            if view.viewable and view.viewable.photo:
                self._publish(view.viewable)
                self.workspace.commands.show_photo_menu(view.mapToGlobal(point))

        view.focused.connect(lambda: self._publish(view.viewable))
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(show_menu)

    def enter(self) -> None:
        self._publish(self.view.viewable)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
        steps |= {Qt.Key.Key_PageUp: -1, Qt.Key.Key_PageDown: 1}
        steps |= {Qt.Key.Key_Home: -len(self.contents), Qt.Key.Key_End: len(self.contents)}
        if event.key() in steps:
            self._step(steps[event.key()])
        elif event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif not any(dismiss() for dismiss in self.dismissals):
            self.closed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # as opposed to being minimised
            self.contents = Contents()
            self.view.show_subject(None)
            self.left.emit()

    def _build_bar(self) -> None:
        named = self.workspace.commands.named
        self._close = tool_button("arrow-left", "Back", self.closed.emit, labelled=True)
        self._close.setMaximumWidth(180)
        self._previous = tool_button("caret-left", "Previous photo", lambda: self._step(-1))
        self._next = tool_button("caret-right", "Next photo", lambda: self._step(1))
        self._position, self._zoom_bar = Label(muted=True), ZoomBar(self.workspace.commands)
        self._stepper = frame(row(self._previous, self._position, self._next, spacing=4))
        left = self._close, column(self.heading, self.subheading)
        right = self._stepper, self._zoom_bar, self.tools, action_button("info", named["info"])
        bar = frame(row(*left, STRETCH, *right, spacing=16, margins=(10, 7, 12, 7)), "bar")
        layout = column(bar, self.panes)
        layout.setStretchFactor(self.panes, 1)
        self.setLayout(layout)

    def _in_focus(self) -> ImageView:
        focus = self.focusWidget()
        return focus if isinstance(focus, ImageView) and focus.isVisible() else self.view

    def _browsing(self, viewable: Viewable | None) -> bool:
        return bool(
            viewable and self.contents and viewable.photo == self.contents.photos[self.index]
        )

    def _step(self, by: int) -> None:
        index = min(max(self.index + by, 0), len(self.contents) - 1)
        if self._browsing(self.view.viewable) and index != self.index:
            self._go_to(index, 1 if by > 0 else -1)

    def _go_to(self, index: int, direction: int) -> None:
        self.index, photos = index, self.contents.photos
        upcoming = photos[index + direction] if 0 <= index + direction < len(photos) else None
        self.view.show_subject(Viewable.of(photos[index]), upcoming)
        self._introduce()
        self.stepped.emit()

    def _introduce(self) -> None:
        viewable = self.view.viewable
        assert viewable
        photo, browsing = viewable.photo, self._browsing(viewable)
        member = self.contents.member(self.index) if browsing else None
        facts = ["Not added to your library"]
        if photo:
            facts = [member.label if member else "", wording.trouble(photo), wording.kind(photo)]
            facts += [wording.day_and_time(wording.moment(photo)), wording.dimensions(photo)]
        self.heading.setText(wording.printable(viewable.name))
        self.subheading.setText(wording.DOT.join(filter(None, facts)))
        self._stepper.setVisible(browsing)
        self._position.setText(f"{self.index + 1:,} of {len(self.contents):,}")
        self._position.setMinimumWidth(self._position.sizeHint().width())
        self._previous.setEnabled(self.index > 0)
        self._next.setEnabled(self.index < len(self.contents) - 1)
        self._publish(viewable)
        announce(self.view, self.heading.text())

    def _publish(self, viewable: Viewable | None) -> None:
        member = self.contents.member(self.index) if self._browsing(viewable) else None
        self.workspace.selection.set(viewable.photo if viewable else None, member)
