"""What every page is given: the library, and the services that the window runs around it."""

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QMainWindow

from photoclust.gui.catalog import Catalog
from photoclust.gui.commands import Commands
from photoclust.gui.finding import Finder
from photoclust.gui.grid.thumbnails import Thumbnails
from photoclust.gui.jobs import Jobs
from photoclust.gui.look.theme import Theme
from photoclust.gui.scanning import Scanner
from photoclust.gui.selection import Selection
from photoclust.gui.waiting import with_waiting
from photoclust.library.api import Library
from photoclust.library.inventory.watching import FolderWatcher


class Workspace(QObject):
    # Requests that any page may make, without knowing who answers them.
    view_requested = Signal(object, int)  # grid Contents, and the index to open
    search_requested = Signal(object)  # viewer Subject, to find as a whole
    words_requested = Signal(str)  # to find among all photos
    notice_requested = Signal(str)  # a line to show for a moment
    choices_changed = Signal()  # the user has said which files should stay
    _folders_touched = Signal()
    _damaged = Signal(str)

    def __init__(self, library: Library, window: QMainWindow) -> None:
        super().__init__(window)
        self.library, self.window = library, window
        self.settings = QSettings(str(library.path / "window.ini"), QSettings.Format.IniFormat)
        self.theme = Theme(str(self.settings.value("appearance")), self)
        self.jobs = Jobs(self)
        self.catalog = Catalog(library, self.jobs, self)
        self.finder = Finder(library, self.catalog, self)
        self.scanner = Scanner(library, self.jobs, self.catalog, self)
        self.shown_photos = with_waiting(self.catalog, self.scanner)
        self.thumbnails = Thumbnails(library, self.jobs, self)
        self.selection = Selection(self)
        self.commands = Commands(window, self.selection)
        self.watcher = FolderWatcher(self._folders_touched.emit, ignore=library.path)
        self._folders_touched.connect(self.scanner.check_for_changes)
        self._damaged.connect(self._rebuild)
        library.on_damage = self._damaged.emit
        self.catalog.folders.changed.connect(self._watch_folders)
        self.catalog.photos.changed.connect(self.thumbnails.retry_missing)

    def close(self) -> None:
        """Wait for the workers, after which the library may be closed."""
        self.jobs.stop()
        self.watcher.close()
        self.jobs.wait()
        self.thumbnails.close()
        self.settings.sync()

    def _rebuild(self, message: str) -> None:
        self.notice_requested.emit(message)
        self.scanner.rescan()

    def _watch_folders(self) -> None:
        self.watcher.watch(folder.path for folder in self.catalog.folders.value)
