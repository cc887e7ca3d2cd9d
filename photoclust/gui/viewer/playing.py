"""Playing a video, or a Live Photo's clip, in the system's player."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from photoclust.gui.commands import PhotoCommand
from photoclust.gui.desktop import play
from photoclust.gui.look import theme
from photoclust.gui.widgets.buttons import action_button
from photoclust.gui.widgets.drawing import SMOOTH, draw_play_sign, fill_rounded, stroke_rounded
from photoclust.gui.window import MainWindow
from photoclust.model import Photo

BUTTON_SIDE = 84


class PlayButton(QAbstractButton):
    """Stays in the middle of the view that it lies on."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self.setFixedSize(BUTTON_SIDE, BUTTON_SIDE)
        self.setAccessibleName("Play")
        self.setToolTip("Play in your video player (P)")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        view.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(watched, QWidget) and event.type() == QEvent.Type.Resize:
            self.move(watched.rect().center() - self.rect().center())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        disc = QRectF(self.rect()).adjusted(2, 2, -2, -2)
        lit = self.underMouse() or self.hasFocus()
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            fill_rounded(painter, disc, theme.ACCENT_FILL if lit else theme.SCRIM, disc.width() / 2)
            stroke_rounded(painter, disc, theme.WHITE, disc.width() / 2, 2)
            draw_play_sign(painter, disc.center() + QPointF(4, 0), 32, theme.WHITE)


def moving_file(photo: Photo) -> str | None:
    return photo.path if photo.kind == "video" else photo.clip


def add_to(window: MainWindow) -> None:
    workspace, viewer = window.workspace, window.viewer

    def start(photo: Photo | None) -> None:
        if photo and (path := moving_file(photo)):
            play(workspace.jobs, path)

    action = workspace.commands.add_for_photos(
        PhotoCommand(
            "&Play",
            lambda photos: start(photos[0]),
            ["P"],
            applies=lambda photo: bool(moving_file(photo)) and not photo.offline,
        )
    )
    small, large = action_button("play", action, labelled=True), PlayButton(viewer.view)
    viewer.tools.insertWidget(0, small)

    def shown() -> Photo | None:
        return viewer.view.viewable.photo if viewer.view.viewable else None

    def follow() -> None:
        photo = shown()
        small.setVisible(bool(photo and moving_file(photo)))
        large.setVisible(bool(photo and photo.kind == "video" and not photo.offline))

    large.clicked.connect(lambda: start(shown()))
    viewer.view.moved.connect(follow)  # as it is whenever it is given another photo
    follow()
