"""Puts the window together. A new page or feature is listed here."""

from collections.abc import Callable, Sequence
from functools import partial

from photoclust.gui import wording
from photoclust.gui.cleanup import feature as cleanup
from photoclust.gui.cleanup.history import HistoryPage
from photoclust.gui.cleanup.page import CleanupPage
from photoclust.gui.collecting import feature as collecting
from photoclust.gui.dates import feature as dates
from photoclust.gui.dropping import DropTarget
from photoclust.gui.gathering import feature as gathering
from photoclust.gui.gathering.last_import import LastImportPage
from photoclust.gui.organise import feature as organise
from photoclust.gui.organise.repeats_page import RepeatsPage
from photoclust.gui.pages.albums import AlbumsPage
from photoclust.gui.pages.duplicates import DuplicatesPage
from photoclust.gui.pages.flagged import FavouritesPage, RejectedPage
from photoclust.gui.pages.groups import ScenesPage
from photoclust.gui.pages.photos import PhotosPage
from photoclust.gui.pages.skipped import SkippedPage
from photoclust.gui.places import feature as places
from photoclust.gui.places.pages import PlacesPage
from photoclust.gui.review import feature as review
from photoclust.gui.review.page import ReviewPage
from photoclust.gui.search.feature import SearchPage, add_search
from photoclust.gui.search_field import add_search_field
from photoclust.gui.settings import feature as settings
from photoclust.gui.viewer import playing
from photoclust.gui.window import Line, MainWindow
from photoclust.gui.workspace import Workspace
from photoclust.library.api import Library
from photoclust.model import Folder, ScanReport

# The sidebar's sections, in order.
PAGES: dict[str, list[Line]] = {
    "Library": [
        PhotosPage,
        LastImportPage,
        FavouritesPage,
        ScenesPage,
        PlacesPage,
        AlbumsPage,
        SearchPage,
    ],
    "Tidy Up": [
        (DuplicatesPage, RepeatsPage),
        ReviewPage,
        (CleanupPage, HistoryPage),
        RejectedPage,
        SkippedPage,
    ],
}
# Each is called with the finished window, to add its commands and widgets.
FEATURES: list[Callable[[MainWindow], object]] = [
    lambda window: DropTarget(window.workspace),
    playing.add_to,
    add_search,
    places.add_to,
    add_search_field,
    review.add_to,
    dates.add_to,
    collecting.add_to,
    gathering.add_to,
    organise.add_to,
    cleanup.add_to,
    settings.add_to,
]


def open_window(library: Library, folders: Sequence[str] = ()) -> MainWindow:
    """Show the library, and scan `folders` into it. Call `workspace.close` when it is closed."""
    window = MainWindow(library, PAGES)
    workspace = window.workspace
    for feature in FEATURES:
        feature(window)
    workspace.scanner.finished.connect(partial(_report, workspace))
    workspace.catalog.refresh()
    if folders:
        workspace.scanner.add_folders(folders)
    else:
        # What is stored comes first; looking for changes would only compete with it.
        workspace.catalog.first_loaded.connect(workspace.scanner.check_for_changes)
    window.show()
    return window


def _report(workspace: Workspace, report: ScanReport, asked: bool) -> None:
    amounts = {"added": report.added, "changed": report.changed, "gone": report.missing}
    news = [
        f"{wording.count(number, 'photo')} {what}" for what, number in amounts.items() if number
    ]
    if report.videos_added:
        news.append(f"{wording.count(report.videos_added, 'video')} added")
    if news:
        workspace.notice_requested.emit("Scan finished: " + ", ".join(news))
    elif asked and (report.photos or report.videos):
        workspace.jobs.start(workspace.library.folders, partial(_report_no_news, workspace))


def _report_no_news(workspace: Workspace, folders: list[Folder]) -> None:
    away = sum(folder.offline for folder in folders)
    news = f"{wording.count(away, 'folder is', 'folders are')} offline, and could not be scanned"
    workspace.notice_requested.emit(news if away else "Your library is up to date")
