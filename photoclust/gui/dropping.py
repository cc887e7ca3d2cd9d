"""What happens to things dropped on the window."""

import os

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt
from PySide6.QtGui import QDropEvent

from photoclust.gui import wording
from photoclust.gui.desktop import local_paths
from photoclust.gui.images import to_pixels
from photoclust.gui.viewer.pictures import Viewable
from photoclust.gui.widgets.dialogs import confirm
from photoclust.gui.widgets.labels import Label
from photoclust.gui.workspace import Workspace


def usable(data: QMimeData) -> bool:
    return bool(local_paths(data)) or data.hasImage()


def receive(workspace: Workspace, data: QMimeData) -> None:
    """Folders join the library. A file or an image is searched for, and does not."""
    if paths := local_paths(data):
        workspace.jobs.start(
            lambda: [path for path in paths if os.path.isdir(path)],
            lambda folders: _receive_paths(workspace, folders, paths[0]),
        )
    elif data.hasImage() and not (image := data.imageData()).isNull():
        workspace.jobs.start(
            lambda: Viewable("Pasted image", to_pixels(image)), workspace.search_requested.emit
        )


def _receive_paths(workspace: Workspace, folders: list[str], first: str) -> None:
    if folders:
        workspace.scanner.add_folders(folders)
    elif workspace.catalog.folders.value:
        workspace.search_requested.emit(Viewable.from_file(first))
    else:
        folder = os.path.dirname(first)
        confirm(
            workspace.window,
            f"Add the folder “{wording.folder_name(folder)}”?",
            "photoclust works on whole folders. This is the one that holds what you dropped.",
            "Add Folder",
            lambda: workspace.scanner.add_folders([folder]),
        )


class DropTarget(Label):
    """Takes drops anywhere on the window, and covers it meanwhile to say what a drop will do."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(scale=1.6, strong=True)
        self._workspace = workspace
        self.setParent(workspace.window)
        self.setObjectName("dropnotice")
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hide()
        workspace.window.setAcceptDrops(True)
        workspace.window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DragLeave:
            self.hide()
        if not isinstance(event, QDropEvent) or not usable(event.mimeData()):
            return False
        # Never accept a move: the source would then delete the originals.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(event.dropAction() == Qt.DropAction.CopyAction)
        if event.type() == QEvent.Type.Drop:
            self.hide()
            receive(self._workspace, event.mimeData())
        elif event.type() == QEvent.Type.DragEnter and event.isAccepted():
            self._invite()
        return True

    def _invite(self) -> None:
        either = "Drop a folder to add it, or a photo to search for it"
        self.setText(either if self._workspace.catalog.folders.value else "Drop to start")
        window = self._workspace.window
        self.setGeometry(window.rect().adjusted(0, window.menuBar().height(), 0, 0))
        self.show()
        self.raise_()
