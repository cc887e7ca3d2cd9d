"""Culling, burst by burst: the frames with linked zoom, and a key to flag each."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence, QShortcut

from photoclust.gui import wording
from photoclust.gui.collecting.flagging import Flagger
from photoclust.gui.grid.contents import Contents, starts_of
from photoclust.gui.grid.view import PhotoGrid
from photoclust.gui.jobs import Latest
from photoclust.gui.organise.burst import Burst
from photoclust.gui.organise.cull_round import Round
from photoclust.gui.organise.frame_tiles import FrameTiles
from photoclust.gui.organise.light_table import MOST_PANES, LightTable, Pane
from photoclust.gui.pages.base import Page
from photoclust.gui.viewer.image_view import ImageView
from photoclust.gui.viewer.zoom_bar import ZoomBar, zoom_handlers
from photoclust.gui.widgets.boxes import STRETCH, column, frame, row
from photoclust.gui.widgets.buttons import Chip, action_button, push_button, tool_button
from photoclust.gui.widgets.labels import Label
from photoclust.gui.workspace import Workspace
from photoclust.library.organise.bursts import Frame
from photoclust.model import Flag

Key = Qt.Key
STRIP_WIDTH, TILE_SIZE = 224, 96
AT_A_TIME = [(f"{number} at a time", number) for number in (6, 2, 4, MOST_PANES)]
ORDERS = [("As taken", False), ("Sharpest first", True)]
SHORTCUTS = {
    "Reject the rest": "Shift+X",
    "Next burst": "N",
    "Previous burst": "P",
    "Finish": "Ctrl+Enter",
}
LAST_FRAME = "At least one frame has to stay"


class CullPage(Page):
    title = "Cull"
    has_photos = True
    closed = Signal()
    finished = Signal(object)  # the Round

    def __init__(self, workspace: Workspace, flagger: Flagger) -> None:
        super().__init__(workspace)
        self.burst = Burst(workspace, flagger, self)
        self.round, self._stepping = Round([]), Latest(workspace.jobs)
        self.table = LightTable(workspace, self.burst)
        tiles = FrameTiles(workspace.thumbnails, self.burst)
        self.strip = PhotoGrid(workspace, tiles, "All frames", TILE_SIZE)
        self.strip.setFixedWidth(STRIP_WIDTH)
        self.heading, self.subheading = Label(strong=True), Label(scale=0.9, muted=True)
        self.size_chip = Chip("Frames side by side", lambda: AT_A_TIME, highlight=False)
        self.order_chip = Chip("Sort", lambda: ORDERS, highlight=False)
        self.rest_button = push_button("", self._reject_the_rest)
        self.earlier_button = tool_button("caret-up", "Previous burst (P)", lambda: self._go_on(-1))
        self.next_button = push_button("Next Burst", lambda: self._go_on(1))
        self.finish_button = push_button("", self._finish, primary=True)
        self._zoom_bar, self._position = ZoomBar(workspace.commands), Label(muted=True)
        self._shown = range(0)
        self._build()
        self._connect()
        self.handlers = zoom_handlers(self._view) | {
            "select all": self.strip.select_all,
            "undo": flagger.editor.undo,
        }

    @property
    def frames(self) -> Sequence[Frame]:
        """In the order shown."""
        return self.strip.contents.details

    @property
    def current(self) -> int:
        return self.strip.picks.current or 0

    @property
    def settled(self) -> bool:
        return not (self._stepping.busy or self.burst.measuring)

    def cull(self, at: int, frames: Sequence[Frame]) -> None:
        """Show one of `round`'s bursts."""
        self.round.at, self.round.seen[at] = at, frames
        self.burst.open(frames)
        self._sort()
        self._view().fit()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shift = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        reject = partial(self._flag_selected, Flag.REJECT)
        actions: dict[int, Callable[[], object]] = {
            Key.Key_K: partial(self._flag_selected, Flag.FAVOURITE),
            Key.Key_N: partial(self._go_on, 1),
            Key.Key_P: partial(self._go_on, -1),
            Key.Key_X: self._reject_the_rest if shift else reject,
            Key.Key_Delete: reject,
            Key.Key_U: partial(self._flag_selected, None),
            Key.Key_Left: partial(self._step, -1),
            Key.Key_Right: partial(self._step, 1),
            Key.Key_Escape: self.closed.emit,
        }
        if event.key() in actions and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            actions[event.key()]()
        else:
            super().keyPressEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # as opposed to being minimised
            self._stepping.cancel()
            self.burst.close()
            self.table.show_frames(())

    def _build(self) -> None:
        named = self.workspace.commands.named
        back = tool_button("arrow-left", "Back", self.closed.emit, labelled=True)
        back.setToolTip("Leave without deleting anything. The flags stay (Esc)")
        self._previous = tool_button("caret-left", "Earlier frames", lambda: self._turn(-1))
        self._next = tool_button("caret-right", "Later frames", lambda: self._turn(1))
        self._pager = frame(row(self._previous, self._position, self._next, spacing=4))
        parts = back, column(self.heading, self.subheading), STRETCH, self._pager, self._zoom_bar
        bar = row(*parts, action_button("info", named["info"]), spacing=16, margins=(10, 7, 12, 7))
        self.rest_button.setToolTip("Reject all other frames (Shift+X)")
        self.finish_button.setToolTip("See what you have rejected, and confirm (Ctrl+Enter)")
        QShortcut(QKeySequence("Ctrl+Return"), self).activated.connect(self.finish_button.click)
        hint = Label(
            wording.DOT.join(["K favourite", "X reject", "U unflag", "N next"]), muted=True
        )
        parts_below = self.size_chip, self.order_chip, 8, hint, STRETCH
        buttons = self.rest_button, self.earlier_button, self.next_button, self.finish_button
        foot = row(*parts_below, *buttons, margins=(10, 8, 12, 8))
        middle = frame(row(self.table, self.strip, spacing=0), "bar")
        middle.setContentsMargins(0, 0, 0, 1)
        layout = column(frame(bar, "bar"), middle, foot)
        layout.setStretchFactor(middle, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.strip)

    def _connect(self) -> None:
        self.burst.changed.connect(self._describe)
        self.burst.measured.connect(self._sort_if_wanted)
        self.order_chip.chosen.connect(self._sort)
        self.size_chip.chosen.connect(self._follow_strip)
        self.workspace.selection.changed.connect(self._follow_strip)
        self.strip.activated.connect(self._toggle_zoom)
        for pane in self.table.panes:
            pane.view.focused.connect(partial(self._pick, pane))
            pane.view.moved.connect(self._show_zoom)
            pane.toggled.connect(partial(self._toggle, pane))

    def _sort_if_wanted(self) -> None:
        if self.order_chip.value:
            self._sort()

    def _sort(self) -> None:
        frames, burst = list(self.burst.frames), self.burst
        if self.order_chip.value:
            frames.sort(key=lambda one: (one != burst.sharpest, -burst.shares.get(one, -1)))
        photos = [one.photo for one in frames]
        self.strip.set_contents(Contents(photos, starts_of([len(frames)]), details=frames))
        self._shown = range(0)
        self.strip.select(0)

    def _follow_strip(self) -> None:
        """Show the current frame's page. The last page is filled up from the one before."""
        if not self.isVisible() or not self.frames:
            return
        size, total = self.size_chip.value, len(self.frames)
        if self.current not in self._shown or len(self._shown) != min(size, total):
            first = max(min(self.current // size * size, total - size), 0)
            self._shown = range(first, min(first + size, total))
        start = self._shown.start
        self.table.show_frames(self.frames[start : start + size])
        for at, pane in zip(self._shown, self.table.in_use, strict=True):
            pane.selected = at == self.current or bool(self.strip.picks.selected[at])
        self._pager.setVisible(total > size)
        self._position.setText(f"{start + 1:,}–{self._shown.stop:,} of {total:,}")
        self._previous.setEnabled(start > 0)
        self._next.setEnabled(self._shown.stop < total)
        self._describe()
        self._show_zoom()

    def _describe(self) -> None:
        burst, at, bursts = self.burst, self.round.at, len(self.round.bursts)
        total, rejected = len(burst.frames), len(burst.flagged(Flag.REJECT))
        frames = wording.count(total, "frame")
        self.heading.setText(
            f"Burst {at + 1:,} of {bursts:,}: {frames}" if bursts > 1 else f"Cull {frames}"
        )
        for button, leads_on in (self.earlier_button, at > 0), (self.next_button, at + 1 < bursts):
            button.setVisible(bursts > 1)
            button.setEnabled(leads_on)
        if burst.measuring:
            suggestion = f"Measuring sharpness: {len(burst.scores):,} of {total:,}"
        elif burst.sharpest:
            suggestion = f"Sharpest: {wording.printable(burst.sharpest.photo.name)}"
        else:
            suggestion = "Sharpness could not be measured"
        self.subheading.setText(f"Keeping {total - rejected:,}{wording.DOT}{suggestion}")
        chosen = bool(burst.flagged(Flag.FAVOURITE))
        self.rest_button.setText("Reject the Rest" if chosen else "Keep Only the Sharpest")
        self.rest_button.setEnabled(chosen or burst.sharpest is not None)
        rejects = len(self.round.rejects(self.workspace.catalog.flags.value))
        self.finish_button.setText(
            f"Delete {wording.count(rejects, 'Reject')}…" if rejects else "Done"
        )
        for pane in self.table.in_use:
            pane.describe()
        self.strip.viewport().update()

    def _view(self) -> ImageView:
        at = self.current - self._shown.start
        return self.table.panes[at if self.current in self._shown else 0].view

    def _show_zoom(self) -> None:
        self._zoom_bar.show_zoom(self._view())

    def _toggle_zoom(self) -> None:
        self._view().toggle_zoom()

    def _pick(self, pane: Pane) -> None:
        if pane.frame and self.isVisible():
            self.strip.select(self._shown[self.table.panes.index(pane)])

    def _step(self, by: int) -> None:
        in_a_view = isinstance(self.focusWidget(), ImageView)
        self.strip.select(min(max(self.current + by, 0), len(self.frames) - 1))
        if in_a_view:
            self._view().setFocus()

    def _turn(self, pages: int) -> None:
        self._step((self._shown.stop if pages > 0 else self._shown.start - 1) - self.current)

    def _toggle(self, pane: Pane, flag: Flag) -> None:
        if pane.frame:
            self._flag([pane.frame], None if self.burst.flag_of(pane.frame) is flag else flag)
            self._pick(pane)

    def _flag_selected(self, flag: Flag | None) -> None:
        selected = [
            one for one, on in zip(self.frames, self.strip.picks.selected, strict=True) if on
        ]
        if self._flag(selected or [self.frames[self.current]], flag) and flag and len(selected) < 2:
            self._step(1)

    def _flag(self, frames: list[Frame], flag: Flag | None) -> bool:
        if not (accepted := self.burst.flag(frames, flag)):
            self.workspace.notice_requested.emit(LAST_FRAME)
        return accepted

    def _reject_the_rest(self) -> None:
        if self.rest_button.isEnabled() and not self.burst.reject_the_rest():
            self.workspace.notice_requested.emit(LAST_FRAME)

    def _finish(self) -> None:
        self.finished.emit(self.round)

    def _go_on(self, direction: int) -> None:
        def show(found: tuple[int, Sequence[Frame]] | None) -> None:
            if found:
                self.cull(*found)
            elif direction > 0:
                self._finish()

        search = partial(self.round.find, self.round.at + direction, direction)
        self._stepping.start(lambda task: search(), show)
